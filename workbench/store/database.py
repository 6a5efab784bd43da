"""The history's folder: one SQLite database, its recordings, and the lock that admits one writer."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

import filelock

from workbench.core.atomic import replacing
from workbench.core.errors import WorkbenchError
from workbench.core.folders import user_folder

VERSION = 1
FILE_NAME = "history.sqlite"
_APPLICATION_ID = int.from_bytes(b"MWbH")
_WAIT_S = 10.0

_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE site (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL, deleted TEXT);
CREATE UNIQUE INDEX site_name ON site (key) WHERE deleted IS NULL;
CREATE TABLE machine (
    id INTEGER PRIMARY KEY AUTOINCREMENT, site_id INTEGER NOT NULL REFERENCES site ON DELETE CASCADE,
    name TEXT NOT NULL, key TEXT NOT NULL, power_kw REAL, mounting TEXT, poles INTEGER, line_hz REAL,
    rpm REAL, drive_bearing TEXT, non_drive_bearing TEXT, deleted TEXT);
CREATE UNIQUE INDEX machine_name ON machine (site_id, key) WHERE deleted IS NULL;
CREATE TABLE point (
    id INTEGER PRIMARY KEY AUTOINCREMENT, machine_id INTEGER NOT NULL REFERENCES machine ON DELETE CASCADE,
    name TEXT NOT NULL, key TEXT NOT NULL, shaft_end TEXT NOT NULL, direction TEXT, sensor TEXT NOT NULL,
    channel TEXT, sample_rate_hz REAL, unit TEXT, sensitivity_mv_per_g REAL,
    baseline_id INTEGER REFERENCES measurement ON DELETE SET NULL,
    revision INTEGER NOT NULL DEFAULT 0, judged_revision INTEGER NOT NULL DEFAULT 0,
    state TEXT, reason TEXT NOT NULL DEFAULT '', since TEXT, last TEXT,
    count INTEGER NOT NULL DEFAULT 0, excess REAL NOT NULL DEFAULT 0, deleted TEXT);
CREATE UNIQUE INDEX point_name ON point (machine_id, key) WHERE deleted IS NULL;
CREATE INDEX point_baseline ON point (baseline_id);
CREATE TABLE measurement (
    id INTEGER PRIMARY KEY AUTOINCREMENT, point_id INTEGER NOT NULL REFERENCES point ON DELETE CASCADE,
    time TEXT NOT NULL, name TEXT NOT NULL, source TEXT NOT NULL, simulated INTEGER NOT NULL,
    digest TEXT NOT NULL, file TEXT NOT NULL, deleted TEXT, measured_with TEXT NOT NULL,
    reading TEXT NOT NULL, details TEXT NOT NULL, UNIQUE (point_id, digest));
CREATE INDEX measurement_deleted ON measurement (deleted) WHERE deleted IS NOT NULL;
CREATE TABLE spectrum (
    measurement_id INTEGER NOT NULL REFERENCES measurement ON DELETE CASCADE, kind TEXT NOT NULL,
    unit TEXT, resolution_hz REAL NOT NULL, decibels BLOB NOT NULL, PRIMARY KEY (measurement_id, kind));
CREATE TABLE event (
    id INTEGER PRIMARY KEY AUTOINCREMENT, machine_id INTEGER NOT NULL REFERENCES machine ON DELETE CASCADE,
    point_id INTEGER REFERENCES point ON DELETE CASCADE,
    time TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, deleted TEXT);
CREATE INDEX event_machine ON event (machine_id);
"""


class Unreadable(WorkbenchError):
    """The database is damaged, or is not one that this release can read."""


class InUse(WorkbenchError):
    """Another copy of the program is the one that may write."""


def _damaged(path: Path, cause: object) -> Unreadable:
    return Unreadable(
        f"{path}: the machine history is damaged ({cause}). It has been left as it is; restore a backup."
    )


def _explained(path: Path, error: sqlite3.Error) -> WorkbenchError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return WorkbenchError(
            f"{path}: the disk is full or failing ({error}). The last change was not saved; "
            "all before it is kept."
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return InUse(f"{path}: another program is holding the machine history. Close it and try again.")
    if code == sqlite3.SQLITE_CONSTRAINT:
        return WorkbenchError(f"{path}: the entry, or what it belongs to, has changed meanwhile ({error}).")
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return WorkbenchError(f"{path}: the machine history cannot be opened or written ({error}).")
    return _damaged(path, error)


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to a history of this version. SQLite's errors come out in the user's words."""
    try:
        if not path.is_file():
            raise WorkbenchError(f"{path}: there is no machine history here.")
        with closing(sqlite3.connect(path, _WAIT_S, isolation_level=None)) as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise _damaged(path, "it is empty or belongs to another program")
            if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                raise Unreadable(
                    f"{path}: the machine history was written by a newer Motor Workbench (format {version}; "
                    f"this one reads up to {VERSION}). It has been left as it is; update the program."
                )
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA trusted_schema = OFF"
            )
            connection.row_factory = sqlite3.Row
            yield connection
    except sqlite3.Error as error:
        raise _explained(path, error) from error


def verify(path: Path) -> None:
    """Read every page of the database, and raise if one is unsound."""
    with connected(path) as connection:
        if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise _damaged(path, "some of its pages are unreadable")


class History:
    """The machine history in `folder`, by default the user's own. It is made on first use.

    Any thread may use it. Any number of programs may read it; the first to write holds it until `close`.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = Path(folder) if folder else user_folder("data") / "machines"
        self.path = self.folder / FILE_NAME
        self.recordings = self.folder / "recordings"
        self.changing = threading.RLock()
        """Held through a change that spans the database and the recordings."""
        self._lock = filelock.FileLock(self.folder / "history.lock", thread_local=False)
        self._verified = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.changing:
            self._lock.release(force=True)
            self._verified = False

    @property
    def claimed(self) -> bool:
        return self._lock.is_locked

    def claim(self) -> None:
        """Become the one program that may write, and make the database if there is none."""
        if self.claimed and self.path.exists():
            return
        with self.changing:
            try:
                self.recordings.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(blocking=False)
            except filelock.Timeout:
                raise InUse(
                    "The machine history is open in another copy of Motor Workbench. "
                    "You can look at it here; close the other copy to change it."
                ) from None
            except OSError as error:
                cause = error.strerror or error
                raise WorkbenchError(f"{self.folder}: cannot be written: {cause}.") from error
            if not self.path.exists():
                with closing(sqlite3.connect(":memory:")) as empty, replacing(self.path) as scratch:
                    empty.executescript(_SCHEMA)
                    scratch.write_bytes(empty.serialize())

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the database."""
        if not self.path.exists():
            self.claim()
        with connected(self.path) as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is on the disk when the block ends, or none of it."""
        with self.changing:
            self.claim()
            if not self._verified:  # Writing to a damaged database would spread the damage.
                verify(self.path)
                self._verified = True
            with connected(self.path) as connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
                connection.execute("COMMIT")
