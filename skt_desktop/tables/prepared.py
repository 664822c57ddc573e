"""A dataset with its roles, as it is opened and as steps change it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import category_key
from skt_desktop.tables import examples
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.example_list import PREFIX
from skt_desktop.tables.expected import NOTHING, Expected
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.reading import AS_FOUND, Options, Source
from skt_desktop.tables.recipe.editing import NEW_COLUMNS, with_step
from skt_desktop.tables.recordings.formats import are_recordings
from skt_desktop.tables.roles import Roles, default_roles
from skt_desktop.tables.target import class_counts


class Prepared(NamedTuple):
    dataset: Dataset
    roles: Roles

    def with_step(self, step: Step) -> Prepared:
        dataset = with_step(self.dataset, step)
        return Prepared(dataset, carry_roles(self.roles, self.dataset, dataset))


def load(source: str | Source, options: Options = AS_FOUND, monitor: Monitor = UNWATCHED) -> Prepared:
    """With the safe defaults, from a file's path, a pasted table, recordings or `example:NAME`."""
    if isinstance(source, str) and source.startswith(PREFIX):
        return Prepared(*examples.load_example(source.removeprefix(PREFIX), monitor))
    dataset = read_source(Path(source) if isinstance(source, str) else source, options, monitor)
    return Prepared(dataset, default_roles(dataset))


def read_source(
    source: Source, options: Options, monitor: Monitor = UNWATCHED, expected: Expected = NOTHING
) -> Dataset:
    """A table as it is, or recordings as their features."""
    if not isinstance(source, Path) or not are_recordings(source):
        return read_dataset(source, options, monitor, expected)
    if replace(options, missing=AS_FOUND.missing) != AS_FOUND:
        raise SettingError(
            "Recordings take no options for reading a table. Describe them in recordings.toml."
        )
    # Importing SciPy's filters takes longer than reading most tables.
    from skt_desktop.tables.recordings.batch import measured
    from skt_desktop.tables.recordings.survey import Sought, survey

    return measured(survey(Sought((source,)), monitor.part(0, 0)), monitor)


def carry_roles(roles: Roles, old: Dataset, new: Dataset) -> Roles:
    """Roles stay where their columns and values do. A column that a new step made is the outcome."""
    roles, columns = _carry_outcome(roles, old, new), new.columns
    if roles.patient not in columns:
        # A column that has just become an identifier may be the patient's, as it would be on opening.
        found = default_roles(new).patient
        is_news = found not in (default_roles(old).patient, roles.outcome)
        roles = replace(roles, patient=found if is_news else None)
    unchanged = {
        name for name in roles.used if name in columns and columns[name].kind is old.columns[name].kind
    }
    return replace(roles, used=frozenset(unchanged))


def _carry_outcome(roles: Roles, old: Dataset, new: Dataset) -> Roles:
    if made := [step for step in new.steps if isinstance(step, NEW_COLUMNS) and step not in old.steps]:
        return roles.with_outcome(made[-1].name)
    if roles.outcome is None:
        return roles
    if roles.outcome not in new.columns:
        sources = old.columns[roles.outcome].sources
        return roles.with_outcome(next((name for name in sources[:1] if name in new.columns), None))
    outcome = new.columns[roles.outcome]
    values = map(category_key, class_counts(outcome)) if outcome.distinct == 2 else ()
    event = roles.event if category_key(roles.event) in values else None
    return replace(roles, event=event, continuous=roles.continuous if outcome.is_numeric else None)
