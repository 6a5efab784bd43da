"""Functions on arrays. `scalogram` is imported on first use, so that importing this package costs nothing."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.dsp.wavelet import scalogram

__all__ = ["scalogram"]


def __getattr__(name: str) -> Any:
    if name == "scalogram":
        from workbench.dsp.wavelet import scalogram

        return scalogram
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
