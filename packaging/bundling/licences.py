"""The licences that the wheels do not carry themselves: those of Python and its libraries, and Qt's."""

import json
from pathlib import Path

from bundling.tools import PACKAGING, conda_packages

_SYSTEM_TEXTS = Path("/usr/share/common-licenses")
_NOT_SHIPPED = ("ucrt", "vc")  # Part of Windows; a package with no files.


def _text(*files: Path) -> str:
    return "\n\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files)


def write_bundled_licences(python: Path, site: Path) -> None:
    """Write the file that `workbench.gui.licences` adds to what the wheels say."""
    own = PACKAGING / "licences"
    qt = _text(own / "qt.txt", _SYSTEM_TEXTS / "LGPL-3", _SYSTEM_TEXTS / "GPL-3")
    parts = {
        "PySide6_Essentials": {"text": qt},
        "shiboken6": {"text": qt},
        "pyserial": {"text": _text(own / "pyserial.txt")},
        # On Windows it comes inside sounddevice's wheel.
        "portaudio": {"licence": "MIT", "text": _text(own / "portaudio.txt")},
    }
    for package in conda_packages(python):
        if package["name"] not in _NOT_SHIPPED:
            files = sorted((Path(package["extracted_package_dir"]) / "info" / "licenses").rglob("*"))
            texts = [file for file in files if file.is_file() and file.suffix not in (".RTF", ".DOCX")]
            part = {"version": package["version"], "licence": package["license"], "text": _text(*texts)}
            parts[package["name"]] = part
    (site / "workbench" / "gui" / "licences.json").write_text(json.dumps(parts), encoding="utf-8")
