"""Checking the stated sample rate against the clock."""

RATE_TOLERANCE = 0.02
_USUAL_DELAY_S = 0.15


class Pace:
    def __init__(self) -> None:
        self._measured: tuple[float, float] | None = None
        self.restart()

    def restart(self) -> None:
        """Count afresh, after a gap of unknown length."""
        self._first: tuple[float, int] | None = None
        self._delay_s = _USUAL_DELAY_S
        self._latest_s = 0.0

    def note(self, sent: int, now_s: float) -> None:
        """`sent` counts every sample so far, lost ones too."""
        if self._first is None:
            self._first = (now_s, sent)
        else:
            # Samples come in bursts, so either end of the count may be late by the longest pause.
            self._delay_s = max(self._delay_s, now_s - self._latest_s)
        self._latest_s = now_s
        if (elapsed_s := now_s - self._first[0]) > 1:
            self._measured = ((sent - self._first[1]) / elapsed_s, self._delay_s / elapsed_s)

    def warning(self, stated_hz: float) -> str | None:
        measured_hz, doubt = self._measured or (stated_hz, 0.0)
        if abs(measured_hz / stated_hz - 1) <= RATE_TOLERANCE + doubt:
            return None
        return (
            f"Samples arrive at about {float(f'{measured_hz:.3g}'):g} Hz, not the stated {stated_hz:g} Hz. "
            "Either the rate is wrong, and every frequency with it, or samples are dropped on the way."
        )
