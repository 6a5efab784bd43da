"""Compiling the papers' kernels ahead of their first use."""

import numpy as np

from workbench.dsp import scalogram
from workbench.features.cohog import CoHog
from workbench.features.hog import Hog
from workbench.features.texture import FEATURES, Texture
from workbench.learn.src import Src


def warm_up() -> None:
    """Run each kernel once, with each type that it is ever given. numba keeps what it compiles on disk."""
    windows = np.random.default_rng(0).normal(size=(4, 256))
    for columns in (None, 8):
        scalogram(windows[0], 1.0, [0.1], columns)
    Hog().transform(windows)
    features = CoHog().transform(windows)
    for precision in (np.float32, np.float64):
        Texture(features=FEATURES).transform(windows.astype(precision))
    Src().fit(features, [0, 0, 1, 1]).predict(features)
