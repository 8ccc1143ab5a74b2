"""A lab with no catalogue, written in the short forms, and the shipped ones reshaped."""

import json
import re
from contextlib import closing

import numpy as np
import pytest

from autograder.checks.wire.remote import unpack
from autograder.errors import UserError
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.proof import build_checker, open_suite
from autograder.kit.solutions import load_solutions
from autograder.verify.assignment import verify
from tests.kits import Kit, grader, lost, run, scores

CONFIG, A = "grading_config.py", "linear_regression"
MORE_CHECKS = '''
import pytest
from autograder.checks import part_marks


@pytest.mark.exercise("spread", weight=4)
def test_empty(student):
    """Refuses an empty array."""
    try:
        result = student.spread(np.array([]))
    except ValueError:
        return
    if result == 0:
        part_marks(0.5, "0 hides the problem")
    pytest.fail("nothing was raised")
'''


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    kit = Kit.create(tmp_path_factory.mktemp("lab") / "kit")
    kit.run("new", "week_1")
    assert verify(open_kit(kit.root), "week_1", 2).problems == []
    with (kit.root / "exercises/week_1/test_public.py").open("a") as checks:
        checks.write(MORE_CHECKS)
    kit.run("release", "week_1")
    return kit


def test_new_refuses_a_name_that_is_taken_or_unusable(lab):
    assert "already" in lab.refuses("new", "week_1")
    assert "cannot name" in lab.refuses("new", "../up")


def test_one_line_is_the_hidden_check_and_weights_share_the_points(lab):
    with grader(lab, "week_1") as grade:
        assert scores(grade("def spread(x): return max(x) - min(x)"))["spread"] == 2
        lenient = grade("def spread(x): return max(x) - min(x) if len(x) else 0")
        assert scores(lenient)["spread"] == 1.5
        assert "0 hides the problem" in str(lenient["exercises"]["spread"]["messages"])
        wrong = grade("def spread(x):\n    return max(x) + min(x)")["exercises"]["spread"]
        assert wrong["score"] == 1 and "Line 2" in str(wrong["messages"])


def test_a_check_runs_for_every_student_even_on_the_same_results(lab, tmp_path):
    kit, log = lab.copy(tmp_path / "kit"), tmp_path / "runs"
    hidden = (
        "import pytest\n@pytest.mark.exercise('spread', weight=4)\ndef test_twice(student):\n"
        f"    with open({str(log)!r}, 'a') as log: log.write('.')\n"
        "    first = student.spread([0, 1])\n"
        "    assert not isinstance(first, bool) and student.spread([first, 5]) == 4"
    )
    kit.submit({"test_hidden.py": hidden}, "solutions/week_1")
    with grader(kit, "week_1") as grade:

        def score(ending):
            return scores(grade(f"def spread(x): r = max(x) - min(x); return {ending}"))["spread"]

        assert score("r") == 2
        runs = log.read_text()
        assert score("r + 0") == 2 and log.read_text() == f"{runs}."
        assert score("True if list(x) == [0, 1] else r") == 1
        assert score("0 if list(x) == [1, 5] else r") == 1


