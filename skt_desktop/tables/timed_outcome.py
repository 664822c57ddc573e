"""Proposing the outcome 'event by time T', where an event has a follow-up time."""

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
from skt_desktop.tables.recipe.conditions import matches
from skt_desktop.tables.recipe.outcomes import EventBy
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import resolve_target


def propose_event_by(dataset: Dataset, roles: Roles, time: str | None = None) -> EventBy | None:
    """For a binary outcome that has a follow-up column, or with the one named `time`."""
    try:
        target = resolve_target(dataset, roles)
    except DataError:
        return None
    is_timed = any(isinstance(step, EventBy) and step.name == target.column for step in dataset.steps)
    if not target.event or is_timed:
        return None
    if (time := time or next(iter(follow_up_columns(dataset, target.column)), None)) is None:
        return None
    had_event, clock = matches(dataset.columns[target.column], [target.event]), dataset.column(time)
    horizon = (
        suggest_horizon(np.asarray(clock.array), had_event, unit_of_time(clock)) if clock.is_numeric else 1
    )
    event_time = event_time_column(dataset, target.column)
    if event_time and (
        event_time == clock.name or dataset.columns[event_time].values[had_event].isna().mean() > 0.5
    ):
        event_time = None
    name = event_by_name(dataset, target.column, target.event, clock.name, horizon)
    return EventBy(target.column, target.event, clock.name, horizon, name, event_time)


def unit_of_time(column: Column) -> str:
    return column.unit or time_unit(column)


def event_by_name(dataset: Dataset, outcome: str, event: str, time: str, horizon: float) -> str:
    unit = unit_of_time(dataset.columns[time])
    when = f"{cell_text(float(horizon))} {unit.removesuffix('s') if horizon == 1 else unit}"
    what = outcome if event.casefold() in ("1", "yes", "true") else f"{outcome} {event}"
    return dataset.unused_name(f"{what} by {when}" if unit else f"{what} by time {when}".strip())
