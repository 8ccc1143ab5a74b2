"""Personal papers, from release to the report."""

import json
import random
import re
import shutil
import zipfile

import numpy as np
import pytest

from autograder.checks.kinds.typed import judge_typed, make_key
from autograder.checks.wire.values import encode
from autograder.course.folder import open_course, store
from autograder.demo.answers import with_answers
from autograder.errors import UserError
from autograder.formats.kit.format import FORMAT
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.numbers import draw_numbers
from autograder.kit.solutions import load_solutions
from autograder.lms.shared.students import Student
from autograder.output.report.coincidence import unlikely_papers
from autograder.output.report.copying import find_copying
from autograder.records import Mark, MarkedAnswer
from autograder.release.record import Paper, load_release, paper_path
from benchmarks.copying import SECTIONS, honest_answers, right_answers
from tests import exam_candidate, lms_samples
from tests.kits import REPOSITORY, Kit, lost, run, scores

SECRET = "a fixed secret"
OWN = [f"s{n:03}" for n in range(25)]
COPIERS = {"copier1": "s001", "copier2": "s002", "copier3": "s024"}
SOLUTIONS = load_solutions(REPOSITORY, "exam")
MANIFEST = read_lesson(open_kit(REPOSITORY), SOLUTIONS).manifest
LESSON, GENERATORS = "exercises/exam/lesson.py", "solutions/exam/generators.py"
NO_MISTAKE = "none = lambda kilos: kilos"


def new_kit(folder):
    kit = Kit.create(folder)
    kit.submit({"autograder.json": {"format": 1, "secret": SECRET}}, "course")
    return kit


def issue(kit, *students, reissue=False):
    """Add these students, release, and give the warnings."""
    with open_course(open_kit(kit.root)) as course:
        course.keep_roster([*course.roster(), *(Student(id=each) for each in students)])
        return FORMAT.release(course, "exam", reissue)[1]


def key(kit, student):
    return json.loads((kit.course / f"keys/exam/{student}.ipynb").read_text())


def paper(kit, student):
    with zipfile.ZipFile(kit.course / f"handouts/exam/{student}.zip") as archive:
        return json.loads(archive.read("exam.ipynb"))


