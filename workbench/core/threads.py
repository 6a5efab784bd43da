"""Spreading work that releases the GIL over the processor's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(8, os.cpu_count() or 1)

_helper = ThreadPoolExecutor(1, "helper")
_this_thread = threading.local()


def work_alone() -> None:
    """From now on this thread spreads no work. Beside other steady work, that would only crowd the cores."""
    _this_thread.alone = True


def _is_alone() -> bool:
    return getattr(_this_thread, "alone", False)


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, most: int | None = None
) -> Iterator[Result]:
    """Results in order. If one raises or the caller stops early, work not yet begun is dropped.

    No more than `most` items are worked on at a time.
    """
    items = list(items)
    # A few items all start at once. Otherwise the third of three would leave one of two cores idle.
    threads = min(len(items) if len(items) < 2 * CORES else CORES, most or len(items))
    if threads < 2 or _is_alone():
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(function, items)


def quick_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Results in order, of work too brief to start threads for. A kept thread helps if it is free."""
    if _is_alone():
        return list(map(function, items))
    waiting, results = deque(enumerate(items)), {}

    def work(take: Callable[[], tuple[int, Item]]) -> None:
        while True:
            try:
                index, item = take()
            except IndexError:
                return
            results[index] = function(item)

    helping = _helper.submit(work, waiting.pop)
    work(waiting.popleft)
    if not helping.cancel():
        helping.result()
    return [results[index] for index in range(len(results))]
