"""The wheel, installed away from the checkout."""

import json
import shutil
import site
import sys
import venv
import zipfile

from tests.kits import REPOSITORY, Kit, lost, run
from tests.machine import HAS_A_SANDBOX, HAS_LINUX_SANDBOX
from tests.mishaps import A


def test_the_installed_wheel_works_and_hides_its_own_kit(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, cwd=REPOSITORY)
    (wheel,) = tmp_path.glob("*.whl")
    top = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top if not name.endswith(".dist-info")} == {"autograder"}

    # The environment ends up inside the kit, and borrows its dependencies from this one.
    environment = tmp_path / "env"
    venv.create(environment, symlinks=True)
    (packages,) = environment.glob("lib/python*/site-packages")
    shutil.unpack_archive(wheel, packages, "zip")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    main = ("-I", "-c", "from autograder.cli import main; main()")
    run(environment / "bin/python", *main, "init", "kit", cwd=tmp_path)
    kit = Kit(tmp_path / "kit")
    environment = environment.rename(kit.root / ".venv")
    (copy,) = environment.glob(f"lib/*/site-packages/autograder/starter_kit/solutions/{A}")
    thief = (
        f"try: exec(open({str(copy / 'reference.py')!r}).read().replace('from autograder', '#'))\n"
        "except PermissionError: import scipy.special\n"
        "def predict(X, w): return X @ w"
    )
    if not HAS_A_SANDBOX:  # -I keeps the tests' own waiver out
        kit.edit("grading_config.py", "config = Config(", "config = Config(sandbox=False,")
    folder = kit.submit({"thief.py": thief})
    done = run(environment / "bin/python", *main, "grade", A, folder, "--json", cwd=kit.root)
    (student,) = json.loads(done.stdout)["students"]
    assert "predict" not in lost(student)
    assert not HAS_LINUX_SANDBOX or (student["score"], student["notes"]) == (1, [])
