"""Errors whose text is meant for the user."""

from typing import Literal

Setting = Literal["channel", "rate", "unit", "sensitivity", "rpm"]


class WorkbenchError(Exception):
    """Bad input or an impossible request. The message names the cause, and the file if there is one."""


class MissingSetting(WorkbenchError):
    """Something that the file does not state and that must not be guessed.

    `setting` is also the name of the command-line option that supplies it.
    """

    def __init__(self, message: str, setting: Setting) -> None:
        super().__init__(message)
        self.setting = setting


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
