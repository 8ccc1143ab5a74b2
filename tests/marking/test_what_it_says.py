"""The marking page does what it says, on a fast network and a slow one, in a real browser."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from autograder.course.folder import find_course
from autograder.marking import rubric
from autograder.marking.access import Marker
from autograder.marking.desk import Desk
from tests.marking_page import Server, address, press, shown
from tests.small import Small, warm_graders, work

Q, CODE = "why_offset", "to_fahrenheit"
ESSAYS = {f"s{n}": f"Answer {n} is 2*x*y." for n in range(1, 7)}
ITEMS = [("1", "Names the zero."), ("0.5", "Half of it."), ("0", "Neat.")]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """A kit in which s1 and s2 have the first item, and s3 the second."""
    with warm_graders():
        kit = Small.create(tmp_path_factory.mktemp("says") / "kit", "lab")
        kit.configure(lab={})
        kit.download({f"{s}.ipynb": work(1 if s == "s6" else 3, x) for s, x in ESSAYS.items()})
        with find_course(kit.root) as course:
            rows = [rubric.Row("", "", *each) for each in ITEMS]
            ids = rubric.edit(Desk(course, "lab"), Marker("Eve", is_instructor=True), Q, rows)
        for student, item in [("s1", ids[0]), ("s2", ids[0]), ("s3", ids[1])]:
            kit.mark(student, None, "Eve", items=(item,))
        yield kit


@pytest.fixture
def server(marked, tmp_path):
    server = Server(marked.copy(tmp_path / "kit"), f"Cy={CODE}")
    yield server
    server.kill()


@pytest.fixture(params=[0, 0.7], ids=["fast", "slow"])
def delay(request):
    return request.param


@pytest.fixture
def tab(browser, server):
    """Opens a question for a marker, at one student's answer if one is named."""
    problems = []
    with ExitStack() as pages:

        def tab(marker, student=None, exercise=Q, delay=0):
            page = pages.enter_context(browser.new_page())
            page.on("pageerror", lambda error: problems.append(error))
            network = page.context.new_cdp_session(page)
            with find_course(server.kit.root) as course:
                handle = Desk(course, "lab").handle(student) if student else ""
            page.goto(f"{server.links[marker]}question?a=lab&e={exercise}&s={handle}")
            speeds = {"downloadThroughput": -1, "uploadThroughput": -1, "offline": False}
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", speeds | {"latency": delay * 1000})
            return page

        yield tab
    assert not problems


def marks(server):
    return [server.stored(each, Q) for each in ESSAYS][:4]


def log(server):
    return (server.kit.course / "marks/lab.jsonl").read_text()


def box(page, label):
    return page.get_by_label(label, exact=True)


def resubmit(server, student, score, essay, note=""):
    server.kit.download({f"{student}.ipynb": work(score, essay, note)})


@pytest.mark.parametrize("cancel", ["key", "button", "after the warning", "before the warning"])
def test_a_cancelled_edit_is_never_saved(server, tab, delay, cancel):
    page = tab("Ann", "s4", delay=delay)
    press(page, "e")
    box(page, "Points of item 1").fill("0")
    if cancel == "after the warning":
        press(page, "Enter")
    if cancel == "before the warning":
        page.keyboard.press("Enter")
    page.click("text=Cancel") if cancel == "button" else press(page, "Escape")
    press(page, "i", "0.25", "Tab", "Tries.", "Enter")
    expect(page.locator("#news")).to_have_text("The rubric is saved.")
    assert marks(server) == [1, 1, 0.5, None]


def test_an_edit_is_saved_whole_and_first_shows_what_it_moves(server, tab, delay):
    page, before = tab("Ann", "s4", delay=delay), log(server)
    press(page, "e")
    box(page, "Points of item 1").fill("0.75")
    box(page, "Points of item 3").fill("seven")
    press(page, "Enter")
    expect(page.locator("#editor #refusal")).to_contain_text("not a number")
    box(page, "Points of item 3").fill("0")
    box(page, "Delete item 2").click()
    press(page, "Enter")
    expect(page.locator("#effect")).to_contain_text("move 3 marks: 0 up and 3 down, by at most 0.5")
    expect(page.locator("#effect")).to_contain_text("taken off the answers of 1 student")
    expect(page.locator("#effect")).to_contain_text("1 student will have no item left")
    server.kit.mark("s5", None, items=(page.get_attribute("[data-key='1']", "value"),))
    press(page, "Enter")
    expect(page.locator("#effect")).to_contain_text("move 4 marks")
    assert marks(server) == [1, 1, 0.5, None] and log(server).count("\n") == before.count("\n") + 1
    press(page, "Enter")
    assert marks(server) == [0.75, 0.75, None, None]
    assert server.kit.grade("lab")["s3"]["unmarked"] == [Q]
    assert "Half of it" not in (server.kit.course / "feedback/s3/lab/lab.html").read_text()
    press(page, "u")
    assert marks(server) == [1, 1, 0.5, None]


