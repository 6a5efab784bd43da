"""A channel's normal levels at one speed, and the alert and danger levels that follow from them.

Those levels rest on the normal readings alone, so they do not rise with a fault.
"""

from collections import defaultdict

from workbench.core.bearing import PARTS
from workbench.diagnosis.severity import SMALL_MACHINE_LIMITS, State
from workbench.diagnosis.trend.indicators import kind_of
from workbench.diagnosis.trend.levels import DANGER_OVER_ALERT, Level, Levels, raised_among
from workbench.diagnosis.trend.reading import ABOVE_NOISE, ENOUGH_S, LOW_BAND_HZ, ChannelReading, ImpactLine
from workbench.diagnosis.trend.running import IMPULSIVE_KURTOSIS, is_hum, most_rise, same_speed
from workbench.diagnosis.trend.series import FIRST_READINGS, Series

_ALERT = 2.0
_DANGER = 4.0
"""Rises of 6 and 12 dB: the least that count, however steady the history."""
_MOST_LOAD = 1.3
"""How much higher the alert lies, at about 8 dB, when the whole spectrum has risen together."""
_CLEARS_AT = 0.75
"""A standing alarm ends only at this share of its level, so that scatter does not switch it on and off."""
_ROUGH = 1.5
"""What a sensor's mounting may add to a hiss, and another sensor or too short a record to a velocity."""
_QUIETER = 0.75
_LOUDER = 1.15
"""Shares of the usual level beyond which a repair has changed it."""

_SEARCHED_ABOVE_NOISE = 7.0
"""Twice what the highest of some thousands of lines of noise reaches, for a line that may be anywhere."""
_FAINT = 0.1
_PLAIN = 0.3
"""Envelope lines as a share of their band. Sound bearings ring faintly; only damage rings plainly."""
_LEAST_SHARES = {"1x": 0.5, "belt": 0.25, "vane_pass": 0.25, "named": 0.0, "mesh": 0.25}
"""A line counts from this share of the usual overall level. Half of it adds 12% to that level."""
_LEAST_PERCENT = {
    "current_imbalance": 5.0,
    "current_distortion": 5.0,
    "rotor_bar_sidebands": 0.2,
    "shaft_sidebands": 0.2,
}
"""What a sound motor's current may hold: the diagnosis's own limit of imbalance, the distortion of 5% that
IEEE 519 allows, and the −54 dB at which the rotor-bar grades begin."""


