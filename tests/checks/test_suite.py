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

START = "import numpy as np, pandas as pd, pytest, queue\nSEEN = queue.Queue()\n"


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
        return list(module.SEEN.queue)

    return seen


@pytest.mark.parametrize(
    "source, for_ada",
    [
        (
            """
            @pytest.mark.parametrize("n", [1, 2])
            def test_it(student, n): SEEN.put(student.mse() * n)
            """,
            ["ada", "adaada"],
        ),
        (
            """
            def setup_function(): SEEN.put("before")
            def teardown_function(): SEEN.put("after")
            def test_it(student): SEEN.put(student.mse())
            """,
            ["before", "ada", "after"],
        ),
        (
            """
            @pytest.fixture(autouse=True)
            def always(): SEEN.put("before")
            def test_it(student): SEEN.put(student.mse())
            """,
            ["before", "ada"],
        ),
        (
            """
            @pytest.fixture(name="rng")
            def mine(): return "my own"
            def test_it(rng): SEEN.put(rng)
            """,
            ["my own"],
        ),
        (
            """
            @pytest.fixture
            def n(request): return 10 * request.param
            @pytest.mark.parametrize("n", [1], indirect=True)
            def test_it(n): SEEN.put(n)
            def test_request(request): SEEN.put(request.node.name)
            """,
            [10, "test_request"],
        ),
        (
            """
            @pytest.fixture(scope="module")
            def result():
                SEEN.put("before")
                yield
                SEEN.put("after")
            def test_one(result): SEEN.put(1)
            def test_plain(): SEEN.put(2)
            def test_two(result): SEEN.put(3)
            def test_last(): SEEN.put(4)
            """,
            ["before", 1, 2, 3, "after", 4],
        ),
        (
            """
            class TestIt:
                def test_it(self, student):
                    SEEN.put([student.mse(), *vars(self)])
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
    check = "def test_it(rng): SEEN.put(rng.random())"
    first, second = seen(check)
    assert seen(f"def setup_function(): pass\n{check}") == [first, second]


@pytest.mark.parametrize(
    "source", ["def test_it(): pytest.skip()", "@pytest.mark.skip\ndef test_it(): pass"]
)
def test_a_check_may_not_be_skipped(seen, source):
    with pytest.raises(BrokenChecks, match="may not be skipped"):
        seen(source)


@pytest.mark.parametrize("set_up", ["", "def setup_function(): pass"], ids=["plain", "by pytest"])
def test_nothing_that_a_check_changes_reaches_the_next_student(seen, set_up):
    *ada, tally, rest = seen(
        f"""
        from collections import Counter
        {set_up}
        COUNT, NESTED, TABLE = 0, {{"a": [[1]]}}, pd.DataFrame({{"a": [1]}})
        GENERATOR, TALLY, SERIES = np.random.default_rng(0), Counter("a"), pd.Series([1], name="s")
        add = NESTED["a"][0].append
        @pytest.mark.parametrize("given", [(np.ones(1), [3, 1])])
        def test_it(given):
            global COUNT
            COUNT += 1
            given[0][0] += 1
            given[1].reverse()
            add(2)
            TABLE.loc[0, "a"] += 1
            SERIES[0] += 1
            TALLY.update("a")
            SEEN.put(str([TALLY, SERIES]))
            SEEN.put(str([COUNT, given, NESTED, TABLE.to_dict(), GENERATOR.random()]))
        """
    )
    assert ada == [tally, rest] and rest.startswith("[1, (array([2.]), [1, 3]), {'a': [[1, 2]]}")
