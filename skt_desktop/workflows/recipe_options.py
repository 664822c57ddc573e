"""A recipe and its outcome, spelled as the options of `skt fit`."""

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
from skt_desktop.tables.roles import Roles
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


def recipe_options(dataset: Dataset, roles: Roles, target: Target) -> tuple[list[Option], bool]:
    """And whether they are sure to make the same table."""
    options: list[Option] = []
    for change, shown in zip(dataset.recipe, reported_recipe(dataset, roles.patient), strict=True):
        options += _options(change.step, is_private=shown != change.text)
    made = [step for step in dataset.steps if isinstance(step, MakeBinary | EventBy)]
    if not made:
        options += [("outcome", target.column), *[("event", target.event)] * bool(target.event)]
        if roles.continuous is not None:
            options.append(("outcome-type", "continuous" if roles.continuous else "classes"))
    elif isinstance(made[0], EventBy):
        options += [("outcome", made[0].column), ("event", made[0].event)]
    places = [ORDER.index(type(step)) for step in dataset.steps if type(step) in ORDER]
    is_one_outcome = not made or (
        (made[-1].name, "yes") == (target.column, target.event)
        and [(step.column, step.event) for step in made[1:] if isinstance(step, EventBy)]
        == [(step.name, "yes") for step in made[:-1] if isinstance(step, MakeBinary)]
        and len(made) <= 2
        and len({type(step) for step in made}) == len(made)
    )
    return options, is_one_outcome and places == sorted(places) and all(map(_is_read_plainly, dataset.steps))


def _is_read_plainly(step: Step) -> bool:
    """The command reads another table with no option but the missing codes, and names the sites itself."""
    if not isinstance(step, Append | Join) or not step.other.reading:
        return True
    is_named_plainly = isinstance(step, Join) or step.site_column == "Site"
    return is_named_plainly and replace(step.other.reading.given, missing=AS_FOUND.missing) == AS_FOUND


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
