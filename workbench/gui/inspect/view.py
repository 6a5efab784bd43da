"""What a view of Inspect is given, and what is asked of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtWidgets import QWidget

from workbench.core.recording import Recording
from workbench.diagnosis.result import Diagnosis, Finding, Line
from workbench.gui.widgets.panels import Section
from workbench.gui.workspace import Shell

Span = tuple[float, float]


@dataclass(frozen=True)
class Subject:
    """What Inspect is looking at.

    Parameters
    ----------
    recording
        The whole of it. Its chosen channel is the one on show, and has a sample rate.
    span_s
        The start and end of the selection.
    diagnosis, finding
        None until there is one. The finding is the one whose lines are to be marked.
    """

    recording: Recording
    span_s: Span | None = None
    diagnosis: Diagnosis | None = None
    finding: Finding | None = None

    @cached_property
    def part(self) -> Recording:
        """The selection of every channel, or all of it."""
        return self.recording.cut(*self.span_s) if self.span_s else self.recording

    @property
    def rpm(self) -> float | None:
        """The measured speed if there is one, else the stated."""
        speed = self.diagnosis and self.diagnosis.speed
        return speed.rpm if speed else self.recording.rpm

    @property
    def envelope_lines(self) -> tuple[Line, ...]:
        """The finding's or, with none, those that the diagnosis is in doubt about."""
        if self.finding:
            return self.finding.lines if self.finding.plot == "envelope" else ()
        return self.diagnosis.doubtful_lines(self.recording.channel.name) if self.diagnosis else ()


class View(QWidget):
    """A part of a layout. It is built when first shown, and told of changes only while it is on show."""

    section: Section | None = None
    """Its settings, which stand under Views on the right."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell

    def build(self) -> Iterator[bool]:
        """Make what is too slow to make at once, letting the window breathe at each ``yield True``."""
        yield False

    def show_subject(self, subject: Subject) -> None:
        raise NotImplementedError


def turned_to(recording: Recording, index: int) -> Recording:
    """The recording with that channel chosen. Its baseline turns to the channel of the same name or place."""
    if index == recording.chosen:
        return recording
    baseline = recording.baseline
    if baseline is not None:
        names, earlier = ([channel.name for channel in each.channels] for each in (recording, baseline))
        if len(names) == len(earlier) and not set(names) & set(earlier):
            earlier = names
        baseline = replace(baseline, chosen=earlier.index(names[index])) if names[index] in earlier else None
    return replace(recording, chosen=index, baseline=baseline)
