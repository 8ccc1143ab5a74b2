"""From `demo` to marks, through our commands and through stock nbgrader's."""

import csv
import json
import re
import shutil

import nbformat
import pytest
from nbgrader.utils import determine_grade, is_grade, is_solution

from autograder.demo.answers import CODE
from tests.kits import Kit, lost, printed, run, scores
from tests.mishaps import A


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    kit = Kit(folder / "la démo")
    output = run("autograder", "demo", kit.root.name, cwd=folder, afresh=True).stdout
    return kit, re.search(r"simulated class of fictional students on (\w+)", output)[1], output


def stock_export(kit, assignment):
    run("nbgrader", "export", cwd=kit.course)
    with (kit.course / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == assignment]
    return {row["student_id"]: pytest.approx(float(row["score"])) for row in rows}


def test_the_demo_grades_a_mixed_class_and_says_where_things_are(demo):
    kit, assignment, output = demo
    students = kit.grade(assignment)
    assert len(students) == 30
    answers = [each for student in students.values() for each in student["exercises"].values()]
    assert any(each["mistakes"] for each in answers)
    assert any(each["messages"] == ["Not attempted."] for each in answers)
    assert any(not lost(student) for student in students.values())
    to_open = re.findall(r"(?m)^ +(.+\.(?:html|csv))$", output)
    assert [(kit.root.parent / path).is_file() for path in to_open] == [True] * 3
    assert len(output.splitlines()) <= 30 and "cd 'la démo'\n" in output


def test_each_answer_of_the_demos_students_is_as_right_or_wrong_as_its_list_says(demo, tmp_path):
    kit, assignment = demo[0].copy(tmp_path / "kit"), demo[1]
    wrong = {
        f"wrong-{n}-{name}": {name: x} for name in CODE for n, x in enumerate(CODE[name]["wrong"])
    }
    right = {
        f"right-{n}": {name: each["right"][n % len(each["right"])] for name, each in CODE.items()}
        for n in range(max(len(each["right"]) for each in CODE.values()))
    }
    kit.submit({"class.csv": "\n".join(["id", *wrong, *right])}, ".")
    kit.run("roster", "class.csv")
    work = {f"{who}.ipynb": kit.model_with(assignment, **x) for who, x in (wrong | right).items()}
    students = kit.grade(assignment, kit.submit(work))
    assert [who for who in right if lost(students[who])] == []
    assert [who for who, answer in wrong.items() if not lost(students[who]) >= answer.keys()] == []


def test_stock_nbgrader_gives_the_same_marks(demo, tmp_path):
    kit, assignment, _ = demo
    ours = kit.grade(assignment)
    totals = {name: student["score"] for name, student in ours.items()}
    assert len(set(totals.values())) > 10 and stock_export(kit, assignment) == totals

    fresh = kit.copy(tmp_path / "fresh")
    for made_by_us in ("autograded", "feedback", "results", "originals"):
        shutil.rmtree(fresh.course / made_by_us)
    (fresh.course / "gradebook.db").unlink()
    for name in list(ours)[8:]:
        shutil.rmtree(fresh.course / "submitted" / name)
        del ours[name], totals[name]
    fresh.run("release", assignment)
    run("nbgrader", "autograde", assignment, cwd=fresh.course)
    assert stock_export(fresh, assignment) == totals
    for name, student in ours.items():
        path = fresh.course / "autograded" / name / assignment / f"{assignment}.ipynb"
        cells = [c for c in nbformat.read(path, 4).cells if is_grade(c) and not is_solution(c)]
        read = {cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] for cell in cells}
        assert read == {n: score for n, score in scores(student).items() if score is not None}

    run("nbgrader", "generate_feedback", assignment, "--student=simulated01", cwd=fresh.course)
    page = fresh.course / "feedback/simulated01" / assignment / f"{assignment}.html"
    shown = re.search(r"\(Score: ([\d.]+) / 20.0\)", page.read_text())
    assert float(shown[1]) == pytest.approx(totals["simulated01"])


