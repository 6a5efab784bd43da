"""The motor simulator."""

from workbench.simulate.motor import Motor
from workbench.simulate.simulator import Simulator, simulate

__all__ = ["Motor", "Simulator", "simulate"]
