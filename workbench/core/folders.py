"""Where the program keeps things: each system's usual places, or all under ``WORKBENCH_HOME``."""

import os
from pathlib import Path
from typing import Literal

import platformdirs


def user_folder(kind: Literal["config", "data", "cache", "log", "documents"]) -> Path:
    """The user's folder of that kind. It may not exist yet."""
    if home := os.environ.get("WORKBENCH_HOME"):
        return Path(home) / kind
    folders = platformdirs.PlatformDirs("motor-workbench", appauthor=False)
    return Path(getattr(folders, f"user_{kind}_path"))
