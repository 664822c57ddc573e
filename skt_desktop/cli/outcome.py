"""The outcome, from the options."""

from argparse import Namespace
from dataclasses import replace

from skt_desktop.cli.options import parse_condition
from skt_desktop.core.errors import DataError, EventNotNamedError, SettingError
from skt_desktop.core.text import listed
from skt_desktop.tables.prepared import Prepared
from skt_desktop.tables.recipe.outcomes import MakeBinary
from skt_desktop.tables.target import resolve_target
from skt_desktop.tables.timed_outcome import event_by_name, propose_event_by, typed_time


def with_any_outcome(options: Namespace, table: Prepared) -> Prepared:
    """To explore by. There may be none, and a column that is merely named need not be fit to model."""
    given = (
        options.event,
        options.event_if,
        options.event_by,
        options.follow_up,
        options.event_time,
        options.outcome_type,
    )
    if any(each is not None for each in given):
        return with_outcome(options, table, needs_event=options.event_by is not None)
    if options.outcome is None:
        return table
    name = table.dataset.column(options.outcome).name if options.outcome else None
    return table._replace(roles=table.roles.with_outcome(name))


def with_outcome(options: Namespace, table: Prepared, *, needs_event: bool = True) -> Prepared:
    dataset, roles = table.dataset, table.roles
    if options.event_if is not None:
        if options.outcome or options.event:
            raise SettingError("--event-if makes the outcome and its event. Leave out --outcome and --event.")
        condition = parse_condition(options.event_if, dataset)
        table = table.with_step(MakeBinary(condition, condition.name_in(dataset)))
        if absent := condition.absent(dataset.columns[condition.column]):
            raise DataError(f"No row of '{condition.column}' has {listed(absent)}. Correct --event-if.")
        roles = table.roles
    elif options.outcome is not None:
        roles = roles.with_outcome(dataset.column(options.outcome).name)
    elif roles.outcome is None:
        raise DataError("Name the column to predict with --outcome.")
    if options.event is not None:
        roles = replace(roles, event=options.event)
    if options.outcome_type is not None:
        roles = replace(roles, continuous=options.outcome_type == "continuous")
    table = table._replace(roles=roles)
    try:
        resolve_target(table.dataset, roles)
    except EventNotNamedError as error:
        if needs_event:
            raise DataError(f"{error} Name it with --event.") from None
    if options.event_by is None and (options.follow_up or options.event_time):
        raise SettingError("--follow-up and --event-time need the time to count events by. Add --event-by.")
    return table if options.event_by is None else _with_event_by(options, table)


def _with_event_by(options: Namespace, table: Prepared) -> Prepared:
    dataset = table.dataset
    if not resolve_target(dataset, table.roles).event:
        raise DataError("--event-by needs a binary outcome. Make one with --event-if, as in 'status=2'.")
    if (step := propose_event_by(dataset, table.roles, options.follow_up)) is None:
        raise DataError("No column looks like the follow-up time. Name it with --follow-up.")
    horizon = typed_time(options.event_by, dataset.columns[step.time])
    name = event_by_name(dataset, step.column, step.event, step.time, horizon)
    event_time = step.event_time if options.event_time is None else options.event_time or None
    return table.with_step(replace(step, horizon=horizon, name=name, event_time=event_time))