@pytest.mark.parametrize("change", ["lower", "delete"])
def test_what_is_saved_is_what_the_marker_saw(server, tab, delay, change):
    ann, bo = tab("Ann", "s5"), tab("Bo", "s4", delay=delay)
    press(bo, "1c", "Good.")
    press(ann, "e")
    box(ann, "Points of item 1").fill("0.75") if change == "lower" else ann.click("[data-deletes]")
    press(ann, "Enter", "Enter")
    assert bo.inner_text("#total") == "1"
    press(bo, "Enter")
    expect(bo.locator("#refusal")).to_contain_text("has just been")
    assert server.stored("s4", Q) is None and bo.input_value("[name=comment]") == "Good."
    assert bo.inner_text("#total") == ("0.75" if change == "lower" else "–")
    press(bo, "Enter")
    assert server.stored("s4", Q) == (0.75 if change == "lower" else None)


@pytest.mark.parametrize("sentence", ["check the sign", "use a picture, fully\n", "f\n"])
def test_words_that_are_typed_during_a_save_are_never_shortcuts(server, tab, delay, sentence):
    page, lines = tab("Bo", "s4", delay=delay), log(server).count("\n")
    press(page, "2c", "Right,")
    page.evaluate("performance.now = () => 0")  # so that a busy machine does not end the pause
    page.keyboard.press("Enter")
    page.keyboard.type(sentence[:1])
    expect(page.locator("#paused")).to_be_visible()
    where = address(page)
    page.keyboard.type(sentence[1:], delay=20)
    expect(page.locator("#paused q")).to_contain_text(sentence.strip())
    assert address(page) == where and page.input_value("[name=comment]") == ""
    assert server.stored("s4", Q) == 0.5 and log(server).count("\n") == lines + 1
    press(page, "Escape", "1", "Enter")
    assert log(server).count("\n") == lines + 2


def test_a_bare_enter_on_changed_code_saves_nothing(server, tab, delay):
    server.kit.mark("s6", 1, exercise=CODE)
    notebook = work(1, ESSAYS["s6"]).replace("* 0 + 7", "* 0 + 8")
    server.kit.download({"s6.ipynb": notebook})
    page, before = tab("Bo", "s6", CODE, delay), log(server)
    expect(page.locator("#differences pre del")).to_have_text("7")
    expect(page.locator("#differences pre ins")).to_have_text("8")
    press(page, "Enter")
    expect(page.locator("#refusal")).to_contain_text("= to keep the old one")
    assert log(server) == before
    press(page, "=", "Enter")
    assert server.stored("s6", CODE) == 1


@pytest.mark.parametrize("away", ["s", "ArrowRight", "ArrowLeft"])
def test_only_enter_saves_and_a_draft_is_kept(server, tab, delay, away):
    page, before = tab("Bo", "s4", delay=delay), log(server)
    first = page.url
    press(page, "2c", "Is 2*x*y enough?", "Escape", away)
    expect(page.locator("#news")).to_contain_text("Your draft is kept")
    assert log(server) == before and page.input_value("[name=comment]") == ""
    page.goto(first)
    assert page.input_value("[name=comment]") == "Is 2*x*y enough?" and "2*x*y" in shown(page)
    press(page, "Enter")
    server.kit.grade("lab")
    assert (server.kit.course / "feedback/s4/lab/lab.html").read_text().count("2*x*y") == 2


