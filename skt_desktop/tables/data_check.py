"""Everything that the data check has to say about a table, under its roles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.assignment import Assignment, Role
from skt_desktop.tables.checks.columns import column_concerns
from skt_desktop.tables.checks.concerns import Concern, Subtopic, Topic
from skt_desktop.tables.checks.giveaways import DERIVED, find_suspects
from skt_desktop.tables.checks.labels import holds_codes, holds_years
from skt_desktop.tables.checks.rows import row_concerns
from skt_desktop.tables.checks.sites import look_differently_coded
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING, STATUS
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.outcomes import EventBy
from skt_desktop.tables.timed_outcome import follow_up_range, propose_event_by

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
    """`proposal` is the outcome that would allow for short follow-up. Only `concerns` are saved."""

    concerns: tuple[Concern, ...] = ()
    proposal: EventBy | None = None
    subtopics: Mapping[Concern, Subtopic] = field(default_factory=dict)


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
    concerns = [each for topic in ORDER for each in _shortened(topic, found)]
    predictors = assignment.predictors(dataset)
    labels = dict.fromkeys(_about_years(predictors, follow_up_differs=proposal is not None), Subtopic.YEAR)
    monitor.check()
    labels |= dict.fromkeys(_about_codes(predictors), Subtopic.CODES)
    subtopics = {each: subtopic for each in concerns if (subtopic := _subtopic(each, assignment))}
    ordered = sorted([*labels, *concerns], key=lambda concern: ORDER.index(concern.topic))
    return DataCheck(tuple(ordered), proposal, subtopics | labels)


def _subtopic(concern: Concern, assignment: Assignment) -> Subtopic | None:
    if concern.topic is Topic.GIVEAWAY and all(map(assignment.comes_later, concern.columns)):
        return Subtopic.LATER
    return Subtopic.IDENTIFIER if concern.topic is Topic.IDENTIFIER else None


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
    yes, no, known, had_event = proposal.sort_rows(dataset)
    late, short = int(np.sum(no & had_event)), int(np.sum(known & ~yes & ~no))
    clock = dataset.columns[proposal.time]
    span = f", and runs from {span}" if (span := follow_up_range(clock)) else ""
    parts = [
        "A patient followed for only a short while is not known to be event-free.",
        f"'{clock.name}' looks like the follow-up time{span}. Consider predicting '{proposal.name}'.",
        f"That keeps {yes.sum():,} of the {counted(had_event.sum(), 'event')}"
        + (f", and counts {counted(late, 'later one')} as no." if late else "."),
        f"It leaves out {counted(short, 'row')} whose follow-up ended earlier without the event."
        if short
        else "Everyone without the event was followed that long.",
    ]
    return Concern(Topic.FOLLOW_UP, (proposal.time,), " ".join(parts))


def _about_codes(predictors: Sequence[Column]) -> Iterator[Concern]:
    coded = [column for column in predictors if holds_codes(column)]
    for column in coded[:MOST_OF_A_TOPIC]:
        text = (
            f"'{column.name}' has {column.distinct} different whole numbers that look like codes for "
            "categories, but a model takes them as amounts. If their order means nothing, make it a category."
        )
        yield Concern(Topic.IDENTIFIER, (column.name,), text)
    if rest := tuple(column.name for column in coded[MOST_OF_A_TOPIC:]):
        text = f"Codes for categories may also be in {counted(len(rest), 'more column')}: {listed(rest)}."
        yield Concern(Topic.IDENTIFIER, rest, text)


def _about_years(predictors: Sequence[Column], *, follow_up_differs: bool) -> Iterator[Concern]:
    """Where follow-up differs, the year tells who had the time to have the event."""
    years = tuple(column.name for column in predictors if holds_years(column))
    shorter = (
        "Later patients have shorter follow-up, so they seem to have fewer events"
        if follow_up_differs
        else "It can stand in for changes in practice or in the length of follow-up"
    )
    for names in [years] if len(years) > MOST_OF_A_REASON else [(name,) for name in years]:
        text = (
            f"{'Each of ' * (len(names) > 1)}{listed(names)} looks like a calendar year. {shorter}, and new "
            "patients will lie outside its range. Consider leaving it out."
        )
        yield Concern(Topic.SUSPECT if follow_up_differs else Topic.IDENTIFIER, names, text)


def _about_outcome(dataset: Dataset, assignment: Assignment) -> list[Concern]:
    if (outcome := assignment.roles.outcome) is None:
        return []
    found, held = [], defaultdict(list)
    for name, reason in sorted(assignment.giveaways.items(), key=lambda item: item[1].startswith(DERIVED)):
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
