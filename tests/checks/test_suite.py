"""A check may use all of pytest, although the plain ones are called without it."""

import importlib.util
import re
import textwrap
from contextlib import closing

import pytest

from autograder.checks.suite.forms import BrokenChecks
from autograder.checks.suite.run import Suite
from autograder.checks.wire.outcome import Namespace
from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.solutions import load_solutions
from tests.kits import REPOSITORY

pytestmark = pytest.mark.quick

START = "import pytest\nSEEN = []\n"


@pytest.fixture(scope="module")
def manifest():
    return read_lesson(
        open_kit(REPOSITORY), load_solutions(REPOSITORY, "linear_regression")
    ).manifest


@pytest.fixture
def seen(manifest, tmp_path):
    """Runs the checks in some source for two students, and gives what they added to `SEEN`."""

    def seen(source):
        path = tmp_path / "test_hidden.py"
        mark = r"\1@pytest.mark.exercise('mse')\n\g<0>"
        path.write_text(START + re.sub(r"(?m)^( *)def test_", mark, textwrap.dedent(source)))
        spec = importlib.util.spec_from_file_location("test_hidden", path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        with closing(Suite([module], manifest)) as suite:
            assert suite.problems == []
            for answer in (lambda: "ada", lambda: "bo"):
                runs = suite.run("mse", Namespace({"mse": answer}), "secret")
                assert [run.error for run in runs if run.error] == []
        return module.SEEN

    return seen


@pytest.mark.parametrize(
    "source, for_ada",
    [
        (
            """
            @pytest.mark.parametrize("n", [1, 2])
            def test_it(student, n): SEEN.append(student.mse() * n)
            """,
            ["ada", "adaada"],
        ),
        (
            """
            def setup_function(): SEEN.append("before")
            def teardown_function(): SEEN.append("after")
            def test_it(student): SEEN.append(student.mse())
            """,
            ["before", "ada", "after"],
        ),
        (
            """
            @pytest.fixture(autouse=True)
            def always(): SEEN.append("before")
            def test_it(student): SEEN.append(student.mse())
            """,
            ["before", "ada"],
        ),
        (
            """
            @pytest.fixture(name="rng")
            def mine(): return "my own"
            def test_it(rng): SEEN.append(rng)
            """,
            ["my own"],
        ),
        (
            """
            @pytest.fixture
            def n(request): return 10 * request.param
            @pytest.mark.parametrize("n", [1], indirect=True)
            def test_it(n): SEEN.append(n)
            def test_request(request): SEEN.append(request.node.name)
            """,
            [10, "test_request"],
        ),
        (
            """
            @pytest.fixture(scope="module")
            def result():
                SEEN.append("before")
                yield
                SEEN.append("after")
            def test_one(result): SEEN.append(1)
            def test_plain(): SEEN.append(2)
            def test_two(result): SEEN.append(3)
            def test_last(): SEEN.append(4)
            """,
            ["before", 1, 2, 3, "after", 4],
        ),
        (
            """
            class TestIt:
                def test_it(self, student):
                    SEEN.append([student.mse(), *vars(self)])
            """,
            [["ada"]],
        ),
    ],
    ids=["parameters", "setup", "autouse", "own rng", "indirect", "module scope", "class"],
)
def test_each_student_gets_what_pytest_would_give(seen, source, for_ada):
    found = seen(source)
    assert found[: len(for_ada)] == for_ada
    assert str(found[len(for_ada) :]) == str(for_ada).replace("ada", "bo")


def test_a_check_draws_the_same_numbers_with_or_without_a_fixture_of_its_own(seen):
    check = "def test_it(rng): SEEN.append(rng.random())"
    first, second = seen(check)
    assert seen(f"def setup_function(): pass\n{check}") == [first, second]


@pytest.mark.parametrize(
    "source", ["def test_it(): pytest.skip()", "@pytest.mark.skip\ndef test_it(): pass"]
)
def test_a_check_may_not_be_skipped(seen, source):
    with pytest.raises(BrokenChecks, match="may not be skipped"):
        seen(source)
