"""COMTRADE (IEEE C37.111), as protection relays write it: one .cff file, or a .cfg beside its .dat.

Of a record with several sample rates, the longest part is read.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from comtrade import AnalogChannel, Cfg, Comtrade

from workbench.core import units
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.recording import Recording, Samples
from workbench.files import limits
from workbench.files.columns import assemble
from workbench.files.formats.registry import companion
from workbench.files.metadata.clocks import Clock
from workbench.files.metadata.facts import Facts
from workbench.files.problems import shorter_than_claimed
from workbench.files.text.collector import Column
from workbench.files.text.decoding import decode

_SECTIONS = re.compile(
    rb"--- file type: CFG ---\r?\n(.*?)(?=--- file type).*?--- file type: DAT[^\n]*\n",
    re.IGNORECASE | re.DOTALL,
)


def _contents(path: Path) -> tuple[str, bytes]:
    """The configuration, and the data."""
    content = limits.read_whole(path)
    if sections := _SECTIONS.search(content, endpos=limits.MAX_TABLE_BYTES):
        return decode(sections[1])[0], content[sections.end() :]
    if path.suffix.lower() == ".cff":
        raise WorkbenchError("is cut short before its samples.")
    if path.suffix.lower() == ".dat" and (configuration := companion(path, ".cfg")):
        return decode(limits.read_whole(configuration))[0], content
    if data := companion(path, ".dat"):
        return decode(content)[0], limits.read_whole(data)
    raise WorkbenchError(f"only describes the samples. They are in {path.stem}.dat, which is not beside it.")


def _column(channel: AnalogChannel, values: Samples) -> Column:
    """In volts or amperes at the machine, not behind the instrument transformer."""
    factor, unit = 1.0, channel.uu.strip()
    if channel.pors.strip().upper() == "S" and channel.primary > 0 and channel.secondary > 0:
        factor = channel.primary / channel.secondary
    if unit.upper() in ("KV", "KA"):
        factor, unit = 1000 * factor, unit[1].upper()
    return Column(channel.name.strip(), unit or None, values * factor)


def _longest_stretch(rates: list[list[float]], count: int) -> tuple[float, slice]:
    """A relay may sample faster around its trigger. Each rate comes with the number of its last sample."""
    stretches: list[tuple[float, slice]] = []
    start = 0
    for rate_hz, last in rates:
        if stretches and stretches[-1][0] == rate_hz:
            start = stretches.pop()[1].start
        stretches.append((rate_hz, slice(start, min(int(last), count))))
        start = int(last)
    return max(stretches, key=lambda each: each[1].stop - each[1].start)


def read(path: Path, progress: Progress) -> Recording:
    text, data = _contents(path)
    counts = re.match(r"[^\n]*\n\s*\d+ *, *(\d+)A *, *(\d+)D", text, re.IGNORECASE)
    limits.check_nesting(0, sum(map(int, counts.groups())) if counts else 0)
    configuration = Cfg(ignore_warnings=True)
    configuration.read(text)
    claimed = configuration.sample_rates[-1][1] if configuration.sample_rates else 0
    if claimed < 1:
        raise WorkbenchError("holds no signal: its configuration states no samples.")
    limits.check_size(
        claimed * (1 + configuration.analog_count + configuration.status_count), configuration.analog_count
    )
    file = Comtrade(ignore_warnings=True, use_numpy_arrays=True, use_double_precision=True)
    file.read(
        text, data.rstrip(b"\x1a\r\n ").decode("latin-1") if configuration.ft.upper() == "ASCII" else data
    )
    # The library leaves zeros where the data end early.
    times_s = np.trim_zeros(np.asarray(file.time), "b")
    rate_hz, span = _longest_stretch(configuration.sample_rates, len(times_s))
    start = configuration.start_timestamp
    facts = Facts(rate_hz or None, time=start if start.year > 1970 else None)
    facts.warnings += shorter_than_claimed(len(times_s), claimed)
    if span.stop - span.start < len(times_s):
        facts.warnings.append(f"The sample rate changes. Only the longest part, at {rate_hz:g} Hz, is read.")
    group: list[Column | Clock] = [
        _column(channel, np.asarray(values)[span])
        for channel, values in zip(configuration.analog_channels, file.analog, strict=True)
    ]
    if not rate_hz and len(times_s):
        group.insert(0, Clock("time", "s", float(times_s[0]), np.diff(times_s[span])))
    recording = assemble([group], facts)
    channels = (
        replace(c, role="voltage") if units.quantity(c.unit) == "voltage" else c for c in recording.channels
    )
    return replace(recording, channels=tuple(channels))
