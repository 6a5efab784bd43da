import pytest

from workbench.gui.machines.forms import Form
from workbench.gui.machines.link import link_of
from workbench.gui.widgets import dialogs


@pytest.fixture
def history(shell):
    return link_of(shell).history


@pytest.fixture
def machines(shell, settle):
    """Call it to show the workspace and wait for it."""

    def show():
        workspace = shell.show("machines")
        settle()
        return workspace

    return show


@pytest.fixture
def form(window, settle):
    """Call it for the dialog that is open, if any."""

    def find():
        settle()
        return next((each for each in window.findChildren(Form) if each.isVisible()), None)

    return find


@pytest.fixture
def answer(monkeypatch):
    """Call it with the path that the user picks in the next file dialog."""

    def pick(path):
        monkeypatch.setattr(dialogs, "ask_save", lambda *_, **__: path)
        monkeypatch.setattr(dialogs, "ask_open", lambda *_, **__: [path])
        monkeypatch.setattr(dialogs, "ask_folder", lambda *_, **__: path)

    return pick
