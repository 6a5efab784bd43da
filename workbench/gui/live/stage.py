"""The running signal's side of the workspace: its views, the buttons above them and the settings beside."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QWidget

from workbench.acquire import Feed
from workbench.core.recording import Recording
from workbench.gui.live.controls import SourceControls, add_shortcut
from workbench.gui.live.recording import RecordingDesk
from workbench.gui.live.views import LAST_SECONDS, LiveViews
from workbench.gui.widgets.panels import column
from workbench.gui.widgets.text import Text, button
from workbench.gui.workspace import Shell

FRAME_MS = 25


class Stage(QWidget):
    """Drawing stops while it is out of sight. The feed and a recording go on."""

    def __init__(self, shell: Shell, controls: SourceControls, views: LiveViews) -> None:
        super().__init__()
        self._shell, self._controls, self.views = shell, controls, views
        self.desk = RecordingDesk(shell, self._to_record, self)
        self.freeze = button("Freeze", self._freeze, tip="Hold the views still; recording goes on (F6)")
        self.freeze.setCheckable(True)
        tip = f"Look into the last {LAST_SECONDS:g} seconds"
        self.send = button("Send to Inspect", self._send_to_inspect, tip=tip)
        bar = QWidget()
        layout = QHBoxLayout(bar)
        layout.setContentsMargins(10, 6, 10, 6)
        for each in (self.desk.record, self.desk.as_class, self.freeze, self.send):
            layout.addWidget(each)
        self.state = Text(wrap=False)
        self.state.set_level("warning")
        layout.addWidget(self.state, 1)
        layout.addWidget(views.channel)
        column(bar, self.desk.notice, (views, 1), into=self)
        views.machine_panel.add(self.desk.panel)
        self.settings = QTabWidget(documentMode=True)
        self.settings.addTab(views.machine_panel, "Recording")
        self.settings.addTab(views.views_panel, "Views")
        self.settings.tabBar().setDrawBase(False)

        add_shortcut("F6", self.freeze, self)
        add_shortcut("Ctrl+R", self.desk.record, self)
        controls.state_changed.connect(self._refresh)
        controls.motor.changed.connect(self._follow_motor)
        self.desk.busy_changed.connect(self._refresh)
        views.channel.chosen.connect(controls.show_channel)
        self._frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._frame)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._frames.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._frames.stop()

    def _frame(self) -> None:
        feed = self._controls.running
        still = "Stopped" if feed is None else "No signal" if feed.state == "interrupted" else ""
        self.state.setText(still)
        self.views.follow()

    def _send_to_inspect(self) -> None:
        if recording := self.views.last_seconds():
            self._shell.work.add([recording])
            self._shell.show("inspect")

    def _to_record(self) -> tuple[Feed, Recording]:
        assert self._controls.connection.feed is not None
        return self._controls.connection.feed, self.views.context()

    def _freeze(self) -> None:
        feed = self._controls.running
        if feed and feed.signal:
            ring = feed.signal.ring.frozen() if self.freeze.isChecked() else feed.signal.ring
            self.views.take(replace(feed.signal, ring=ring))

    def _follow_motor(self) -> None:
        feed, rpm = self._controls.running, self._controls.motor.motor.speed_rpm
        if feed and feed.source.address == "simulator" and rpm != self.views.speed.value():
            self.views.speed_changed_to(rpm)

    def _refresh(self) -> None:
        feed, recording, views = self._controls.running, self.desk.recorder is not None, self.views
        if feed and feed.signal and (views.signal is None or views.signal.layout is not feed.signal.layout):
            self.freeze.setChecked(False)
            views.take(feed.signal)
            views.channel.setVisible(views.channel.count() > 1)
            self._controls.show_channel(views.channel.value())
            self._follow_motor()
        self._controls.lock(recording)
        self.desk.record.setEnabled(bool(feed) or recording)
        self.desk.as_class.setEnabled(bool(feed) and not recording)
        self.freeze.setEnabled(bool(feed))
