"""`pull` and `push`, against stand-ins for Canvas and Moodle on loopback."""

import json
import subprocess
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
from flask import redirect, request

from autograder.lms.online import web
from tests.kits import BIN, Kit
from tests.nbgrader_course import marked, small_course
from tests.small import work
from tests.stand_ins.canvas import Canvas
from tests.stand_ins.moodle import Moodle
from tests.stand_ins.school import COURSE, DAY, DUE, EARLY, STUDENTS_TOKEN, TOKEN, serving

both = pytest.mark.parametrize("kind", [Canvas, Moodle])
HOUR = DAY / 24


@pytest.fixture
def start(small, monkeypatch):
    """Gives a function that starts a stand-in, and points the kit at it."""
    monkeypatch.setenv(web.TOKEN, TOKEN)
    monkeypatch.setattr(web, "WAITS", (0,) * len(web.WAITS))
    with ExitStack() as stack:

        def start(kind, size=4):
            lms = kind(size)
            lms.url = stack.enter_context(serving(lms.app))
            lms.setting = f'lms={kind.__name__}(url="{lms.url}", course={COURSE}),'
            small.configure(lms.setting, lab={})
            return lms

        yield start


def pull(kit):
    return {
        x["student"]: x for x in json.loads(kit.run("pull", "lab", "--json").stdout)["students"]
    }


def push(kit, *options, ok=True):
    done = kit.run("push", "lab", "--yes", *options, ok=ok)
    return done.stdout + done.stderr


def killed_in_mid_push(kit, lms, writes):
    """The LMS has stored the last of so many writes, and the command never hears of it."""
    command = subprocess.Popen([BIN / "autograder", "push", "lab", "--yes"], cwd=kit.root)

    def kill():
        if len(lms.writes) == writes:
            command.kill()
            command.wait()

    lms.after_write = kill
    assert command.wait() != 0 and len(lms.writes) == writes


@both
def test_a_week_with_300_students(kind, start, small):
    lms = start(kind, 300)
    late, extended, early_section, absent, again, essay = range(101, 107)
    for key in range(107, 401):
        lms.hand_in(key, work(key % 4))
    lms.hand_in(late, work(3), DUE + DAY + HOUR)
    lms.pupils[extended].extension = DUE + 3 * DAY
    lms.hand_in(extended, work(3), DUE + 2 * DAY)
    lms.pupils[early_section].due = DUE - DAY
    lms.hand_in(early_section, work(3))
    lms.hand_in(again, work(0))
    lms.hand_in(essay, work(3, essay="Zero is not the same."))
    lms.every(97, *kind.THROTTLES, ("Bad Gateway", 502))
    assert pull(small)[str(absent)]["status"] == "missing" and len(lms.fetched) == 299
    lms.hand_in(again, work(2), EARLY + HOUR)
    assert "Would send 298" in small.run("push", "lab").stdout
    assert len(lms.fetched) == 300 and not lms.writes

    killed_in_mid_push(small, lms, 40)
    assert "Sent 258" in push(small)
    small.mark(str(essay), 1)
    assert "Sent 1 " in push(small) and "Sent 0 " in push(small)
    expected = {key: 5 * (key % 4) for key in range(107, 401)}
    expected |= {late: 12, extended: 15, early_section: 13.5, again: 10, essay: 20}
    assert lms.marks() == expected and sorted(lms.writes) == sorted(expected)
    for key in lms.pupils:
        assert [f"Pupil{key} " in each for each in lms.feedback(key)] == [True] * (key != absent)

    assert not any(TOKEN.encode() in x.read_bytes() for x in small.root.rglob("*") if x.is_file())


@both
def test_a_week_of_group_work_with_300_students(kind, start, small):
    lms = start(kind, 300)
    for first in range(101, 401, 3):
        lms.form_group("R&D" if first == 101 else f"Team {first}", first, first + 1, first + 2)
        lms.hand_in(first + 1, work(first % 4), DUE + HOUR if first in (104, 107) else EARLY)
    lms.pupils[109].extension = DUE + DAY
    small.configure(lms.setting, lab={"adjustments": {"103": 2}})
    lms.every(97, *kind.THROTTLES)
    students = pull(small)
    assert len(lms.fetched) == 100 and "group R&D" in students["101"]["notes"][0]
    killed_in_mid_push(small, lms, 20)
    push(small)
    expected = {key: 5 * ((key - (key - 101) % 3) % 4) for key in lms.pupils}
    assert lms.marks() == expected | {103: 15} and sorted(lms.writes) == sorted(lms.pupils)
    assert ["adjust" in lms.feedback(key)[0].lower() for key in (101, 103)] == [False, True]


