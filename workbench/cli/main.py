"""The entry point. A command's module is imported only when it runs, so that ``--help`` is instant.

Each module has ``configure(parser)`` and ``run(args) -> Output``.
"""

import argparse
import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from workbench import __version__
from workbench.cli.output import describe, emit
from workbench.core.errors import WorkbenchError
from workbench.core.memory import reuse_freed_memory

COMMANDS = {
    "info": "Say what a file holds",
    "export": "Write a recording, or a part of it, as CSV, WAV or MAT",
    "diagnose": "Say what is wrong with a motor, with no training data",
    "orders": "Follow amplitude and phase through a change of speed",
    "balance": "Find the weights that balance a rotor, from a table of runs",
    "evaluate": "Score a method on a recording table",
    "compare": "Score several methods on the same folds",
    "features": "Write the features of every window as CSV",
    "train": "Train a model and save it",
    "predict": "Apply a saved model to recordings",
    "figures": "Draw the papers' figures, and our results beside theirs",
    "record": "Record from a live source",
    "trend": "Follow one measurement point through time",
    "import": "File folders and tables of recordings in the machine history",
    "report": "Write a PDF report",
    "demo": "Write simulated recordings and their tables, and try the methods on them",
    "download": "Fetch a public data set from its publisher",
}

_SMALL_MATRICES = ("diagnose", "trend", "import")
"""In these commands the threads of BLAS would only spin, on cores that other recordings need."""
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _window_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="motor-workbench",
        usage="%(prog)s [FILE ...]\n       %(prog)s COMMAND [--help] ...",
        description="Tells what is wrong with a motor and shows why. With no command, opens the window.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="files or folders to open")
    parser.add_argument("--version", action="version", version=f"Motor Workbench {__version__}")
    return parser


def _run_command(name: str, arguments: Sequence[str]) -> int:
    # Imports make many objects and no garbage, and the system frees what is left at the end.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    reuse_freed_memory()
    if name in _SMALL_MATRICES:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    command = import_module(f"workbench.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"motor-workbench {name}", description=f"{COMMANDS[name]}.")
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
    args = parser.parse_intermixed_args(arguments)
    output = command.run(args)
    emit(output, as_json=args.json)
    return 2 if output.failed else 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command or open the window, and return the exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in COMMANDS:
            return _run_command(arguments[0], arguments[1:])
        files = _window_parser().parse_args(arguments).files
        from workbench.gui.app import run

        return run(files)
    except WorkbenchError as error:
        print(f"motor-workbench: {describe(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as ``head``, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # It may be what is full.
        print(
            f"motor-workbench: {error.filename or 'the result'} cannot be written: {error.strerror}.",
            file=sys.stderr,
        )
        return 2
