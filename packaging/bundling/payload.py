"""The folder that gets installed: a conda-forge Python, the pinned wheels, the program and its kernels."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from workbench_start import CPU_LEVELS

from bundling import prune
from bundling.licences import write_bundled_licences
from bundling.tools import (
    PACKAGING,
    ROOT,
    WORK,
    conda_environment,
    digest,
    emptied,
    kept,
    link_tree,
    remove,
    run,
    say,
    tool,
)

RUNTIME = "workbench-runtime"
"""Uninstalling deletes this folder whole, so its name is not one that a user's own could have."""
LICENCES = "third-party-licences.txt"
LIMIT_MB = 200


@dataclass(frozen=True)
class System:
    name: str
    wheel_platform: str
    standard_library: str
    """Its path within the runtime."""
    python: Callable[[], Path]
    """Fetches the conda-forge environment."""
    lay_out: Callable[[Path, Path], None]
    """Given that environment and a runtime that holds only Python code so far, adds what the system needs."""
    run_python: Callable[..., str]
    """Given the runtime, arguments and `env`, runs its Python."""


def linux_python() -> Path:
    return conda_environment("python-linux", "--relocate-prefix", f"/opt/motor-workbench/{RUNTIME}")


def _uv(*arguments: object) -> None:
    python = linux_python() / "bin" / "python3.11"
    environment = {"UV_CACHE_DIR": WORK / "uv", "UV_LINK_MODE": "copy", "UV_PYTHON": python}
    run(tool("uv"), *arguments, env=environment)


def _write_bytecode(folder: Path, shown_as: str, *options: str) -> None:
    """The install folder may be read-only, and installers change the times that bytecode is checked by."""
    python = linux_python() / "bin" / "python3.11"
    command = [python, "-I", "-m", "compileall", "-q", "-j0", "--invalidation-mode", "unchecked-hash"]
    run(*command, "-d", shown_as, *options, folder)


def _replace_source(folder: Path, shown_as: str) -> None:
    if sources := list(folder.rglob("*.py")):
        _write_bytecode(folder, shown_as, "-b", "-o", "2" if shown_as in prune.WITHOUT_DOCSTRINGS else "0")
    for source in sources:
        source.unlink()


def _libraries(system: System) -> Path:
    """The runtime without the program. It is made again only when a pin or the build's own code changes."""
    requirements, runtime = PACKAGING / "requirements.txt", WORK / f"libraries-{system.name}"
    code = [PACKAGING / "bundling" / f"{name}.py" for name in ("payload", "prune", system.name)]
    with kept(
        runtime.name, digest(requirements, *code, PACKAGING / "pins" / f"python-{system.name}.txt")
    ) as stale:
        if stale:
            say("Installing and pruning the libraries")
            standard, site = runtime / system.standard_library, emptied(WORK / f"site-{system.name}")
            options = [
                "--require-hashes",
                "--only-binary",
                ":all:",
                "--python-platform",
                system.wheel_platform,
            ]
            _uv("pip", "install", *options, "--target", site, "--requirements", requirements)
            prune.prune_libraries(site)
            for library in site.iterdir():
                if library.is_dir() and library.name not in prune.WITH_SOURCE:
                    _replace_source(library, library.name)
            _write_bytecode(site, ".")
            unwanted = shutil.ignore_patterns("site-packages")
            shutil.copytree(system.python() / system.standard_library, standard, ignore=unwanted)
            prune.prune_standard_library(standard)
            _replace_source(standard, "python")
            site.rename(standard / "site-packages")
            system.lay_out(system.python(), runtime)
    return runtime


def _program(system: System) -> Path:
    """A wheel of the tree, unpacked, and beside it what starts it."""
    folder = emptied(WORK / f"program-{system.name}")
    backend = ["--require-hashes", "--build-constraints", PACKAGING / "pins" / "wheel-backend.txt"]
    _uv("build", "--wheel", *backend, "--out-dir", folder, ROOT)
    site = folder / "site"
    shutil.unpack_archive(next(folder.glob("*.whl")), site, "zip")
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PACKAGING / "workbench_start", site / "workbench_start", ignore=unwanted)
    # A kernel holds copies of whatever it calls or reads in other modules, so any change may alter it.
    code = digest(PACKAGING / "requirements.txt", *sorted(site.rglob("*.py")))
    (site / "workbench_start" / "build.txt").write_text(code)
    _write_bytecode(site, ".")
    return site


def _compile_kernels(system: System, runtime: Path, start: Path) -> None:
    script, build = PACKAGING / "bundling" / "compile_kernels.py", (start / "build.txt").read_text()
    homes = WORK / f"kernels-{system.name}"

    def compile_for(level: str) -> None:
        system.run_python(runtime, script, env={"NUMBA_CPU_NAME": level, "WORKBENCH_HOME": homes / level})

    with kept(homes.name, build + digest(script)) as stale:
        if stale:
            say("Compiling the kernels")
            with ThreadPoolExecutor() as pool:
                list(pool.map(compile_for, CPU_LEVELS))
    for level in CPU_LEVELS:
        shutil.copytree(homes / level / "cache" / "kernels" / f"{build}-{level}", start / "compiled" / level)


def assemble(system: System) -> Path:
    """A fresh folder with the runtime and the licences, for the system's launchers to be added to."""
    libraries = _libraries(system)
    say("Adding the program")
    payload = emptied(WORK / f"payload-{system.name}")
    runtime = payload / RUNTIME
    site = runtime / system.standard_library / "site-packages"
    link_tree(libraries, runtime)
    link_tree(_program(system), site)
    write_bundled_licences(system.python(), site)
    system.run_python(runtime, "-m", "workbench.gui.licences", payload / LICENCES)
    _compile_kernels(system, runtime, site / "workbench_start")
    return payload


def draw_icon(pixels: int, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    run(tool("resvg"), "--width", pixels, ROOT / "resources" / "icon.svg", path)


def deliver(package: Path) -> None:
    """Check a finished package's size, and write its checksum beside it."""
    size_mb = package.stat().st_size / 1e6
    if size_mb > LIMIT_MB:
        remove(package)
        sys.exit(f"{package.name} came to {size_mb:.0f} MB, and the limit is {LIMIT_MB} MB.")
    with package.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    package.with_name(f"{package.name}.sha256").write_text(f"{checksum}  {package.name}\n")
    say(f"Wrote {package.relative_to(ROOT)}, {size_mb:.0f} MB")
