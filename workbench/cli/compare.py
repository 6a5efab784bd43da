"""``compare``: several methods on the same folds."""

import argparse
from typing import Any

from workbench.cli.learning import (
    METHOD_HELP,
    add_learning_options,
    chosen_methods,
    open_study,
    percent,
    warn_of,
)
from workbench.cli.output import Output, aligned, show_progress
from workbench.learn.registry import CLASSIFIERS

_USUAL = ("vta", "cohog-elmsrc", "spectrum-lda", "auto")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", action="append", default=[], help=f"{METHOD_HELP}; repeat it, or use commas"
    )
    parser.add_argument("--features", action="append", default=[], help="pair these with every classifier")
    add_learning_options(parser)


def _listed(options: list[str]) -> list[str]:
    return [name.strip() for option in options for name in option.split(",") if name.strip()]


def run(args: argparse.Namespace) -> Output:
    from workbench.learn.evaluation import Failure, compare
    from workbench.learn.scores import MEASURES

    pairings = [
        f"{features}-{classifier}" for features in _listed(args.features) for classifier in CLASSIFIERS
    ]
    methods = chosen_methods([*_listed(args.method), *pairings] or _USUAL, args)
    results = compare(open_study(args), list(dict.fromkeys(methods)), args.split, show_progress)
    values: list[dict[str, Any]] = []
    rows, errors, notes, title = [], [], [], ""
    for result in results:
        if isinstance(result, Failure):
            values.append({"method": result.method.name, "error": result.error})
            errors.append(f"{result.method.name}: {result.error}")
            continue
        values.append(result.summary())
        notes += result.notes
        title = f"Tested on {result.split.title}; ± is the spread over folds"
        row = {"method": result.method.name}
        row |= {
            name.replace("_", " "): percent(getattr(result.scores, name), result.spread(name))
            for name in MEASURES
        }
        if result.split.optimistic:
            row["by recording"] = percent(result.by_recording and result.by_recording.balanced_accuracy)
        times = {"train": f"{result.train_s:.3g} s", "predict": f"{result.predict_s * 1000:.2g} ms"}
        rows.append({**row, "dimensions": result.dimensions, **times})
    warn_of([*notes, *errors])
    table = (
        aligned([list(rows[0]), *(list(row.values()) for row in rows)])
        if rows
        else "No method could be scored."
    )
    return Output(values, f"{title}\n\n{table}".strip(), failed=bool(errors))
