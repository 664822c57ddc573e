"""Opening a table, with a look at how it was read where that is in doubt."""

from collections.abc import Callable
from dataclasses import dataclass

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.example_list import example_named
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.prepared import load
from skt_desktop.tables.reading import AS_FOUND, Options, Reading, Source, UnsettledReading
from skt_desktop.tables.recipe.replay import with_steps
from skt_desktop.validation.schemes import COLUMN, Validation
from skt_desktop.workflows.project import Request

Read = Callable[[Options, Monitor], Request]


@dataclass(frozen=True)
class Look:
    """A first reading to show. `read` tries other options, and `then` takes the one that is accepted."""

    outcome: Request | UnsettledReading
    read: Read
    then: Callable[[Request], None]
    verb: str

    @property
    def reading(self) -> Reading | None:
        return self.outcome.dataset.reading if isinstance(self.outcome, Request) else self.outcome.reading

    @property
    def is_needed(self) -> bool:
        return not isinstance(self.outcome, Request) or bool(self.reading and self.reading.needs_a_look)


def take_a_look(read: Read, monitor: Monitor) -> Request | UnsettledReading:
    try:
        return read(AS_FOUND, monitor)
    except UnsettledReading as question:
        return question


def open_source(source: str | Source, options: Options = AS_FOUND, monitor: Monitor = UNWATCHED) -> Request:
    return Request(*load(source, options, monitor), validation=usual_validation(source))


def usual_validation(source: object) -> Validation:
    """An example may come with its test patients set apart."""
    example = example_named(source)
    return Validation(COLUMN, column=example.split) if example and example.split else Validation()


def read_differently(request: Request, options: Options, monitor: Monitor = UNWATCHED) -> Request:
    """The same file under other options, with the recipe and the roles that still fit it."""
    assert request.dataset.reading is not None
    dataset = read_dataset(request.dataset.reading.source, options, monitor)
    try:
        return request.with_dataset(with_steps(dataset, request.dataset.steps, monitor))
    except DataError as error:
        raise DataError(f"The recipe does not fit this reading, so remove that step first. {error}") from None
