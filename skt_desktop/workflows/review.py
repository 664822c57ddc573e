"""What is worked out about a request before it is run, for the window to show."""

from dataclasses import dataclass

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.cohort import row_patients, table_notes
from skt_desktop.tables.data_check import DataCheck, check_data
from skt_desktop.workflows.fit import prepare
from skt_desktop.workflows.project import Request


@dataclass(frozen=True, eq=False)
class Review:
    """`problem` is what would stop a run."""

    request: Request
    problem: SktError | None
    patients: int
    notes: tuple[str, ...]
    check: DataCheck


def review(request: Request, earlier: Review | None = None, monitor: Monitor = UNWATCHED) -> Review:
    """After a change of method or setting alone, what was said of the data still holds."""
    dataset, roles, problem = request.dataset, request.roles, None
    assignment = assign(dataset, roles)
    monitor.check()
    try:
        prepare(request)
    except SktError as error:
        problem = error
    if earlier and (earlier.request.dataset, earlier.request.roles) == (dataset, roles):
        return Review(request, problem, earlier.patients, earlier.notes, earlier.check)
    patients = int(row_patients(dataset, roles).max()) + 1
    notes = tuple(table_notes(dataset, assignment))
    return Review(request, problem, patients, notes, check_data(dataset, assignment, monitor))
