import re
import subprocess
import sys
from importlib import metadata

import numpy
from PySide6.QtWidgets import QLabel

from workbench import __version__
from workbench.gui.about import show_about
from workbench.gui.licences import components


def test_about_shows_the_version_the_folders_and_each_licence(window, qtbot, home):
    dialog = show_about(window)
    words = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert f"Motor Workbench {__version__}" in words
    assert str(home / "log") in words

    qtbot.waitUntil(lambda: dialog.names.count() > 0, timeout=120_000)
    titles = [dialog.names.item(row).text() for row in range(dialog.names.count())]
    dialog.names.setCurrentRow(titles.index(f"numpy {numpy.__version__}"))
    assert "NumPy Developers" in dialog.licence.toPlainText()
    assert "Redistribution and use in source and binary forms" in dialog.licence.toPlainText()

    dialog.close()
    assert show_about(window) is dialog
    assert dialog.isVisible()


def test_the_list_has_what_the_program_needs_at_any_depth_and_no_test_tool():
    def plain(name):
        return re.sub(r"[-_.]", "", name).lower()

    found = {plain(component.name): component for component in components()}
    direct = [
        re.match(r"[\w.-]+", line)[0] for line in metadata.requires("motor-workbench") if ";" not in line
    ]
    assert {*map(plain, direct), "llvmlite", "shiboken6"} <= found.keys()
    assert not {"pytest", "hypothesis", "nidaqmx"} & found.keys()
    assert "LGPL-3.0" in found["pyside6essentials"].licence
    assert all(component.licence or component.text for component in found.values())


def test_the_licences_are_written_to_one_file(tmp_path):
    path = tmp_path / "licences é.txt"
    subprocess.run([sys.executable, "-m", "workbench.gui.licences", path], check=True)
    text = path.read_text(encoding="utf-8")
    assert all(component.notice in text for component in components())
