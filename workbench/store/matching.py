"""Which point a file belongs to, from the names of its folders and its own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path, PurePosixPath
from sqlite3 import Connection

from workbench.store import overview
from workbench.store.dates import undated_pieces
from workbench.store.entries import DEFAULT_SITE, EXAMPLE, Names
from workbench.store.names import end_named, loose_key, name_key, sounds_like_point, words

_PARTS = frozenset(("motor", "fan", "pump", "gearbox", "blower", "compressor"))
"""Before DE or NDE, these begin a point's name."""
_AXES = frozenset("xyz")
_CONTAINERS = re.compile(r"old|new|raw|data|archive|exports?|recordings?|waveforms?|csv|wav", re.IGNORECASE)
"""Folders that only sort a point's files."""
_COPY = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?)+$", re.IGNORECASE)
"""What a browser or a file manager adds to a name that is taken."""


@dataclass(frozen=True)
class Trail:
    """The pieces of a file's path, without its dates."""

    above: tuple[str, ...]
    """The folder that was given, after the one that holds it."""
    folders: tuple[str, ...]
    stem: tuple[str, ...]
    dated: bool
    """Whether the file's own name has a date, so that the rest of it is likely the same next time."""

    @classmethod
    def of(cls, folder: Path, file: str) -> "Trail":
        path = PurePosixPath(file.removesuffix(".gz"))
        name = path.name if path.suffix[1:].isdigit() else path.stem
        # "Bearing (2)" may be a point of its own, but a machine has only one drive end.
        name = _COPY.sub("", name) if end_named(name) else name
        folders, stem = undated_pieces(path.parent.as_posix()), undated_pieces(name)
        folders = [each for each in folders if not _CONTAINERS.fullmatch(each)]
        folders = [each for each in folders[:-2] if not re.fullmatch(r"20\d\d", each)] + folders[-2:]
        above = undated_pieces("/".join(folder.resolve().parts[1:][-2:]))
        repeats = len(folders) > 1 and loose_key(*stem) in loose_key(*folders)
        return cls(tuple(above), tuple(folders), () if repeats else tuple(stem), [name] != stem)

    @property
    def telling_stem(self) -> str:
        """The file's own name, if it says where the sensor was."""
        stem = " ".join(self.stem)
        return stem if sounds_like_point(stem) or _AXES.intersection(words(stem)[-1:]) else ""


