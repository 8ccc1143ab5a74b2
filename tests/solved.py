"""Solved notebooks for tests, and students' copies of their handouts."""

import json
import re

import nbformat
from nbclient import NotebookClient

from autograder import notebooks
from tests.kits import Kit, printed, run


def notebook(text):
    """Each cell starts with a line `%% TYPE`, which may end with the cell's metadata as JSON."""
    cells = []
    for kind, metadata, source in re.findall(r"(?ms)^%% (\w+)( [^\n]*)?\n(.*?)(?=^%% \w|\Z)", text):
        details = json.loads(metadata or "{}")
        cell = notebooks.cell(f"c{len(cells)}", kind == "code", source.strip("\n"), **details)
        cells.append(cell | {"cell_type": kind})
    return notebooks.notebook(cells)


def empty_kit(folder, text, beside=None):
    """An empty kit in `folder`, and next to it `labs/lab.ipynb` with the files `beside` it."""
    run("autograder", "init", "kit", "--empty", cwd=folder)
    Kit(folder).submit({"lab.ipynb": notebook(text)} | (beside or {}), "labs")
    return Kit(folder / "kit")


def released_lab(folder, text, beside=None, exercises=()):
    """A kit in which `lab` is made of this notebook, and what `new` printed."""
    kit = empty_kit(folder, text, beside)
    options = [f"--exercise={each}" for each in exercises]
    done = kit.run("new", "lab", "--from", "../labs/lab.ipynb", *options)
    kit.run("release", "lab")
    return kit, done.stdout + done.stderr


def filled_in(handout, answers):
    """The handout, in which the first cell that holds each key has that key's value instead."""
    cells = [cell | {"source": "".join(cell["source"])} for cell in handout["cells"]]
    places = {key: next(x for x in cells if key in x["source"]) for key in answers}
    for key, cell in places.items():
        cell["source"] = answers[key]
    return handout | {"cells": cells}


def run_in_a_kernel(document, folder):
    """What each code cell printed, with its source. An error fails the test."""
    ran = nbformat.reads(json.dumps(document), as_version=4)
    NotebookClient(ran, resources={"metadata": {"path": str(folder)}}).execute()
    return [(x["source"], printed(x)) for x in ran["cells"] if x["cell_type"] == "code"]
