"""``python -m tests.benchmarks [NAME ...]`` runs every ``bench_NAME.py``, each in a fresh process."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path


def run(name):
    print(f"\n## {name}\n\n| Work | Measured | Target | Met |\n| --- | --- | --- | --- |", flush=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WORKBENCH_HOME"] = home
        for row in import_module(f"tests.benchmarks.bench_{name}").run():
            met = "" if row.met is None else "yes" if row.met else "NO"
            print(f"| {row.work} | {row.measured} | {row.target} | {met} |", flush=True)


if __name__ == "__main__":
    found = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    names = sys.argv[1:] or found
    if len(names) == 1:
        run(names[0])
    else:
        sys.exit(max(subprocess.call([sys.executable, "-m", "tests.benchmarks", name]) for name in names))
