"""What is worked out about a request before it is run, for the window to show."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.checks.concerns import Concern
from skt_desktop.tables.checks.places import whereabouts
from skt_desktop.tables.cohort import row_patients
from skt_desktop.tables.data_check import DataCheck, check_data
from skt_desktop.tables.notes import table_notes
from skt_desktop.tables.target import Target
from skt_desktop.validation.sample_size import SampleSize, sample_size
from skt_desktop.workflows.planning import check_learner, plan_of
from skt_desktop.workflows.project import Request


@dataclass(frozen=True, eq=False)
class Review:
    """`problem` is what would stop a run, and `gaps` counts those in the predictors.

    `sample_size` comes with the outcome that it is for, once the table and the validation are sound.
    `places` says in which rows each concern's values are.
    """

    request: Request
    problem: SktError | None
    sample_size: tuple[SampleSize, Target] | None
    patients: int
    predictors: tuple[str, ...]
    gaps: int
    notes: tuple[str, ...]
    check: DataCheck
    places: Mapping[Concern, str]

    @property
    def stops_every_learner(self) -> bool:
        return self.sample_size is None


def review(request: Request, earlier: Review | None = None, monitor: Monitor = UNWATCHED) -> Review:
    """After a change of method or setting alone, what was said of the data still holds."""
    dataset, roles, problem = request.dataset, request.roles, None
    monitor.check()
    assignment = assign(dataset, roles)
    monitor.check()
    size = None
    try:
        cohort = plan_of(request).cohort
        size = sample_size(cohort, request.validation.expected_r2), cohort.target
        check_learner(request, cohort)
    except SktError as error:
        problem = error
    if earlier and (earlier.request.dataset, earlier.request.roles) == (dataset, roles):
        return replace(earlier, request=request, problem=problem, sample_size=size)
    predictors, check = assignment.predictors(dataset), check_data(dataset, assignment, monitor)
    return Review(
        request,
        problem,
        sample_size=size,
        patients=int(row_patients(dataset, roles).max()) + 1,
        predictors=tuple(column.name for column in predictors),
        gaps=sum(column.gaps for column in predictors),
        notes=tuple(table_notes(dataset, assignment)),
        check=check,
        places={concern: whereabouts(dataset, concern) for concern in check.concerns},
    )
