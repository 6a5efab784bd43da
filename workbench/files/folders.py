"""The recording table that a folder implies."""

from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.recording import HEALTHY
from workbench.files.formats import recording_files
from workbench.files.sheet import Sheet, sheet_of


def folder_table(folder: Path) -> Sheet:
    """One row per recording, labelled by the subfolder that it is in."""
    files = [path.relative_to(folder) for path in recording_files(folder)]
    rows = [
        [path.as_posix(), HEALTHY if path.parts[0].casefold() == HEALTHY else path.parts[0]]
        for path in files
        if len(path.parts) > 1
    ]
    if not rows:
        raise WorkbenchError(f"{folder}: has no subfolders of recordings, one for each label.")
    return sheet_of(folder, ("file", "label"), [(0, row) for row in rows])
