"""Where a pretrained network comes from."""

from pathlib import Path

from PySide6.QtCore import Signal

from workbench.features.pretrained_source import HUB_NETWORK
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.fields import Choice
from workbench.gui.workspace import Shell


class NetworkChoice(Choice):
    """Its value is the hub's network or a folder."""

    changed = Signal(object)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._network = shell, HUB_NETWORK
        self.setAccessibleName("Pretrained network")
        self.set_value(HUB_NETWORK)
        self.chosen.connect(self._take)

    def set_value(self, value: str) -> None:
        self._network = value
        folder = [(f"Folder {Path(value).name}", value)] * (value != HUB_NETWORK)
        self.set_options([("ResNet-18 from the model hub", HUB_NETWORK), *folder, ("A folder…", None)])
        super().set_value(value)

    def _take(self, value: str | None) -> None:
        chosen = value or dialogs.ask_folder(self._shell, "Choose the folder that holds a network's weights")
        self.set_value(str(chosen or self._network))
        if chosen:
            self.changed.emit(self._network)
