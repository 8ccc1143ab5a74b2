"""Implements `practice`, which poses problems that were generated when the handout was made."""

import difflib
import random
from collections import defaultdict
from numbers import Integral
from typing import Any

from ..declarations import Diagnosis
from ..kinds.key import Key
from ..kinds.typed import judge_typed, make_key
from ..kinds.value import ValueMark, is_blank
from ..wire.convert import entries, words
from ..wire.outcome import Namespace
from . import card, handout
from .output import say, show_card, show_markdown, wrapped

_NO_ANSWER: Any = object()
"""This default tells a call without an answer from one whose answer is None."""
_posed: defaultdict[str, list[int]] = defaultdict(list)
"""For each topic, this has the numbers of the problems shown so far, in order."""


def practice(
    topic: str = "", number: int | None = None, answer: Any = _NO_ANSWER, *, working: bool = False
) -> None:
    """Practise on fresh numbers. Nothing here is marked.

    practice()                            lists the topics
    practice("topic")                     poses a new problem
    practice("topic", 7)                  shows problem 7 again
    practice("topic", 7, answer=...)      checks your answer to it
    practice("topic", 7, working=True)    shows how it is solved
    """
    if isinstance(topic, str) and not topic:
        return _list_topics()
    name = _find_topic(topic)
    if name is None:
        return None
    problems = _bank()["topics"][name]["problems"]
    is_question = answer is _NO_ANSWER and not working
    if number is None and is_question:
        number = _fresh_number(name, len(problems))
    elif number is None and _posed[name]:
        number = _posed[name][-1]
    if not isinstance(number, Integral) or not 1 <= int(number) <= len(problems):
        return say(
            f"Which problem? Give its number, from 1 to {len(problems)}, after the topic. "
            f'practice("{name}") poses a new one, and shows how to answer it.'
        )
    number = int(number)
    problem = problems[number - 1]
    if is_question:
        _posed[name].append(number)
        _pose(name, number, problem)
    if answer is not _NO_ANSWER:
        _check(name, number, problem, answer)
    if working:
        show_markdown(f"### Working: {_title(name, number)}\n\n{problem['working']}")
    return None


def _bank() -> dict[str, Any]:
    """Return this handout's practice topics, and the names of those in other handouts."""
    return handout.stored()["practice"]


def _list_topics() -> None:
    topics = _bank()["topics"]
    say("Practise on fresh numbers. It is not marked." if topics else "This handout has no topics.")
    calls = {f'practice("{name}")': each["summary"] for name, each in topics.items()}
    for call, summary in calls.items():
        say(f"{call:{max(map(len, calls))}}  {summary}", indent=2)
    elsewhere = _bank()["elsewhere"]
    if elsewhere:
        print("\nIn other handouts:")
    for assignment in dict.fromkeys(elsewhere.values()):
        names = [name for name in elsewhere if elsewhere[name] == assignment]
        say(f"{assignment}.zip: {', '.join(names)}", indent=2)


def _find_topic(topic: Any) -> str | None:
    """Return the name of the topic that is meant. If there is none, say so and return None."""
    topics, elsewhere = _bank()["topics"], _bank()["elsewhere"]
    spellings = {_spelling(name): name for name in [*elsewhere, *topics]}
    asked = _spelling(str(getattr(topic, "__name__", topic)))
    if spellings.get(asked) in topics:
        return spellings[asked]
    guesses = difflib.get_close_matches(asked, spellings, n=1)
    guess = spellings[guesses[0]] if guesses else None
    if guess in topics:
        advice = f'Did you mean "{guess}"?'
    elif guess:
        advice = f'"{guess}" is in the {elsewhere[guess]} handout.'
    else:
        advice = f"Try: {', '.join(topics)}." if topics else "practice() lists those in others."
    say(f"This handout has no topic of that name. {advice}")
    return None


def _spelling(name: str) -> str:
    return "".join(words(name) or [])


def _fresh_number(name: str, count: int) -> int:
    """Pick one of the problems that have been shown least often.

    `SystemRandom` is used so that the state of the student's own `random` does not change.
    """
    numbers = range(1, count + 1)
    fewest = min(map(_posed[name].count, numbers))
    return random.SystemRandom().choice([n for n in numbers if _posed[name].count(n) == fewest])


def _title(name: str, number: int) -> str:
    return f"{name.replace('_', ' ')}, problem {number}"


def _answer_call(name: str, number: int, right: Any) -> str:
    """Return the call that checks an answer, with `...` for each value to fill in."""
    parts = ", ".join(f'"{label}": ...' for label in right) if isinstance(right, dict) else ""
    return f'practice("{name}", {number}, answer={"{" + parts + "}" if parts else "..."})'


def _pose(name: str, number: int, problem: dict[str, Any]) -> None:
    show_markdown(
        f"### Practice: {_title(name, number)}\n\n{problem['question']}\n\n"
        "To check your answer, copy this line, replace each `...` and run it:\n\n"
        f"    {_answer_call(name, number, problem['answer'])}\n\n"
        f"To see the working:\n\n"
        f'    practice("{name}", {number}, working=True)'
    )


def _check(name: str, number: int, problem: dict[str, Any], answer: Any) -> None:
    right, given = problem["answer"], Namespace({"answer": answer}).value("answer").value
    if is_blank(given) or not _has_known_parts(given, right):
        say("Give your answer in this form, with a value in place of each `...`:")
        print(f"  {_answer_call(name, number, right)}")
        return
    if "key" in problem:
        key = Key.from_json(problem["key"])
    else:
        mistakes = [(Diagnosis("practice", advice), value) for advice, value in problem["mistakes"]]
        key = make_key(name, right, problem["decimals"], mistakes)
    parts = judge_typed(key, given, problem["question"])
    if all(part.passed for part in parts):
        title, again = _title(name, number), f'For another: `practice("{name}")`'
        html = card.card("passed", title, "right", [card.paragraph(again)])
        show_card(html, [wrapped(f"{title}: right. {again.replace('`', '')}")])
    else:
        _explain(_title(name, number), parts, f'practice("{name}", {number}, working=True)')


def _has_known_parts(given: Any, right: Any) -> bool:
    """If the right answer is a dict, return whether the student's has any of its keys."""
    if not isinstance(right, dict):
        return True
    return hasattr(given, "items") and bool(entries(given).keys() & entries(right).keys())


def _explain(title: str, parts: list[ValueMark], working: str) -> None:
    """Show which parts of a wrong answer are right, with advice on the rest."""
    share = f"{sum(part.passed for part in parts)} of {len(parts)} parts right"
    status = share if parts[1:] else "not yet"
    lines, html = [f"{title}: {status}"], []
    for part in parts:
        mark = "" if not parts[1:] else "ok  " if part.passed else "no  "
        lines.append(wrapped(mark + (text := part.message or repr(part.label)), 2))
        html.append(card.row("passed" if part.passed else "failed", text))
    for diagnosis in dict.fromkeys(diagnosis for part in parts for diagnosis in part.diagnoses):
        lines += ["", wrapped(str(diagnosis), 2)]
        html.append(card.paragraph(str(diagnosis), handout.stored()["manifest"]["slides"]))
    lines += ["", f"Try again, or see the working: {working}"]
    html.append(card.paragraph(f"Try again, or see the working: `{working}`"))
    show_card(card.card("failed", title, status, html), lines)
