"""The answer in one line, which opens to show its evidence and the next step."""

from typing import cast

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from workbench.diagnosis.assess import Assessment, Colour, assess
from workbench.diagnosis.result import Diagnosis, Finding
from workbench.gui.widgets.balance_button import BalanceButton
from workbench.gui.widgets.panels import column
from workbench.gui.widgets.text import Button, Line, Role, Text, Tinted, em
from workbench.gui.workspace import Level
from workbench.plots.theme import appearance

COLOUR_LEVELS: dict[Colour, Level] = {"green": "good", "amber": "warning", "red": "error", "grey": "neutral"}
STATE_SIGNS: dict[Colour, str] = {"green": "✓", "amber": "▲", "red": "■", "grey": "○"}
"""Shapes that say what the colours do."""

_MOST_SHARE = 0.27
"""Of the window's height, for the opened banner."""


def answer_line(assessment: Assessment, note: str = "") -> str:
    """The sign, the urgency where it adds to the title, what is wrong, and a note such as "simulated"."""
    urgency = f"{assessment.urgency} · " if assessment.state in ("alert", "danger", "stopped") else ""
    return f"{STATE_SIGNS[assessment.colour]} {urgency}{assessment.title}{f' ({note})' if note else ''}"


def _listed(items: tuple[str, ...]) -> str:
    return " ".join(items) if all(each.endswith(".") for each in items) else f"{'; '.join(items)}."


def _choice_text(finding: Finding, diagnosis: Diagnosis) -> str:
    parts = [f"{finding.title}, {finding.strength}"]
    if len(diagnosis.channels) > 1:
        parts.append(finding.channel)
    if finding.start_s:
        parts.append(f"from {finding.start_s:.1f} s")
    return " · ".join(parts).replace("&", "&&")


class _Reason(Line):
    """Of a list of levels it shows those that fit whole, since half a number misleads."""

    def _shown(self) -> str:
        shown = super()._shown()
        is_cut_list = shown != self.text() and " · " in self.text()
        end = max(0, *map(shown.rfind, (" ·", ", ", ": ")))
        return shown[:end] if is_cut_list else shown


