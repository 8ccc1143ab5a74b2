"""nbgrader's own steps of `autograde`, which an nbgrader assignment in a kit's course keeps."""

from pathlib import Path
from typing import Any

from nbgrader import converters
from nbgrader.preprocessors import CheckCellMetadata, NbGraderPreprocessor

from . import is_nbgrader_assignment


class Sanitise(NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        # nbgrader works from the course's folder.
        if not is_nbgrader_assignment(Path("source", resources["nbgrader"]["assignment"])):
            return self.from_the_kit(nb, resources)
        for step in self.steps():
            nb, resources = step(parent=self.parent)(nb, resources)
        return nb, resources

    def steps(self) -> Any:
        return converters.Autograde.sanitize_preprocessors.default()

    def from_the_kit(self, nb: Any, resources: Any) -> Any:
        return CheckCellMetadata(parent=self.parent)(nb, resources)


class Autograde(Sanitise):
    def steps(self) -> Any:
        return converters.Autograde.autograde_preprocessors.default()