@both
def test_a_mark_that_somebody_changed_in_the_lms_stays(kind, start, small):
    lms = start(kind)
    for key in lms.pupils:
        lms.hand_in(key, work(2))
    lms.pupils[101].mark, lms.pupils[104].mark = 19, 10
    assert "Held back for 101: somebody has entered 19" in push(small)
    lms.pupils[102].mark, lms.pupils[103].mark = 1, None
    small.configure(lms.setting, lab={"adjustments": dict.fromkeys(map(str, lms.pupils), 1)})
    assert "103: somebody has cleared the mark" in push(small)
    assert lms.marks() == {101: 19, 102: 1, 104: 10} and not lms.feedback(101)
    lms.pupils[101].mark = 15
    assert "stays 15 / 20, with new feedback" in push(small) and lms.feedback(101)


@both
def test_a_change_in_the_lms_during_a_push_stays(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(2))
    lms.hand_in(102, work(2))
    lms.after_write = lambda: setattr(lms.pupils[102], "mark", 3)
    push(small)
    assert lms.marks() == {101: 10, 102: 3}


@both
def test_a_write_that_gets_no_clear_answer_is_not_repeated(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(2))
    lms.after_write = lambda: ("Gateway Timeout", 504)
    assert "Sent 1 " in push(small) and lms.writes == [101]


@both
def test_provisional_feedback_says_so_and_is_replaced(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(1, essay="Because."))
    assert "Held back for 101: the work is unmarked" in push(small) and not lms.writes
    push(small, "--provisional")
    push(small, "--provisional")
    assert lms.marks() == {101: 5} and "It is provisional" in lms.feedback(101)[-1]
    lms.hand_in(101, work(3, essay="Because."), EARLY + HOUR)
    push(small, "--provisional")
    small.mark("101", 0)
    assert "autograder push lab" in small.run("status").stdout
    push(small)
    assert lms.marks() == {101: 15} and lms.writes == [101] * 3
    assert "rovisional" not in lms.feedback(101)[-1]
    assert "autograder push lab" not in small.run("status").stdout


@both
def test_due_times_reach_the_term(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(3), DUE + 9 * DAY)
    lms.pupils[101].due = None
    lms.pupils[102].extension = datetime(2099, 1, 1, tzinfo=UTC)
    lms.hand_in(104, work(3), DUE + HOUR)
    small.configure(lms.setting, lab={"due": "2021-03-04 19:00"})
    assert "The later counts" in small.run("pull", "lab").stderr
    rows = small.table()[0]
    assert [each["lab"] for each in rows.values()] == ["75", "", "0", "75"]
    assert "`course` in `lms`" in small.run("next-term", small.root.parent / "old").stderr
    assert not (small.course / "pulled").exists()


@both
def test_students_keep_the_ids_of_an_earlier_roster(kind, start, small):
    lms = start(kind, 3)
    small.roster("id,name,email\nada,Ada,P101@example.edu\n102,Some Body,other@example.edu\n")
    lms.hand_in(101, work(3))
    lms.hand_in(102, work(1))
    assert "match nobody in" in small.run("pull", "lab").stderr
    scores = {key: each["score"] for key, each in pull(small).items()}
    assert scores == {"ada": 3, "user-102": 1, "102": None, "103": None}
    push(small)
    assert lms.marks() == {101: 15, 102: 5}


@both
def test_work_that_cannot_be_fetched_is_no_zero_and_is_tried_again(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(3))
    lms.hand_in(102, work(3))
    key = lms.pupils[102].attempts[0].files["lab.ipynb"]
    lms.trouble = lambda: ("gone", 404) if f"/{key}" in request.path else None
    assert "work of 102 could not be fetched" in push(small) and lms.marks() == {101: 15}
    assert small.table()[0]["102"]["total"] == ""
    lms.trouble = lambda: None
    push(small)
    assert lms.marks() == {101: 15, 102: 15}


