"""One term with excuses, extensions, groups and adjustments, as every page and export shows it."""

import re
from statistics import fmean

import pytest
from bs4 import BeautifulSoup

from tests import lms_samples
from tests.small import Small, work

ROSTER = "id,name,group\n" + "".join(
    f"{n},Pupil{n} Fictional,{'Red' if n in (1, 2) else ''}\n" for n in range(1, 9)
)
WIDE = "|" + "a_long_heading|" * 8 + "\n|" + "-|" * 8 + "\n\nSo $" + "x_1 + " * 40 + "y$."
# The settings list them in another order than they are due.
SETTINGS = {
    "third": {"due": "2021-03-18 17:00"},
    "linear_regression": {
        "due": "2021-03-04 17:00",
        "groups": True,
        "excused": ["3", "4"],
        "extensions": {"5": "2099-01-01 09:00", "6": "2021-03-09 17:00"},
        "adjustments": {"2": -1, "7": 0.5},
    },
    "second": {"due": "2021-03-11 17:00"},
}
A = "linear_regression"
MARKS = {"1": 3.0, "2": 2.0, "6": 3.0, "7": 2.9}
"""Those that count in `A`. Student 7 has 3, less 20% for being late, and 0.5 more."""


def handed_in(at, **notebooks):
    files = {f"{key[1:]}/a.ipynb": text for key, text in notebooks.items()}
    return files | {f"{key[1:]}/timestamp.txt": f"2021-03-{at} 12:00:00 UTC" for key in notebooks}


@pytest.fixture(scope="module")
def kit(tmp_path_factory, warm):
    kit = Small.create(tmp_path_factory.mktemp("figures") / "kit", *SETTINGS)
    term = f"term={{'labs': Category(assignments={list(SETTINGS)}, weight=1, drop_lowest=1)}},"
    kit.configure(term, **SETTINGS)
    kit.roster(ROSTER)
    on_time = handed_in("03", _1=work(3, WIDE), _3=work(0))
    kit.download(on_time | handed_in("06", _6=work(3), _7=work(3)), A)
    everybody = {f"_{n}": work(3) for n in range(1, 9)}
    kit.download(handed_in("10", **everybody), "second")
    kit.download(handed_in("17", **{k: x for k, x in everybody.items() if k != "_6"}), "third")
    kit.download(handed_in("18", _7=work(0)), "third")
    return kit


def page(kit, path):
    return BeautifulSoup((kit.course / path).read_text(), "html.parser")


def text(element):
    return " ".join(element.get_text(" ").split())


def term_page(kit):
    """The cells of each row, by the first, and by their headings."""
    kit.run("report")
    head, *rows = page(kit, "reports/term.html").select("#students tr")
    names = [text(each).replace("_ ", "_").split()[0] for each in head.select("th")]
    return {text(x.td).split()[-1]: dict(zip(names, map(text, x.select("td")))) for x in rows}


