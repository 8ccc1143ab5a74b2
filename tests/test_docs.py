"""The manual's commands and examples, run as they are written."""

import json
import re
import shlex

import pytest
from typer.main import get_command

from autograder import config
from autograder.cli import build_app
from tests import lms_samples
from tests.kits import REPOSITORY, Kit, lost, run
from tests.lms_samples import ADA
from tests.small import Small
from tests.solved import notebook

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted((REPOSITORY / "docs").glob("*.md")),
]


def page(name):
    return (REPOSITORY / "docs" / name).read_text()


def commands(text):
    return [shlex.split(line) for line in re.findall(r"(?m)^\$ (.+)$", text)]


def test_the_instructors_page(tmp_path):
    folder = tmp_path
    for command in commands(page("instructors.md")):
        if command[0] == "cd":
            folder = folder / command[1]
            continue
        if "class.csv" in command:
            settings = re.search(
                r"(    term=.*?)    assignments={", page("instructors.md"), re.DOTALL
            )[1]
            Kit(folder).edit("grading_config.py", "    timezone=", settings + "    timezone=")
            (folder / "class.csv").write_text(f"id,name\n{ADA.file_id('canvas')},Ada Testwell\n")
        if "download.zip" in command:
            model = json.dumps(Kit(folder).model("linear_regression"))
            lms_samples.write_zip(
                folder / "download.zip", lms_samples.download("canvas", {ADA: model})
            )
            (folder / "gradebook.csv").write_bytes(
                lms_samples.template("canvas", title="Lab 1: Linear regression")
            )
        run(*command, *["--secrets=1"] * ("verify" in command), cwd=folder, afresh=True)
        if "download.zip" in command:
            for name in ("why_global_minimum", "no_inverse"):
                Small(folder).mark(ADA.file_id("canvas"), 0, "Ann", name, "linear_regression")
    assert (
        float(lms_samples.read_grades("canvas", (folder / "upload.csv").read_bytes())[ADA]) == 8.5
    )
    assert (folder / "term.csv").read_text().splitlines()[0].endswith("exam,labs,project,total")


def test_the_pages_on_solved_notebooks(tmp_path):
    text, folder = page("own-material.md"), tmp_path
    both = text + page("solved-notebooks.md")
    solution, own_checks = re.findall(r"```python\n(.*?)```", both, re.DOTALL)
    data = "import numpy as np\nX, y = np.c_[np.ones(40), np.arange(40) / 7], np.sin(range(40))"
    lab = f"%% code\n{data}\n%% code\n{solution}%% markdown\n# Why square?\n**Answer:** Signs.\n"
    Kit(tmp_path).submit({"week3.ipynb": notebook(lab)}, "labs")
    wrong = "def mse(X, y, w): return sum((y - X @ w) ** 2)"
    work = {"ada.ipynb": json.dumps(notebook(lab)), "bo.py": wrong}
    Kit(tmp_path).submit(work, "submissions")
    for command in commands(text):
        if command[0] == "cd":
            folder = folder / command[1]
        else:
            run(*command, cwd=folder)
    kit = Kit(folder)
    assert [lost(each) for each in kit.grade("week3").values()] == [set(), {"mse"}]
    kit.submit({"week3.ipynb": notebook(f"{lab}%% code\n{own_checks}")}, "solutions/week3")
    assert "checked as cell 4 says" in kit.run("verify", "week3", "--secrets=1").stdout
    assert [lost(each) for each in kit.grade("week3").values()] == [set(), {"mse"}]


def temperature_kit(tmp_path):
    kit, guide = Kit.create(tmp_path / "kit"), page("writing-exercises.md")
    kit.submit(dict(re.findall(r"`([\w/]+\.py)`\n```python\n(.*?)```", guide, re.DOTALL)), ".")
    entry = re.search(r'```python\n(        "temperature".*?)```', guide, re.DOTALL)[1]
    kit.edit("grading_config.py", "    assignments={\n", "    assignments={\n" + entry)
    return kit, guide


def test_the_guide_to_adding_an_exercise(tmp_path):
    kit, guide = temperature_kit(tmp_path)
    for command in commands(guide):
        run(*command, cwd=kit.root)
    wrong = "def to_fahrenheit(c): return 1.8 * (c + 32)\nbody_heat = 97.9"
    folder = kit.submit({"right.ipynb": kit.model("temperature"), "wrong.py": wrong})
    students = kit.grade("temperature", folder)
    assert (lost(students["right"]), lost(students["wrong"])) == (set(), {"to_fahrenheit"})
    assert students["wrong"]["exercises"]["to_fahrenheit"]["mistakes"] == ["shifted_first"]

    shown = json.loads(re.search(r"```json\n(.*?)```", page("reference.md"), re.DOTALL)[1])
    assert shown["students"][0].keys() == students["right"].keys()


