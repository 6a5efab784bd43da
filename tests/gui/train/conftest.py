import pytest

from tests.learn.explore import motors
from workbench.learn.method import parse_method


@pytest.fixture
def train(shell):
    return shell.show("train")


@pytest.fixture
def load(train, shell, settle):
    """Open recordings, choose a method and wait for the model."""

    def run(recordings, method="vta", **values):
        train.trainer.choose(method=parse_method(method, values))
        shell.work.add(recordings)
        settle()
        return train

    return run


@pytest.fixture
def vta(load):
    return load(motors.unbalance(), d=1, sigma=3)
