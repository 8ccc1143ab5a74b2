"""`autograder mark`, used by keyboard in a real browser that can reach nothing else."""

import base64
import csv
import io
import json
import re
import urllib.error
import urllib.request
from datetime import datetime

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from autograder.course.journal import now
from tests.kits import Kit, scores
from tests.marking_page import Server, address, press, shown

A, Q, PROOF = "linear_regression", "no_inverse", "why_global_minimum"
MARKUP = (
    "</textarea><script>window.ran = 1</script><img src=planted onerror='window.ran = 1'>\n\n"
    "![](planted) [link](javascript:window.ran=1) $\\href{planted}{x}$ "
    "$\\text{<img src=planted>}$ $\\frac{1}{2}$ {{ 7 * 7 }}"
)
SVG = b"<svg xmlns='http://www.w3.org/2000/svg' onload='window.ran = 1'/>"
HALVED = "def mse(X, y, w):\n    return np.mean(({}) ** 2) / 2"


def png(width):
    out = io.BytesIO()
    Image.new("RGB", (width, 10)).save(out, "png")
    return base64.b64encode(out.getvalue()).decode()


def feedback_of(server, student):
    return (server.kit.course / f"feedback/{student}/{A}/{A}.html").read_text()


@pytest.fixture(scope="module")
def server(released, tmp_path_factory):
    """Each test marks other answers of this one class."""
    kit = released.copy(tmp_path_factory.mktemp("marking") / "a kit à moi")
    svg = f"![](data:image/svg+xml;base64,{base64.b64encode(SVG).decode()})"
    answers = {
        "ada": ("Dependent columns.", "![a.png](attachment:a.png)", HALVED.format("X @ w - y")),
        "bo": ("Dependent columns.  ", "![a.png](attachment:a.png)", HALVED.format("y - X @ w")),
        "cy": ("Drop a column.", f"![](data:image/png;base64,{png(33)})", None),
        "dee": ("Too few samples.", MARKUP + svg, None),
        "eli": ("Use ridge.", "It is convex.", None),
        "flo": ("", "A square.", None),
    }
    work = {}
    for n, (student, (first, proof, mse)) in enumerate(answers.items()):
        notebook = kit.model_with(A, **{Q: first, PROOF: proof} | ({"mse": mse} if mse else {}))
        cell = next(each for each in notebook["cells"] if each["id"] == PROOF)
        cell["attachments"] = {"a.png": {"image/png": png(31 + n)}}
        work[f"{student}.ipynb"] = notebook
    roster = "".join(f"{each},{each.title()} <i>Testwell\n" for each in answers)
    kit.run("roster", kit.submit({"roster.csv": f"id,name\n{roster}"}, ".") / "roster.csv")
    kit.grade(A, kit.submit(work), "--jobs", "1")
    server = Server(kit)
    yield server
    server.kill()


@pytest.fixture
def tab(browser, server):
    pages, problems = [], []

    def guard(route):
        if route.request.url.startswith(server.origin + "/"):
            return route.continue_()
        problems.append(route.request.url)
        return route.abort()

    def tab(marker, exercise, student=None):
        page = browser.new_page()
        page.route("**", guard)
        page.on("pageerror", lambda error: problems.append(error))
        pages.append(page)
        page.goto(server.links[marker])
        if student:
            page.keyboard.type(f"/{student} testwell\n")
            page.click(f"main a:has-text('({student})')")
            page.click(f"article:has(h2:text-is('{exercise}')) .button")
        else:
            page.click(f"a.name:text-is('{exercise}')")
        page.wait_for_url(re.compile("question"))
        return page

    yield tab
    for page in pages:
        page.close()
    assert not problems


