"""Pin every version, with its hash. The files name no index, so any mirror serves.

    python packaging/lock.py             after changing pyproject.toml's dependencies; other pins stay
    python packaging/lock.py --upgrade   move every pin, the packages' Python and the build tools too

It needs uv on the PATH, and micromamba for --upgrade.
"""

import argparse
import json
import subprocess
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = "# Written by `python packaging/lock.py`.\n"

# Its neighbours abort under Wine 8, where the Windows package is tested.
CONSTRAINTS = ["PySide6-Essentials==6.11.3"]

# conda-forge environments: platform, and what is asked for.
ENVIRONMENTS = {
    "tools": ("linux-64", ["uv", "resvg", "libdeflate", "binutils_impl_linux-64"]),
    "tools-windows": ("linux-64", ["gcc_impl_win-64"]),
    "python-linux": (
        "linux-64",
        ["python=3.11", "portaudio", "xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"],
    ),
    "python-windows": ("win-64", ["python=3.11"]),
}

NOT_SHIPPED = {
    # Never used.
    *("pip", "setuptools", "wheel", "packaging", "tk", "readline", "ncurses", "libpython", "tzdata"),
    *("ld_impl_linux-64", "zstd", "libnsl", "libxcrypt", "libgomp", "_openmp_mutex", "pthread-stubs"),
    # The system's own must be used: its sound and graphics drivers are built against them.
    *("libgcc", "libgcc-ng", "libstdcxx", "alsa-lib", "libxcb", "xorg-libxau", "xorg-libxdmcp"),
}


def lock_wheels(name: str, requirements: list[str], constraints: list[str], upgrade: bool) -> list[str]:
    """Write one requirements file, and return its pins."""
    path = HERE / name
    with tempfile.TemporaryDirectory() as scratch:
        limits = Path(scratch) / "constraints.txt"
        limits.write_text("\n".join(constraints), encoding="utf-8")
        command = ["uv", "pip", "compile", "-", "--quiet", "--universal", "--python-version", "3.11"]
        command += ["--generate-hashes", "--no-header", "--no-annotate", "-c", str(limits), "-o", str(path)]
        subprocess.run(
            command + ["--upgrade"] * upgrade, input="\n".join(requirements), text=True, check=True
        )
    text = path.read_text(encoding="utf-8")
    path.write_text(HEADER + text, encoding="utf-8", newline="\n")
    return [line.rstrip(" \\") for line in text.splitlines() if "==" in line]


def lock_environment(name: str, platform: str, specs: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["micromamba", "create", "--dry-run", "--json", "--yes", "--prefix", f"{scratch}/new"]
        command += ["--override-channels", "--channel", "conda-forge", "--platform", platform, *specs]
        packages = json.loads(subprocess.check_output(command))["actions"]["LINK"]
    left_out = NOT_SHIPPED if name.startswith("python") else set()
    lines = sorted(
        f"{package['name']}={package['version']}={package['build']} {package['sha256']}\n"
        for package in packages
        if package["name"] not in left_out
    )
    (HERE / "pins" / f"{name}.txt").write_text(HEADER + "".join(lines), encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--upgrade", action="store_true")
    upgrade = parser.parse_args().upgrade
    pyproject = tomllib.loads((HERE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    runtime, extras = pyproject["project"]["dependencies"], pyproject["project"]["optional-dependencies"]
    backend = pyproject["build-system"]["requires"]

    shipped = lock_wheels("requirements.txt", runtime, CONSTRAINTS, upgrade)
    development = [*runtime, *extras["test"], *extras["lint"], *backend, "editables"]
    tested = lock_wheels("requirements-dev.txt", development, shipped, upgrade)
    lock_wheels("pins/wheel-backend.txt", backend, tested, upgrade)
    if upgrade:
        for name, (platform, specs) in ENVIRONMENTS.items():
            lock_environment(name, platform, specs)


if __name__ == "__main__":
    main()
