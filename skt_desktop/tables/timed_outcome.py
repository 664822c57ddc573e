"""Proposing the outcome 'event by time T', where an event has a follow-up time."""

import re

import numpy as np

from skt_desktop.core.errors import DataError
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.checks.follow_up import (
    event_time_column,
    follow_up_columns,
    suggest_horizon,
    time_unit,
)
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recipe.conditions import matches, typed_number
from skt_desktop.tables.recipe.outcomes import EventBy
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import resolve_target

DAYS = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
_TIME = re.compile(r"^(.*?)\s*([^\W\d]*)$", re.DOTALL)


def propose_event_by(dataset: Dataset, roles: Roles, time: str | None = None) -> EventBy | None:
    """For a binary outcome that has a follow-up column, or with the one named `time`."""
    try:
        target = resolve_target(dataset, roles)
    except DataError:
        return None
    if not target.event or timing_step(dataset, target.column):
        return None
    if not (name := time or next(iter(follow_up_columns(dataset, target.column)), None)):
        return None
    had_event, clock = matches(dataset.columns[target.column], [target.event]), dataset.column(name)
    times = np.asarray(clock.array) if clock.is_numeric else np.ones(dataset.row_count)
    horizon = suggest_horizon(times, had_event, unit_of_time(clock))
    # Where the flag is itself 'alive at two years', no time divides it again.
    if not time and not (times[~had_event] >= horizon).any():
        return None
    event_time = event_time_column(dataset, target.column)
    if event_time == clock.name or (
        event_time and dataset.columns[event_time].values[had_event].isna().mean() > 0.5
    ):
        event_time = None
    name = event_by_name(dataset, target.column, target.event, clock.name, horizon)
    return EventBy(target.column, target.event, clock.name, horizon, name, event_time)


def timing_step(dataset: Dataset, outcome: str | None) -> EventBy | None:
    """The step that made this outcome, if it is an event by a set time."""
    return next((step for step in dataset.steps if isinstance(step, EventBy) and step.name == outcome), None)


def typed_time(text: str, clock: Column) -> float:
    """A time as the user typed it, in the clock's unit: '2 years' is 24 in a column of months."""
    number, word = _TIME.findall(text.strip())[0]
    if not word:
        return typed_number(number)
    given, own = (
        next((unit for unit in DAYS if unit.startswith(each.lower()[:2])), "") if each else ""
        for each in (word, unit_of_time(clock))
    )
    if not given:
        raise DataError(
            f"'{text}' is not a time. Write a number, with days, weeks, months or years if you like."
        )
    if not own:
        raise DataError(f"The unit of '{clock.name}' is not known. Give it one, or write only the number.")
    return round(typed_number(number) * DAYS[given] / DAYS[own], 6)


def unit_of_time(column: Column) -> str:
    return column.unit or time_unit(column)


def follow_up_range(clock: Column) -> str:
    """Rounded, since a report prints it and each end is one patient's time. Empty without any time."""
    times = np.asarray(clock.array)
    if not len(times := times[times >= 0]):
        return ""
    low, high = (cell_text(float(f"{end:.2g}")) for end in (times.min(), times.max()))
    return f"about {low} to {high} {unit_of_time(clock)}".strip()


def event_by_name(dataset: Dataset, outcome: str, event: str, time: str, horizon: float) -> str:
    unit = unit_of_time(dataset.columns[time])
    when = f"{cell_text(float(horizon))} {unit.removesuffix('s') if horizon == 1 else unit}"
    what = outcome if event.casefold() in ("1", "yes", "true") else f"{outcome} {event}"
    return dataset.unused_name(f"{what} by {when}" if unit else f"{what} by time {when}".strip())
