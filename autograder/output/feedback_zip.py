"""A zip of feedback pages that an LMS can hand back."""

import io
import zipfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from ..records import Mark


def feedback_zip(
    marks: list[Mark], pages: dict[str, Path], left_out: Collection[str] = ()
) -> tuple[bytes, list[str]]:
    """The zip, and warnings. An LMS that hands it back finds the student by the folder's name."""
    folders = Counter(
        folder for folder, _ in {(m.origin.folder, m.group or m.student) for m in marks} if folder
    )
    warnings = []
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for mark in (each for each in marks if each.student not in left_out):
            page = pages.get(mark.student)
            if page is None or not page.is_file():
                if mark.status != "missing":
                    warnings.append(f"{mark.student} has no feedback page.")
                continue
            name = f"{mark.student}.html"
            if folders[mark.origin.folder] == 1:
                name = f"{mark.origin.folder}/feedback.html"
                if mark.group and not mark.origin.lms_id:  # the whole group reads this folder
                    page = pages[mark.group]
            elif folders:
                warnings.append(
                    f"{mark.student} has no folder of their own in the download, "
                    f"so the LMS will not hand back {name}. Send it yourself."
                )
            if name not in archive.NameToInfo:
                archive.writestr(name, page.read_bytes())
    return out.getvalue(), warnings