@both
def test_one_grade_that_is_closed_stops_no_other(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(3))
    lms.hand_in(102, work(3))
    lms.pupils[101].is_closed = True
    said = push(small, ok=kind is Moodle)
    assert ("closed period" if kind is Canvas else "overridden or locked") in said
    assert lms.marks() == {102: 15} and not lms.feedback(101)


@both
def test_the_wrong_assignment_can_be_taken_back(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(3))
    pull(small)
    lms.name = "Renamed"
    small.run("rename", "lab", "heat")
    assert "Sent 1 " in small.run("push", "heat", "--yes").stdout
    small.configure(lms.setting, heat={"lms_name": "Midterm exam"})
    command = small.refuses("pull", "heat").partition("run: autograder ")[2]
    small.run(*command.split())
    assert small.grade("heat")["101"]["status"] == "missing"


@both
def test_each_failure_is_one_line_without_the_token(kind, start, small, monkeypatch):
    lms = start(kind)
    small.run("release")

    def refusal(token=TOKEN):
        monkeypatch.setenv(web.TOKEN, token)
        line = small.refuses("pull", "lab")
        assert not token.strip() or token.strip() not in line
        return line

    assert web.TOKEN in refusal("") and "is not a token" in refusal("abc\ndef")
    assert "does not accept the token" in refusal("abcdef")
    assert "does not have the right" in refusal(STUDENTS_TOKEN)
    lms.name, lms.other_assignments = "Week 3", ["Quiz", "Quiz"]
    assert 'one of: "Quiz (70)", "Quiz (71)", "Week 3"' in refusal()
    small.configure(lms.setting, lab={"lms_name": "quiz"})
    assert "several assignments" in refusal()
    small.configure(lms.setting.replace(f"={COURSE}", "=99"), lab={})
    assert "Check `course`" in refusal()
    lms.trouble = lambda: "<html>Sign in</html>"
    assert f"does not answer as {kind.__name__} does" in refusal()
    lms.trouble = lambda: (f"Down. You sent {TOKEN}", 503)
    assert "status 503" in refusal()
    monkeypatch.setattr(web, "_TIMEOUT_SECONDS", 0.05)
    lms.trouble = lambda: time.sleep(1)
    assert "did not answer in time" in refusal()
    for url, cause in [("http://lms.example.edu", "https://"), (f"{lms.url}/courses/1", "site")]:
        small.configure(lms.setting.replace(lms.url, url), lab={})
        assert cause in refusal()
    small.configure(lab={})
    assert "lms=Canvas(" in refusal()


@both
def test_the_token_goes_to_no_other_host(kind, start, small):
    lms, other = start(kind), kind(0)
    lms.hand_in(101, work(3))
    with serving(other.app) as url:
        lms.trouble = lambda: redirect(url + request.full_path, 307)
        small.refuses("pull", "lab")
        is_a_file = lambda: "download" in request.path or "pluginfile" in request.path  # noqa: E731
        lms.trouble = lambda: redirect(url + request.full_path) if is_a_file() else None
        small.run("pull", "lab", ok=False)
        lms.trouble = lambda: None
        small.run("pull", "lab", HTTP_PROXY=url, http_proxy=url, NO_PROXY="", no_proxy="")
    assert TOKEN not in str(other.requests) and bool(other.requests) == (kind is Canvas)


def test_canvas_keeps_files_on_another_host_which_gets_no_token(start, small):
    lms = start(Canvas)
    lms.hand_in(101, work(3))
    with serving(lms.app) as lms.storage:
        push(small)
    there = [each for each in lms.requests if each[0].startswith(lms.storage)]
    assert len(there) == 2 and TOKEN not in str(there) and len(lms.feedback(101)) == 1


