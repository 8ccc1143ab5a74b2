"""The class report: its figures against pandas and scipy, and its page in a real browser."""

import random
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

from autograder.checks.declarations import Diagnosis
from autograder.checks.verdict import Edit, Repair
from autograder.course.figures import Figures
from autograder.course.folder import open_course
from autograder.kit.folder import open_kit
from autograder.output.feedback import write_feedback
from autograder.output.report.page import write_report
from autograder.output.report.sitting import Match, Suspicion
from autograder.output.report.statistics import distribution, items
from autograder.records import Doubt, Mark, MarkedAnswer
from autograder.release.record import load_release

A = "linear_regression"
POINTS = {"predict": 1, "mse": 3, "mse_gradient": 3, "normal_equations": 3}
MARKUP = "`</code></pre><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>`"


def answer(score, out_of, **fields):
    state = "passed" if score == out_of else "failed"
    return MarkedAnswer(**{"state": state, "score": score, "max_score": out_of} | fields)


def mark(student, answers, **fields):
    total = {
        "score": sum(each.score or 0 for each in answers.values()),
        "max_score": sum(each.max_score for each in answers.values()),
    }
    return Mark(student=student, status="graded", exercises=answers, **total | fields)


def scored(*rows):
    """A student for each row of scores, which are out of 1."""
    return [
        mark(f"s{n}", {name: answer(score, 1) for name, score in zip(POINTS, row)})
        for n, row in enumerate(rows)
    ]


def random_class(size):
    """Each wrong answer has one of 40 mistakes, or else a behaviour of its own."""
    rng, marks = random.Random(size), []
    for n in range(size):
        skill, answers = rng.random(), {}
        for name, points in POINTS.items():
            causes = [Diagnosis(id=f"slip_{rng.randrange(40)}", advice="Why?")] * (n % 2)
            score = points * sum(rng.random() < skill for _ in range(4)) / 4
            answers[name] = answer(score, points, diagnoses=causes, behaviour=str(n), source="x")
        marks.append(mark(f"s{n}", answers, doubts=[Doubt(text="Look.")] * (n % 5 == 0)))
    return marks


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    yield page
    page.close()


@pytest.fixture
def show(kit, page):
    """Opens the report on some marks."""

    def show(marks, warnings=(), personal=False):
        with open_course(open_kit(kit.root)) as course:
            released = load_release(course, A)
            for each in marks[:10]:
                write_feedback(course, released, each)
            manifest = replace(released.manifest, personal=personal)
            released = released.model_copy(update={"manifest": manifest})
            path = write_report(course, released, marks, list(warnings))
        page.goto(path.as_uri())

    return show


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("size", [5, 30, 500])
def test_statistics_agree_with_pandas_and_scipy(size):
    marks = random_class(size)
    table = pd.DataFrame([{n: a.score for n, a in each.exercises.items()} for each in marks])
    totals, spread = table.sum(axis=1), distribution(marks)
    ours = [Figures(marks).mean, spread.median, spread.deviation, spread.lowest, spread.highest]
    assert ours == pytest.approx(list(totals.agg(["mean", "median", "std", "min", "max"])))
    assert spread.bands == list(np.histogram(totals, bins=10, range=(0, 10))[0])
    assert [item.name for item in items(marks)] == list(POINTS)
    for item in items(marks):
        own, rest = table[item.name], table.drop(columns=item.name).sum(axis=1)
        assert item.difficulty == pytest.approx(own.mean() / POINTS[item.name])
        assert item.discrimination == pytest.approx(pearsonr(own, rest).statistic)


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([(0, 0), (1, 1)], "too few students"),
        ([(0.1, 0), (0.1, 1), (0.1, 0.5)], "all scored alike"),
        ([(0, 0.1, 0.2), (1, 0.3, 0), (0.7, 0, 0.3)], "other marks all alike"),
    ],
)
def test_an_undefined_discrimination_is_shown_as_such(show, page, rows, why):
    show(scored(*rows))
    assert f"undefined\n{why}" in page.inner_text("#exercises tr:has-text('predict')")


def test_bands_hold_their_left_edge_full_marks_and_extra_credit():
    marks = scored([0], [0.3], [0.7 - 0.4], [1], [1.5])
    assert distribution(marks).bands == [1, 0, 0, 2, 0, 0, 0, 0, 0, 2]


def test_a_half_marked_exercise_is_left_out_until_it_is_marked():
    def with_written(*written):
        marks = []
        for each, (source, score) in zip(scored((0, 0), (1, 0), (1, 1)), written):
            own = {"why": answer(score, 2, state="written", source=source)}
            unmarked = ["why"] * bool(source and score is None)
            marks.append(mark(each.student, each.exercises | own, unmarked=unmarked))
        return items(marks)

    first, _, why = with_written(("", None), ("So.", 2), ("Thus.", None))
    assert (why.blank, why.unmarked, why.difficulty) == (1, 1, None)
    assert first.discrimination == pytest.approx(pearsonr([0, 1, 1], [0, 0, 1]).statistic)
    first, _, why = with_written(("", None), ("So.", 2), ("Thus.", 1))
    assert why.difficulty == 0.5
    assert first.discrimination == pytest.approx(pearsonr([0, 1, 1], [0, 2, 2]).statistic)


