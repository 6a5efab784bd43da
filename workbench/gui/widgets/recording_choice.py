"""Picking one of the open recordings, as a baseline or to compare with."""

from workbench.core.recording import Recording
from workbench.gui.state import OpenWork
from workbench.gui.widgets.fields import Choice


class RecordingChoice(Choice):
    """A chosen recording stays on offer after it has been closed or edited."""

    def __init__(self, work: OpenWork, nothing: str = "None") -> None:
        super().__init__()
        self._work, self._nothing = work, nothing
        work.recordings_changed.connect(self._refresh)
        self._refresh()

    def set_value(self, value: Recording | None) -> None:
        kept = () if value is None or value in self._work.recordings else (value,)
        offered = (*kept, *self._work.recordings)
        self.set_options([(self._nothing, None), *((each.name, each) for each in offered)])
        super().set_value(value)

    def _refresh(self) -> None:
        self.set_value(self.value())