class Baseline:
    """What is normal at the speed, unit and sample rate of `reference`, the reading at `index`."""

    def __init__(self, reference: ChannelReading, index: int | None, *, sound: bool) -> None:
        self.reference = reference
        self.index = index
        self.sound = sound
        """False if the machine was in alarm from its first reading."""
        self.count = 0
        self.standing: set[str] = set()
        """The indicators that were above their levels at both of the last two readings."""
        self._raised: dict[str, State] = {}
        self._values: dict[str, Series] = defaultdict(Series)
        self._floors: dict[str, Series] = defaultdict(Series)
        self._band = Series()
        self._impact_lines: list[ImpactLine] = []
        self.learn(reference, 1.0)

    def note(self, levels: Levels) -> None:
        """Remember which indicators were above their levels at a reading at this speed."""
        raised = {key: level.state for key, level in raised_among(levels).items() if key != "kurtosis"}
        self.standing, self._raised = raised.keys() & self._raised.keys(), raised

    def learn(self, reading: ChannelReading, speed_ratio: float) -> None:
        """Take in a normal reading at this speed."""
        self.count += 1
        self._band.learn(reading.band_rms)
        for series, values in ((self._values, reading.values), (self._floors, reading.floors)):
            for key, value in values.items():
                series[key].learn(value)
        if self.count <= FIRST_READINGS:
            self._impact_lines += [
                each._replace(frequency_hz=each.frequency_hz / speed_ratio) for each in reading.impact_lines
            ]

    def usual(self, key: str) -> float:
        """An indicator's usual value, or 0 if there is none."""
        return self._values[key].usual

    def _rises(self, reading: ChannelReading) -> list[float]:
        """The levels of the low and the high end of the spectrum, as multiples of their usual ones."""
        low = "velocity" if "velocity" in reading.values else "low"
        pairs = (reading.values.get(low, 0.0), self.usual(low)), (reading.band_rms, self._band.usual)
        return [value / usual for value, usual in pairs if usual]

    def is_bettered_by(self, reading: ChannelReading) -> bool:
        """Whether the reading is clearly quieter at one end of the spectrum, and no louder at the other."""
        rises = self._rises(reading)
        return bool(rises) and min(rises) < _QUIETER and max(rises) < _LOUDER

    def levels(self, reading: ChannelReading, speed_ratio: float) -> dict[str, Level]:
        """Each indicator against this baseline.

        At another speed the levels are far wider. In another unit or at another sample rate, only
        velocities and kurtosis can be compared.
        """
        levels = self._levels(reading, speed_ratio, _ALERT)
        # Load lifts both ends of the spectrum, and a fault one. The wider levels hold only if they clear all.
        if raised_among(levels) and not self.standing and reading.measured_like(self.reference):
            rises = self._rises(reading)
            load = min(min(rises) / _ALERT, 1.0) * _MOST_LOAD if len(rises) == 2 else 0.0
            if load > 1 and not raised_among(eased := self._levels(reading, speed_ratio, _ALERT * load)):
                return eased
        return levels

    def _levels(self, reading: ChannelReading, speed_ratio: float, least_rise: float) -> dict[str, Level]:
        alike = reading.measured_like(self.reference)
        allowance = (1.0 if alike else _ROUGH) if same_speed(speed_ratio) else most_rise(speed_ratio)
        levels = without_baseline(reading)
        for key in reading.values:
            both_in_mm_s = reading.in_mm_s(key) and self.reference.in_mm_s(key)
            if self.usual(key) and (alike or both_in_mm_s or key == "kurtosis"):
                levels[key] = self._lowered(key, self._level(key, reading, allowance, least_rise))
                if levels[key].raised and _is_lost_in_noise(key, reading, standing=key in self.standing):
                    levels[key] = Level(reading.values[key], self.usual(key))
        if alike and "impacts" in levels:
            levels["impacts"] = self._lowered("impacts", self.impacts(reading, speed_ratio)[0])
        return levels

    def _lowered(self, key: str, level: Level) -> Level:
        if key not in self.standing:
            return level
        in_danger = self._raised[key] == "danger"
        alert, danger = (each and _CLEARS_AT * each for each in (level.alert, level.danger))
        return level.within(alert, danger if in_danger else None)

    def _level(self, key: str, reading: ChannelReading, allowance: float, least_rise: float) -> Level:
        value, usual, kind = reading.values[key], self.usual(key), kind_of(key)
        scatter = self._values[key].scatter_factor
        if kind == "current_rms":
            return Level(value, usual)  # It follows the load.
        if kind == "kurtosis":
            alert = max(IMPULSIVE_KURTOSIS, usual * max(IMPULSIVE_KURTOSIS / 3, scatter))
            return Level(value, usual, alert * min(allowance, _ROUGH))
        if kind == "hiss" or (kind in ("velocity", "low") and reading.duration_s < ENOUGH_S):
            allowance *= _ROUGH
        alert = allowance * usual * max(least_rise, scatter)
        if kind != "overall":
            alert = max(alert, ABOVE_NOISE * self._floors[key].usual)
        danger = allowance * usual * _DANGER
        if kind in _LEAST_PERCENT:
            return Level(value, usual, max(alert, _LEAST_PERCENT[kind]))  # The diagnosis grades a danger.
        if kind in PARTS:
            alert = max(alert, _FAINT * self._band.usual)
            # A line rises from the noise early. It is dangerous once it dwarfs all that its band held before.
            danger = allowance * _ALERT * self._band.usual
        elif kind in _LEAST_SHARES:
            alert = max(alert, allowance * self._least_line(key, reading))
        if reading.in_mm_s(key):
            # Where the machine's group is unknown, the strictest limits serve.
            unfit_mm_s = (reading.zone_limits_mm_s or SMALL_MACHINE_LIMITS)[1]
            danger = max(danger, unfit_mm_s)
            if kind == "velocity":
                # ISO 20816-3 calls a change of this size significant.
                alert = max(alert, usual + unfit_mm_s / 4)
        return Level(value, usual, alert, max(danger, DANGER_OVER_ALERT * alert))

    def _least_line(self, key: str, reading: ChannelReading) -> float:
        """The size below which a line is too small a part of the vibration to matter."""
        kind = kind_of(key)
        if kind == "mesh":
            return _LEAST_SHARES[kind] * self.usual("overall")
        whole = self.usual("velocity") or self.usual("low") * (reading.rpm or 0) / 60 / LOW_BAND_HZ[0]
        # A shaft's line that was lost in the noise may only have lain off the stated speed. Its rise then
        # counts only if the overall level shows it too.
        unseen = kind == "1x" and self.usual(key) <= 3 * self._floors[key].usual
        return whole * (_ALERT if unseen else _LEAST_SHARES[kind])

    def impacts(self, reading: ChannelReading, speed_ratio: float) -> tuple[Level, float]:
        """The envelope line that is furthest above what the first readings had there, and its frequency."""
        least = 100 * (1.5 * _FAINT if same_speed(speed_ratio) else _PLAIN)
        rise = _ALERT if self.count >= FIRST_READINGS else 1.5 * _ALERT
        shaft_hz = reading.rpm / 60 if reading.rpm else min(reading.tones, default=(0.0,))[0]
        worst, worst_hz = Level(0.0, None, least), 0.0
        for line in reading.impact_lines:
            if line.depth <= worst.excess * least or is_hum(line.frequency_hz, reading.resolution_hz, 2):
                continue
            reach_hz = 0.03 * line.frequency_hz + reading.resolution_hz
            # The shaft modulates any machine's noise, the more so the faster it turns.
            of_shaft = any(abs(k * shaft_hz - line.frequency_hz) <= reach_hz for k in (1, 2))
            by_chance = _CLEARS_AT * least < line.depth < _SEARCHED_ABOVE_NOISE * line.noise
            if by_chance or (of_shaft and not same_speed(speed_ratio)):
                continue
            earlier = [
                old.depth
                for old in self._impact_lines
                if old.octave == line.octave
                and abs(old.frequency_hz * speed_ratio - line.frequency_hz) <= reach_hz
            ]
            usual = max(earlier, default=0.0)
            # Impacts have harmonics. A line that stands alone is a swell, or two tones that beat.
            plain = least if has_harmonic(line, reading) and not of_shaft else 100 * _PLAIN
            level = Level(line.depth, usual or None, max(plain, rise * usual))
            if level.excess > worst.excess:
                worst, worst_hz = level, line.frequency_hz
        return worst, _fundamental_hz(worst_hz, reading)


