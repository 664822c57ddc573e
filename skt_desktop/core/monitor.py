"""How long work reports its progress, and notices Stop."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event


class Cancelled(Exception):
    """Unwinds work that the user has stopped."""


@dataclass(frozen=True)
class Progress:
    fraction: float
    stage: str


@dataclass(frozen=True)
class Monitor:
    """Passed down through a piece of work. The default one has no listener and never stops."""

    on_progress: Callable[[Progress], None] | None = None
    on_partial: Callable[[object], None] | None = None
    on_check: Callable[[], None] | None = None
    stop: Event = field(default_factory=Event)
    start: float = 0.0
    width: float = 1.0
    prefix: str = ""

    def check(self) -> None:
        if self.on_check:
            self.on_check()
        if self.stop.is_set():
            raise Cancelled

    def report(self, fraction: float, stage: str) -> None:
        self.check()
        if self.on_progress:
            self.on_progress(Progress(self.start + self.width * fraction, self.prefix + stage))

    def publish(self, make_partial: Callable[..., object], *arguments: object) -> None:
        """Offer a partial result, which is made only if someone is listening."""
        if self.on_partial:
            self.on_partial(make_partial(*arguments))

    def part(self, start: float, end: float, name: str = "") -> Monitor:
        """The monitor for the part of this work between two fractions."""
        prefix = f"{self.prefix}{name}: " if name else self.prefix
        return replace(
            self, start=self.start + start * self.width, width=(end - start) * self.width, prefix=prefix
        )


UNWATCHED = Monitor()
