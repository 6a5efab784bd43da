"""What the commands that learn from a recording table share."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.options import add_read_options, read_settings
from workbench.cli.output import aligned, show_progress, warn
from workbench.core.errors import WorkbenchError
from workbench.features.registry import FEATURES
from workbench.features.setting import Setting
from workbench.learn.method import RATE, WINDOW, Method, parse_method
from workbench.learn.registry import CLASSIFIERS

if TYPE_CHECKING:
    from workbench.learn.study import Study

METHOD_HELP = "auto, vta, cohog-elmsrc, transfer, or any FEATURES-CLASSIFIER from the lists below"


def _catalogue() -> str:
    def names(settings: Iterable[Setting]) -> str:
        return ", ".join(setting.name for setting in settings)

    sections = {
        heading: aligned(("", kind.name, kind.title, names(kind.settings)) for kind in registry.values())
        for heading, registry in (("features (join several with +)", FEATURES), ("classifiers", CLASSIFIERS))
    }
    owned = [
        each for registry in (FEATURES, CLASSIFIERS) for kind in registry.values() for each in kind.settings
    ]
    sections["settings"] = aligned(
        ("", each.name, each.default or ("tuned" if each.grid else "from the data"), each.allowed)
        for each in dict.fromkeys((*owned, WINDOW, RATE))
    )
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in sections.items())


def add_learning_options(parser: argparse.ArgumentParser, *, split: bool = True) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a recording table, or a folder per label")
    if split:
        parser.add_argument(
            "--split",
            default="recording",
            help="recording (the default), a column to leave out value by value, or windows (optimistic)",
        )
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="fix a setting")
    parser.add_argument("--paper", action="store_true", help="use the papers' settings instead of tuning")
    add_read_options(parser)
    parser.epilog, parser.formatter_class = _catalogue(), argparse.RawDescriptionHelpFormatter


def chosen_methods(names: Iterable[str], args: argparse.Namespace) -> list[Method]:
    """Each method with those of the ``--set`` values that it has. Every value must suit at least one."""
    methods = [parse_method(name) for name in names]
    for assignment in args.set:
        name, equals, value = assignment.partition("=")
        name = name.strip().lower()
        if not equals:
            raise WorkbenchError(f"--set takes NAME=VALUE, such as d=1, not {assignment}.")
        if not any(name in method.values for method in methods):
            methods[0].setting(name)
        methods = [each.with_values(**{name: value}) if name in each.values else each for each in methods]
    return [method.as_in_paper() for method in methods] if args.paper else methods


def open_study(args: argparse.Namespace) -> Study:
    from workbench.features.windows import naming
    from workbench.files import read_dataset
    from workbench.learn.study import Study

    recordings = read_dataset(args.table, read_settings(args), show_progress)
    for message in dict.fromkeys(message for each in recordings for message in each.warnings):
        warn(f"{naming([each for each in recordings if message in each.warnings])}: {message}")
    return Study(recordings)


def check_output(args: argparse.Namespace, study: Study) -> None:
    """Refuse, before the long work, an output that cannot be written or that would replace an input."""
    recordings = [*study.recordings, *(each.baseline for each in study.recordings if each.baseline)]
    if args.output.resolve() in {
        path.resolve() for path in (args.table, *(each.path for each in recordings)) if path
    }:
        raise WorkbenchError(f"{args.output}: is one of the inputs. Choose another name for the output.")
    if not args.output.resolve().parent.is_dir():
        raise WorkbenchError(f"{args.output}: cannot be written: its folder does not exist.")


def warn_of(notes: Iterable[str]) -> None:
    show_progress(1, "")
    for note in dict.fromkeys(notes):
        warn(note)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 100, subsequent_indent="  ", break_on_hyphens=False)


def percent(fraction: float | None, spread: float | None = None) -> str | None:
    if fraction is None:
        return None
    return f"{fraction:.2%}" + (f" ± {100 * spread:.1f}" if spread is not None else "")