def test_two_markers_share_a_question_by_keyboard(server, tab):
    ann, bo = tab("Ann", Q), tab("Bo", Q)
    for part in ("What is it about the columns", "infinitely many", "More samples do not cure"):
        expect(ann.locator("#brief")).to_contain_text(part)
    assert ann.locator("#brief math").count() and "Testwell" not in ann.content()
    keys = {"Dependent columns.": "1", "Drop a column.": "14", "Too few samples.": "f"}
    for _ in range(2):
        assert shown(ann) != shown(bo)
        for page in (ann, bo):
            press(page, keys.pop(shown(page), "0cNot an answer."), "Escape", "Enter")
    expect(bo.locator("h1")).to_have_text("Nothing is left to read")
    students = ("ada", "bo", "cy", "dee", "eli", "flo")
    assert [server.stored(each, Q) for each in students] == [0.5, 0.5, 1, 2, 0, None]

    page = tab("Ann", Q, "cy")
    press(page, "e")
    page.fill("[aria-label='Points of item 1']", "1")
    press(page, "Enter", "Enter")
    assert [server.stored(each, Q) for each in students] == [1, 1, 1.5, 2, 0, None]
    press(page, "i", "-1/2", "Tab", "No *reason* is given for $Xv = 0$.", "Enter", "Enter")
    assert server.stored("cy", Q) == 1
    press(page, "u")
    assert server.stored("cy", Q) == 1.5
    press(page, "5", "Enter")

    page.goto(server.links["Ann"])
    means = re.findall(r"(Ann|Bo) ([\d.]+) on (\d)", page.inner_text(f".row:has-text('{Q}')"))
    assert len(means) == 2 and sum(int(n) for _, _, n in means) == 5
    assert sum(float(mean) * int(n) for _, mean, n in means) == pytest.approx(5, abs=0.03)
    assert scores(server.kit.grade(A)["cy"])[Q] == 1
    feedback = feedback_of(server, "cy")
    for part in ("What is it about the columns", "A remedy", "<em>reason</em>", "Marked by Ann"):
        assert part in feedback
    assert "Another cause" not in feedback and "More samples do not cure" not in feedback


def test_typed_marks_are_read_as_meant_and_checked(server, tab):
    page = tab("Ann", PROOF, "flo")
    press(page, "c", "Say more.", "Escape")
    for typed, mark in (("0,5", 0.5), ("1", 1), ("1/2", 0.5)):
        press(page, "m", typed, "Enter")
        assert server.stored("flo", PROOF) == mark
    for typed, why in (("38", "out of range"), ("-1", "out of range"), ("nan", "not a number")):
        press(page, "m", typed, "Enter")
        expect(page.locator("#refusal")).to_contain_text(why)
    press(page, "m", "1")
    page.hover("[name=mark]")
    page.mouse.wheel(0, 300)
    assert page.input_value("[name=mark]") == "1" and server.stored("flo", PROOF) == 0.5


def test_a_save_over_a_newer_one_is_refused_and_shown(server, tab):
    ann, bo = tab("Ann", PROOF, "eli"), tab("Bo", PROOF, "eli")
    expect(bo.locator("#answer")).to_contain_text("Ann has this answer open too.")
    press(ann, "f", "Enter")
    press(bo, "2c", "Why convex?", "Enter")
    expect(bo.locator("#refusal")).to_contain_text("Ann saved this answer while you had it open.")
    assert bo.inner_text("#total") == "1" and server.stored("eli", PROOF) == 1
    press(bo, "y", "Enter")
    assert server.stored("eli", PROOF) == 0.5
    press(ann, "u")
    expect(ann.locator("#refusal")).to_contain_text("Bo has saved that answer since")
    ann.click("text=This student's whole work")
    history = ann.locator(f"article:has(h2:text-is('{PROOF}')) .change")
    expect(history).to_have_text([re.compile(r"Bo, 20\d\d-.*Why convex", re.S), re.compile("Ann")])


def test_pictures_and_formulas_are_shown_and_nothing_runs(server, tab):
    for student, width in (("ada", 31), ("bo", 32), ("cy", 33)):
        page = tab("Ann", PROOF, student)
        expect(page.locator("#text img")).to_have_js_property("naturalWidth", width)
    page.goto(re.sub("&alone=1", "", tab("Ann", PROOF, "ada").url))
    expect(page.locator("#answer h2")).to_have_text("One answer")  # though bo's words are the same

    page = tab("Ann", PROOF, "dee")
    assert page.locator("#text mfrac").count() == 1 and "{{ 7 * 7 }}" in shown(page)
    drawing = page.request.get(page.locator("#text img").evaluate("img => img.src"))
    assert drawing.headers["content-disposition"] == "attachment"  # so it never opens as a page
    press(page, "n")
    expect(page.locator("#names")).to_have_text("Dee <i>Testwell (dee)")
    addresses = [page.url, *page.eval_on_selector_all("a", "all => all.map(a => a.href)")]
    for each in [*addresses, (server.kit.course / f"feedback/dee/{A}/{A}.html").as_uri()]:
        if each.startswith("file:"):
            page.unroute("**")
        assert page.goto(each).ok
        assert page.evaluate("window.ran") is None
        assert not page.locator("[src$=planted], [href$=planted], [href^=javascript], i").count()


