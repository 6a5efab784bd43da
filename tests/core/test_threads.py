import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.core.threads import quick_map, thread_map, work_alone


def test_quick_work_keeps_its_order_when_many_callers_share_the_helper():
    squares = thread_map(lambda count: quick_map(lambda x: x * x, range(count)), range(40))
    assert list(squares) == [[x * x for x in range(count)] for count in range(40)]


@pytest.mark.parametrize("bad", [0, 9])
def test_an_error_reaches_the_caller_from_either_thread(bad):
    with pytest.raises(ZeroDivisionError):
        quick_map(lambda x: 1 / (x - bad), range(10))


@pytest.mark.parametrize("spread", [thread_map, quick_map])
def test_a_thread_that_works_alone_uses_no_other(spread):
    def threads_used():
        return set(spread(lambda _: threading.get_ident(), range(50))), threading.get_ident()

    with ThreadPoolExecutor(1, initializer=work_alone) as pool:
        used, own = pool.submit(threads_used).result()
    assert used == {own}
