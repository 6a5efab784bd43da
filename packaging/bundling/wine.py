"""Wine, in which the build compiles the Windows kernels and the smoke test tries the installer."""

import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bundling.tools import PACKAGING, WORK, conda_environment, digest, install_debian, kept, run, say, tool

PREFIX = WORK / "wine"


def windows_python() -> Path:
    return conda_environment("python-windows", "--platform", "win-64")


def mingw(name: str) -> Path:
    return tool(f"x86_64-w64-mingw32-{name}", "tools-windows")


def environment(prefix: Path) -> dict[str, object]:
    # No Mono, no Gecko, no entries in the desktop's menu; Microsoft's C library, as Wine's lacks parts.
    overrides = "mscoree,mshtml,winemenubuilder.exe=d;ucrtbase=n,b"
    return {"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides, "LC_ALL": "C.UTF-8"}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def wine(*command: object, prefix: Path = PREFIX, env: Mapping[str, object] | None = None) -> str:
    return run("wine", *command, env=environment(prefix) | dict(env or {}), stdin=subprocess.DEVNULL)


@contextmanager
def server(prefix: Path) -> Iterator[None]:
    """Keep Wine up. Started by a program, its services would hold that program's output open."""
    variables = [f"{name}={value}" for name, value in environment(prefix).items()]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    prefix.mkdir(exist_ok=True)
    try:
        subprocess.run(["env", *variables, "wineserver", "--persistent"], **quiet)
        subprocess.run(["env", *variables, "wine", "wineboot"], check=True, **quiet)
        yield
    finally:
        subprocess.run(["env", *variables, "wineserver", "--kill"], **quiet)
        subprocess.run(["env", *variables, "wineserver", "--wait"], **quiet)


def prepare_prefix() -> None:
    """A Windows 10 with the system libraries that Windows has and Wine lacks."""
    install_debian("wine", "wine64", "fonts-dejavu-core")
    sources = sorted(PACKAGING.glob("windows/wine/*.c"))
    with kept(
        PREFIX.name, digest(Path(__file__), PACKAGING / "pins" / "python-windows.txt", *sources)
    ) as stale:
        if stale:
            say("Setting up Wine")
            with server(PREFIX):
                wine("winecfg", "-v", "win10")
                for font in ("Segoe UI", "Tahoma"):
                    wine(
                        "reg",
                        "add",
                        r"HKCU\Software\Wine\Fonts\Replacements",
                        "/v",
                        font,
                        "/d",
                        "DejaVu Sans",
                    )
            system = PREFIX / "drive_c" / "windows" / "system32"
            (system / "ucrtbase.dll").unlink()
            shutil.copy(windows_python() / "ucrtbase.dll", system)
            for source in sources:
                run(mingw("gcc"), "-shared", "-o", system / f"{source.stem}.dll", source)
