"""A student at work in real JupyterLab. Set SCREENSHOTS to a folder to keep the pictures."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.mishaps import A

WRONG = """\
def mse_gradient(X, y, w):
    residuals = X @ w - y
    return 2 * X.T @ residuals / len(w)"""
PATIENCE = 120_000


@pytest.fixture(scope="module")
def lab(released, tmp_path_factory):
    root, home = tmp_path_factory.mktemp("lab"), tmp_path_factory.mktemp("jupyter")
    released.unzip_handout(A, root / "zip")
    (root / "single").mkdir()
    shutil.copy(released.course / f"handouts/{A}.ipynb", root / "single")
    places = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = dict.fromkeys(places, str(home)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=root, env=os.environ | environment
    )
    try:
        while not list(home.glob("jpserver-*.html")):  # which is written after the JSON
            assert server.poll() is None
            time.sleep(0.1)
        found = json.loads(next(home.glob("jpserver-*.json")).read_text())
        yield (
            root,
            f"{found['url']}lab/workspaces/{{0}}/tree/{{0}}/{A}.ipynb?token={found['token']}",
        )
    finally:
        server.terminate()
        server.wait()


class Student:
    def __init__(self, page):
        self.page = page

    def command(self, name, **arguments):
        self.page.evaluate(
            "async x => { await jupyterapp.commands.execute(...x) }", [name, arguments]
        )

    def go_to(self, text):
        """The first code cell that holds this text."""
        self.page.evaluate(
            """async text => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = notebook.widgets.findIndex(
                    x => x.model.type == "code" && x.model.sharedModel.source.includes(text));
                await notebook.scrollToItem(notebook.activeCellIndex, "center");
            }""",
            text,
        )
        return self.page.locator(".jp-Cell.jp-mod-active")

    def run(self, text, typed=""):
        cell = self.go_to(text)
        if typed:
            cell.locator(".cm-content").fill(typed)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea-output")

    def picture(self, name, of=None):
        if folder := os.environ.get("SCREENSHOTS"):
            (of or self.page).screenshot(path=Path(folder, f"{name}.png"))


@pytest.mark.parametrize(("kind", "theme"), [("zip", "Light"), ("single", "Dark")])
def test_a_wrong_answer_a_hint_and_a_fix(lab, browser, kind, theme):
    root, address = lab
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    page.goto(address.format(kind))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    student = Student(page)
    student.command("apputils:change-theme", theme=f"JupyterLab {theme}")
    page.wait_for_selector(f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    set_up = student.go_to("Run this cell first")
    expect(set_up.locator(".jp-InputPlaceholder")).to_have_count(int(kind == "single"))
    student.picture(f"{kind}-start")
    student.run("Run this cell first")
    student.run("import numpy as np")

    student.run("def mse_gradient", WRONG)
    card = student.run('check("mse_gradient")')
    expect(card).to_contain_text("✗ mse_gradient: failed")
    expect(card).to_contain_text(re.compile(r">\s+3\s+return 2 \* X.T @ residuals / len\(w\)"))
    expect(card).to_contain_text(re.compile("Yours.*Expected.*entries differ"))
    assert not re.search(r"`|len\(y\)|len\(X\)", card.inner_text())
    student.go_to('check("mse_gradient")')
    student.picture(f"{kind}-wrong")
    student.picture(f"{kind}-card", card.locator(".selfcheck"))

    student.command("notebook:insert-cell-below")
    page.locator(".jp-Cell.jp-mod-active .cm-content").fill('hint("mse_gradient")')
    student.run('hint("mse_gradient")')
    hints = student.run('hint("mse_gradient")')
    expect(hints).to_contain_text("Hint 2 of 3")
    expect(hints.locator("mjx-container").first).to_be_visible()
    student.picture(f"{kind}-hint")

    student.run("def mse_gradient", WRONG.replace("len(w)", "len(y)"))
    expect(student.run('check("mse_gradient")')).to_have_text("✓ mse_gradient: passed")
    expect(student.run("check()")).to_contain_text("1 of 9 passed")
    student.go_to("check()")
    student.picture(f"{kind}-progress")
    student.command("docmanager:save")
    page.close()
    command = [sys.executable, "-m", "pytest", f"{A}.ipynb", "-k", "mse_gradient"]
    subprocess.run(command, cwd=root / kind, check=True)