def test_no_handout_or_feedback_holds_a_secret(demo, tmp_path):
    kit, graded, _ = demo
    secret = json.loads((kit.course / "autograder.json").read_text())["secret"]
    for solutions in (kit.root / "solutions").iterdir():
        name = solutions.name
        folder = tmp_path / name
        if (kit.course / "handouts" / name).is_dir():
            shutil.unpack_archive(kit.course / "handouts" / name / "simulated01.zip", folder)
        else:
            kit.unzip_handout(name, folder)
        handout = "".join(path.read_text() for path in folder.rglob("*") if path.is_file())
        public = "".join(path.read_text() for path in (kit.root / "exercises" / name).glob("*.py"))
        assert secret not in handout
        present = {each.name for each in solutions.iterdir()}
        for file in present & {"reference.py", "test_hidden.py", "mistakes.py"}:
            for line in code_lines(solutions / file):
                assert line not in handout or (file != "reference.py" and line in public), line
        for cell in kit.model(name)["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                assert json.dumps(cell["source"], ensure_ascii=False)[1:-1] not in handout
    pages = "".join(path.read_text() for path in (kit.course / "feedback").rglob("*.html"))
    hidden = code_lines(kit.root / "solutions" / graded / "test_hidden.py", "assert|def test")
    assert hidden and not [line for line in hidden if line in pages]


def code_lines(path, start="return|assert|def test"):
    """The lines that are long enough to be found nowhere else by chance."""
    lines = re.findall(rf"(?m)^\s*((?:{start}).{{24,}})$", path.read_text())
    return [line for line in lines if '"' not in line]


def test_model_notebooks_run_in_a_real_kernel_and_so_does_an_untouched_one(demo):
    """`verify` runs every untouched one in a worker."""
    kit, graded, _ = demo
    cases = dict.fromkeys(sorted(kit.course.glob("source/*")), "passed|well-formed")
    for folder, wanted in (cases | {kit.course / "release" / graded: "not attempted"}).items():
        for cell in execute(folder / f"{folder.name}.ipynb").cells:
            if cell.source.startswith('check("'):
                assert re.match(rf"\w+: ({wanted})\n(  It was read as (?s:.*))?$", printed(cell)), (
                    cell
                )


def execute(path):
    from nbclient import NotebookClient

    notebook = nbformat.read(path, 4)
    return NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()


def test_stock_autograde_survives_damaged_notebooks(kit):
    duplicated, stripped = kit.model(A), kit.model(A)
    duplicated["cells"] += duplicated["cells"]
    for cell in stripped["cells"]:
        cell["metadata"] = {}
    work = {"duplicated": duplicated, "stripped": stripped, "untouched": kit.blank(A)}
    kit.submit({f"{who}/{A}/{A}.ipynb": each for who, each in work.items()}, "course/submitted")
    run("nbgrader", "autograde", A, cwd=kit.course)
    assert stock_export(kit, A) == {"duplicated": 17, "stripped": 17, "untouched": 0}


def test_the_stock_exchange_carries_work_and_feedback(kit, tmp_path):
    (student := tmp_path / "student").mkdir()
    (student / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(kit.course / 'exchange')!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\nc.CourseDirectory.course_id = 'course'"
    )
    run("nbgrader", "release_assignment", A, cwd=kit.course)
    run("nbgrader", "fetch_assignment", A, cwd=student)
    (student / A / f"{A}.ipynb").write_text(json.dumps(kit.model(A)))
    run("nbgrader", "submit", A, cwd=student)
    run("nbgrader", "collect", A, cwd=kit.course)
    assert [each["score"] for each in kit.grade(A).values()] == [17]
    run("nbgrader", "release_feedback", A, cwd=kit.course)
    run("nbgrader", "fetch_feedback", A, cwd=student)
    (page,) = (student / A).glob("feedback/*/*.html")
    assert "17 / 20" in page.read_text()
