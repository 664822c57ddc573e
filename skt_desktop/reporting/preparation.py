"""How the table became the cohort: its reading, the recipe, and what the data check said."""

from collections.abc import Collection, Sequence

from skt_desktop.core.report import Bullets, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed
from skt_desktop.reporting.findings import Study
from skt_desktop.tables.checks.concerns import Concern, Topic
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recipe.privacy import reported_recipe

# The notes on the data already count what these left out.
SETTLED = (Topic.GIVEAWAY, Topic.CONSTANT)


def open_concerns(study: Study) -> list[Concern]:
    """Those about the rows, or about a column that the model was given."""
    cohort = study.plan.cohort
    used = {cohort.target.column, *(column.name for column in cohort.predictors)}
    return [
        concern
        for concern in study.concerns
        if concern.topic not in SETTLED
        and (concern.topic is not Topic.IDENTIFIER or used & {*concern.columns})
    ]


def data_notes(study: Study) -> tuple[str, ...]:
    plan, external = study.plan, study.plan.external
    if external is None:
        return plan.cohort.notes
    lacking = [f"It cannot supply {listed([*external.unusable])}."] if external.unusable else []
    return (*plan.cohort.notes, *(f"In the test file: {note}" for note in (*plan.tested.notes, *lacking)))


def preparation_sections(study: Study, used: Sequence[str]) -> list[Section]:
    dataset, cohort, notes = study.dataset, study.plan.cohort, data_notes(study)
    size = (
        f"The table has {counted(len((dataset.unedited or dataset).columns), 'column')}, and the model was "
        f"offered {counted(len(cohort.predictors), 'predictor')}."
    )
    changes = Bullets(notes) if notes else Paragraph("No row or column was left out.")
    sections = [Section("Notes on the data", (Paragraph(size), changes))]
    sections += recipe_sections(dataset, study.roles.patient)
    if labels := labels_of(dataset, {*used, cohort.target.column}):
        sections.append(Section("Labels", (Table(("Column", "Label"), labels),)))
    return sections


def recipe_sections(dataset: Dataset, patient: str | None) -> list[Section]:
    steps = tuple((str(place), text) for place, text in enumerate(reported_recipe(dataset, patient), start=1))
    return [Section("Recipe", (Table(("Step", "What was done to the table"), steps),))] if steps else []


def labels_of(dataset: Dataset, names: Collection[str]) -> tuple[tuple[str, str], ...]:
    return tuple((c.name, c.caption) for c in dataset.columns.values() if c.name in names and c.label)


def check_sections(study: Study) -> list[Section]:
    rows = tuple((concern.topic.value, concern.text) for concern in open_concerns(study))
    return [Section("Data check", (Table(("Topic", "What was seen"), rows),))] if rows else []
