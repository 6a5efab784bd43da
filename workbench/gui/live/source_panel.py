"""Choosing a source, and what it needs to be opened."""

import re
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from workbench import files
from workbench.acquire import SourceSettings
from workbench.acquire.registry import KINDS, kind_name
from workbench.core.errors import WorkbenchError
from workbench.gui.live.devices import RememberedDevices
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.fields import Choice, NumberField
from workbench.gui.widgets.panels import Section, row
from workbench.gui.widgets.text import button, em, tooltip
from workbench.gui.workspace import Shell


def _line(placeholder: str, tip: str) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setToolTip(tooltip(tip))
    return field


class SourcePanel(Section):
    switched = Signal(object)
    """Another device is chosen. It carries its `SourceSettings`, or None to keep those typed."""
    edited = Signal()
    problem = Signal(str)

    def __init__(self, shell: Shell, remembered: RememberedDevices) -> None:
        super().__init__("Source")
        self._shell, self._remembered = shell, remembered
        self._shown = ""
        self.kind = self.add("", Choice((kind.title, name) for name, kind in KINDS.items()))
        self.kind.setAccessibleName("Kind of source")
        self.device = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.device.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.device.setMinimumWidth(em(self, 7))
        self.device.setAccessibleName("Device")
        self.find_button = button("Find", self._find)
        self._device_row = self.add("", row(self.device, self.find_button))
        self._device_row.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self.rate = self.add("Rate (Hz)", NumberField(low=1, high=1e6))
        self.channels = self.add("Channels", _line("", "Positions from 1, such as 1, 2"))
        self.baud = self.add("Baud", NumberField(str(SourceSettings.baud), low=50, high=1e8))
        self.frame = self.add("Frames", _line("Text", "A binary layout, such as aa55:uint16,3*int16,sum8"))
        self.counter = self.add("Counter", NumberField("No column", low=1, high=32))
        self.password = self.add("Password", _line("None, or saved", "For the user named in the address"))
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.keep_password = self.add("", QCheckBox("Save it in the system's keyring"))
        self.without_tls = self.add("", QCheckBox("Allow it without TLS"))
        self.ca_file = self.add(
            "Certificate", _line("The system's", "The PEM file of the broker's authority")
        )
        self.iepe = self.add("IEPE (mA)", NumberField("Off", low=0.1, high=20))
        self.repeat = self.add("", QCheckBox("Repeat"))
        self._option_fields: dict[QWidget, str] = {
            self.baud: "baud",
            self.frame: "frame",
            self.counter: "counter",
            self.password: "password",
            self.keep_password: "password",
            self.without_tls: "password_without_tls",
            self.ca_file: "ca_file",
            self.iepe: "iepe_ma",
            self.repeat: "repeat",
        }
        self.kind.chosen.connect(self.show_kind)
        self.device.activated.connect(self._device_chosen)
        self._device_text().editingFinished.connect(self._device_chosen)
        for field in (self.rate, self.channels, *self._option_fields):
            if isinstance(field, NumberField):
                field.changed.connect(self.edited)
            elif isinstance(field, QLineEdit):
                field.editingFinished.connect(self.edited)
            elif isinstance(field, QCheckBox):
                field.clicked.connect(self.edited)

    def _device_text(self) -> QLineEdit:
        return self.device.findChildren(QLineEdit)[0]

    def address(self) -> str:
        name, target = self.kind.value(), self.device.currentText().strip()
        if name == "simulator":
            return name
        return target if name == "mqtt" and kind_name(target) == name else f"{name}:{target}"

    def settings(self) -> SourceSettings:
        """Those of the fields, with no calibration."""
        listed = re.split(r"[\s,;]+", self.channels.text().strip(" ,;"))
        if any(listed) and not all(text.isdecimal() for text in listed):
            raise WorkbenchError("Channels are positions from 1 with commas between them, such as 1, 2.")
        return SourceSettings(
            sample_rate_hz=self.rate.value(),
            channels=tuple(int(text) for text in listed if text),
            baud=round(self.baud.value() or SourceSettings.baud),
            frame=self.frame.text().strip() or None,
            counter=round(self.counter.value() or 0) or None,
            password=self.password.text() or None,
            ca_file=self.ca_file.text().strip() or None,
            password_without_tls=self.without_tls.isChecked(),
            iepe_ma=self.iepe.value(),
            repeat=self.repeat.isChecked(),
        )

    def show_kind(self, name: str) -> None:
        """Show a kind's fields, with the device that was last used, and look for others."""
        kind = KINDS[name]
        self.kind.set_value(name)
        for field, option in self._option_fields.items():
            self.show_row(field, option in kind.options)
        self.show_row(self._device_row, name != "simulator")
        self.show_row(self.channels, name != "simulator")
        self.find_button.setText("Open…" if name == "file" else "Find")
        self.find_button.setVisible(name != "mqtt")
        self.rate.setPlaceholderText("Needed" if name in ("serial", "mqtt", "ni") else "Its own")
        self.channels.setPlaceholderText("1" if name == "sound" else "All")
        self._device_text().setPlaceholderText(self._target(kind.form))
        self.device.clear()
        self._shown = ""
        self._offer([each for each in self._remembered.addresses() if kind_name(each) == name])
        self._show_settings()
        if name != "file":
            self._find()

    def choose(self, address: str) -> None:
        if kind_name(address) != self.kind.value():
            self.show_kind(kind_name(address))
        self.device.setEditText(self._target(address))
        self._device_chosen()

    def _target(self, address: str) -> str:
        return address if self.kind.value() == "mqtt" else address.partition(":")[2]

    def _offer(self, addresses: list[str]) -> None:
        typed = self.device.currentText()
        with QSignalBlocker(self.device):
            new = [target for each in addresses if self.device.findText(target := self._target(each)) < 0]
            self.device.addItems(new)
            if typed:
                self.device.setEditText(typed)
        self.device.view().setMinimumWidth(self.device.view().sizeHintForColumn(0) + em(self, 2))

    def _find(self) -> None:
        name = self.kind.value()
        if name == "file":
            patterns = " ".join(f"*{suffix}" for suffix in files.SUFFIXES)
            paths: list[Path] = dialogs.ask_open(self._shell, "Replay a file", f"Recordings ({patterns})")
            if paths:
                self.choose(f"file:{paths[0]}")
        elif name != "simulator":
            search = KINDS[name].load
            self._shell.jobs.submit(
                "live-devices", lambda _: (name, list(search().devices())), self._found, self.problem.emit
            )

    def _found(self, result: tuple[str, list[str]]) -> None:
        name, addresses = result
        if name == self.kind.value():
            self._offer(addresses)
            self._device_chosen()
            if not self.device.currentText() and name != "mqtt":
                self.problem.emit("No device of this kind is attached. Plug one in, then press Find.")

    def _device_chosen(self) -> None:
        if self.address() != self._shown:
            self._show_settings()

    def _show_settings(self) -> None:
        """Another device's settings would be a guess, so only those typed for none yet are kept."""
        before, self._shown = self._shown, self.address()
        settings = self._remembered.recall(self._shown)
        if settings is None and (not before or before in self._remembered.addresses()):
            settings = SourceSettings(repeat=True)
        if not before.endswith(":"):
            self.password.clear()
        if settings is not None:
            self.rate.set_value(settings.sample_rate_hz)
            self.channels.setText(", ".join(map(str, settings.channels)))
            self.baud.set_value(settings.baud)
            self.frame.setText(settings.frame or "")
            self.counter.set_value(settings.counter)
            self.ca_file.setText(settings.ca_file or "")
            self.without_tls.setChecked(settings.password_without_tls)
            self.iepe.set_value(settings.iepe_ma)
            self.repeat.setChecked(settings.repeat)
        self.switched.emit(settings)
