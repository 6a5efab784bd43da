"""Gives numba the kernels that were compiled when the package was built.

numba files its cache under the source's full path, and writes to it. The package can be installed anywhere
and may be read-only, so the kernels are filed by module name and copied to the user's cache on first use.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from numba.core.caching import InTreeCacheLocator

from workbench.core.folders import user_folder

HERE = Path(__file__).parent


@cache
def folder() -> Path:
    """The user's copy of this build's kernels for this processor, or ours if no copy can be made."""
    level = os.environ["NUMBA_CPU_NAME"]
    shipped = HERE / "compiled" / level
    own = user_folder("cache") / "kernels" / f"{(HERE / 'build.txt').read_text()}-{level}"
    if not own.is_dir():
        with suppress(OSError):
            own.parent.mkdir(parents=True, exist_ok=True)
            # Whole or absent, even if two programs start at once. The copy is not to be read-only.
            with tempfile.TemporaryDirectory(dir=own.parent) as scratch:
                copy = Path(scratch) / level
                copy.mkdir()
                for file in shipped.glob("*/*"):
                    (copy / file.parent.name).mkdir(exist_ok=True)
                    shutil.copyfile(file, copy / file.parent.name / file.name)
                copy.rename(own)
    return own if own.is_dir() else shipped


class Locator(InTreeCacheLocator):
    def __init__(self, function: Callable, source: str) -> None:
        super().__init__(function, source)
        self._module = function.__module__

    def get_cache_path(self) -> str:
        return str(folder() / self._module)

    @classmethod
    def from_function(cls, function: Callable, source: str) -> "Locator":
        """Unlike numba's own, this accepts a folder that can only be read."""
        return cls(function, source)
