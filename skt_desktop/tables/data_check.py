"""Everything that the data check has to say about a table, under its roles."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.assignment import Assignment, Role
from skt_desktop.tables.checks.columns import column_concerns
from skt_desktop.tables.checks.concerns import Concern, Topic
from skt_desktop.tables.checks.giveaways import DERIVED, find_suspects
from skt_desktop.tables.checks.rows import row_concerns
from skt_desktop.tables.checks.sites import look_differently_coded
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING, STATUS
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.conditions import matches
from skt_desktop.tables.recipe.outcomes import EventBy
from skt_desktop.tables.timed_outcome import propose_event_by

MOST_OF_A_TOPIC = 6
MOST_OF_A_REASON = 4
ORDER = [
    *(Topic.GIVEAWAY, Topic.SUSPECT, Topic.FOLLOW_UP, Topic.SITES, Topic.MISSING_CODE, Topic.OUTLIER),
    *(Topic.DUPLICATE_ROWS, Topic.REPEATED_PATIENTS, Topic.IDENTIFIER),
    *(Topic.MOSTLY_EMPTY, Topic.RARE_CATEGORY, Topic.CONSTANT),
]
# What explains why a column was left out. Its other flaws no longer matter.
_EXPLANATIONS = (Topic.IDENTIFIER, Topic.CONSTANT)
_OF_OUTCOMES = (Topic.MISSING_CODE, Topic.OUTLIER, Topic.MOSTLY_EMPTY)
_OF_COLUMNS: WeakKeyDictionary[Column, tuple[Concern, ...]] = WeakKeyDictionary()


@dataclass(frozen=True)
class DataCheck:
    """`proposal` is the outcome that would allow for short follow-up."""

    concerns: tuple[Concern, ...] = ()
    proposal: EventBy | None = None


def check_data(dataset: Dataset, assignment: Assignment, monitor: Monitor = UNWATCHED) -> DataCheck:
    roles = assignment.roles
    found = [*_about_outcome(dataset, assignment), *row_concerns(dataset, roles.patient)]
    found += _about_sites(dataset, assignment)
    if proposal := propose_event_by(dataset, roles):
        found.append(_about_follow_up(dataset, proposal))
    # A code such as 99 in a grade or a time spoils the outcome that is made from it.
    behind_outcome = {*(proposal.sources if proposal else ()), *_sources(dataset, roles.outcome)}
    for column in dataset.columns.values():
        monitor.check()
        if (role := assignment.of(column)) is Role.PATIENT or (
            assignment.is_measured and column.name in (RECORDING, STATUS)
        ):
            continue
        if column not in _OF_COLUMNS:
            _OF_COLUMNS[column] = column_concerns(column)
        topics = {Role.LEFT_OUT: _EXPLANATIONS, Role.OUTCOME: _OF_OUTCOMES}.get(role, ORDER)
        if column.name in behind_outcome and role is Role.LEFT_OUT:
            topics = (Topic.MISSING_CODE, Topic.OUTLIER)
        is_tick_box = role is Role.PREDICTOR and column.distinct == 1
        found += [concern for concern in _OF_COLUMNS[column] if concern.topic in topics and not is_tick_box]
    return DataCheck(tuple(each for topic in ORDER for each in _shortened(topic, found)), proposal)


def _about_sites(dataset: Dataset, assignment: Assignment) -> Iterator[Concern]:
    """Each is judged again, since a later step may have mended it."""
    appends = [change for change in dataset.recipe if isinstance(change.step, Append)]
    ends = np.cumsum([table.row_count for table in (dataset.origin or dataset, *dataset.appended)])
    for change, start, end in zip(appends, ends, ends[1:], strict=False):
        sides = (
            np.flatnonzero(dataset.rows < start),
            np.flatnonzero((dataset.rows >= start) & (dataset.rows < end)),
        )
        for column in (dataset.columns[name] for name in change.doubtful):
            if assignment.of(column) is not Role.LEFT_OUT and look_differently_coded(
                *map(column.take, sides)
            ):
                text = (
                    f"'{column.name}' has unlike values in the appended rows and in those before them. "
                    "Merge the categories that mean the same, or else leave it out."
                )
                yield Concern(Topic.SITES, (column.name,), text)


def _sources(dataset: Dataset, name: str | None) -> list[str]:
    direct = dataset.columns[name].sources if name else ()
    return [*direct, *(each for source in direct for each in _sources(dataset, source))]


def _about_follow_up(dataset: Dataset, proposal: EventBy) -> Concern:
    status, times = dataset.columns[proposal.column], dataset.columns[proposal.time].values
    short = (
        ~matches(status, [proposal.event])
        & status.values.notna()
        & times.between(0, proposal.horizon, "left")
    ).sum()
    text = (
        f"A patient followed for only a short while is not known to be event-free. '{proposal.time}' looks "
        f"like the follow-up time, so consider predicting '{proposal.name}', which leaves out "
        f"{counted(short, 'row')} whose follow-up ended earlier without the event."
    )
    return Concern(Topic.FOLLOW_UP, (proposal.time,), text)


def _about_outcome(dataset: Dataset, assignment: Assignment) -> list[Concern]:
    if (outcome := assignment.roles.outcome) is None:
        return []
    found, held = [], defaultdict(list)
    for name, reason in sorted(assignment.giveaways.items(), key=lambda item: item[1] == DERIVED):
        column = dataset.columns[name]
        if assignment.of(column) is Role.PREDICTOR:
            text = f"'{name}' was brought back as a predictor, though {reason}. The result may be too good."
            found.append(Concern(Topic.SUSPECT, (name,), text))
        elif assignment.of(column) is Role.LEFT_OUT and assignment.why_left_out(column) == reason:
            held[reason].append(name)
    for reason, names in held.items():
        for each in [names] if len(names) > MOST_OF_A_REASON else [[name] for name in names]:
            text = f"{listed(each)} is left out: {reason}."
            many = f"{listed(each)} are left out, each because {reason}."
            found.append(Concern(Topic.GIVEAWAY, tuple(each), text if len(each) == 1 else many))
    for name, reason in find_suspects(dataset, outcome).items():
        if name not in assignment.giveaways and assignment.of(dataset.columns[name]) is Role.PREDICTOR:
            text = f"'{name}' is a predictor, but {reason}. Leave it out unless it is known beforehand."
            found.append(Concern(Topic.SUSPECT, (name,), text))
    return found


def _shortened(topic: Topic, found: list[Concern]) -> list[Concern]:
    """Past the first few, those that would take the same remedy become one."""
    concerns = [concern for concern in found if concern.topic is topic]
    if len(concerns) <= MOST_OF_A_TOPIC + 1 or topic is Topic.GIVEAWAY:
        return concerns
    rest: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for concern in concerns[MOST_OF_A_TOPIC:]:
        rest[concern.codes if topic is Topic.MISSING_CODE else ()] += concern.columns
    merged = []
    for codes, names in rest.items():
        what = f"The code {listed(codes, quote='')} is also in" if codes else "The same goes for"
        merged.append(
            Concern(
                topic, tuple(names), f"{what} {counted(len(names), 'more column')}: {listed(names)}.", codes
            )
        )
    return concerns[:MOST_OF_A_TOPIC] + merged
