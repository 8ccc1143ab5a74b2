"""nbgrader's own formgrader on a kit's course, used in a real browser."""

import csv
import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from autograder.demo.answers import with_answers
from tests.kits import BIN, scores

A = "linear_regression"
MARKUP = (
    "</pre></textarea><script>window.ran = 1</script><img src=planted onerror='window.ran = 1'>"
    "\n\n# Heading\n\n![](planted) [link](planted) $\\href{planted}{x}$ $$x$$ &lt;b&gt;"
    "\n\n\\begin{equation}x\\end{equation}\n\n```mermaid\ngraph\n```\n{{ 7 * 7 }}"
)
NAME = "<img src=planted onerror=window.ran=1> $x$ \\begin{x} &lt;script&gt;Mockson"
expect.set_options(timeout=30_000)


@dataclass
class Formgrader:
    address: str
    port: int

    def url(self, path):
        return f"http://127.0.0.1:{self.port}/formgrader/{path}"


@contextmanager
def serving(kit):
    command = [BIN / "jupyter-server", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    own = {f"JUPYTER_{each}_DIR": str(kit.root / each) for each in ("CONFIG", "RUNTIME")}
    log = kit.root / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=kit.course, env=os.environ | own, stderr=output)
    try:
        while not (found := re.search(r"http://127.0.0.1:(\d+)/\S*(token=\w+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.2)
        address = f"http://127.0.0.1:{found[1]}/formgrader/gradebook?{found[2]}"
        yield Formgrader(address, int(found[1]))
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def course(released, tmp_path_factory):
    kit = released.copy(tmp_path_factory.mktemp("formgrader") / "a kit à moi")
    code = f"def mse(X, y, w):\n    raise ValueError({MARKUP!r})"
    marked_up = kit.model_with(A, mse=code, no_inverse=MARKUP, after=f"print({MARKUP!r})")
    for cell in marked_up["cells"]:
        if cell["cell_type"] == "code":
            data = {"text/html": MARKUP, "application/javascript": "window.ran = 1"}
            cell["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": data}]
    marked_up["cells"].append({"id": "raw", "cell_type": "raw", "metadata": {}, "source": MARKUP})
    own = {"why_global_minimum": "It is convex.", "no_inverse": "The columns are dependent."}
    kit.submit({"roster.csv": f"id,name\nada,Ada Testwell\nbo,{NAME}\n"}, ".")
    kit.run("roster", "roster.csv")
    kit.grade(A, kit.submit({"ada.ipynb": kit.model_with(A, **own), "bo.ipynb": marked_up}))
    return kit


@pytest.fixture(scope="module")
def formgrader(course):
    with serving(course) as formgrader:
        yield formgrader


@pytest.fixture
def page(browser, formgrader):
    """A marker's tab, from which no request goes anywhere but to this formgrader."""
    page = browser.new_page()
    page.route(re.compile(rf"^(?!http://127\.0\.0\.1:{formgrader.port}/)"), lambda r: r.abort())
    page.goto(formgrader.address)
    yield page
    page.close()


def open_submission(page, formgrader, student):
    page.goto(formgrader.url(f"manage_students/{student}/{A}"))
    with page.expect_response(re.compile("api/comments")):
        page.click("#main-table a")
    expect(page.locator("#no_inverse-comment")).to_have_attribute("placeholder", re.compile("."))
    expect(page.locator("input#mse")).to_have_attribute("placeholder", re.compile("."))


def enter(page, field, text):
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.fill(field, text)
        page.locator(field).blur()
    assert saved.value.ok


def export(kit):
    warnings = kit.run("export", A, "--output", "marks.csv").stderr
    with (kit.root / "marks.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}, warnings


def test_marks_and_comments_reach_feedback_and_export(course, formgrader, page):
    page.click(f"#main-table >> text={A}")
    expect(page.locator(".breadcrumb")).to_contain_text(A)
    page.click(f"#main-table a:text-is('{A}')")
    expect(page.locator("#main-table tr")).to_have_count(2)
    open_submission(page, formgrader, "ada")
    expect(page.locator(".nbgrader_cell:has(#no_inverse)")).to_contain_text("are dependent.")
    enter(page, "input#no_inverse", "1.5")
    enter(page, "#no_inverse-comment", "Name a <remedy> too.")
    enter(page, "input#why_global_minimum", "1")
    enter(page, "input#mse", "2")
    rows, warnings = export(course)
    assert float(rows["ada"]["score"]) == 17 - 1 + 1.5 + 1
    assert "answers are unmarked (2 in all)" in warnings
    feedback = (course.course / f"feedback/ada/{A}/{A}.html").read_text()
    assert "18.5 / 20" in feedback
    assert "Name a &lt;remedy&gt; too." in feedback


def test_a_batch_runs_while_it_is_open_and_marking_goes_on(course, formgrader, page):
    open_submission(page, formgrader, "bo")
    expect(page.locator("input#predict")).to_have_attribute("placeholder", "1")
    handed_in = json.loads((course.root / "submissions/bo.ipynb").read_text())
    again = course.submit({"bo.ipynb": with_answers(handed_in, {"predict": ""})}, "again")
    assert scores(course.grade(A, again)["bo"])["predict"] == 0
    open_submission(page, formgrader, "bo")
    for name in ("why_global_minimum", "no_inverse"):
        enter(page, f"input#{name}", "0.5")
    bo = export(course)[0]["bo"]
    assert (float(bo["no_inverse"]), float(bo["predict"])) == (0.5, 0)


def test_a_page_from_before_a_resubmission_saves_nothing(course, formgrader, page):
    open_submission(page, formgrader, "ada")
    enter(page, "input#why_global_minimum", "0.25")
    handed_in = json.loads((course.root / "submissions/ada.ipynb").read_text())
    changed = with_answers(handed_in, {"why_global_minimum": "Nobody has read this."})
    course.grade(A, course.submit({"ada.ipynb": changed}, "changed"))
    assert '"adjustment":0.25' in (course.course / f"marks/{A}.jsonl").read_text()
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.evaluate("$('input#why_global_minimum').val(1).change(), 0")
    assert not saved.value.ok
    assert course.grade(A)["ada"]["unmarked"] == ["why_global_minimum"]


def test_students_text_names_and_outputs_are_inert(formgrader, page):
    def assert_inert():
        assert page.evaluate("window.ran") is None
        assert page.locator("[src$=planted], [href$=planted], h1:has-text('Heading')").count() == 0

    for path in ("manage_students", f"manage_submissions/{A}", f"gradebook/{A}/{A}"):
        page.goto(formgrader.url(path))
        expect(page.locator("#main-table")).to_contain_text("Mockson")
        assert_inert()
    open_submission(page, formgrader, "bo")
    assert_inert()
    # MathJax comes from a CDN, so it does not run here. It leaves alone what is in a <pre>.
    assert page.locator(".nbgrader_cell:has(#no_inverse) pre").text_content() == MARKUP
    page.eval_on_selector_all("pre, script", "all => all.forEach(each => each.remove())")
    outside = page.text_content("body")
    assert "Mockson" in outside
    assert not re.search(r"\$x\$|href\{|\\begin\{x|mermaid", outside)
