"""One reader per file format, recording tables, and writers. Each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.files.dataset import Row, read_dataset, read_files, read_rows
    from workbench.files.formats import SUFFIXES, recording_files
    from workbench.files.reading import read_recording, require_rate
    from workbench.files.table import is_dataset
    from workbench.files.writing import write_recording

__all__ = [
    "SUFFIXES",
    "Row",
    "is_dataset",
    "read_dataset",
    "read_files",
    "read_recording",
    "read_rows",
    "recording_files",
    "require_rate",
    "write_recording",
]

_MODULES = {
    "dataset": ("Row", "read_dataset", "read_files", "read_rows"),
    "formats": ("SUFFIXES", "recording_files"),
    "reading": ("read_recording", "require_rate"),
    "table": ("is_dataset",),
    "writing": ("write_recording",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
