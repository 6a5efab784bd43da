"""The real window at 1366 × 768, started as the program starts it."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.app import open_window, share_interpreter


class Screen:
    def __enter__(self):
        self.app = QApplication.instance() or QApplication([])
        self._collector = share_interpreter()
        self.window = open_window()
        self.window.resize(1366, 768)
        self.shell = self.window.shell
        self.paint()
        return self

    def __exit__(self, *_):
        self.window.close()

    def paint(self):
        """A scene asks for its repaint in one pass of the event loop, and gets it in the next."""
        for _ in range(3):
            self.app.processEvents()

    def wait(self, time_s):
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * time_s), loop.quit)
        loop.exec()

    def until(self, condition, limit_s=600):
        deadline = time.monotonic() + limit_s
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            self.wait(0.001)

    def settle(self):
        self.wait(0.1)
        while self.shell.jobs.busy:
            self.until(lambda: not self.shell.jobs.busy)
            self.wait(0.1)

    def longest_hold_s(self, action):
        """The longest that the event loop could not turn, from `action` until all its work has ended."""
        ticks = [time.perf_counter()]
        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        QTimer.singleShot(5, action)
        self.wait(0.5)
        self.settle()
        timer.stop()
        return np.diff(ticks).max()
