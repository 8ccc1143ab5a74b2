"""Times the marking page in Chromium, from Enter until the next answer has been drawn."""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from autograder import files
from autograder.course.folder import open_course
from autograder.demo.answers import with_answers
from autograder.demo.prose import written_answer
from autograder.formats.current import current_release
from autograder.kit.folder import create_kit, open_kit
from autograder.notebooks import as_json

from .measure import measure

ASSIGNMENT = "classifier_metrics"
_TIMER = """
window.waits = [];
addEventListener("keydown", (event) => { window.pressed = event.timeStamp }, true);
const drawn = () => setTimeout(() => waits.push(performance.now() - pressed));
let shown = document.querySelector("#answer");
new MutationObserver(() => {
  const before = shown;
  shown = document.querySelector("#answer");
  if (shown !== before) requestAnimationFrame(drawn);
}).observe(document.body, {childList: true, subtree: true});
"""


def make_class(kit: Path, size: int) -> None:
    """No two written answers are the same, which is the most to read. The code is left blank."""
    create_kit(kit)
    with open_course(open_kit(kit)) as course:
        release = current_release(course, ASSIGNMENT)[0]
    for number in range(size):
        rng = random.Random(number)
        answers = {
            name: f"{written_answer(rng, rng.uniform(0.5, 1), model, [])} See $x_{{{number}}}$."
            for name, (model, _) in release.written.items()
        }
        notebook = with_answers(release.notebook, answers)
        files.write(kit / "class" / f"s{number:04}.ipynb", as_json(notebook))
    measure(kit, "autograder", "grade", ASSIGNMENT, "class", "--json")


def mark(link: str, server: psutil.Process, count: int) -> None:
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(link)
        page.click("a.name")
        page.wait_for_url("**/question*")
        print(page.inner_text("#left"))
        page.evaluate(_TIMER)
        browser = [each for each in psutil.Process().children(True) if "chrom" in each.name()]
        before = _cpu([server]), _cpu(browser)
        for done in range(1, count + 1):
            page.keyboard.type(f"{done % 3 + 1}\n")
            page.wait_for_function("done => waits.length >= done", arg=done, polling=50)
            if not page.inner_text("#news").startswith("Saved"):
                sys.exit("A mark was not saved.")
        cpu = [1000 * (_cpu(x) - start) / count for x, start in zip(([server], browser), before)]
        waits = sorted(page.evaluate("waits"))
    print(
        f"Next answer, over {count} saves: median {statistics.median(waits):.0f} ms, "
        f"95th percentile {waits[int(0.95 * count)]:.0f} ms, longest {waits[-1]:.0f} ms"
    )
    megabytes = server.memory_info().rss / 1e6
    print(f"CPU for each answer: {cpu[0]:.0f} ms in the server, {cpu[1]:.0f} ms in the browser")
    print(f"The server holds {megabytes:.0f} MB")


def _cpu(processes: list[psutil.Process]) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in processes if each.is_running())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--answers", type=int, default=200, help="how many to mark")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kit = Path(folder) / "kit"
        make_class(kit, options.size)
        command = [str(Path(sys.executable).with_name("autograder")), "mark", "--no-browser"]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=kit, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                link = server.stdout.readline().split()[-1]
                print(f"Started in {time.perf_counter() - start:.1f} s")
                mark(link, psutil.Process(server.pid), min(options.answers, options.size))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
