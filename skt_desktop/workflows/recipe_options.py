"""A recipe and its outcome, spelled as the options of a command."""

from dataclasses import replace

from skt_desktop.core.text import join_values
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.reading import AS_FOUND
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories, SetType
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.recipe.privacy import reported_recipe
from skt_desktop.tables.roles import Roles, default_roles
from skt_desktop.tables.target import Target

Option = tuple[str, str | None]
WITHHELD = "…"
ORDER = (Append, Join, DeclareMissing, SetType, MergeCategories, Filter, MakeBinary, EventBy)
"""In which the command applies its steps."""
_SIGNS = {
    Comparison.AT_LEAST: ">=",
    Comparison.AT_MOST: "<=",
    Comparison.IS: "=",
    Comparison.IS_MISSING: "=",
    Comparison.IS_NOT: "!=",
    Comparison.IS_FILLED: "!=",
}


def recipe_options(dataset: Dataset, roles: Roles, target: Target | None) -> tuple[list[Option], bool]:
    """And whether they are sure to make the same table."""
    options: list[Option] = []
    for change, shown in zip(dataset.recipe, reported_recipe(dataset, roles.patient), strict=True):
        options += _options(change.step, is_private=shown != change.text)
    made = [step for step in dataset.steps if isinstance(step, MakeBinary | EventBy)]
    if not made:
        options += [("outcome", roles.outcome or "")] * bool(roles.outcome or not dataset.reading)
        options += [("event", target.event)] if target and target.event else []
        if roles.continuous is not None:
            options.append(("outcome-type", "continuous" if roles.continuous else "classes"))
    elif isinstance(made[0], EventBy):
        options += [("outcome", made[0].column), ("event", made[0].event)]
    places = [ORDER.index(type(step)) for step in dataset.steps if type(step) in ORDER]
    is_plain = all(_is_brought_in_plainly(step, dataset) for step in dataset.steps)
    return options, is_plain and places == sorted(places) and _is_one_outcome(made, target)


def _is_brought_in_plainly(step: Step, dataset: Dataset) -> bool:
    """The command reads another table with no option but the missing codes, and pairs and names by itself."""
    if not isinstance(step, Append | Join) or not step.other.reading:
        return True
    patient = default_roles(step.other).patient
    if isinstance(step, Join):
        is_usual = step.other.find(patient or step.key) is step.other.find(step.other_key)
    else:
        usual = Append.suggested(dataset.origin or dataset, step.other, step.patient, patient)
        is_usual = step == replace(usual, patients_differ=step.patients_differ)
    return is_usual and replace(step.other.reading.given, missing=AS_FOUND.missing) == AS_FOUND


def _is_one_outcome(made: list[MakeBinary | EventBy], target: Target | None) -> bool:
    """The command makes a yes or no, an event by a time, or the second from the first, as its outcome."""
    match made:
        case []:
            return True
        case [last] | [MakeBinary(), EventBy() as last]:
            is_chained = len(made) == 1 or (
                isinstance(last, EventBy) and (last.column, last.event) == (made[0].name, "yes")
            )
            return is_chained and target is not None and (last.name, "yes") == (target.column, target.event)
    return False


def _options(step: Step, *, is_private: bool) -> list[Option]:
    def shown(text: str) -> str:
        return WITHHELD if is_private else text

    match step:
        case Append():
            return [("append", step.other.name), *[("separate-patients", None)] * step.patients_differ]
        case Join():
            return [("join", WITHHELD), ("by", step.key)]
        case DeclareMissing():
            return [("missing-in", f"{name}={shown(join_values(step.codes))}") for name in step.columns]
        case SetType():
            return [("type", f"{name}={step.kind.value.removeprefix('free ')}") for name in step.columns]
        case MergeCategories():
            return [("merge", f"{step.column}={shown(f'{join_values(step.categories)}:{step.into}')}")]
        case Describe() if step.unit is not None:
            return [("unit", f"{name}={step.unit}") for name in step.columns]
        case Filter():
            return [("where", WITHHELD)]
        case MakeBinary():
            return [("event-if", shown(_spelled(step.condition)))]
        case EventBy():
            times = (
                ("event-by", f"{step.horizon:.15g}"),
                ("follow-up", step.time),
                ("event-time", step.event_time or ""),
            )
            return list(times)
    return []


def _spelled(condition: Condition) -> str:
    sign = _SIGNS.get(condition.comparison, condition.comparison.value)
    return (
        condition.column
        + sign
        + (join_values(condition.values) if sign in ("=", "!=") else condition.values[0])
    )
