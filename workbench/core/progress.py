"""The progress callback that long work takes. It is also how the work is cancelled."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the fraction done and what is being done. It may raise `Cancelled`."""


def silent(fraction: float, message: str) -> None:
    """Report nothing and never cancel."""


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """The callback for a step that fills `start` to `stop` of the whole."""
    return lambda fraction, message: progress(start + fraction * (stop - start), message)