def test_the_command_reports_on_a_real_class(kit, page):
    def mse(body):
        code = f"def mse(X, y, w):\n    return {body}"
        return kit.model_with(A, mse=code, why_global_minimum="It is convex.")

    work = {
        "half1": mse("np.mean((X @ w - y) ** 2) / 2"),
        "half2": mse("np.sum((y - X @ w) ** 2) / (2 * len(y))"),
        "summed": mse("np.sum((X @ w - y) ** 2)"),
        "odd1": mse("np.mean((X @ w - y) ** 2) + np.sum(np.cos(w))"),
        "odd2": mse("np.cos(w).sum() + np.square(y - X @ w).mean()"),
        "odder": mse("np.mean((X @ w - y) ** 2) + np.sum(np.sin(w))"),
        "é #1 100%": "",
    }
    kit.submit({f"{n}/{A}/{A}.ipynb": each for n, each in work.items()}, "course/submitted")
    kit.run("report", A)
    page.goto((kit.course / f"reports/{A}.html").as_uri())

    first = page.locator("#mistakes .card").first.inner_text()
    for part in ("mse: halved", "2 of 6 students", "Slide 24", "np.mean((X @ w - y) ** 2) / 2"):
        assert part in first
    groups = page.locator("#unexplained .card:has(h3 code:text-is('mse'))").all()
    members = [sorted(each.locator("a").all_inner_texts()) for each in groups]
    assert members == [["odd1", "odd2"], ["odder"]]
    guide = "is written as a squared norm"
    assert guide in page.inner_text("#guides")
    for step in ("feedback", "autograded", "release"):
        files = [each for each in (kit.course / step).rglob(f"{A}.*") if each.is_file()]
        assert files and not any(guide in each.read_text() for each in files)
    for link in page.eval_on_selector_all("section a", "all => all.map(each => each.href)"):
        assert Path(url2pathname(urlparse(link).path)).is_file()
    page.click("#people .card:has-text('No mark') a")
    assert "This is not a zero" in page.inner_text("body")


def test_students_text_is_inert_and_cannot_widen_the_page(show, page):
    text = MARKUP + "W" * 3000
    wrong = {"source": text, "messages": [text], "checks": [(text, False)] * 2, "comment": text}
    answers = {
        "mse": answer(0, 3, **wrong, diagnoses=[Diagnosis(id="changed_argument", advice=text)]),
        "predict": answer(0, 1, **wrong),
        "no_inverse": answer(1, 2, **wrong, state="written"),
    }
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show([mark("W" * 100, answers, name=text, doubts=[Doubt(text=text)], notes=[text])], [text])
    for _ in ("report", "feedback"):
        assert "<script>window.ran = 1</script>" in page.inner_text("body")
        assert page.locator("script, img, link").count() == 0
        assert fits(page)
        if page.locator("#people").count():
            page.click("#people a")
    assert [url.rpartition("/")[2] for url in requests] == [f"{A}.html"] * 2


def test_possible_copying_is_shown_as_evidence(show, page, monkeypatch):
    matches = [Match('fit["bias"]', "[1.25, 3]", "[2.5, 4]"), Match("error", MARKUP, "7")]
    found = [Suspicion("s0", "s1", 3e-7, matches), Suspicion("s1", "absent", 0.0, matches)]
    monkeypatch.setattr("autograder.output.report.page.find_copying", lambda *arguments: found)
    show([*scored([0], [1]), Mark(student="absent", status="missing", max_score=1)], personal=True)
    assert "changes no mark" in page.inner_text("#copying")
    first, second = page.locator("#copying .card").all()
    assert first.locator("a").all_inner_texts() == ["s0", "s1"]
    cells = ['fit["bias"]', "[1.25, 3]", "[2.5, 4]", "error", MARKUP, "7"]
    assert first.locator("td").all_inner_texts() == cells
    assert "about 1 in 3,300,000" in first.inner_text()
    assert "below 1 in a billion" in second.inner_text()
    assert fits(page)


def test_a_class_with_nobody_graded_has_no_figures(show, page):
    absent = Mark(student="s1", name="Ada Testwell", status="missing", max_score=20)
    failed = Mark(
        student="s2", status="error", max_score=20, doubts=[Doubt(text="The grader failed.")]
    )
    show([absent, failed], ["A file matches nobody."])
    assert page.locator("#marks, #exercises").count() == 0
    assert "Ada Testwell" in page.inner_text("#students")
    assert page.locator("#people a").all_inner_texts() == ["s2"]
    assert "A file matches nobody." in page.inner_text("#warnings")


def test_a_class_of_500_is_as_short_as_one_of_30_and_hides_nobody(show, page):
    heights = []
    for size in (30, 500):
        show(random_class(size))
        heights.append(page.evaluate("document.documentElement.scrollHeight"))
    assert heights[1] < 1.1 * heights[0]
    assert fits(page)
    page.emulate_media(media="print")
    assert page.inner_text("#people .people").split() == [f"s{n}" for n in range(0, 500, 5)]


def test_it_names_low_marks_and_groups_by_repair_and_shows_formulas(show, page):
    def repaired(name):
        edit = Edit(1, 2, f"return sum({name})", f"return mean({name})")
        repair = Repair("", [edit], "`sum` to `mean`", 1)
        return answer(0, 3, source=edit.was, behaviour=name, repair=repair)

    waiting = answer(None, 9, state="written", source="So.", waits="unmarked")
    show(
        [
            mark("weak", {"predict": answer(1, 1), "mse": repaired("r")}),
            mark("weaker", {"predict": answer(0, 1), "mse": repaired("errors")}),
            mark("waits", {"predict": answer(1, 1), "mse": waiting}, unmarked=["mse"]),
        ]
    )
    assert page.locator("#low a").all_inner_texts() == ["weaker", "weak"]
    group = page.inner_text("#unexplained article")
    assert "2 of 3" in group and "+ return mean(r)" in group
    assert page.locator("#guides math").count() and "$" not in page.text_content("#guides")
