"""A point's measurements and events as a table, newest first."""

from PySide6.QtGui import QIcon

from workbench.diagnosis.trend.reading import instant
from workbench.gui.widgets.marks import mark, state_word
from workbench.gui.widgets.rows import Rows, fit_columns
from workbench.plots.theme import appearance
from workbench.store.dates import moment
from workbench.store.entries import Event
from workbench.store.timeline import Timeline


class Journal(Rows[int | Event]):
    """A measurement is given by its index in the timeline."""

    marked_column = 1
    timeline: Timeline

    def __init__(self) -> None:
        super().__init__("Measurements, notes and repairs", ("When", "State", "Why"))
        fit_columns(self, {0: "2000-00-00 00:00", 1: "MM unknown"})

    def show_timeline(self, timeline: Timeline) -> None:
        dated: list[tuple[float, int | Event]] = [(instant(event.time), event) for event in timeline.events]
        dated += [(instant(each.time), index) for index, each in enumerate(timeline.measurements)]
        self.timeline = timeline
        self.show_entries([entry for _, entry in sorted(dated, key=lambda each: each[0])][::-1])

    def cells(self, entry: int | Event) -> tuple[str, str, str]:
        if isinstance(entry, Event):
            kind, text = (
                ("seen", entry.signed) if entry.kind == "acknowledgement" else (entry.kind, entry.text)
            )
            return moment(entry.time), kind, " ".join(text.split())
        measurement, judgement = self.timeline.measurements[entry], self.timeline.judgements[entry]
        chosen = "Chosen as the baseline. " if measurement.id == self.timeline.place.point.baseline_id else ""
        why = chosen + judgement.explain(appearance.display)
        return moment(measurement.time), state_word(judgement.assessment()), why

    def icon(self, entry: int | Event) -> QIcon:
        return mark(None if isinstance(entry, Event) else self.timeline.judgements[entry].assessment().colour)
