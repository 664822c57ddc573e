"""One run through the checks. None that fails or crashes stops the others."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from datetime import datetime

from skt_desktop.core.errors import explain
from skt_desktop.core.monitor import UNWATCHED, Cancelled, Monitor, Progress
from skt_desktop.selftest.bench import Bench
from skt_desktop.selftest.catalogue import Groups
from skt_desktop.selftest.check import Check, Drawing, Outcome


class Sitting:
    """`compute` may run on any thread, and `draw` then runs on Qt's. Each adds to the `outcomes`."""

    def __init__(self, groups: Groups, on_outcome: Callable[[Outcome], None] | None = None) -> None:
        self.groups = groups
        self.checks = [check for checks in groups.values() for check in checks]
        self.outcomes: list[Outcome] = []
        self.started = datetime.now().astimezone()
        self._on_outcome = on_outcome
        self._to_draw: list[tuple[Check, Drawing]] = []

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.has_passed]

    @property
    def is_finished(self) -> bool:
        return len(self.outcomes) == len(self.checks)

    @property
    def has_passed(self) -> bool:
        return self.is_finished and not self.failures

    def run(self) -> None:
        """All of it, on this thread."""
        self.compute()
        for _ in self.draw():
            pass

    def compute(self, monitor: Monitor = UNWATCHED) -> None:
        """Every file is written here, and is gone when this returns."""
        with Bench(monitor) as bench:
            for check in self.checks:
                monitor.check()
                with self._guarding(check):
                    found = check.find(bench)
                    if check.draw:
                        self._to_draw.append((check, check.draw(found)))
                    else:
                        self.outcomes.append(check.judge(found))

    def draw(self) -> Generator[Progress]:
        for check, drawing in self._to_draw:
            with self._guarding(check):
                self.outcomes.append(check.judge((yield from drawing)))

    @contextmanager
    def _guarding(self, check: Check) -> Iterator[None]:
        done = len(self.outcomes)
        try:
            yield
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001 - each check is a job of its own
            problem = explain(error)
            # No patient's value is near, so the error's own words are safe, and name a module that is lost.
            why = str(problem) if problem is error else f"{problem} {error}".strip()
            self.outcomes.append(Outcome(check, why, has_passed=False))
        if self._on_outcome and len(self.outcomes) > done:
            self._on_outcome(self.outcomes[-1])
