"""Simulated recordings for a first look. They are the same on every run.

``motor-workbench demo FOLDER`` writes them as ``outer-race.csv``, ``healthy.csv`` and one folder per entry
of `DATASETS`, each with its table ``records.csv``.
"""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from workbench.core.machine import Machine
from workbench.core.recording import HEALTHY, Recording
from workbench.simulate.motor import Motor
from workbench.simulate.simulator import simulate

MACHINE = Machine(power_kw=22.0, mounting="flexible", poles=4, line_hz=60.0)
SPEEDS_RPM = (1790.0, 1772.0, 1755.0, 1735.0)
"""At loads 0 to 3."""


def _labelled(recording: Recording, label: str, number: int, load: int) -> Recording:
    name = f"{label.replace('_', '-')}-{number}"
    return replace(recording, name=name, label=label, machine=MACHINE, columns={"load": str(load)})


def healthy_motor() -> Recording:
    return replace(simulate(Motor(), seed=1), name="healthy", machine=MACHINE)


def faulty_motor() -> Recording:
    """Outer-race damage, with the same motor's healthy recording as its baseline."""
    recording = simulate(Motor(outer_race_g=0.8), seed=2)
    return replace(recording, name="outer-race", machine=MACHINE, baseline=healthy_motor())


def unbalance_dataset() -> list[Recording]:
    """Eight sound and eight unbalanced runs at the unbalance paper's rate. The classes nearly touch."""
    random = np.random.default_rng(3)
    recordings = []
    for label, masses_g in ((HEALTHY, (1.0, 3.2)), ("unbalance", (3.8, 7.0))):
        for run, mass_g in enumerate(np.linspace(*masses_g, 8)):
            motor = Motor(SPEEDS_RPM[run % 4], unbalance_mass_g=mass_g, noise_g=random.uniform(0.014, 0.026))
            recording = simulate(motor, 24.0, 4096.0, seed=int(random.integers(1 << 31)))
            recordings.append(_labelled(recording, label, run + 1, run % 4))
    return recordings


def bearing_dataset() -> list[Recording]:
    """A sound bearing and three kinds of damage, each at four loads."""
    motors = {
        HEALTHY: Motor(),
        "outer_race": Motor(outer_race_g=0.25, resonance_hz=3400.0),
        "inner_race": Motor(inner_race_g=0.5, resonance_hz=2700.0),
        "ball": Motor(ball_g=0.35, resonance_hz=3100.0),
    }
    return [
        _labelled(simulate(replace(motor, speed_rpm=rpm), 3.0, seed=10 * kind + load), label, load + 1, load)
        for kind, (label, motor) in enumerate(motors.items(), 1)
        for load, rpm in enumerate(SPEEDS_RPM)
    ]


def history() -> list[Recording]:
    """Two years of monthly readings. Outer-race damage starts in the fifteenth and grows."""
    random = np.random.default_rng(4)
    recordings = []
    for month in range(24):
        motor = Motor(
            random.uniform(1760, 1780),
            unbalance_mass_g=random.uniform(1.8, 2.2),
            outer_race_g=0.08 * 1.5 ** (month - 14) if month >= 14 else 0.0,
            noise_g=random.uniform(0.028, 0.033),
        )
        time = datetime(2024, 1, 15, 9) + timedelta(days=30 * month)
        recording = simulate(motor, 2.0, seed=100 + month)
        recordings.append(replace(recording, name=f"{time:%Y-%m-%d}", time=time, machine=MACHINE))
    return recordings


DATASETS = {"unbalance": unbalance_dataset, "bearings": bearing_dataset, "history": history}
METHOD_DATASETS = {"vta": "unbalance", "cohog-elmsrc": "bearings"}
"""The data set that shows each paper's method."""