def test_three_draws_are_not_all_left_with_one_setting(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    checks = "from autograder.checks import agrees\n"
    checks += "test_it = agrees('spread', lambda rng: rng.normal(size=rng.integers(2, 4)))"
    kit.submit({"test_public.py": checks}, "exercises/week_1")
    solutions = load_solutions(kit.root, "week_1")
    manifest = read_lesson(open_kit(kit.root), solutions).manifest
    with closing(open_suite(solutions, manifest)) as suite:
        for secret in "abcdefghijklmnopqrst":
            calls = build_checker(manifest, solutions, suite, secret, {}).evidence("spread").calls
            assert {len(unpack(call)[0][0]) for call in calls} == {2, 3}


def test_a_hidden_check_takes_the_place_of_public_ones_but_not_of_agrees(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    hidden = "import pytest\n@pytest.mark.exercise('spread', weight=4)\ndef test_one(student):\n"
    kit.submit(
        {"test_hidden.py": hidden + "    assert student.spread([5]) == 0"}, "solutions/week_1"
    )
    with grader(kit, "week_1") as grade:
        assert (
            scores(grade("def spread(x): return max(x) - min(x) if len(x) else 1"))["spread"] == 2
        )
        assert scores(grade("def spread(x): return len(x) - 1"))["spread"] == 1


def test_the_same_line_is_the_self_check_with_other_inputs_and_no_solution(lab, tmp_path):
    folder = next(lab.unzip_handout("week_1", tmp_path).rglob("week_1.ipynb")).parent
    assert not any("np.max(x) - np.min(x)" in x.read_text() for x in folder.rglob("*.*"))
    for flaw, is_right in [("", True), ("+ len(x) - 2", False)]:
        notebook = lab.model_with("week_1", spread=f"def spread(x): return np.ptp(x) {flaw}")
        Kit(folder).submit({"week_1.ipynb": notebook}, ".")
        output = run("pytest", cwd=folder, ok=is_right).stdout
    assert "spread(" in output
    stored = json.loads(next(folder.rglob("assignment.json")).read_text())["evidence"]["spread"]
    public = [x for (x,), _ in map(unpack, stored["calls"]) if len(x)]
    table = {tuple(x.tolist()): float(np.ptp(x)) for x in public}
    answer = f"def spread(x): return {table}.get(tuple(x), 0) if len(x) else max(x)"
    notebook = lab.model_with("week_1", spread=answer)
    Kit(folder).submit({"week_1.ipynb": notebook}, ".")
    run("pytest", "-k", "spread", cwd=folder)
    with grader(lab, "week_1") as grade:
        assert scores(grade(notebook))["spread"] < 2


def test_verify_lists_every_objection_with_its_place(lab, tmp_path):
    kit = lab.copy(tmp_path / "kit")
    kit.edit("exercises/week_1/lesson.py", "def spread(x)", "def spread(values)")
    kit.edit("solutions/week_1/reference.py", "5 - 1 / 3", "{5, 3}")
    kit.edit("exercises/week_1/test_public.py", "weight=4", "weight=0")
    problems = verify(open_kit(kit.root), "week_1", 1).problems
    assert all(re.match(r"\S+\.py, line \d+: ", each) for each in problems), problems
    for cause in ("other parameters", "are typed answers", "weight above 0"):
        assert any(cause in each for each in problems), problems


def without(kit, assignment, name):
    text = (kit.root / CONFIG).read_text()
    start = text.index(f'"{assignment}": Assignment')
    entry = re.compile(rf' *"{name}": Exercise.*\n').search(text, start)
    (kit.root / CONFIG).write_text(text[: entry.start()] + text[entry.end() :])


def test_an_exercise_without_points_is_left_out(kit):
    without(kit, A, "best_candidate")
    assert verify(open_kit(kit.root), A, 1).problems == []
    marks = kit.grade(A, kit.submit({"ada.ipynb": kit.model(A)}))["ada"]
    assert (marks["max_score"], lost(marks)) == (18, set())
    assert "best_candidate" not in f"{marks['exercises']}{kit.blank(A)}"


def test_an_exercise_that_another_needs_is_not_left_out_in_silence(kit):
    without(kit, "regularisation", "Ridge")
    with pytest.raises(UserError, match=r"lesson.py, line \d+: score_table needs Ridge"):
        read_lesson(open_kit(kit.root), load_solutions(kit.root, "regularisation"))


@pytest.mark.parametrize(
    "setting, cited",
    [
        ("False", None),
        ('"https://example.org/a?b&c#{slide}"', '<a href="https://example.org/a?b&amp;c#24">24'),
    ],
)
def test_slides_are_linked_or_not_cited(kit, setting, cited):
    kit.edit(CONFIG, "slides=True", f"slides={setting}")
    halved = "def mse(X, y, w): return np.mean((X @ w - y) ** 2) / 2"
    kit.grade(A, kit.submit({"ada.ipynb": kit.model_with(A, mse=halved)}))
    kit.run("report", A)
    for page in (f"feedback/ada/{A}/{A}.html", f"reports/{A}.html"):
        text = (kit.course / page).read_text()
        assert cited in text if cited else not re.search(r"(?i)slides? (<a|\d)", text)


def test_the_lab_that_goes_beyond_the_lecture(kit):
    kit.run("release", "regularisation")
    cells = kit.model("regularisation")["cells"]
    source = {each["id"]: "".join(each["source"]) for each in cells}
    ridge = next(each for each in source.values() if "class Ridge" in each)
    with grader(kit, "regularisation") as grade:
        slip = ridge.replace("y.mean() - means", "y.mean() + means")
        marks = grade(kit.model_with("regularisation", Ridge=slip))
        assert lost(marks) == {"Ridge"}
        lenient = kit.model_with("regularisation", Ridge=ridge.replace("penalty < 0", "False"))
        assert lost(grade(lenient)) == {"Ridge"}
        assert "self.bias" in str(marks["exercises"]["Ridge"]["messages"])
        plot = next(each for each in source.values() if "def plot_scores" in each)
        for old, new, loses in [
            ('table["validation"]', "table", {"plot_scores"}),
            ("ax.legend()", 'ax.scatter(table.index, table["training"]); ax.legend()', set()),
        ]:
            drawn = kit.model_with("regularisation", plot_scores=plot.replace(old, new))
            assert old in plot and lost(grade(drawn)) == loses
        borrowed = "from sklearn import linear_model\n" + ridge.replace(
            "self.weights = ", "self.weights = linear_model.Ridge(self.penalty).fit(X, y).coef_ #"
        )
        assert scores(grade(kit.model_with("regularisation", Ridge=borrowed)))["Ridge"] == 0
