"""The .deb and the .tar.gz. Both hold the same folder, which runs from anywhere."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from bundling.payload import LICENCES, RUNTIME, System, assemble, deliver, draw_icon, linux_python
from bundling.prune import blank_icu_tables, prune_extensions
from bundling.tools import DIST, PACKAGING, ROOT, VERSION, WORK, emptied, link_tree, run, say, tool

DEB = DIST / f"motor-workbench_{VERSION}_amd64.deb"
TARBALL = DIST / f"motor-workbench-{VERSION}-linux-x86_64.tar.gz"
SOURCE = PACKAGING / "linux"


def _lay_out(python: Path, runtime: Path) -> None:
    site = runtime / "lib/python3.11/site-packages"
    prune_extensions(runtime / "lib/python3.11/lib-dynload")
    libraries = [*python.glob("lib/lib*.so.[0-9]"), *python.glob("lib/libbz2.so.1.0")]
    others = [python / name for name in ("bin/python3.11", "lib/libportaudio.so", "ssl/cacert.pem")]
    for path in libraries + others:
        # Qt looks for libraries in its own folder only.
        for_qt = path.name.startswith("libxcb")
        target = site / "PySide6/Qt/lib" / path.name if for_qt else runtime / path.relative_to(python)
        target.parent.mkdir(exist_ok=True)
        shutil.copy(path, target)
    blank_icu_tables(next(site.glob("PySide6/Qt/lib/libicudata.*")))
    # Stripping can break the libraries in *.libs, which were patched when their wheel was made.
    binaries = [path for path in runtime.rglob("*.so*") if path.parent.suffix != ".libs"]
    binaries = [path for path in binaries if path.suffix != ".pyc" and "PySide6" not in path.parts]
    run(tool("x86_64-conda-linux-gnu-strip"), "--strip-unneeded", runtime / "bin/python3.11", *binaries)


def _run_python(runtime: Path, *arguments: object, env: Mapping[str, object] | None = None) -> str:
    return run(runtime / "bin" / "python3.11", "-I", "-B", *arguments, env=env)


LINUX = System("linux", "x86_64-manylinux_2_34", "lib/python3.11", linux_python, _lay_out, _run_python)


def _write_desktop_data(share: Path) -> None:
    for name, folder in {
        "motor-workbench.desktop": "applications",
        "motor-workbench.xml": "mime/packages",
        "local.motor_workbench.MotorWorkbench.metainfo.xml": "metainfo",
    }.items():
        (share / folder).mkdir(parents=True)
        shutil.copyfile(SOURCE / name, share / folder / name)
    for pixels in (32, 48, 64, 128, 256):
        draw_icon(pixels, share / f"icons/hicolor/{pixels}x{pixels}/apps/motor-workbench.png")
    (share / "icons/hicolor/scalable/apps").mkdir(parents=True)
    shutil.copyfile(ROOT / "resources/icon.svg", share / "icons/hicolor/scalable/apps/motor-workbench.svg")


def _write_deb(payload: Path) -> None:
    root = emptied(WORK / "deb")
    link_tree(payload, root / "opt/motor-workbench")
    _write_desktop_data(root / "usr/share")
    for folder in ("usr/bin", "usr/share/doc/motor-workbench", "DEBIAN"):
        (root / folder).mkdir(parents=True)
    (root / "usr/bin/motor-workbench").symlink_to("/opt/motor-workbench/motor-workbench")
    (root / "usr/share/doc/motor-workbench/copyright").symlink_to(f"/opt/motor-workbench/{LICENCES}")
    size_kb = run("du", "--summarize", "--apparent-size", "--block-size=1K", root).split()[0]
    (root / "DEBIAN/control").write_text(
        (SOURCE / "control").read_text().format(version=VERSION, size=size_kb)
    )
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, DEB)


def _write_tarball(payload: Path) -> None:
    folder = emptied(WORK / "tarball") / "motor-workbench"
    link_tree(payload, folder)
    _write_desktop_data(folder / "share")
    shutil.copy(SOURCE / "add-to-menu", folder)
    # Slow, but the usual gzip would not get it under the size limit.
    gzip = f"'{tool('libdeflate-gzip')}' -10"
    options = ["--owner=0", "--group=0", "--numeric-owner", "--sort=name", "--use-compress-program", gzip]
    run("tar", "--create", *options, "--file", TARBALL, "--directory", folder.parent, folder.name)


def build() -> None:
    os.umask(0o022)
    payload = assemble(LINUX)
    (payload / "motor-workbench").write_text((SOURCE / "motor-workbench").read_text())
    (payload / "motor-workbench").chmod(0o755)
    run("chmod", "--recursive", "u=rwX,go=rX", payload / RUNTIME)
    DIST.mkdir(exist_ok=True)
    say("Compressing")
    _write_deb(payload)
    deliver(DEB)
    _write_tarball(payload)
    deliver(TARBALL)