def test_canvas_gives_every_attempt_its_excuses_and_its_waivers(start, small):
    lms = start(Canvas, 5)
    lms.hand_in(101, work(1))
    lms.hand_in(101, work(3), DUE + HOUR)
    lms.hand_in(102, work(3))
    lms.hand_in(103, work(3), DUE + HOUR)
    lms.hand_in(105, work(3), DUE + HOUR)
    lms.pupils[102].is_excused, lms.unassigned = True, {104}
    lms.overrides[103]["late_policy_status"] = "extended"
    lms.pupils[105].mark, lms.graded_attempt[105] = 0, 0  # by Canvas's policy for missing work
    lms.overrides[105]["grader_id"] = None
    push(small)
    assert lms.marks() == {101: 13.5, 103: 15, 105: 13.5} and lms.pupils[102].is_excused
    assert "latest readable one of 2" in small.run("attempts", "lab", "101").stdout
    assert [x["lab"] for x in small.table()[0].values()] == ["67.5", "excused", "75", "", "67.5"]


def test_canvas_and_the_kit_never_both_charge_for_lateness(start, small):
    lms = start(Canvas)
    lms.late_deduction = 10
    lms.hand_in(101, work(3), DUE + HOUR)
    assert "taken twice" in push(small) and not lms.writes
    small.edit("grading_config.py", "percent_per_day=10", "")
    assert "its own late policy takes off 2" in push(small)
    assert "Sent 0 " in push(small) and lms.marks() == {101: 15}


def test_one_mark_for_a_whole_canvas_group_goes_only_if_it_is_everybodys(start, small):
    lms = start(Canvas, 12)
    lms.settings["grade_group_students_individually"] = False
    for first in range(101, 113, 3):
        lms.form_group(f"Team {first}", first, first + 1, first + 2)
        lms.hand_in(first, work(2))
    lms.pupils[103].is_excused, lms.pupils[109].mark, lms.inactive = True, 7, {112}
    lms.pupils[112].mark = 4
    small.configure(lms.setting, lab={"adjustments": {"106": -1}})
    killed_in_mid_push(small, lms, 1)
    assert "Each Student Individually" in push(small)
    assert lms.marks() == {101: 10, 102: 10, 109: 7, 112: 4} and lms.writes == [101, 102]
    lms.hand_in(101, work(3), EARLY + HOUR)
    lms.settings["grade_group_students_individually"] = True
    push(small)
    assert [lms.pupils[key].mark for key in range(101, 110)] == [15, 15, None, 10, 10, 5, 10, 10, 7]


def test_moodle_keeps_a_markers_comment_and_files(start, small):
    lms = start(Moodle)
    lms.grades[101].comment = "<p>See me</p>"
    lms.grades[101].files = {"notes.txt": lms.keep("In red ink")}
    for score in (1, 3):
        lms.hand_in(101, work(score), EARLY + score * HOUR)
        push(small)
    (text,) = lms.feedback(101)
    assert "See me" in text and "In red ink" in text and text.count("Your mark is") == 1
    assert len(lms.grades[101].files) == 2


def test_without_feedback_files_the_page_goes_in_moodles_comment(start, small):
    lms = start(Moodle)
    lms.plugins = ["comments"]
    lms.hand_in(101, work(3, essay="So <script>x</script> $x^2 + \\frac{a}{b+1}$"))
    push(small, "--provisional")
    comment = lms.grades[101].comment
    assert "&lt;script&gt;" in comment and "x^2+a/(b+1)" in comment and "Provisional" in comment
    lms.grades[101].comment = comment.replace("</table>", "</table>Well done")
    small.mark("101", 1)
    push(small)
    parts = ["Your mark is 20 out of 20", "out of date", "Your mark is 15", "Well done"]
    places = list(map(lms.grades[101].comment.index, parts))
    assert places == sorted(places) and lms.marks() == {101: 20}


def test_moodles_drafts_and_removed_work_wait_for_a_person(start, small):
    lms = start(Moodle)
    lms.hand_in(101, work(3), is_draft=True)
    lms.hand_in(102, work(3))
    assert "draft" in pull(small)["101"]["attention"][0]
    lms.hand_in(101, work(3), DUE + HOUR)
    lms.pupils[102].attempts = []
    students = pull(small)
    assert students["101"]["score"] == 2.7
    assert students["101"]["final"] and "was removed" in students["102"]["attention"][0]