def test_every_page_and_export_has_the_same_figures(kit):
    mean = fmean(MARKS.values())
    summary = "4 graded, 1 missing, 1 not due, 2 excused. Mean 2.73 of 4 (68.1%)"
    assert f"{100 * mean / 4:.1f}" == "68.1"

    def check_the_counts(to_mark, needs_a_person, so_far):
        printed, status = kit.run("grade", A).stdout, kit.run("status").stdout
        cells, report = term_page(kit), page(kit, f"reports/{A}.html")
        assert (
            summary + so_far in printed and text(report.find(id="figures")) == f"{summary}{so_far}."
        )
        assert cells["work"][A] == f"68.1{so_far}"
        assert f"{A} yes 5/8 4 {to_mark} {needs_a_person} " in " ".join(status.split())
        assert f"Needs a person ({needs_a_person})" in text(report.nav)
        assert (f"Needs a person: {needs_a_person}." in printed) == bool(needs_a_person)
        counts = [
            re.findall(r"by hand: (\d+)", printed),
            re.findall(r"(\d+) answers? to mark", text(report)),
            re.findall(r"(\d+) not marked yet", text(report)),
            re.findall(r"unmarked \((\d+) in all", kit.table(A)[1]),
        ]
        assert counts == [[str(to_mark)] * bool(to_mark)] * 4

    check_the_counts(1, 0, " so far")
    kit.mark("group-red", 0, assignment=A, referred="Copied?")
    check_the_counts(0, 2, " so far")
    kit.mark("group-red", 0, assignment=A)
    check_the_counts(0, 0, "")

    rows, term, cells, students = kit.table(A)[0], kit.table()[0], term_page(kit), kit.grade(A)
    template = "Student,ID,Section,Linear regression (5)\nPoints Possible,,,100\n"
    template += "".join(f"Pupil{n} Fictional,{n},A,\n" for n in range(1, 9))
    lms_samples.write_folder(kit.root, {"canvas.csv": template})
    options = ["--format=canvas", "--template=canvas.csv", "--individually", "--output=up.csv"]
    kit.run("export", A, *options)
    upload = dict(re.findall(r",(\d),A,(.*)", (kit.root / "up.csv").read_text()))
    for student, mark in MARKS.items():
        row, feedback = rows[student], page(kit, f"feedback/{student}/{A}/{A}.html")
        parts = [float(row[x]) for x in ("to_fahrenheit", "body_heat", "why_offset", "adjustment")]
        shown = [
            float(row["score"]),
            sum(parts) - float(row["late_penalty"]),
            students[student]["score"],
            float(text(feedback.find(class_="total")).split()[0]),
            float(text(feedback.select("tfoot .number")[-1]).split()[0]),
            *(
                float(x.split()[0]) / 25
                for x in (term[student][A], cells[student][A], upload[student])
            ),
        ]
        assert shown == pytest.approx([mark] * 8)
        assert float(cells[student]["Total"]) == pytest.approx(
            float(term[student]["total"]), abs=0.05
        )
    for student, word in {"3": "excused", "4": "excused", "5": "not due", "8": "missing"}.items():
        assert rows[student]["status"] == cells[student][A].removesuffix(" dropped") == word
        assert upload[student] == ""


def test_feedback_shows_the_whole_sum_and_a_blank_as_0(kit):
    feedback = page(kit, f"feedback/7/{A}/{A}.html")
    assert [text(each) for each in feedback.select("tr")[3:]] == [
        "why_ offset Not attempted 0 / 1",
        "All the exercises 3 / 4",
        "Late penalty −0.6",
        "Your instructor's adjustment +0.5",
        "Your mark 2.9 / 4",
    ]
    assert kit.table(A)[0]["7"]["why_offset"] == "0"


def test_the_term_goes_by_due_times_and_shows_what_is_dropped(kit):
    cells = term_page(kit)
    behind = [text(each) for each in page(kit, "reports/term.html").select("#behind tr")]
    assert [re.sub(r"Pupil\d Fictional ", "", each) for each in behind] == [
        "7 Averages 49% on finished work. Fell to 0%, from a mean of 74%.",
        "6 Missed third.",
    ]
    assert (cells["7"]["third"], cells["8"][A]) == ("0.0 dropped", "missing dropped")


@pytest.mark.parametrize("width", [390, 1280])
def test_the_pages_fit_their_screen_and_their_links_lead_somewhere(kit, browser, width):
    kit.run("report")
    with browser.new_page(viewport={"width": width, "height": 800}) as tab:
        tab.goto((kit.course / "reports/term.html").as_uri())
        total = tab.locator("#students th", has_text="Total").bounding_box()
        assert total["x"] + total["width"] <= width
        lines = """all => all.flatMap(code => [...code.childNodes]).map(part => {
            const range = new Range(); range.selectNodeContents(part);
            return range.getClientRects().length })"""
        assert max(tab.eval_on_selector_all("#students th code", lines)) == 1
        links = tab.eval_on_selector_all("a", "all => all.map(each => each.href)")
        assert len(links) == 3 + 5 + 8 + 7
        for address in [tab.url, *links[:6]]:
            assert tab.goto(address).ok
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
            spills = "all => all.filter(card => card.scrollWidth > card.clientWidth).length"
            assert not tab.eval_on_selector_all(".card", spills)
        assert any(f"feedback/1/{A}" in each for each in links[:6])
