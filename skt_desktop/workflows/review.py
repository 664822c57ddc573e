"""What is worked out about a request before it is run, for the window to show."""

from dataclasses import dataclass, replace

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.cohort import row_patients, table_notes
from skt_desktop.tables.data_check import DataCheck, check_data
from skt_desktop.workflows.fit import check_learner, validated_cohort
from skt_desktop.workflows.project import Request


@dataclass(frozen=True, eq=False)
class Review:
    """`problem` is what would stop a run, and `gaps` counts those in the predictors."""

    request: Request
    problem: SktError | None
    stops_every_learner: bool
    patients: int
    predictors: tuple[str, ...]
    gaps: int
    notes: tuple[str, ...]
    check: DataCheck


def review(request: Request, earlier: Review | None = None, monitor: Monitor = UNWATCHED) -> Review:
    """After a change of method or setting alone, what was said of the data still holds."""
    dataset, roles, problem = request.dataset, request.roles, None
    monitor.check()
    assignment = assign(dataset, roles)
    monitor.check()
    cohort = None
    try:
        cohort = validated_cohort(request)
        check_learner(request, cohort)
    except SktError as error:
        problem = error
    if earlier and (earlier.request.dataset, earlier.request.roles) == (dataset, roles):
        return replace(earlier, request=request, problem=problem, stops_every_learner=cohort is None)
    predictors = assignment.predictors(dataset)
    return Review(
        request,
        problem,
        stops_every_learner=cohort is None,
        patients=int(row_patients(dataset, roles).max()) + 1,
        predictors=tuple(column.name for column in predictors),
        gaps=sum(column.gaps for column in predictors),
        notes=tuple(table_notes(dataset, assignment)),
        check=check_data(dataset, assignment, monitor),
    )