def test_what_moodle_pools_for_those_with_no_group_waits_for_a_person(start, small):
    lms = start(Moodle)
    lms.form_group("Team", 101, 102)
    lms.hand_in(103, work(3))
    students = pull(small)
    assert not students["103"]["final"] and not students["104"]["final"]
    lms.pupils[103].group, lms.pupils[103].attempts = 1, []
    push(small)
    assert not lms.writes
    lms.pupils[104].group, lms.pupils[104].attempts = 1, []
    push(small, "--provisional")
    assert not lms.writes


@both
def test_work_stays_with_its_group_when_students_move(kind, start, small):
    lms = start(kind, 6)
    lms.form_group("Red", 101, 102, 103)
    lms.form_group("Blue", 104)
    lms.hand_in(101, work(3))
    pull(small)
    for key in (101, 102):
        lms.pupils[key].group = 2
        if kind is Moodle:  # Canvas leaves them their copy of the work
            lms.pupils[key].attempts = []
    students = pull(small)
    assert [each["score"] for each in students.values()] == [None, None, 3, None, None, None]
    assert not students["101"]["final"]


@both
def test_a_mark_that_the_lms_rescaled_is_still_ours(kind, start, small):
    lms = start(kind)
    lms.hand_in(101, work(1))
    push(small)
    lms.settings |= {"points_possible": 10} if kind is Canvas else {"grade": 10}
    lms.pupils[101].mark /= 2
    lms.hand_in(101, work(3), EARLY + HOUR)
    push(small)
    assert lms.marks() == {101: 7.5}


def test_anonymous_marks_are_not_given_away_in_moodles_feedback(start, small):
    lms = start(Moodle)
    lms.settings["blindmarking"] = 1
    lms.hand_in(101, work(1))
    assert "Reveal their identities first" in push(small, ok=False) and not lms.writes


def test_a_moodle_assignment_that_reopens_is_graded_once_for_each_attempt(start, small):
    lms = start(Moodle)
    lms.reopens = True
    for score in (1, 3):
        lms.hand_in(101, work(score), EARLY + score * HOUR)
        push(small)
        push(small)
    assert [mark for mark, _ in lms.earlier[101]] == [5, 15]


def test_comments_that_moodles_workflow_hides_are_not_erased(start, small):
    lms = start(Moodle)
    lms.settings["markingworkflow"] = 1
    lms.hand_in(101, work(2))
    lms.hand_in(102, work(2))
    assert "until you release the grades" in push(small)
    lms.grades[101].state = "inreview"
    lms.grades[102].comment, lms.grades[102].modified = "Mine", 1
    small.configure(lms.setting, lab={"adjustments": {"101": 1, "102": 1}})
    assert "could erase" in push(small) and lms.marks() == {101: 15, 102: 10}
    assert lms.grades[101].state == "inreview" and lms.grades[102].comment == "Mine"


def test_a_mark_that_moodle_would_drop_in_silence_is_noticed(start, small):
    lms = start(Moodle)
    lms.hand_in(101, work(2))
    lms.hand_in(102, work(2))
    lms.method = "rubric"
    assert "Simple direct grading" in push(small, ok=False) and not lms.writes
    lms.method, lms.pupils[101].is_closed = None, True
    lms.forbidden = {"gradereport_user_get_grade_items", "core_course_get_course_module"}
    assert "for 101: it did not keep the mark" in push(small, ok=False)
    assert lms.marks() == {102: 10}


def test_an_nbgrader_course_pulls_and_pushes(start, tmp_path):
    lms = start(Canvas)
    cells = [marked("k", "k = 1", solution=True), marked("test_k", "assert k == 1", points=1)]
    settings = f"""from autograder.config import Canvas
c.Config.{lms.setting.rstrip(",")}
c.Config.assignments = {{"ps1": {{"lms_name": {lms.name!r}}}}}
c.LateSubmissionPlugin.penalty_method = "zero"
"""
    notebook = json.dumps(small_course(tmp_path / "course", cells, settings)["p.ipynb"])
    for key, at in [(101, EARLY), (102, DUE + HOUR), (103, DUE + HOUR)]:
        lms.hand_in(key, notebook, at, name="p.ipynb")
    lms.pupils[103].extension = DUE + DAY
    Kit(tmp_path / "course").run("push", "ps1", "--yes")
    assert lms.marks() == {101: 20, 102: 0, 103: 20}
