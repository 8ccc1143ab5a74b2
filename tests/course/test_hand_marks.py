"""Hand marks against resubmissions, slips and lost files, with nbgrader's own API as the marker."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from nbgrader.api import Gradebook, MissingEntry

from autograder import notebooks
from autograder.course.folder import open_course
from autograder.course.hand.log import HandLog, HandMark, LogEntry
from autograder.course.history import with_moves
from autograder.course.marks import settle
from autograder.errors import UserError
from autograder.formats.kit.late import KitLateRules
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.solutions import load_solutions
from autograder.output.feedback import feedback_page, write_feedback
from autograder.records import Answer, Receipt, Result
from autograder.release.record import load_release
from tests.kits import REPOSITORY, Kit

A, Q = "linear_regression", "no_inverse"


class Desk:
    """One student, whose answers are set directly, so that no code has to run."""

    def __init__(self, course):
        self.course, self.release = course, load_release(course, A)
        self.rubrics = self.release.rubrics

    def grade(self, text="Dependent.", out_of=2, mse=3, code="def mse(): ..."):
        answers = {
            name: Answer(state="passed", score=each.points, max_score=each.points)
            for name, each in self.release.manifest.exercises.items()
        }
        answers[Q] = Answer(state="written", score=None, max_score=out_of, source=text)
        state = "passed" if mse == 3 else "failed"
        answers["mse"] = Answer(state=state, score=mse, max_score=3, source=code)
        graded = [
            (Receipt(student="ada"), Result(student="ada", status="graded", exercises=answers))
        ]
        marks, self.warnings = settle(
            self.course, self.release.manifest, graded, self.rubrics, KitLateRules
        )
        (mark,) = with_moves(self.course.store, A, marks, {})
        write_feedback(self.course, self.release, mark)
        return mark

    @property
    def feedback(self):
        return feedback_page(self.course, "ada", A).read_text()

    @contextmanager
    def book(self):
        with Gradebook(f"sqlite:///{self.course.gradebook}", "course") as book:
            yield book
            book.db.commit()

    def enter(self, score, comment=None, name=Q, extra=None):
        with self.book() as book:
            grade = book.find_grade(name, A, A, "ada")
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
            if comment:
                book.find_comment(name, A, A, "ada").manual_comment = comment


@pytest.fixture
def desk(kit):
    with open_course(open_kit(kit.root)) as course:
        desk = Desk(course)
        assert desk.grade().moved is None
        yield desk


def test_a_mark_counts_only_for_the_text_that_it_was_given_for(desk):
    desk.enter(0.5, "Too thin.")
    mark = desk.grade("A fuller answer.")
    assert (mark.exercises[Q].score, mark.unmarked, mark.is_final) == (None, [Q], False)
    assert "has changed since it was marked" in mark.attention[0]
    assert "Too thin." not in desk.feedback and "not final" in desk.feedback

    mark = desk.grade()
    assert (mark.exercises[Q].score, mark.attention) == (0.5, [])
    assert "Too thin." in desk.feedback

    desk.grade("A fuller answer.")
    with desk.book() as book:
        book.find_comment(Q, A, A, "ada").manual_comment = "Hm."
    assert desk.grade("A fuller answer.").unmarked == [Q]
    desk.enter(0.5)
    assert desk.grade("A fuller answer.").exercises[Q].score == 0.5


def test_a_page_opened_before_a_resubmission_has_nowhere_to_save(desk):
    with desk.book() as book:
        grade, comment, other = (
            book.find_grade(Q, A, A, "ada").id,
            book.find_comment(Q, A, A, "ada").id,
            book.find_grade("mse", A, A, "ada").id,
        )
    desk.grade("Something else.")
    with desk.book() as book:
        assert book.find_grade_by_id(other)
        for find, key in ((book.find_grade_by_id, grade), (book.find_comment_by_id, comment)):
            with pytest.raises(MissingEntry):
                find(key)


@pytest.mark.parametrize("score, out_of", [(38, 2), (2, 1), (-1, 2), (float("inf"), 2)])
def test_a_mark_out_of_range_waits(desk, score, out_of):
    desk.enter(score)
    desk.grade()
    for mark in (desk.grade(out_of=out_of), desk.grade(out_of=out_of)):
        assert (mark.exercises[Q].score, mark.unmarked) == (None, [Q])
        assert f"maximum of {out_of}" in mark.attention[0]
        with desk.book() as book:  # whose figure stock `nbgrader export` writes
            assert book.find_submission(A, "ada").score == mark.score
    desk.enter(1)
    mark = desk.grade(out_of=out_of)
    assert (mark.exercises[Q].score, mark.attention) == (1, [])


def test_marks_that_count_and_deserve_a_look(desk):
    desk.enter(2, extra=1)
    assert "3 with its extra credit" in desk.grade().attention[0]
    desk.enter(1)
    assert desk.grade().attention == []
    assert "out of 2, and is now out of 4" in desk.grade(out_of=4).attention[0]
    desk.grade(mse=0)
    desk.enter(1, name="mse")
    assert desk.grade(mse=0).attention == []
    assert "raised the automatic mark from 0 to 1" in desk.feedback
    assert "has since gone from 0 to 3" in desk.grade().attention[0]
    assert "lowered the automatic mark from 3 to 1" in desk.feedback
    mark = desk.grade(code="def mse(): return 1")
    assert (mark.exercises["mse"].score, mark.unmarked) == (3, ["mse"])
    with desk.book() as book:
        assert book.find_grade("mse", A, A, "ada").score == 3


def test_an_old_copy_of_the_gradebook_takes_no_mark_back(desk, tmp_path):
    desk.enter(1)
    desk.grade()
    shutil.copy(desk.course.gradebook, tmp_path / "old.db")
    desk.enter(2)
    desk.grade()
    shutil.copy(tmp_path / "old.db", desk.course.gradebook)
    assert desk.grade().exercises[Q].score == 2
    with desk.book() as book:
        assert book.find_grade(Q, A, A, "ada").manual_score == 2


@pytest.mark.parametrize("text, score", [("Dependent.", 1.5), ("Changed.", None)])
def test_a_lost_log_is_made_again_from_the_gradebook(desk, text, score):
    desk.enter(1.5)
    desk.grade(text)
    shutil.rmtree(desk.course.store / "marks")
    answer = desk.grade(text).exercises[Q]
    assert (answer.score, bool(answer.waits)) == (score, score is None)


def test_a_half_written_line_is_dropped_and_a_damaged_one_is_named(desk):
    log = desk.course.store / f"marks/{A}.jsonl"
    whole = log.read_text()
    log.write_text(whole + '{"by": "Ann", "exer')
    desk.enter(1)
    assert desk.grade().exercises[Q].score == 1
    assert len([json.loads(line) for line in log.read_text().splitlines()]) == whole.count("\n") + 1
    log.write_text(log.read_text().replace('"by"', "by", 1))
    with pytest.raises(UserError, match="Line 1 of .* is damaged"):
        desk.grade()


def test_the_kits_edits_to_a_rubric_reach_the_answers_that_have_its_items(desk):
    log, text = HandLog(desk.course.store, A), desk.grade().exercises[Q].digest
    mark = HandMark(text=text, items=tuple(log.rubric(Q))[:2])
    log.append(LogEntry(by="Ann", exercise=Q, marks={"ada": mark}))
    assert desk.grade().moved.reasons == [f"`{Q}` was marked by Ann"]
    first, second, *rest = desk.rubrics[Q]
    desk.rubrics = {Q: [*rest, second, (1, first[1].replace("The columns", "Its columns"))]}
    mark = desk.grade()
    assert mark.exercises[Q].score == 1.5 and "rubric" in mark.moved.reasons[0]
    assert "Its columns" in desk.feedback and "A remedy" not in desk.feedback
    desk.rubrics = {}
    assert desk.grade().exercises[Q].score == 1.5


def test_each_move_is_told_once_and_kept(desk):
    before = desk.grade().score
    moved = desk.grade(mse=1).moved
    assert (moved.before, moved.after) == (before, before - 2)
    assert "`mse` was graded again" in moved.reasons[0]
    assert desk.grade(mse=1).moved is None
    assert desk.grade(code="def mse(): pass").moved.reasons == ["`mse` has a new answer"]
    lines = (desk.course.store / f"history/{A}.jsonl").read_text().splitlines()
    assert [json.loads(line)["score"] for line in lines] == [before, before - 2, before]


def test_format_1_hand_marks_outlive_their_gradebook(tmp_path):
    shutil.unpack_archive(REPOSITORY / "tests/fixtures/course-format-1.zip", tmp_path / "kit")
    kit = Kit(tmp_path / "kit")
    with closing(sqlite3.connect(kit.course / "gradebook.db")) as book, book:
        # As format 1 left a hand mark whose answer had changed.
        bo = "notebook_id = 'f49f00babb824719906ca6fc7e6ff927'"
        book.execute(f"UPDATE grade SET manual_score = 1 WHERE {bo} AND auto_score IS NULL")
    done = kit.run("grade", "temperature")
    assert "bo 1.9 to 0.9" in done.stdout and "ada 3.5 to" not in done.stdout

    (kit.course / "gradebook.db").unlink()
    graded = json.loads(kit.run("grade", "temperature", "--json").stdout)
    assert "restored from" in " ".join(graded["warnings"]) and graded["moved"] == []
    students = {each["student"]: each for each in graded["students"]}
    assert (students["ada"]["score"], students["bo"]["unmarked"]) == (3.5, ["why_offset"])
    with Gradebook(f"sqlite:///{kit.course / 'gradebook.db'}", "course") as book:
        assert book.find_submission("temperature", "ada").score == 3.5
        comment = book.find_comment("why_offset", "temperature", "temperature", "ada")
        assert comment.comment == "Name the scale that has a true zero."


def test_a_mark_for_an_answer_that_was_not_found_names_the_whole_file(kit):
    def hand_in(prose):
        notebook = kit.model_with(A, **{Q: ""})
        notebook["cells"].insert(0, notebooks.cell("stray", False, prose))
        return kit.grade(A, kit.submit({"ada.ipynb": notebook}), "--jobs", "1")["ada"]

    assert (
        "No answer was found"
        in hand_in("The columns are linearly dependent.")["exercises"][Q]["messages"][0]
    )
    with open_course(open_kit(kit.root)) as course:
        Desk(course).enter(2)
    assert Q in hand_in("On reflection, they are all independent.")["unmarked"]


@pytest.mark.parametrize("wrong", ['("More.", 1)', '"More."', '(1, "A"), (2, "A")', '(1e999, "A")'])
def test_a_rubric_of_another_form_is_named(kit, wrong):
    kit.edit(f"solutions/{A}/reference.py", "rubric=[", f"rubric=[{wrong},")
    with pytest.raises(UserError, match="the rubric of why_global_minimum must be like"):
        read_lesson(open_kit(kit.root), load_solutions(kit.root, A))
