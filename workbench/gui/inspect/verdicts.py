"""The diagnoses of the open recordings: the current one first, and then the others one by one."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.recording import Recording
from workbench.diagnosis.diagnose import diagnose, first_look
from workbench.diagnosis.result import Diagnosis
from workbench.gui.jobs import CANCELLED
from workbench.gui.workspace import Shell

_CURRENT, _OTHERS = "inspect diagnosis", "inspect diagnoses"

Outcome = Diagnosis | str
"""A diagnosis, or why there is none."""


def _grounds(recording: Recording) -> Hashable:
    """All that a diagnosis rests on. Another label, or a look at another channel, needs no new one."""
    baseline = recording.baseline and _grounds(recording.baseline)
    known = (recording.rpm, recording.bearing, recording.machine, recording.shaft, recording.warnings)
    return recording.channels, recording.judged, known, baseline


class Verdicts(QObject):
    ready = Signal()
    """There is a new outcome, or a first look."""

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._work = shell.jobs, shell.work
        self._outcomes: dict[Hashable, Outcome] = {}
        self._in_hand: Hashable = None
        self._so_far: Diagnosis | None = None
        self._waiting: list[Recording] = []
        self._awake = False
        self._work.recordings_changed.connect(self._take_stock)

    def of(self, recording: Recording) -> Outcome | None:
        return self._outcomes.get(_grounds(recording))

    def so_far(self, recording: Recording) -> Diagnosis | None:
        """A first look at a long recording, while the whole of it is being judged."""
        return self._so_far if _grounds(recording) == self._in_hand else None

    def want(self, recording: Recording) -> None:
        """Diagnose this one before any other, unless that is done or in hand."""
        grounds = _grounds(recording)
        if self._outcomes.get(grounds) == CANCELLED:
            del self._outcomes[grounds]
        if grounds not in self._outcomes and grounds != self._in_hand:
            self._in_hand, self._so_far = grounds, None
            self._jobs.cancel(_OTHERS)
            looked = partial(self._go_deeper, recording)
            self._jobs.submit(_CURRENT, lambda _: first_look(recording), looked, lambda _: looked(None))

    def _go_deeper(self, recording: Recording, so_far: Diagnosis | None) -> None:
        self._so_far = so_far
        self._submit(_CURRENT, recording, title="Diagnosing")
        if so_far:
            self.ready.emit()

    def set_awake(self, awake: bool) -> None:
        """The others are diagnosed only while their states can be seen."""
        self._awake = awake
        self._take_stock()

    def _take_stock(self) -> None:
        open_now = set(map(_grounds, self._work.recordings))
        self._outcomes = {key: each for key, each in self._outcomes.items() if key in open_now}
        self._waiting = list(reversed(self._work.recordings))
        if self._in_hand not in open_now:
            self._in_hand = None
            self._jobs.cancel(_CURRENT)
        self._jobs.cancel(_OTHERS)
        QTimer.singleShot(0, self, self._go_on)

    def _go_on(self) -> None:
        while self._waiting and self.of(self._waiting[-1]) is not None:
            self._waiting.pop()
        if self._waiting and self._awake and self._in_hand is None:
            self._submit(_OTHERS, self._waiting[-1])

    def _submit(self, key: str, recording: Recording, title: str = "") -> None:
        def take(outcome: Outcome) -> None:
            self._outcomes[_grounds(recording)] = outcome
            if key == _CURRENT:
                self._in_hand = None
            self.ready.emit()
            self._go_on()

        self._jobs.submit(key, lambda progress: diagnose(recording, progress), take, take, title=title)
