"""How many cores the arithmetic may take."""

import os
from functools import cache

from threadpoolctl import threadpool_limits

MOST_THREADS = 4


@cache
def leave_a_core_free() -> None:
    """BLAS threads spin while they wait, and would starve the window.

    The command line has the same limit, since results differ in their last bits with the number of threads.
    """
    threadpool_limits(min(max((os.cpu_count() or 1) - 1, 1), MOST_THREADS), user_api="blas")