class Directory:
    """The history's names, by the loose keys under which files may know them. With no `db` there are none."""

    def __init__(self, db: Connection | None = None, usual_site: str = "") -> None:
        self.sites: dict[str, str] = {}
        self._machines: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._points: dict[str, list[Names]] = defaultdict(list)
        self._lone_points: dict[tuple[str, str], str] = {}
        by_id: dict[int, Names] = {}
        for site in (each for each in (overview.tree(db) if db else ()) if each.name != EXAMPLE[0]):
            self.sites[loose_key(site.name)] = site.name
            for machine in site.children:
                self._machines[loose_key(machine.name)].append((site.name, machine.name))
                if len(machine.children) == 1:
                    self._lone_points[site.name, machine.name] = machine.children[0].name
                for point in machine.children:
                    by_id[point.id] = site.name, machine.name, point.name
                    self._points[loose_key(machine.name, point.name)].append(by_id[point.id])
        aliases = db.execute("SELECT key, point_id FROM alias") if db else ()
        self._aliases = {key: by_id[point_id] for key, point_id in aliases if point_id in by_id}
        self.usual_site = usual_site or (min(self.sites.values()) if len(self.sites) == 1 else DEFAULT_SITE)

    def remembered(self, label: str) -> Names | None:
        """Where the user put such files the last time."""
        return self._aliases.get(name_key(label))

    def has(self, names: Names) -> bool:
        key = tuple(map(name_key, names))
        return any(tuple(map(name_key, each)) == key for each in self._points.get(loose_key(*names[1:]), ()))

    def resolved(self, names: Names) -> Names | None:
        """The names as the history spells them. The site may be empty. None if several places would do."""
        site, machine, point = names
        points = [each for each in self._points.get(loose_key(machine, point), ()) if _at(site, each[0])]
        exact = [
            each for each in points if tuple(map(name_key, each[1:])) == (name_key(machine), name_key(point))
        ]
        if found := exact or points:
            return found[0] if len(found) == 1 else None
        machines = [each for each in self._machines.get(loose_key(machine), ()) if _at(site, each[0])]
        machines = [each for each in machines if name_key(each[1]) == name_key(machine)] or machines
        if machines:
            return (*machines[0], point) if len(machines) == 1 else None
        return self.sites.get(loose_key(site), site) or self.usual_site, machine, point

    def _knows_machine(self, name: str) -> bool:
        return loose_key(name) in self._machines

    def _known_point(self, trail: Trail) -> tuple[str, str] | None:
        """The longest run of pieces that spells a point of the history, with nothing telling after it."""
        pieces = (*trail.above, *trail.folders, *trail.stem)
        earliest_stop = len(pieces) - (0 if trail.telling_stem else len(trail.stem))
        runs = [
            (start, stop) for start, stop in combinations(range(len(pieces) + 1), 2) if stop >= earliest_stop
        ]
        for start, stop in sorted(runs, key=lambda run: run[0] - run[1]):
            found = {names[1:] for names in self._points.get(loose_key(*pieces[start:stop]), ())}
            if len({(loose_key(machine), loose_key(point)) for machine, point in found}) == 1:
                spelled = pieces[start:stop]
                return (spelled[0], spelled[1]) if len(found) > 1 and len(spelled) == 2 else min(found)
        return None

    def _split(self, name: str) -> tuple[str, str] | None:
        """``pump3_DE_H`` as a machine and a point."""
        tokens = re.split(r"[-_ ]+", name)
        cuts = [(" ".join(tokens[:at]), " ".join(tokens[at:])) for at in range(len(tokens) - 1, 0, -1)]
        for machine, point in cuts:
            # After "Pump 3", a lone letter or a number may still be part of another machine's name.
            if self._knows_machine(machine) and sounds_like_point(point) and re.match(r"[^\W\d]{2}", point):
                return machine, point
        at = next((at for at, token in enumerate(tokens) if end_named(token)), 0)
        at -= at > 1 and tokens[at - 1].casefold() in _PARTS
        machine = " ".join(tokens[:at])
        return (machine, " ".join(tokens[at:])) if re.search(r"\d", machine) else None

    def _new_point(self, trail: Trail) -> tuple[str, str] | None:
        """The machine and the point that the layout of the folders implies."""
        stem, folders = " ".join(trail.stem), trail.folders
        outer = (*trail.above, *folders)
        last, before = outer[-1] if outer else "", outer[-2] if len(outer) > 1 else ""
        if trail.telling_stem:
            if split := self._split(stem):
                return split
            if sounds_like_point(last) and before:
                return before, f"{last} {stem}"
            return (last, _without_prefix(stem, last)) if last else None
        if sounds_like_point(last):
            return self._split(last) or ((before, last) if before else None)
        if self._knows_machine(last) and not self._knows_machine(before):
            if stem and trail.dated and loose_key(stem) != loose_key(last):
                return last, _without_prefix(stem, last)
            lone = {self._lone_points.get(machine) for machine in self._machines[loose_key(last)]}
            return (last, point) if len(lone) == 1 and (point := lone.pop()) else None
        if len(folders) > 1 or (folders and self._knows_machine(before)):
            return before, last
        return (last, _without_prefix(stem, last)) if folders and stem and trail.dated else None

    def names_in(self, trails: Sequence[Trail]) -> list[Names | None]:
        """For each file its site, which may be empty, its machine and its point. None where nothing tells.

        A folder above the machines' is a site if the history has it, or if there are several such.
        """
        pairs = [self._known_point(trail) or self._new_point(trail) for trail in trails]
        holders = [pair and _holder(trail, pair[0]) for trail, pair in zip(trails, pairs, strict=True)]
        several = len(set(filter(None, holders))) > 1
        found: list[Names | None] = []
        for trail, pair, holder in zip(trails, pairs, holders, strict=True):
            known = (self.sites.get(loose_key(each)) for each in reversed((*trail.above, *trail.folders)))
            site = next(filter(None, known), "") or (holder if several and holder else "")
            found.append(pair and (site, *pair))
        return found


def _at(wanted_site: str, site: str) -> bool:
    return not wanted_site or loose_key(wanted_site) == loose_key(site)


def _holder(trail: Trail, machine: str) -> str:
    """The folder that holds the machine's, inside the one that was given."""
    keys = [loose_key(each) for each in trail.folders]
    at = keys.index(loose_key(machine)) if loose_key(machine) in keys else 0
    return trail.folders[at - 1] if at else ""


def _without_prefix(name: str, machine: str) -> str:
    """``pump3_DE`` in the folder ``Pump 3`` is the point DE."""
    tokens = re.split(r"[-_ ]+", name)
    at = next((at for at in range(1, len(tokens)) if loose_key(*tokens[:at]) == loose_key(machine)), 0)
    return " ".join(tokens[at:])
