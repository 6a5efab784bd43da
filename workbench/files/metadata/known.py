"""Headers that state no rate or unit, but whose publishers document them.

Fraunhofer's unbalance set is at 4096 Hz, and Klipper's accelerometer logs are in mm/s². Each gets a warning.
"""

from dataclasses import replace

import numpy as np

from workbench.core.recording import Recording
from workbench.core.units import STANDARD_GRAVITY
from workbench.files.problems import RateDoubt, UnitDoubt

FRAUNHOFER_CHANNELS = ("v_in", "measured_rpm", "vibration_1", "vibration_2", "vibration_3")
FRAUNHOFER_RATE_HZ = 4096.0

_KLIPPER_CHANNELS = ("accel_x", "accel_y", "accel_z")


def with_documented_settings(recording: Recording) -> Recording:
    channels = recording.channels
    named = tuple(channel.name.casefold() for channel in channels)
    if named == FRAUNHOFER_CHANNELS and channels[0].sample_rate_hz is None:
        channels = tuple(replace(channel, sample_rate_hz=FRAUNHOFER_RATE_HZ) for channel in channels)
        note: str = RateDoubt("These are the columns of Fraunhofer's unbalance data, so its 4096 Hz is used.")
    elif named == _KLIPPER_CHANNELS and not any(channel.unit for channel in channels):
        # Anyone may use these names, so gravity must bear the unit out.
        steady = np.linalg.norm([np.median(channel.samples[:10_000]) for channel in channels])
        if not abs(steady / (1000 * STANDARD_GRAVITY) - 1) < 0.15:
            return recording
        channels = tuple(replace(channel, unit="mm/s^2") for channel in channels)
        note = UnitDoubt("These are Klipper's columns, and gravity reads about 9800, so its mm/s² is used.")
    else:
        return recording
    return replace(recording, channels=channels, warnings=(*recording.warnings, note))
