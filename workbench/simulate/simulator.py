"""The acceleration that a sensor on a `Motor` would read."""

import math

import numpy as np
from numpy.typing import NDArray

from workbench.core.bearing import PARTS
from workbench.core.machine import Machine
from workbench.core.recording import Channel, Recording
from workbench.simulate.motor import Motor

PASSBAND = 0.47
"""The fraction of the sample rate above which the recorder's anti-alias filter passes nothing."""
WANDER_HZ = 0.23
BLOCK = 1 << 18


def _load(turns: float) -> float:
    """The share of the peak load on a ball at this angle, after Stribeck, with a little preload."""
    return 0.1 + 0.9 * max(0.0, 0.3 + 0.7 * math.cos(2 * math.pi * turns)) ** 1.5


class Simulator:
    """An endless signal in g. It does not depend on the size of the reads, and `motor` may be replaced
    between them."""

    def __init__(self, motor: Motor, sample_rate_hz: float, seed: int = 0) -> None:
        self.motor = motor
        self.sample_rate_hz = sample_rate_hz
        start, self._noise, *scatter = np.random.default_rng(seed).spawn(2 + len(PARTS))
        self._scatter = dict(zip(PARTS, scatter, strict=True))
        self._phases = start.uniform(0, 2 * np.pi, 21)
        self._turns = start.uniform()
        self._next_turns = {part: self._turns + start.uniform(0.01, 0.2) for part in PARTS}
        self._strikes = dict.fromkeys(PARTS, 0)
        self._position = 0
        self._ringing = np.zeros(1, complex)

    def read(self, count: int) -> NDArray[np.float32]:
        """The next `count` samples."""
        samples = np.empty(count, np.float32)
        for start in range(0, count, BLOCK):
            samples[start : start + BLOCK] = self._block(min(BLOCK, count - start))
        return samples

    def _block(self, count: int) -> NDArray[np.float64]:
        motor, rate_hz = self.motor, self.sample_rate_hz
        time_s = (self._position + np.arange(count)) / rate_hz
        swing = 1 + motor.speed_wander * np.sin(2 * np.pi * WANDER_HZ * time_s + self._phases[0])
        turns = self._turns + np.concatenate(([0.0], np.cumsum(swing * motor.speed_rpm / 60 / rate_hz)))
        self._position += count
        self._turns = turns[-1]

        signal = motor.noise_g * self._noise.standard_normal(count)
        for order, amplitude in motor.shaft_lines_g().items():
            if motor.speed_rpm and order * motor.speed_rpm / 60 < PASSBAND * rate_hz:
                signal += amplitude * np.sin(2 * np.pi * order * turns[1:] + self._phases[round(2 * order)])
        if motor.speed_rpm and 2 * motor.line_hz < PASSBAND * rate_hz:
            signal += motor.electrical_g * np.sin(4 * np.pi * motor.line_hz * time_s)
        return signal + self._ring(turns, motor)

    def _ring(self, turns: NDArray[np.float64], motor: Motor) -> NDArray[np.float64] | float:
        """Each impact starts a damped sine at its own instant, which lies between samples."""
        from scipy.signal import lfilter

        pole = 2 * np.pi * motor.resonance_hz / self.sample_rate_hz * (1j - motor.resonance_damping)
        kicks = np.zeros(len(turns) - 1, complex)
        for part in PARTS:
            at_turns, sizes_g = self._impacts(part, turns[-1], motor)
            instants = np.interp(at_turns, turns, np.arange(-1, len(kicks)))
            first = np.ceil(instants).astype(int).clip(0)
            np.add.at(kicks, first, np.multiply(sizes_g, np.exp(pole * (first - instants))))
        if motor.resonance_hz > PASSBAND * self.sample_rate_hz:
            return 0.0
        ringing, self._ringing = lfilter([1.0], [1.0, -np.exp(pole)], kicks, zi=self._ringing)
        return ringing.imag

    def _impacts(self, part: str, until_turns: float, motor: Motor) -> tuple[list[float], list[float]]:
        """The shaft angles and sizes of this part's impacts, up to an angle."""
        orders, size_g = motor.slipping_orders(), getattr(motor, f"{part}_g")
        at_turns: list[float] = []
        sizes_g: list[float] = []
        if not size_g or part not in orders:
            self._next_turns[part] = until_turns + 0.01
            return at_turns, sizes_g
        while (turn := self._next_turns[part]) <= until_turns:
            late, harder = self._scatter[part].standard_normal(2)
            # An inner-race defect passes through the load zone with the shaft, and a ball with the cage.
            # The ball strikes the two races in turn, and the inner one is farther from the sensor.
            share = 1.0
            if part == "inner_race":
                share = _load(turn)
            elif part == "ball":
                share = _load(turn * orders.get("cage", 0.0)) * (0.7 if self._strikes[part] % 2 else 1.0)
            at_turns.append(turn)
            sizes_g.append(size_g * share * (1 + 0.1 * harder))
            self._strikes[part] += 1
            self._next_turns[part] += (1 + motor.slip * late) / orders[part]
        return at_turns, sizes_g


def simulate(
    motor: Motor, seconds: float = 4.0, sample_rate_hz: float = 12_000.0, seed: int = 0
) -> Recording:
    """A recording in g, marked as simulated, that knows the motor's speed and bearing."""
    samples = Simulator(motor, sample_rate_hz, seed).read(round(seconds * sample_rate_hz))
    return Recording(
        "Simulated motor",
        (Channel("acceleration", samples, sample_rate_hz, "g"),),
        rpm=motor.speed_rpm,
        bearing=motor.bearing,
        machine=Machine(line_hz=motor.line_hz),
        simulated=True,
    )
