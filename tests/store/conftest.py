import pytest

from workbench.store import History


@pytest.fixture
def history(tmp_path):
    with History(tmp_path / "history") as history:
        yield history
