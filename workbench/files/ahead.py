"""Working a little ahead of a consumer, in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from workbench.core.threads import CORES

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], waiting: Callable[[], None]
) -> Generator[Result, None, None]:
    """Like `thread_map`, but it draws on `items` only as results are taken, so few are held at a time.

    `waiting` is called in the consumer's thread before each result, and ten times a second until it comes.
    """
    pool = ThreadPoolExecutor(CORES)
    pending: deque[Future[Result]] = deque()

    def oldest() -> Result:
        waiting()
        while not wait([pending[0]], timeout=0.1).done:
            waiting()
        return pending.popleft().result()

    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > CORES + 1:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)