def issued(kit):
    paths = [path for step in ("handouts", "keys") for path in kit.course.glob(f"{step}/exam/*")]
    return {path.relative_to(kit.course): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def papers():
    return [draw_numbers(MANIFEST, SOLUTIONS, SECRET, f"s{n:03}") for n in range(2000)]


@pytest.fixture(scope="module")
def sitting(tmp_path_factory):
    """A class that was released and graded on the command line, and its marks."""
    kit = new_kit(tmp_path_factory.mktemp("exam") / "kit")
    students = [*OWN, *COPIERS, "solver", "slipper", "filler"]
    rows = [f"{each},<i>{each}</i> Testwell" for each in students]
    kit.submit({"class.csv": "\n".join(["id,name", *rows])}, ".")
    kit.run("roster", "class.csv")
    kit.run("release", "exam")
    work = {each: key(kit, COPIERS.get(each, each)) for each in [*OWN, *COPIERS]}
    for student, slips in [("solver", False), ("slipper", True), ("filler", False)]:
        answers = exam_candidate.solve(paper(kit, student), slips)
        if student == "filler":
            answers |= {"probabilities": [0.5] * 5, "points_log_loss": 0.693}
        cells = {name: f"{name} = {value!r}" for name, value in answers.items()}
        work[student] = with_answers(paper(kit, student), cells | exam_candidate.CODE)
    folder = kit.submit({f"{each}.ipynb": notebook for each, notebook in work.items()})
    return kit, kit.grade("exam", folder)


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    kit = new_kit(tmp_path_factory.mktemp("pair") / "kit")
    issue(kit, "s000", "s001")
    return kit


@pytest.fixture
def kit(pair, tmp_path):
    return pair.copy(tmp_path / "kit")


def test_each_key_earns_full_marks_as_its_own_student(sitting):
    _, marks = sitting
    assert {(marks[each]["score"], marks[each]["max_score"]) for each in OWN} == {(50, 50)}
    assert not any(marks[each]["notes"] or marks[each]["attention"] for each in OWN)


def test_a_paper_can_be_worked_from_its_text_alone(sitting):
    assert lost(sitting[1]["solver"]) == set()


def test_an_early_slip_costs_once_and_a_filler_is_no_slip(sitting):
    assert lost(sitting[1]["slipper"]) == exam_candidate.SLIPS
    assert lost(sitting[1]["filler"]) == {"probabilities", "points_log_loss"}
    page = (sitting[0].course / "feedback/filler/exam/exam.html").read_text()
    assert not sitting[1]["filler"]["final"] and "for a person to decide" in page


def test_a_wrong_choice_of_columns_costs_once(kit):
    numbers = json.loads((kit.course / "papers/exam/s000.json").read_text())["numbers"]
    rows = [*zip(numbers["heights"], numbers["ages"]), (numbers["eve_height"], numbers["eve_age"])]
    work = f"children_X = {rows[:4]}\naugmented_X = {[(1, *row) for row in rows]}"
    marks = scores(kit.grade("exam", kit.submit({"s000.py": work}))["s000"])
    assert (marks["children_X"], marks["augmented_X"]) == (0, 2)


def test_a_classmates_key_earns_few_marks_and_only_the_report_flags_it(sitting):
    kit, marks = sitting
    for copier in COPIERS:
        assert sum(scores(marks[copier])[name] for name in MANIFEST.values) < 10
    kit.run("report", "exam")
    report = (kit.course / "reports/exam.html").read_text()
    shown = re.search(r'(?s)id="copying".*?</section>', report)[0]
    assert set(re.findall(r"copier\d|\bs\d{3}\b", shown)) == {*COPIERS, *COPIERS.values()}
    after = kit.grade("exam")
    assert after == marks
    for copier, classmate in COPIERS.items():
        feedback = (kit.course / f"feedback/{copier}/exam/exam.html").read_text()
        assert not re.search(f"{classmate}|classmate|copying", feedback + json.dumps(after[copier]))


def test_the_lms_names_the_paper(kit):
    ada, other = lms_samples.ADA, lms_samples.BO
    owner, borrower = ada.file_id("canvas"), other.file_id("canvas")
    issue(kit, owner, borrower)
    download = lms_samples.download(
        "canvas", dict.fromkeys([ada, other], json.dumps(key(kit, owner)))
    )
    lms_samples.write_zip(kit.root / "download.zip", download)
    marks = kit.grade("exam", "download.zip")
    assert marks[owner]["score"] == 50 and marks[borrower]["score"] < 16


def test_2000_papers_are_workable_and_alike(papers):
    def answers(name):
        return np.array([SOLUTIONS.answer(name, each) for each in papers])

    def is_whole(values):
        return np.allclose(values, np.round(values))

    assert len({json.dumps(each["cm"]) for each in papers}) == 2000
    assert is_whole(answers("vector_norm")) and is_whole(answers("point_distance"))
    assert is_whole([each["x0"] for each in answers("quadratic_point")])
    points = answers("cubic_points")
    assert is_whole(3 * points) and (np.isclose(points, points.round()).sum(axis=1) == 1).all()
    assert is_whole(answers("cubic_second_derivatives")) and is_whole(2 * answers("step_gradient"))
    X, kilos = answers("augmented_X"), answers("all_labels")
    ages, heights = X[..., 1], X[..., 2]
    assert ages.min() >= 4 and ages.max() <= 12 and (abs(heights - 80 - 6 * ages) <= 8).all()
    assert (abs(kilos / (heights / 100) ** 2 - 16.5) < 2.6).all()
    assert np.linalg.cond(X).max() < 1e4 and answers("best_mse").min() > 0.3
    assert answers("probabilities").min() > 0.04 and answers("probabilities").max() < 0.96
    for each, stepped in zip(papers, answers("step_weights")):
        errors = [
            np.polyval(w[::-1], each["step_x"]) - each["step_y"] for w in (each["start"], stepped)
        ]
        assert np.linalg.norm(errors[1]) < np.linalg.norm(errors[0])


def test_no_mistake_is_right_on_any_of_2000_papers(papers):
    for numbers in papers:
        for name in MANIFEST.values:
            right, decimals = SOLUTIONS.answer(name, numbers), MANIFEST.exercises[name].decimals
            for mistake in SOLUTIONS.mistakes_of(name):
                wrong = SOLUTIONS.evaluate(mistake.function, numbers)
                is_dict = isinstance(wrong, dict)
                pairs = [(right[k], wrong[k]) for k in wrong] if is_dict else [(right, wrong)]
                assert pairs and all(differ(*each, decimals) for each in pairs), mistake


def differ(one, other, decimals):
    one, other = np.asarray(one), np.asarray(other)
    if one.shape != other.shape or one.dtype.kind == "U":
        return one.tolist() != other.tolist()
    return abs(one - other).max() > 10.0**-decimals


def test_papers_are_the_same_on_every_python_and_numpy(papers):
    assert (papers[0]["heights"], papers[0]["cubic"], papers[0]["xs"]) == (
        [137, 115, 146, 139],
        [2, -2, -80, -2],
        [1.5, 1.0, -0.5, -1.0, -2.0],
    )


def test_the_handout_reveals_and_confirms_nothing(sitting, tmp_path):
    kit, _ = sitting
    mine, other = (kit.unzip_handout(f"exam/{s}", tmp_path / s) for s in ("s000", "s001"))
    files = [path.relative_to(mine) for path in mine.rglob("*") if path.is_file()]
    differing = {str(p) for p in files if (mine / p).read_bytes() != (other / p).read_bytes()}
    assert differing == {"exam.ipynb", "exam.html"}
    data = json.loads((mine / "selfcheck_exam/assignment.json").read_text())
    parts = [part for key in data["keys"].values() for part in key["entries"].values() or [key]]
    assert not any(p["right"] or p["mistakes"] or re.search(r"\d", p["form"]) for p in parts)
    for each in data["evidence"].values():
        cases, _, _, values = each.pop("examples")  # the others are positions of checks
        assert not any([cases, values, *each.values()])
    assert not any(data["practice"].values())
    weight = f"{SOLUTIONS.answer('best_weights', draw(kit, 's000'))[0]:.2f}".rstrip("0")
    assert weight in json.dumps(key(kit, "s000"))
    assert not any(weight in (mine / path).read_text() for path in files)

    def self_check(notebook):
        (mine / "exam.ipynb").write_text(json.dumps(notebook))
        return run("pytest", cwd=mine, ok=None).stdout.rpartition("well-formed,")[0]

    wrong = {
        "root_mse": "def root_mse(X, y, w): return 1",
        "children_X": "children_X = [[1, 2]] * 2",
    }
    right = self_check(key(kit, "s000"))
    assert right.endswith("29 ") and right == self_check(with_answers(key(kit, "s001"), wrong))


def draw(kit, student):
    return json.loads((kit.course / f"papers/exam/{student}.json").read_text())["numbers"]


@pytest.mark.parametrize(
    "right, answer, message",
    [
        (3, [1, 2], "got a vector, expected a single number."),
        ([[1, 2], [3, 4]], [1, 2, 3, 4], "got a vector, expected a matrix."),
        (["a", "b"], "a", "got a word, expected a list of words."),
        ({"x": 1}, {"x": None}, "'x': not answered."),
    ],
)
def test_an_ill_formed_answer_is_told_so(right, answer, message):
    (verdict,) = judge_typed(make_key("name", right, 2, []).forms_only(), answer)
    assert (verdict.passed, verdict.message) == (False, message)


def test_the_printable_paper_and_key(sitting, browser, tmp_path):
    kit, _ = sitting
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    for folder, is_key in [("handouts", False), ("keys", True)]:
        page.goto((kit.course / folder / "exam/s000.html").as_uri())
        text = page.inner_text("body")
        assert "<i>s000</i> Testwell" in text and not re.search(r"\{\{|\$|\\|\|--|selfcheck", text)
        assert page.locator(".answer").count() == len(MANIFEST.exercises)
        rows = page.locator("math mtable").first.locator("mtr").all_text_contents()
        assert [int(row.replace("−", "-")) for row in rows] == draw(kit, "s000")["vector"]
        assert ("vector_norm = " in text) == is_key == (page.locator(".room").count() == 0)
        assert not re.search(r"check\(|NotImplementedError", text) and "Round only at" in text
        assert re.findall(r"Question (\d+)", text) == [str(n) for n in range(1, 30)]
        assert ("in ink" in text) != is_key and not re.search(r"\.\d{4}", text)
        if shutil.which("pdftotext"):
            page.pdf(path=tmp_path / "paper.pdf")
            *sheets, _ = run("pdftotext", "paper.pdf", "-", cwd=tmp_path).stdout.split("\f")
            assert len(sheets) > 3
            for number, sheet in enumerate(sheets, 1):
                assert f"Page {number} of {len(sheets)}" in sheet and "Testwell (s000)" in sheet
                assert ("Key: not for students" in sheet) == is_key
    assert len(requests) == 2
    assert "`<i>s000</i> Testwell (s000)`" in paper(kit, "s000")["cells"][0]["source"]


def test_a_paper_is_rebuilt_exactly_whoever_else_is_enrolled(kit):
    before = issued(kit)
    for step in ("papers", "handouts", "keys"):
        shutil.rmtree(kit.course / step)
    assert issue(kit, "a_late_student") == []
    assert before.items() < issued(kit).items()


def test_a_release_with_no_roster_says_so(tmp_path):
    kit = new_kit(tmp_path / "kit")
    assert "Load a roster" in issue(kit)[0]
    assert "nobody's paper" in json.dumps(kit.blank("exam")["cells"][0])


def test_other_numbers_never_replace_a_paper_silently(kit):
    before, numbers = issued(kit), draw(kit, "s000")
    kit.edit(GENERATORS, "randint(120, 980)", "randint(1000, 2000)")
    assert "kept for 2 papers" in issue(kit)[0] and issued(kit) == before
    kit.submit({"s000/exam/exam.ipynb": key(kit, "s000")}, "course/submitted")
    assert "Replaced 1 paper " in issue(kit, reissue=True)[0]
    assert draw(kit, "s000") == numbers and draw(kit, "s001")["study_samples"] >= 1000


@pytest.mark.parametrize(
    "edits, message",
    [
        ([(LESSON, "A clinic", "A hospital")], "would change 2 papers.*--reissue"),
        (
            [
                (GENERATORS, '{"study_samples"', '{"extra": 1, "study_samples"'),
                ("solutions/exam/reference.py", "def study_sizes(", "def study_sizes(extra, "),
            ],
            "would change 2 papers",
        ),
        ([(LESSON, "{{ rate }}", "{{ raet }}")], "raet }}, which no generator draws"),
        ([(LESSON, "{{ ages[3] }}", "{{ ages[4] }}")], r"ages\[4\] }}, which no generator"),
        ([(GENERATORS, '{"tasks": _examples(rng, concepts.TASKS)}', "[1]")], "must return a dict"),
        ([(GENERATORS, '{"tasks":', '{"rate":')], "draws rate, which .* already using"),
        ([(GENERATORS, "rng.randint(5, 39)", "1 / 0")], r"generators.py, line \d+: ZeroDiv"),
        (
            [("solutions/exam/mistakes.py", "ages = lambda ages: ages", NO_MISTAKE)],
            "children_y's mistake none is right on every paper",
        ),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(kit, edits, message):
    before = issued(kit)
    for edit in edits:
        kit.edit(*edit)
    with pytest.raises(UserError, match=message):
        issue(kit)
    assert issued(kit) == before


def suspicions(kit, papers, answers):
    """Copying is found from typed values alone, so these marks need no workers."""
    with open_course(open_kit(kit.root)) as course:
        students = [f"s{n:03}" for n in range(len(answers))]
        course.keep_roster([Student(id=each) for each in students])
        marks = []
        for student, numbers, given in zip(students, papers, answers):
            store(Paper(numbers=numbers, text_sha256=""), paper_path(course, "exam", student))
            marked = {
                name: MarkedAnswer(state="failed", score=0, max_score=1, value=value)
                for name, value in json.loads(json.dumps(encode(given)))["dict"]
            }
            marks.append(Mark(student=student, status="graded", max_score=50, exercises=marked))
        return find_copying(course, load_release(course, "exam"), marks)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_500_honest_students_raise_no_flag_and_a_partial_copy_does(kit, papers):
    answers = [honest_answers(random.Random(n), papers[n]) for n in range(500)]
    copied = ["study_sizes", "best_weights", "step_gradient", "class_sizes", "probabilities"]
    own = {name: SOLUTIONS.answer(name, papers[500]) for name in MANIFEST.values}
    copier = own | {name: SOLUTIONS.answer(name, papers[7]) for name in copied}
    (found,) = suspicions(kit, papers, [*answers, copier])
    assert (found.student, found.classmate) == ("s500", "s007")
    assert {each.exercise.partition("[")[0] for each in found.matches} == set(copied)
    sizes = next(each for each in found.matches if each.exercise == "class_sizes")
    assert json.loads(sizes.given) == copier["class_sizes"].tolist()
    assert json.loads(sizes.own_right) == own["class_sizes"].tolist()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_two_copied_sections_and_a_weak_classmates_answers_are_found(kit, papers):
    answers = [honest_answers(random.Random(n), papers[n]) for n in range(48)]
    theirs, own = right_answers(papers[7]), right_answers(papers[48])
    names = [name for section in SECTIONS if len(section.names) > 3 for name in section.names]
    assert (len(names), sum(MANIFEST.exercises[name].points for name in names)) == (11, 19)
    answers[9] = honest_answers(random.Random(0), papers[9], skill=0.1)
    found = suspicions(kit, papers, [*answers, own | {n: theirs[n] for n in names}, answers[9]])
    assert sorted((s.student, s.classmate) for s in found) == [("s048", "s007"), ("s049", "s009")]


def test_two_students_who_type_the_same_foreign_answers_are_not_each_others(kit, papers):
    assert suspicions(kit, papers, [right_answers(papers[99])] * 2) == []


def test_the_wrong_paper_is_noticed_and_a_copied_file_is_reported(kit):
    issue(kit, "s002", "s003", "s004")
    weak = with_answers(paper(kit, "s001"), {"vector_norm": "vector_norm = 1"})
    unnamed = weak | {
        "cells": [{"cell_type": c["cell_type"], "source": c["source"]} for c in weak["cells"][1:]]
    }
    work = {"s000": kit.model("exam"), "s001": weak, "s002": weak, "s003": unnamed}
    work["s004"] = key(kit, "s004")
    work["s004"]["cells"][3]["source"] += "\nMy working: 3 + 4."
    marks = kit.grade("exam", kit.submit({f"{s}.ipynb": each for s, each in work.items()}))
    said = {student: " ".join(each["attention"]) for student, each in marks.items()}
    assert "the specimen" in said["s000"] and said["s001"] == said["s004"] == ""
    assert "another student's paper" in said["s002"] and said["s003"] == said["s002"]
    kit.run("report", "exam")
    report = re.sub("<[^>]+>", "", (kit.course / "reports/exam.html").read_text())
    assert re.search(r"s002\s+and\s+s001\s+handed in the same file", report)
    assert re.search(r"notebook of\s+s003\s+are those of the paper of\s+s001", report)


def test_a_class_of_two_can_show_copying_whatever_else_is_typed(kit, papers):
    right = {name: SOLUTIONS.answer(name, papers[0]) for name in MANIFEST.values}
    odd = {"children_X": "text", "study_sizes": 3, "trial_mse": float("nan"), "best_mse": None}
    found = suspicions(kit, papers, [right, right | odd | {"class_sizes": [[1], [2, 3]]}])
    assert [(each.student, each.classmate) for each in found] == [("s001", "s000")]


def test_the_chance_of_luck_is_not_understated():
    rng = np.random.default_rng(0)
    rounds = [rng.binomial(2, 0.03, size=(6, 1000)) for _ in range(100)]
    flagged = sum(len(list(unlikely_papers(hits, limit=0.002))) for hits in rounds)
    assert 20 < flagged <= 0.002 * 1000 * 100
