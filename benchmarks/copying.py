"""How often the report on an exam finds copying, and how often it flags an honest class.

python -m benchmarks.copying [--classes N] [--size N]
"""

import argparse
import random
import time
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from autograder.kit.folder import open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.numbers import draw_numbers
from autograder.kit.solutions import load_solutions
from autograder.output.report.pool import sections_of
from autograder.output.report.sitting import Sitting

Numbers = dict[str, Any]
ROOT = Path(__file__).resolve().parents[1]
SOLUTIONS = load_solutions(ROOT, "exam")
MANIFEST = read_lesson(open_kit(ROOT), SOLUTIONS).manifest
SECTIONS = sections_of(MANIFEST, SOLUTIONS)


def honest_answers(rng: random.Random, numbers: Numbers, skill: float | None = None) -> Numbers:
    """With catalogued mistakes, miscounts, guesses and the slides' answers, often carried on."""
    skill, known, answers = skill or rng.uniform(0.1, 1), dict(numbers), {}
    for name in MANIFEST.values:
        slip = rng.choice(SOLUTIONS.mistakes_of(name)).function
        try:
            answer, wrong = SOLUTIONS.answer(name, known), SOLUTIONS.evaluate(slip, known)
        except np.linalg.LinAlgError:  # which sends the student back to the paper's numbers
            answer, wrong = SOLUTIONS.answer(name, numbers), SOLUTIONS.evaluate(slip, numbers)
        if rng.random() > skill:
            is_mistake = rng.random() < 0.5
            wrong = answer | wrong if isinstance(answer, dict) else wrong
            answer = wrong if is_mistake else miscounted(rng, answer)
        if np.shape(answer) == np.shape(SOLUTIONS.answer(name, numbers)) and rng.random() < 0.7:
            known[name] = answer
        answers[name] = answer
    return answers


def miscounted(rng: random.Random, value: Any) -> Any:
    if isinstance(value, dict):
        return {label: miscounted(rng, each) for label, each in value.items()}
    if np.asarray(value).dtype.kind == "U":
        return value
    slipped = np.array(value, dtype=float)
    at = rng.randrange(slipped.size)
    step = 1 if abs(slipped.flat[at]) >= 1 else 0.01
    guess = rng.choice([11, 13]) if slipped.size == 1 and step == 1 else -slipped.flat[at]
    slipped.flat[at] = rng.choice([guess, *(slipped.flat[at] + n * step for n in (-2, -1, 1, 2))])
    return slipped[()]


def right_answers(numbers: Numbers) -> Numbers:
    return {name: SOLUTIONS.answer(name, numbers) for name in MANIFEST.values}


def copies(rng: random.Random, own: Numbers, paper: Numbers) -> dict[str, tuple[Numbers, Numbers]]:
    """For each way to copy: what the copier hands in, and what the owner of `paper` does."""
    right, weak = right_answers(paper), honest_answers(rng, paper, skill=0.3)
    numeric = [each for each in SECTIONS if each.table([paper])]
    largest = sorted(numeric, key=lambda each: len(each.names))[-2:]
    ways = {
        "the two largest sections": largest,
        "any one section": rng.sample(numeric, 1),
        "any two sections": rng.sample(numeric, 2),
        "any three sections": rng.sample(numeric, 3),
        "every section": numeric,
    }
    return {
        way: (own | {name: right[name] for each in sections for name in each.names}, right)
        for way, sections in ways.items()
    } | {"all of a weak classmate's answers": (weak, weak)}


def simulate(seed: int, size: int) -> Counter[str]:
    """One honest class, and then the same class with a copier of each kind."""
    rng = random.Random(seed)
    papers = {f"s{n}": draw_numbers(MANIFEST, SOLUTIONS, str(seed), f"s{n}") for n in range(size)}
    answers = {student: honest_answers(rng, numbers) for student, numbers in papers.items()}
    counts = Counter({"honest": bool(Sitting(MANIFEST, SECTIONS, papers, answers).suspicions())})
    students, pairs = iter(papers), {}
    for number in range(6):
        copier, source = next(students), next(students)
        way, given = list(copies(rng, answers[copier], papers[source]).items())[number]
        answers[copier], answers[source] = given
        pairs[way] = copier, source
    found = Sitting(MANIFEST, SECTIONS, papers, answers).suspicions()
    flagged = {(each.student, each.classmate) for each in found}
    counts.update({way: pair in flagged for way, pair in pairs.items()})
    counts["bystanders"] = len(
        {frozenset(p) for p in flagged} - set(map(frozenset, pairs.values()))
    )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--size", type=int, default=300)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)  # of slips that divide by zero
    total: Counter[str] = Counter()
    for seed in range(arguments.classes):
        total.update(simulate(seed, arguments.size))
    print(f"{arguments.classes} classes of {arguments.size}, in {time.process_time():.0f} CPU s")
    print(f"Honest classes with any flag: {total.pop('honest')}")
    print(f"Innocent pairs flagged in the classes with copiers: {total.pop('bystanders')}")
    for way, count in total.items():
        print(f"Found, of those who copied {way}: {count}")


if __name__ == "__main__":
    main()