def test_a_group_of_wrong_code_gets_part_marks_with_a_reason(server, tab):
    page = tab("Bo", "mse")
    expect(page.locator("#answer h2")).to_have_text("2 answers with this mistake")
    press(page, "m", "2,5", "Enter")
    expect(page.locator("#refusal")).to_contain_text("Give a reason")
    press(page, "c", "Only a factor of $2$.", "Enter")
    page = tab("Bo", "mse", "cy")
    press(page, "a", "-1", "Escape", "c", "Copied.", "Escape", "r", "Same as the web.", "Enter")
    graded = server.kit.grade(A)
    assert [scores(graded[each])["mse"] for each in ("ada", "bo", "cy", "dee")] == [2.5, 2.5, 2, 3]
    assert re.search(r"Bo raised the automatic mark from [\d.]+ to 2.5", feedback_of(server, "ada"))
    assert "Bo lowered the automatic mark from 3 to 2" in feedback_of(server, "cy")
    assert "Same as the web." in graded["cy"]["attention"][-1]
    assert "Same as the web." not in feedback_of(server, "cy")


def test_a_changed_answer_comes_back_beside_the_old_one(server, tab):
    kit, page = server.kit, tab("Ann", PROOF, "cy")
    press(page, "1c", "Blurred.", "Enter")
    work = kit.model_with(A, **{Q: "Drop a column.", PROOF: "Now typed out."})
    kit.grade(A, kit.submit({"cy.ipynb": work}, "again"), "--jobs", "1")
    press(page, "f", "Enter")
    expect(page.locator("#refusal")).to_contain_text("handed in a new answer")
    expect(page.locator("#text")).to_contain_text("Now typed out.")
    expect(page.locator("#old")).to_contain_text(re.compile("0.5 / 1 from Ann.*Blurred", re.S))
    expect(page.locator("#old img")).to_have_js_property("naturalWidth", 33)
    warnings = kit.run("export", A, "--output", "marks.csv").stderr
    rows = csv.DictReader((kit.root / "marks.csv").read_text().splitlines())
    assert [row[PROOF] for row in rows if row["student"] == "cy"] == [""]
    assert f"cy: The answer to `{PROOF}` has changed" in warnings
    press(page, "Enter")
    expect(page.locator("#refusal")).to_contain_text("no mark yet")
    press(page, "=", "Enter")
    expect(page.locator(".badge")).to_have_text("Marked")


def test_browsing_saves_nothing_and_a_skipped_answer_comes_back(server, tab):
    page, log = tab("Ann", PROOF), server.kit.course / f"marks/{A}.jsonl"
    before, first = log.read_text(), address(page)
    press(page, *["ArrowRight"] * 6)
    assert address(page) == first
    press(page, "1s")
    assert address(page) != first
    for _ in range(5):
        if address(page) != first:
            press(page, "s")
    assert address(page) == first and log.read_text() == before


def test_a_save_whose_reply_was_lost_is_kept_once(server, tab):
    page, log = tab("Ann", PROOF, "bo"), server.kit.course / f"marks/{A}.jsonl"
    before, start = log.read_text().count("\n"), now()
    page.route("**/question", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "1", "Enter")
    assert not page.locator("#refusal").count() and log.read_text().count("\n") == before + 1
    line = json.loads(log.read_text().splitlines()[-1])
    assert line["by"] == "Ann" and start <= datetime.fromisoformat(line["at"]) <= now()


def test_a_killed_server_loses_nothing_and_the_page_keeps_trying(server, tab):
    confirmed, pending = tab("Ann", PROOF, "ada"), tab("Bo", PROOF, "dee")
    press(confirmed, "f", "Enter")
    server.kill()
    pending.keyboard.type("2\n")
    expect(pending.locator("#alarm")).to_contain_text("NOT SAVED")
    (server.kit.course / "gradebook.db").unlink()
    server.start()
    expect(pending.locator("#alarm")).to_be_hidden()
    assert [server.stored(each, PROOF) for each in ("ada", "dee")] == [1, 0.5]


def test_there_is_no_access_without_a_link_or_from_another_site(server):
    listening = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in listening if each.status == "LISTEN"] == ["127.0.0.1"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def status(address, data=None, **headers):
        try:
            return direct.open(urllib.request.Request(address, data, headers)).status
        except urllib.error.HTTPError as error:
            return error.code

    link, skip = server.links["Ann"], f"a={A}&e={Q}&action=skip".encode()
    for path in ("/", "/x/", "/%C3%A9/search?q=a", f"/{'0' * 32}/static/marking.js"):
        assert status(server.origin + path) == 403
    assert (status(link), status(f"{link}question", skip, Origin=server.origin)) == (200, 409)
    assert status(f"{link}question", skip, Origin="http://other.invalid") == 403
    assert status(f"{link}question", skip, **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert status(f"{link}student?a={A}&s=ada") == 404


def test_it_says_why_it_cannot_start(server, tmp_path):
    assert "nothing to mark" in Kit.create(tmp_path / "new").refuses("mark")
    port = server.origin.rpartition(":")[2]
    assert f"port {port}" in server.kit.refuses("mark", "--port", port)
