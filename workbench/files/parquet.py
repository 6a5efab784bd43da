"""Parquet files."""

from datetime import UTC
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.recording import Recording
from workbench.files import limits, names
from workbench.files.collector import Column
from workbench.files.columns import as_samples, from_columns
from workbench.files.facts import gather


def _is_usable(kind: pa.DataType) -> bool:
    tests = (pa.types.is_floating, pa.types.is_integer, pa.types.is_timestamp, pa.types.is_duration)
    return any(test(kind) for test in tests)


def read(path: Path, progress: Progress) -> Recording:
    with parquet.ParquetFile(path) as file:
        schema, rows = file.schema_arrow, file.metadata.num_rows
        fields = [field for field in schema if _is_usable(field.type)]
        if not fields or not rows:
            raise WorkbenchError("holds no signal: it has no columns of numbers.")
        limits.check_size(rows * len(fields), len(fields))
        limits.check_unpacked(rows * len(fields), path.stat().st_size)
        stated = (schema.metadata or {}).items()
        facts = gather(
            (key.decode(errors="replace"), text[:200].decode(errors="replace")) for key, text in stated
        )
        columns: list[Column] = []
        for field in fields:
            progress(len(columns) / len(fields), "")
            values = file.read([field.name]).column(0).to_numpy()
            if values.dtype.kind in "mM":
                if values.dtype.kind == "M":
                    start = values[0].astype("datetime64[us]").item()
                    facts.time = start and start.replace(tzinfo=UTC if field.type.tz else None)
                columns.append(Column("time", "s", (values - values[0]) / np.timedelta64(1, "s")))
            else:
                name, unit = names.split_unit(field.name)
                own = (field.metadata or {}).get(b"unit", b"").decode(errors="replace")
                columns.append(Column(name, own or unit, as_samples(values)))
    return from_columns(columns, facts)
