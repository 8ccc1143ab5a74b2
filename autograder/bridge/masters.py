"""An nbgrader assignment's source, taken through nbgrader's own steps of release."""

import copy
import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import InstantiateTests, SaveCells
from traitlets.utils.importstring import import_item

from .app import application, as_nbgrader_runs
from .database import align_cells, create_gradebook
from .generate import generate
from .settings import Layout


def read_masters(
    folder: Path, layout: Layout, assignment: str, notebooks: list[str], others: list[str]
) -> tuple[dict[str, Any], dict[str, bytes], list[str]]:
    """Each notebook with its stubs and hidden tests, each as students would get it, and warnings.

    The gradebook is brought in line. nbgrader works on a copy of the `notebooks`, and of the
    `others` if it will run the solution, so that `source/` and `release/` stay as they are.
    """
    masters, warnings, app = {}, [], application(folder)

    class KeepCells(SaveCells):
        def preprocess(self, nb: Any, resources: Any) -> Any:
            name = resources["nbgrader"]["notebook"]
            masters[name] = copy.deepcopy(nb)
            warnings.extend(align_cells(layout.gradebook, assignment, name, nb.cells))
            return super().preprocess(nb, resources)

    create_gradebook(layout.gradebook)
    source = layout.folder("source", ".", assignment)
    with (
        tempfile.TemporaryDirectory() as temporary,
        as_nbgrader_runs(folder, f"nbgrader could not read the source of {assignment}"),
    ):
        listed = GenerateAssignment(coursedir=app.coursedir, parent=app).preprocessors
        steps = [import_item(each) if isinstance(each, str) else each for each in listed]
        config = copy.deepcopy(app.config)
        config.GenerateAssignment.update(
            preprocessors=[KeepCells if each is SaveCells else each for each in steps],
            no_database=False,
            create_assignment=True,
            post_convert_hook=lambda **what: None,  # the course's own may hand the release out
        )
        config.CourseDirectory.update(db_url=f"sqlite:///{layout.gradebook}", notebook_id="*")
        names = [f"{name}.ipynb" for name in notebooks]
        keyword = InstantiateTests(parent=app).autotest_delimiter.encode()
        has_own_steps = any(
            not each.__module__.startswith(("nbgrader.", __package__)) for each in steps
        )
        may_run = has_own_steps or any(keyword in (source / x).read_bytes() for x in names)
        for name in names + others * may_run:
            target = Path(temporary, "source", assignment, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / name, target)
        generate(config, assignment, Path(temporary))
        made = Path(temporary, "release", assignment)
        released = {name: (made / f"{name}.ipynb").read_bytes() for name in masters}
    return dict(sorted(masters.items())), released, warnings
