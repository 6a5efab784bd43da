"""Brokers' passwords, kept in the system's keyring or not at all."""

import keyring
from keyring.backend import KeyringBackend
from keyring.errors import KeyringError

from workbench.core.errors import WorkbenchError

SERVICE = "Motor Workbench"


def _vault() -> KeyringBackend | None:
    """A keyring that encrypts. Those that may not are ranked below 1, also inside a chain of several."""
    chosen = keyring.get_keyring()
    return next((vault for vault in getattr(chosen, "backends", [chosen]) if vault.priority >= 1), None)


def recall(account: str) -> str | None:
    """The saved password. A keyring that is locked or absent has none."""
    vault = _vault()
    try:
        return vault.get_password(SERVICE, account) if vault else None
    except KeyringError:
        return None


def remember(account: str, password: str) -> None:
    vault = _vault()
    if vault is None:
        raise WorkbenchError("This system has no keyring, so the password was not saved.")
    try:
        vault.set_password(SERVICE, account, password)
    except KeyringError as error:
        raise WorkbenchError("The system's keyring did not save the password. Is it locked?") from error
