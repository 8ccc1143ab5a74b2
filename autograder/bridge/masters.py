"""An nbgrader assignment's source, taken through nbgrader's own steps of release."""

import copy
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.utils.importstring import import_item

from .database import align_cells, create_gradebook
from .generate import generate
from .settings import Layout, setting


def read_masters(
    config: Any, layout: Layout, assignment: str
) -> tuple[dict[str, Any], dict[str, bytes], list[str]]:
    """Each notebook with its stubs and hidden tests, each as students would get it, and warnings.

    The gradebook is brought in line. The course's own `release/` is left as it is.
    """
    masters, warnings = {}, []

    class KeepCells(SaveCells):
        def preprocess(self, nb: Any, resources: Any) -> Any:
            name = resources["nbgrader"]["notebook"]
            masters[name] = copy.deepcopy(nb)
            warnings.extend(align_cells(layout.gradebook, assignment, name, nb.cells))
            return super().preprocess(nb, resources)

    create_gradebook(layout.gradebook)
    usual = GenerateAssignment.preprocessors.default()
    steps = setting(config, "GenerateAssignment", "preprocessors", usual)
    steps = [import_item(each) if isinstance(each, str) else each for each in steps]
    config = copy.deepcopy(config)
    config.GenerateAssignment.preprocessors = [KeepCells if s is SaveCells else s for s in steps]
    config.GenerateAssignment.update(no_database=False, create_assignment=True)
    config.CourseDirectory.update(db_url=f"sqlite:///{layout.gradebook}", notebook_id="*")
    with tempfile.TemporaryDirectory() as elsewhere:
        generate(config, assignment, Path(elsewhere, "release"))
        released = {
            name: Path(elsewhere, "release", f"{name}.ipynb").read_bytes() for name in masters
        }
    return dict(sorted(masters.items())), released, warnings
