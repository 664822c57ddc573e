"""How often to make a live view, so that it takes little of a long job's time."""

from time import monotonic

LEAST_SECONDS = 0.15
WORK_FOR_EACH_VIEW = 8


class Pace:
    """Make each view inside `with`."""

    def __init__(self) -> None:
        self._due = self._started = 0.0

    @property
    def is_due(self) -> bool:
        return monotonic() >= self._due

    def __enter__(self) -> None:
        self._started = monotonic()

    def __exit__(self, *_: object) -> None:
        self._due = monotonic() + max(WORK_FOR_EACH_VIEW * (monotonic() - self._started), LEAST_SECONDS)
