"""How the table became the cohort: its reading, the recipe, and what the data check said."""

from skt_desktop.core.report import Bullets, Paragraph, Section, Table
from skt_desktop.core.text import counted
from skt_desktop.reporting.findings import Findings
from skt_desktop.tables.checks.concerns import Concern, Topic
from skt_desktop.tables.recipe.privacy import reported_recipe

# The notes on the data already count what these left out.
SETTLED = (Topic.GIVEAWAY, Topic.CONSTANT)


def open_concerns(findings: Findings) -> list[Concern]:
    """Those about the rows, or about a column that the model was given."""
    cohort = findings.cohort
    used = {cohort.target.column, *(column.name for column in cohort.predictors)}
    return [
        concern
        for concern in findings.concerns
        if concern.topic not in SETTLED
        and (concern.topic is not Topic.IDENTIFIER or used & {*concern.columns})
    ]


def preparation_sections(findings: Findings) -> tuple[Section, ...]:
    dataset, cohort = findings.dataset, findings.cohort
    read = dataset.unedited or dataset
    size = (
        f"The table has {counted(read.row_count, 'row')} and {counted(len(read.columns), 'column')}. "
        f"The model was offered {counted(len(cohort.y), 'row')} and "
        f"{counted(len(cohort.predictors), 'predictor')}."
    )
    changes = Bullets(cohort.notes) if cohort.notes else Paragraph("No row or column was left out.")
    sections = [Section("Notes on the data", (Paragraph(size), changes))]
    if dataset.recipe:
        texts = reported_recipe(dataset, findings.patient_column)
        steps = tuple((str(place), text) for place, text in enumerate(texts, start=1))
        sections.append(Section("Recipe", (Table(("Step", "What was done to the table"), steps),)))
    if concerns := open_concerns(findings):
        rows = tuple((concern.topic.value, concern.text) for concern in concerns)
        sections.append(Section("Data check", (Table(("Topic", "What was seen"), rows),)))
    used = {name for term in getattr(findings.model, "terms_", ()) for name in term} | {cohort.target.column}
    if labels := [(c.name, c.caption) for c in dataset.columns.values() if c.name in used and c.label]:
        sections.append(Section("Labels", (Table(("Column", "Label"), tuple(labels)),)))
    return tuple(sections)
