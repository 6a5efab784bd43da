"""MATLAB files."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.files import limits
from workbench.files.variables import from_variables


def read(path: Path, progress: Progress) -> Recording:
    from scipy.io import loadmat

    variables: dict[str, NDArray | str] = {}
    for name, value in loadmat(path, simplify_cells=True).items():
        if not name.startswith("__"):
            _flatten(name, value, variables, 0)
    return from_variables(variables)


def _flatten(name: str, value: Any, variables: dict[str, NDArray | str], depth: int) -> None:
    limits.check_nesting(depth, len(variables))
    if isinstance(value, dict):
        for key, item in value.items():
            _flatten(f"{name}.{key}", item, variables, depth + 1)
    else:
        variables[name] = value if isinstance(value, str) else np.asarray(value)
