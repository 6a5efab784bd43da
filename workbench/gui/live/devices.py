"""Each device's settings, remembered by its address. A password is never among them."""

import json
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import QSettings

from workbench.acquire import Calibration, SourceSettings
from workbench.core.errors import WorkbenchError

KEY = "live/devices-1"
"""The number is the version of what is stored."""


class RememberedDevices:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def _stored(self) -> dict[str, dict[str, Any]]:
        try:
            return dict(json.loads(str(self._settings.value(KEY, "{}"))))
        except (ValueError, TypeError):
            return {}

    def addresses(self) -> list[str]:
        """The last one used comes first."""
        return list(self._stored())

    def recall(self, address: str) -> SourceSettings | None:
        try:
            stored = self._stored()[address]
            stored["channels"] = tuple(stored["channels"])
            stored["calibration"] = Calibration(**stored["calibration"])
            stored["by_channel"] = {int(at): Calibration(**each) for at, each in stored["by_channel"].items()}
            return SourceSettings(**stored)
        except (KeyError, TypeError, ValueError, AttributeError, WorkbenchError):
            return None

    def remember(self, address: str, settings: SourceSettings) -> None:
        others = {other: stored for other, stored in self._stored().items() if other != address}
        self._settings.setValue(
            KEY, json.dumps({address: asdict(replace(settings, password=None)), **others})
        )
