"""Delimited text."""

import gzip
from pathlib import Path

import numpy as np

from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.files.columns import Column, from_columns
from workbench.files.facts import Facts


def read(path: Path, progress: Progress) -> Recording:
    content = path.read_bytes()
    lines = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode().splitlines()
    separator = next((mark for mark in ";," if mark in lines[-1]), None)
    table = np.loadtxt(lines, delimiter=separator, usecols=range(len(lines[-1].split(separator))), ndmin=2)
    return from_columns([Column("", None, values.copy()) for values in table.T], Facts())