class _Details(QScrollArea):
    """Named paragraphs. It is as high as they need, up to a share of the window."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self._body = QWidget()
        self.form = QFormLayout(self._body)
        self.form.setContentsMargins(0, 2, 0, 4)
        self.form.setVerticalSpacing(3)
        self.form.setHorizontalSpacing(12)
        self.setWidget(self._body)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for part in (self._body, self.viewport()):
            part.setAutoFillBackground(False)

    def add(self, name: str, role: Role = "body") -> Text:
        words = Text(role=role)
        words.setAlignment(Qt.AlignmentFlag.AlignTop)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.add_row(name, words)
        return words

    def add_row(self, name: str, field: QWidget) -> None:
        label = Text(name, "muted", wrap=False)
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.form.addRow(label, field)

    def say(self, words: Text, text: str) -> None:
        words.setText(text)
        self.form.setRowVisible(words, bool(text))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        needed = self._body.heightForWidth(self.width())
        return QSize(em(self, 20), min(needed, round(_MOST_SHARE * self.window().height())))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()


class VerdictView(Tinted):
    """It keeps its height while closed, so that the plots under it never jump."""

    finding_chosen = Signal(object)
    """The user wants to see this finding's evidence."""

    def __init__(self) -> None:
        super().__init__()
        self.diagnosis: Diagnosis | None = None
        self._note = ""
        self.headline, self.reason, self.more = Line(role="title"), _Reason(), Button()
        self.balance = BalanceButton()
        self.more.setCheckable(True)
        self.more.setToolTip("The evidence, the next step and what was checked (Ctrl+D)")
        self.more.toggled.connect(self._open)
        self.findings = QButtonGroup(self)
        self.findings.idClicked.connect(self._choose)
        self.details, self._choices = _Details(), column()
        self.details.add_row("Findings", self._choices)
        self.evidence, self.next_step = self.details.add("Evidence"), self.details.add("Next")
        self.cautions, self.levels = self.details.add("Cautions"), self.details.add("Levels")
        self.suggestions, self.unchecked, self.checked = (
            self.details.add(name, "muted") for name in ("To say more", "Not checked", "Checked")
        )
        self.cautions.set_level("warning")
        self.reason.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        line = QHBoxLayout()
        line.setSpacing(12)
        line.addWidget(self.headline)
        line.addWidget(self.reason, 1)
        line.addWidget(self.balance)
        line.addWidget(self.more)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 6, 8, 6)
        layout.setSpacing(3)
        layout.addLayout(line)
        layout.addWidget(self.details)
        self.details.hide()
        appearance.display_changed.connect(self._word)
        self.say("")

    @property
    def finding(self) -> Finding | None:
        """The one that is chosen."""
        findings = self.diagnosis.findings if self.diagnosis else ()
        return findings[self.findings.checkedId()] if findings else None

    def say(self, headline: str, explanation: str = "") -> None:
        """Show something in place of a diagnosis."""
        self.diagnosis = None
        self.set_level("neutral")
        self.headline.setText(headline)
        self.reason.setText(explanation)
        self._offer([])
        self.balance.offer(())
        for words in (
            self.next_step,
            self.cautions,
            self.levels,
            self.suggestions,
            self.unchecked,
            self.checked,
        ):
            self.details.say(words, "")
        self.details.say(self.evidence, explanation)
        self._name_button()

    def show_diagnosis(self, diagnosis: Diagnosis, *, note: str = "") -> None:
        if diagnosis is not self.diagnosis:
            self.diagnosis, self._note = diagnosis, note
            self._offer([_choice_text(finding, diagnosis) for finding in diagnosis.findings])
            self.balance.offer(diagnosis.findings)
            self._word()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and event.position().y() < self.more.geometry().bottom() + 6
        ):
            self.more.click()

    def _offer(self, texts: list[str]) -> None:
        for each in self.findings.buttons():
            self.findings.removeButton(each)
            each.hide()
            each.deleteLater()
        for index, text in enumerate(texts):
            choice = QRadioButton(text)
            choice.setChecked(index == 0)
            choice.setFixedHeight(em(self, 1.05))  # As a line of the text beside it.
            choice.setToolTip("Mark its lines, on its channel and at its time")
            self.findings.addButton(choice, index)
            cast(QVBoxLayout, self._choices.layout()).addWidget(choice)
        self.details.form.setRowVisible(self._choices, bool(texts))

    def _word(self) -> None:
        diagnosis, display, say = self.diagnosis, appearance.display, self.details.say
        if diagnosis is None:
            return
        assessment, chosen = assess(diagnosis, display=display), self.findings.checkedId()
        levels = diagnosis.summary(display).levels
        self.set_level(COLOUR_LEVELS[assessment.colour])
        self.headline.setText(answer_line(assessment, self._note))
        self.reason.setText(assessment.reason if assessment.verdict == "inconclusive" else levels)
        finding = diagnosis.findings[chosen] if chosen > 0 else None
        say(self.evidence, finding.explain(display) if finding else assessment.reason)
        say(self.next_step, finding.next_step if finding else assessment.next_step)
        say(self.cautions, " ".join(self._cautions()))
        say(self.levels, levels)
        say(self.suggestions, _listed(diagnosis.suggestions))
        say(self.unchecked, _listed(diagnosis.unchecked))
        say(self.checked, _listed(diagnosis.checked))
        self._name_button()

    def _cautions(self) -> list[str]:
        diagnosis = self.diagnosis
        return (
            list(dict.fromkeys((*diagnosis.remarks(appearance.display), *diagnosis.warnings)))
            if diagnosis
            else []
        )

    def _name_button(self) -> None:
        """A caution is never hidden without a word."""
        count = len(self._cautions())
        name = f"{count} caution{'s' * (count > 1)}" if count else "Details"
        self.more.setText(f"{name} {'▴' if self.more.isChecked() else '▾'}")
        self.more.setShortcut("Ctrl+D")  # Qt drops it with the old text.

    def _open(self, opened: bool) -> None:
        self.details.setVisible(opened)
        self._name_button()

    def _choose(self, index: int) -> None:
        if self.diagnosis is not None:
            self._word()
            self.finding_chosen.emit(self.diagnosis.findings[index])