def _fundamental_hz(hz: float, reading: ChannelReading) -> float:
    """The rate of the impacts, where the line that has risen most is only their second or third harmonic."""
    reach_hz = 0.005 * hz + reading.resolution_hz
    lines_hz = (line.frequency_hz for line in reading.impact_lines if line.depth >= 100 * _FAINT)
    return min((low for low in lines_hz for k in (2, 3) if abs(hz - k * low) <= reach_hz), default=hz)


def has_harmonic(line: ImpactLine, reading: ChannelReading) -> bool:
    """Whether another envelope line of its octave lies at two or three times its rate, or that far below."""
    others_hz = (x.frequency_hz for x in reading.impact_lines if x.octave == line.octave and x != line)
    pairs = (sorted((hz, line.frequency_hz)) for hz in others_hz)
    step_hz = reading.resolution_hz
    return any(abs(high - k * low) <= 0.005 * high + step_hz for low, high in pairs for k in (2, 3))


def _is_lost_in_noise(key: str, reading: ChannelReading, *, standing: bool) -> bool:
    """Whether what was measured at a line's place is only the noise, which has risen there too."""
    value, kind = reading.values[key] / (_CLEARS_AT if standing else 1.0), kind_of(key)
    if kind in PARTS and value < _FAINT * reading.band_rms:
        return True
    return kind != "overall" and value < ABOVE_NOISE * reading.floors.get(key, 0.0)


def without_baseline(reading: ChannelReading) -> dict[str, Level]:
    """The indicators of a reading that has nothing to be held against."""
    levels = {key: Level(value) for key, value in reading.values.items()}
    if reading.kind == "vibration":
        levels["impacts"] = Level(max((line.depth for line in reading.impact_lines), default=0.0))
    return levels
