"""`--help`, and the commands that messages suggest."""

import ast
import re
import shlex
import sys

import pytest
from typer.main import get_command

from autograder.cli import COMMANDS, build_app
from tests.kits import REPOSITORY, run


def test_help_loads_no_large_library(tmp_path):
    program = "from autograder.cli import main; main()"
    done = run(sys.executable, "-X", "importtime", "-c", program, "--help", cwd=tmp_path)
    assert "grade" in done.stdout and not re.search("nbgrader|pandas|numpy", done.stderr)


def test_help_gives_each_command_whole_with_an_example_that_parses(tmp_path):
    shown = run("autograder", "--help", cwd=tmp_path).stdout
    examples = [shlex.split(each) for each in re.findall(r"\$ autograder (.+)", shown)]
    commands = get_command(build_app()).commands
    assert [each[0] for each in examples] == list(commands)
    assert [summary for summary, _ in COMMANDS.values() if summary not in shown] == []
    for name, *arguments in examples:
        commands[name].make_context(name, arguments)  # which raises for a wrong example


@pytest.mark.quick
def test_every_name_in_a_suggested_command_is_quoted():
    command = re.compile(
        rf"(autograder ({'|'.join(COMMANDS)})|nbgrader (autograde|generate_\w+)) $"
    )
    quoted = {}
    for path in (REPOSITORY / "autograder").rglob("*.py"):
        texts = (x for x in ast.walk(ast.parse(path.read_text())) if isinstance(x, ast.JoinedStr))
        for before, value in (pair for x in texts for pair in zip(x.values, x.values[1:])):
            if isinstance(before, ast.Constant) and command.search(before.value):
                quoted[path.name, value.lineno] = "shlex." in ast.unparse(value)
    assert quoted and [place for place, is_quoted in quoted.items() if not is_quoted] == []