def test_the_guides_personal_numbers_and_the_page_on_exams(tmp_path):
    kit, guide = temperature_kit(tmp_path)
    generator = re.search(r"## Personal.*?```python\n(.*?)```", guide, re.DOTALL)[1]
    kit.edit("exercises/temperature/lesson.py", "36.6", "{{ reading }}")
    kit.edit("solutions/temperature/reference.py", "body_heat = to_fahrenheit(36.6)", generator)
    personal = re.search(r"no_shift = lambda .*", guide)[0]
    kit.edit("solutions/temperature/mistakes.py", "no_shift = 36.6 * 9 / 5", personal)
    public = kit.root / "exercises/temperature/test_public.py"
    checks = public.read_text()
    public.write_text(
        f"{checks}import pytest\n@pytest.mark.exercise('to_fahrenheit')\n"
        "def test_zero(student): assert student.to_fahrenheit(0) == 32"
    )
    objections = kit.run("verify", "temperature", "--secrets", "1", ok=False).stdout
    assert "form only" in objections and "'ready'" in objections
    public.write_text(checks)
    demonstration = re.search(r"# %%\nif ready.*?\n\n", guide, re.DOTALL)[0]
    kit.edit("exercises/temperature/lesson.py", demonstration, "")
    kit.run("verify", "temperature", "--secrets", "2")
    kit.submit({"class.csv": "id\nada\nbo\n"}, ".")
    for command in commands(page("exams.md").replace(" exam", " temperature")):
        for student, offset in [("ada", 32), ("bo", 0)] if "grade" in command else []:
            paper = (kit.course / f"handouts/temperature/{student}.html").read_text()
            celsius = float(re.search(r"What is ([\d.]+) degrees", paper)[1])
            kit.submit({f"{student}.py": f"body_heat = {celsius * 1.8 + offset:.1f}"})
        run(*command, cwd=kit.root)
    ada, bo = (each["exercises"]["body_heat"] for each in kit.grade("temperature").values())
    assert (ada["score"], bo["score"], bo["mistakes"]) == (1, 0, ["no_shift"])
    assert "zero is arbitrary" in (kit.course / "keys/temperature/ada.html").read_text()
    assert "arbitrary" not in paper


def test_the_reference_names_every_command_option_and_setting():
    text = page("reference.md")
    for name, command in get_command(build_app()).commands.items():
        row = re.search(rf"(?m)^\| `{name}\b.*", text)[0]
        for option in command.params:
            flags = [flag for flag in option.opts + option.secondary_opts if flag.startswith("--")]
            assert not flags or any(flag in row for flag in flags), flags
    for settings in (
        config.Config,
        config.Assignment,
        config.Exercise,
        config.LatePolicy,
        config.Category,
        config.Mail,
    ):
        assert [name for name in settings.model_fields if f"`{name}`" not in text] == []
    shipped = (REPOSITORY / "grading_config.py").read_text()
    for name, field in config.Limits.model_fields.items():
        assert f"{name}={field.default},  # " in shipped


def test_the_table_of_slides_lists_every_exercise():
    text = page("course.md")
    for lesson in (REPOSITORY / "exercises").glob("*/lesson.py"):
        names = re.findall(r'(?:exercise|written)="(\w+)"', lesson.read_text())
        assert lesson.parent.name == "exam" or all(f"`{name}`" in text for name in names), lesson


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.+)", path.read_text())
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_and_named_modules_exist(path):
    text = re.sub(r"```.*?```", "", path.read_text(), flags=re.DOTALL)
    links = [x.partition("#") for x in re.findall(r"\]\((?!http)([^)]+)", text)]
    targets = [path.parent / (file or path.name) for file, _, _ in links]
    for target, (_, _, anchor) in zip(targets, links):
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"
    if path.name == "architecture.md":
        table = "".join(re.findall(r"(?m)^(?:\||\d+\. |   ).*", text))
        targets += [REPOSITORY / "autograder" / x for x in re.findall(r"`(\S+(?:\.py|/))`", table)]
    assert [target for target in targets if not target.exists()] == []
