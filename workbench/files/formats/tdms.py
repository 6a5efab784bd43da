"""National Instruments TDMS files.

Captures more than 20 ms apart are parted by a gap. A channel whose scale cannot be applied is left out, and
one whose rate, unit or scale changes within the file is refused.
"""

import logging
import re
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nptdms import TdmsChannel
from nptdms.log import log_manager
from nptdms.scaling import get_scaling

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.files import limits
from workbench.files.columns import from_columns, join_tables
from workbench.files.formats.tdms_segments import Captures, Properties, SegmentedFile
from workbench.files.metadata import names
from workbench.files.metadata.facts import Facts, gather_facts
from workbench.files.samples import as_samples
from workbench.files.text.collector import Column

# What the library would only log, a cut segment or an unknown scale, is looked for here and told to the user.
log_manager.set_level(logging.CRITICAL)


class _Table(NamedTuple):
    """What the channels of one table have in common."""

    group: str
    length: int
    interval: tuple[float, str] | None
    gaps: tuple[int, ...]
    sensitivity_mv_per_g: tuple[float, ...]


def _column(channel: TdmsChannel) -> Column:
    values = channel[:]
    if values.dtype.kind == "M":
        return Column("time", "s", (values - values[0]) / np.timedelta64(1, "s"))
    name, unit = names.split_unit(channel.name)
    stated = str(channel.properties.get("unit_string") or channel.properties.get("NI_UnitDescription") or "")
    return Column(name, names.as_unit(stated) or stated or unit, as_samples(values))


def _interval(channel: TdmsChannel) -> tuple[float, str] | None:
    """The waveform's step and its unit. LabVIEW writes a step of 1 when it was given none."""
    step = channel.properties.get("wf_increment", 1)
    return None if step == 1 else (step, str(channel.properties.get("wf_xunit_string") or "s"))


def _unknown_scale(*owners: Properties) -> str | None:
    """The kind of scale that the channel, its group or its file asks for, if it cannot be applied."""
    for properties in owners:
        if get_scaling(properties, {}, {}) is not None:
            break
        kinds = [
            str(kind) for key, kind in properties.items() if re.fullmatch(r"NI_Scale\[\d+]_Scale_Type", key)
        ]
        if (
            kinds
            and properties.get("NI_Scaling_Status") != "scaled"
            and properties.get("NI_Number_Of_Scales") != 0
        ):
            return " and ".join(dict.fromkeys(kinds))
    return None


def _facts(table: _Table, properties: Properties, captures: Captures) -> Facts:
    facts = gather_facts(
        (key, str(value)) for key, value in properties.items() if not key.startswith(("wf_", "unit_"))
    )
    if table.interval:
        facts.sample_rate_hz = gather_facts(
            [("interval", f"{table.interval[0]!r} {table.interval[1]}")]
        ).sample_rate_hz
    start = properties.get("wf_start_time") if captures.start is None else captures.start
    if isinstance(start, np.datetime64) and np.datetime64("1971") < start < np.datetime64("2200"):
        facts.time = start.astype("datetime64[us]").item().replace(tzinfo=UTC)
    if table.gaps:
        facts.gaps = table.gaps
        facts.warnings.append(
            f"The file joins {len(table.gaps) + 1} captures, with a gap between each and the next."
        )
    return facts


def _tables(
    file: SegmentedFile, channels: list[TdmsChannel], unscaled: list[str]
) -> dict[_Table, list[TdmsChannel]]:
    """The time records that can be scaled. Why the others cannot is added to `unscaled`."""
    tables: dict[_Table, list[TdmsChannel]] = {}
    for channel in channels:
        interval, properties = _interval(channel), channel.properties
        if scale := _unknown_scale(properties, file[channel.group_name].properties, file.properties):
            unscaled.append(f"“{channel.name}” holds raw counts, whose {scale} scale cannot be applied here")
        elif not (interval and names.names_frequency(str(properties.get("wf_xname", "")), interval[1])):
            sensor = gather_facts((key, str(value)) for key, value in properties.items()).sensitivity_mv_per_g
            table = _Table(
                channel.group_name, len(channel), interval, file.captures(channel).gaps, tuple(sensor)
            )
            tables.setdefault(table, []).append(channel)
    if unscaled and not tables:
        raise WorkbenchError(f"{unscaled[0]}. Export the scaled values from LabVIEW or DIAdem.")
    if channels and not tables:
        raise WorkbenchError("holds a spectrum, not a time record: its steps are in frequency.")
    return tables


def read(path: Path, progress: Progress) -> Recording:
    # Given a path, the library would trust any index file beside it.
    with path.open("rb") as stream, SegmentedFile(stream) as file:
        usable = [c for group in file.groups() for c in group.channels() if len(c) and c.dtype.kind in "iufM"]
        limits.check_size(sum(map(len, usable)), len(usable))
        limits.check_unpacked(sum(map(len, usable)), path.stat().st_size)
        parts: dict[str, Recording] = {}
        unscaled: list[str] = []
        done = 0
        for table, channels in _tables(file, usable, unscaled).items():
            columns = []
            for channel in channels:
                progress(done / len(usable), "")
                columns.append(_column(channel))
                done += 1
            properties = {**file.properties, **file[table.group].properties, **channels[0].properties}
            name = table.group + "'" * sum(other.rstrip("'") == table.group for other in parts)
            parts[name] = from_columns(columns, _facts(table, properties, file.captures(channels[0])))
        warnings = [f"{reason}, so it is left out." for reason in unscaled]
        if file.file_status.incomplete_final_segment:
            warnings.append("The file is cut short: its last segment holds less than its header claims.")
    recording = join_tables(parts)
    return replace(recording, warnings=(*recording.warnings, *warnings))
