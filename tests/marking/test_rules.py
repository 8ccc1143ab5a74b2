"""Numbers as markers type them, the order of answers, and what students' text may become."""

import random
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from autograder.course.hand.log import HandLog
from autograder.marking.decisions import Refused, read_number
from autograder.marking.piles import Stack, sheet
from autograder.marking.server import exposure
from autograder.marking.similar import chain
from autograder.markup import inline, markdown
from autograder.records import Answer

pytestmark = pytest.mark.quick


def test_numbers_are_read_in_every_plain_spelling():
    halves = ["0.5", "0,5", ",5", " .5 ", "1/2", "1 / 2", "½", "+0.5"]
    assert [read_number(each) for each in halves] == [0.5] * len(halves)
    assert [read_number(each) for each in ("1 1/2", "1½", "−1,5", "2.", "")] == [
        1.5,
        1.5,
        -1.5,
        2,
        None,
    ]


@pytest.mark.parametrize(
    "text", ["1/0", "nan", "inf", "1e3", "1,2,3", "1 2", "two", "-", "9" * 400]
)
def test_anything_else_is_refused(text):
    with pytest.raises(Refused, match="not a number"):
        read_number(text)


def test_similar_answers_are_neighbours_in_whatever_order_they_came():
    rng = random.Random(0)
    topics = [[f"{letter}{n}" for n in range(8)] for letter in "abc"]
    texts = [" ".join(rng.sample(words, 6)) for words in topics for _ in range(15)]
    order = chain(texts)
    assert sum(a[0] != b[0] for a, b in zip(order, order[1:])) == 2
    assert order == chain(reversed(texts)) and sorted(order) == sorted(set(texts))
    assert (chain([]), chain(["x"])) == ([], ["x"])


def test_only_answers_that_deserve_one_mark_share_a_pile(tmp_path):
    def sizes(*answers, is_personal=False, compares_behaviour=True):
        log = HandLog(tmp_path, "a")
        sheets = [
            sheet(log, str(n), "q", each, is_personal, compares_behaviour)
            for n, each in enumerate(answers)
        ]
        return [len(each.sheets) for each in Stack(sheets, {}).piles]

    def written(source, messages=()):
        return Answer(state="written", score=None, max_score=1, source=source, messages=messages)

    def wrong(source, score=0, behaviour="same"):
        return Answer(state="failed", score=score, max_score=2, source=source, behaviour=behaviour)

    assert sizes(written("x > 0"), written("x > 0 "), written("X > 0")) == [2, 1]
    assert sizes(written(""), written(""), *[written("", ["Not found."])] * 2) == [2, 1, 1]
    assert sizes(wrong("a"), wrong("a"), wrong("b"), compares_behaviour=False) == [2, 1]
    assert sizes(written("It is 3."), written("It is 3."), is_personal=True) == [1, 1]
    assert sizes(wrong("a"), wrong("b"), wrong("c", score=1), wrong("d", behaviour="")) == [2, 1, 1]


def test_an_address_that_others_can_reach_gets_a_warning():
    def warnings(host):
        return exposure(SimpleNamespace(getsockname=lambda: (host, 8000)))

    assert warnings("127.0.0.1") == warnings("::1") == []
    assert "without TLS" in warnings("0.0.0.0")[0]


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found |= {tag, *(name for name, _ in attributes)}


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script> <img src=x> <a href=x>x</a> <https://x.invalid> [x](y) ![x](y)",
        r"$\text{</math><script>x</script>}$ $\text{&lt;script&gt;}$ $\operatorname{<a>}$",
        r"$\href{javascript:x}{y}$ $\style{position:fixed}{y}$ $\class{x}{y}$ $\color{white}y$",
        r'$\hspace{1" onclick="x}$ $\unicode{x3c}script$ $\def\a{\b\b}\def\b{\a\a}\a$',
        "$" + "{" * 2000 + "$",
        "<script>" * 5000,
    ],
    ids=range(6),
)
def test_students_text_brings_no_tag_link_or_style(text):
    banned = {"script", "img", "a", "href", "src", "style", "onclick", "mathcolor"}
    assert not Tags(markdown(text)).found & banned


@pytest.mark.parametrize(
    "text",
    [
        "$x^2$",
        "$ x^2 $",
        "So $$x^2$$.",
        r"\(x^2\)",
        r"\[x^2\]",
        "\\begin{align}\nx^2\n\\end{align}",
    ],
)
def test_each_way_to_write_a_formula_is_drawn(text):
    assert "msup" in Tags(inline(text)).found


@pytest.mark.parametrize(
    "text",
    ["2*x*y", "x**2 + y**2", "(a+b)*c*(d)", "w_1*x + w_2*x", "x.*y.*z", "2*-x*y", "__init__"],
)
def test_signs_of_arithmetic_are_not_emphasis(text):
    assert inline(text) == text
    assert (
        inline(f"**So** *it is {text} here*.") == f"<strong>So</strong> <em>it is {text} here</em>."
    )
