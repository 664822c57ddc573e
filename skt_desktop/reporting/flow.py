"""How many rows there were at each stage, from the file to the model and its test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.report import Block, Bullets, Paragraph, Section, Table
from skt_desktop.core.text import counted
from skt_desktop.reporting.findings import Findings
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.notes import count_unmeasured
from skt_desktop.validation.held_out import HeldOut

MOST_REASONS = 8


@dataclass(frozen=True)
class Stage:
    """Rows that are left out count below zero. A stage that is a `cohort` has its patients counted too."""

    name: str
    rows: int
    cohort: Cohort | None = None


def stages(dataset: Dataset, held_out: HeldOut) -> list[Stage]:
    plan, external = held_out.plan, held_out.plan.external
    outcome = plan.cohort.target.column
    usable = dataset.row_count - dataset.columns[outcome].gaps - count_unmeasured(dataset, outcome)
    found = _reading(dataset, "the table", usable, outcome)
    if plan.is_separate and not external:
        found.append(
            Stage("Left out: the same as a test row", len(plan.cohort.y) + len(plan.tested.y) - usable)
        )
    learning = "For training the model" if plan.is_separate else "For building and validating the model"
    found.append(Stage(learning, len(plan.cohort.y), plan.cohort))
    if external:
        found += _reading(external.dataset, "the test file", len(plan.tested.y) + external.copies, outcome)
        found.append(Stage("Left out: the same as a training row", -external.copies))
        found.append(Stage("Left out: refused by the model", held_out.row_count - len(plan.tested.y)))
    if plan.is_separate:
        found.append(Stage("For testing the model", held_out.row_count, held_out.scored_cohort()))
    return [stage for stage in found if stage.rows]


def _reading(dataset: Dataset, name: str, usable: int, outcome: str) -> list[Stage]:
    empty = count_unmeasured(dataset, outcome)
    read, whole = ((each or dataset).row_count for each in (dataset.origin, dataset.unedited))
    return [
        Stage(f"Read from {name}", read),
        Stage("Appended from other tables", whole - read),
        Stage("Left out: by a filter", dataset.row_count - whole),
        Stage("Left out: no outcome", usable + empty - dataset.row_count),
        Stage("Left out: the recording gave no numbers", -empty),
    ]


def flow_section(dataset: Dataset, held_out: HeldOut) -> Section:
    target, rows = held_out.target, []
    for stage in stages(dataset, held_out):
        cohort = stage.cohort
        events = [f"{cohort.y.sum():,.0f}" if cohort else ""] * bool(target.event)
        patients = f"{cohort.patient_count:,}" if cohort else ""
        rows.append((stage.name, f"{stage.rows:,}".replace("-", "−"), patients, *events))
    header = ("Stage", "Rows", "Patients", *["Rows with the event"] * bool(target.event))
    blocks: list[Block] = [Table(header, tuple(rows), numeric=tuple(range(1, len(header))))]
    if refused := held_out.refused:
        text = (
            "The model gives no prediction for a row unlike any that it learned from. A row may have "
            "several reasons:"
        )
        reasons = sorted(refused, key=lambda why: -refused[why].sum())
        lines = tuple(f"In {counted(int(refused[why].sum()), 'row')}, {why}." for why in reasons)
        blocks += [Paragraph(text), Bullets.first(lines, MOST_REASONS)]
    return Section("Flow of patients", tuple(blocks))


def flow_table(findings: Findings) -> pd.DataFrame:
    has_events = bool(findings.cohort.target.event)
    rows = [
        (
            s.name,
            s.rows,
            s.cohort and s.cohort.patient_count,
            s.cohort.y.sum() if s.cohort and has_events else None,
        )
        for s in stages(findings.dataset, findings.held_out)
    ]
    table = pd.DataFrame(rows, columns=["stage", "rows", "patients", "events"])
    return table.astype({"patients": "Int64", "events": "Int64"})


def refused_table(findings: Findings) -> pd.DataFrame:
    places, refused = findings.held_out.cohort.rows + 1, findings.held_out.refused
    rows = sorted(
        (place, why) for why, own in refused.items() for place in places[np.flatnonzero(own)].tolist()
    )
    return pd.DataFrame(rows, columns=["row", "reason"])
