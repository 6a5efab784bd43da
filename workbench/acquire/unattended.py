"""One recording from start to finish, with nobody at the controls."""

import threading
from collections.abc import Callable
from dataclasses import replace

from workbench.acquire.feed import Feed
from workbench.acquire.recorder import Outcome, Recorder, RecordPlan
from workbench.acquire.registry import make_source
from workbench.acquire.source import SourceSettings
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent


def record(
    address: str,
    plan: RecordPlan,
    settings: SourceSettings = SourceSettings(),  # noqa: B008
    *,
    wait_s: float = 10.0,
    stop: threading.Event | None = None,
    progress: Progress = silent,
    notify: Callable[[str], None] | None = None,
) -> Outcome:
    """Record until the plan is met, `stop` is set, or no sample has come for `wait_s`.

    `notify` hears when the source goes away and comes back. Raises `WorkbenchError` if nothing could be
    recorded; after a later failure the file keeps what came before, and the outcome's `error` says why.
    """
    if not wait_s > 0:
        raise WorkbenchError(f"The time to wait must be above zero, not {wait_s:g}.")
    feed = Feed(make_source(address, settings))
    recorder = Recorder(feed, plan).start()
    try:
        feed.start()
        gave_up = _watch(feed, recorder, wait_s, stop or threading.Event(), progress, notify)
    finally:
        recorder.stop()
        recorder.wait()
        feed.stop()
    outcome = recorder.outcome
    error = outcome.error or (None if outcome.complete else gave_up)
    if outcome.layout is None:
        reason = "The level never reached the trigger." if feed.signal else "No samples came."
        raise WorkbenchError(f"{error or reason} Nothing was recorded.")
    return replace(outcome, error=error, warnings=tuple(filter(None, [feed.rate_warning()])))


def _watch(
    feed: Feed,
    recorder: Recorder,
    wait_s: float,
    stop: threading.Event,
    progress: Progress,
    notify: Callable[[str], None] | None,
) -> str | None:
    """Returns why it gave up, if it did."""
    told = None
    while not recorder.wait(0.1) and not stop.is_set():
        outcome, problem = recorder.outcome, feed.problem
        if notify and feed.signal and feed.state != "stopped" and problem != told:
            notify(f"{problem} Waiting for it." if problem else f"{feed.source.address} is back.")
            told = problem
        if feed.state != "stopped" and feed.quiet_s > wait_s:
            return f"{problem or feed.source.why_silent()} Gave up after {wait_s:g} s."
        doing = f"Recorded {outcome.seconds:.1f} s. {outcome.losses}"
        waiting = {"waiting": "Waiting for samples", "armed": "Waiting for the trigger"}
        progress(outcome.seconds / (recorder.plan.seconds or float("inf")), waiting.get(outcome.state, doing))
    progress(1.0, "")
    return None
