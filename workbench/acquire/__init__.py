"""Live sources, the ring buffer between them and their readers, and the recorder."""

from workbench.acquire.feed import Feed
from workbench.acquire.recorder import Outcome, Recorder, RecordPlan
from workbench.acquire.registry import make_source
from workbench.acquire.source import Calibration, SourceSettings
from workbench.acquire.unattended import record

__all__ = [
    "Calibration",
    "Feed",
    "Outcome",
    "RecordPlan",
    "Recorder",
    "SourceSettings",
    "make_source",
    "record",
]