def test_a_refusal_names_the_resubmission_and_not_the_last_marker(server, tab, delay):
    page = tab("Bo", "s1", delay=delay)
    resubmit(server, "s1", 3, "Answer 1 is now 3*x*y.")
    press(page, "2", "Enter")
    expect(page.locator("#refusal")).to_contain_text("The student handed in a new answer")
    assert page.locator("#differences .written ins").all_inner_texts() == ["now 3"]
    again = tab("Bo", "s1", delay=delay)
    resubmit(server, "s1", 3, ESSAYS["s1"] + " ")
    server.kit.run("attempts", "lab", "s1", "--choose=1")
    press(again, "2", "Enter")
    expect(again.locator("#refusal")).to_contain_text("The student handed in a new answer")


def test_undo_goes_back_past_a_save_that_was_overwritten(server, tab, delay):
    press(tab("Ann", "s4"), "1", "Enter")
    ann = tab("Ann", "s5", delay=delay)
    press(ann, "1", "Enter")
    press(tab("Bo", "s5"), "12", "Enter")
    press(ann, "u")
    expect(ann.locator("#refusal")).to_contain_text("Bo has saved that answer since. Press U again")
    press(ann, "u")
    assert (server.stored("s4", Q), server.stored("s5", Q)) == (None, 0.5)


def test_marks_are_not_lost_without_a_reason(server, tab):
    page = tab("Bo", "s4")
    for keys in ("m0,5", "1a-0.5"):
        press(page, "Escape", keys, "Enter")
        expect(page.locator("#refusal")).to_contain_text("Give a reason")
    press(page, "c", "Too short.", "Enter")
    assert server.stored("s4", Q) == 0.5
    server.kit.mark_by_hand("lab", "s5", 0.25)
    server.kit.grade("lab")
    for student, why in [("s4", "Too short"), ("s5", "left no reason"), ("s3", "lost 0.5")]:
        assert why in (server.kit.course / f"feedback/{student}/lab/lab.html").read_text()


def test_only_the_instructor_edits_rubrics_and_settles_referrals(server, tab):
    bo = tab("Bo", "s4")
    assert not bo.locator("#editor, [data-opens=editor]").count()
    form = bo.evaluate("Object.fromEntries(new FormData(document.querySelector('#marking')))")
    item = {"item_id": "", "item_was": "", "item_points": "1", "item_comment": "Mine."}
    reply = bo.request.post(bo.url, form=form | item | {"action": "rubric"}, headers=origin(server))
    assert "Only the instructor" in reply.text() and "Mine." not in log(server)
    press(bo, "1r", "Copied?", "Enter")
    bo = tab("Bo", "s4")
    bo.evaluate("document.querySelector('[name=referred]').value = ''")
    press(bo, "Enter")
    expect(bo.locator("#refusal")).to_contain_text("Only the instructor can settle")
    press(tab("Ann", "s4"), "r", "Delete", "Enter")
    assert server.kit.grade("lab")["s4"]["final"]


def test_the_queue_follows_a_hand_mark_that_makes_an_adjustment_too_large(server, tab):
    server.kill()
    server.kit.configure(lab={"adjustments": {"s4": 0.5}})
    server.start()
    page = tab("Ann", "s4")
    press(page, "1", "Enter")
    page.goto(f"{server.links['Ann']}review?a=lab")
    expect(page.locator(".reason")).to_contain_text("adjustment of +0.5 is too large")


def origin(server):
    return {"Origin": server.origin}


def test_a_marker_can_be_limited_to_some_questions(server, tab):
    page, link = tab("Cy", "s6", CODE), server.links["Cy"]
    press(page, "m1", "Escape", "c", "Close.", "Enter")
    assert server.stored("s6", CODE) == 1
    page.goto(link)
    expect(page.locator("a.name")).to_have_text([CODE])
    page.keyboard.type("/s6\n")
    page.click("main a")
    expect(page.locator("article h2")).to_have_text([CODE])
    for path in (f"question?a=lab&e={Q}", f"answers?a=lab&e={Q}", "review?a=lab"):
        assert page.request.get(link + path).status == 403
    form = {"a": "lab", "e": Q, "action": "save"}
    assert page.request.post(f"{link}question", form=form, headers=origin(server)).status == 403
    assert "not one of: lab, " in server.kit.refuses("mark", "--marker", "Di=why")


def test_a_second_page_leaves_the_first_ones_links_alone(server, tab):
    links, second = server.links, Server(server.kit, "Di")
    second.kill()
    assert second.origin != server.origin and re.search("Answer", shown(tab("Bo", "s1")))
    server.kill()
    server.start()
    assert server.links == links
