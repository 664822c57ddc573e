"""A run's model taken out of its project, and its file."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import category_key, listed
from skt_desktop.learners.exploring.base import Explorer
from skt_desktop.prediction.model import Distribution, OutcomeModel, Provenance, widened
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.predicting.about import about_section
from skt_desktop.storage.archive import MODEL, refusing_damage
from skt_desktop.storage.files import read_value, records_in, write_value
from skt_desktop.tables.admission import Input
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.numbers import MISSING_CODES
from skt_desktop.tables.recipe.column_changes import MergeCategories
from skt_desktop.tables.recipe.editing import NEW_COLUMNS, column_changes
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.recipe.privacy import is_private, reported_recipe
from skt_desktop.tables.recipe.replay import with_steps
from skt_desktop.tables.target import outcome_values
from skt_desktop.workflows.project import Run
from skt_desktop.workflows.vocabulary import VOCABULARY
from skt_desktop.workflows.writing import Writer

PROBES = 8
TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class ModelFile:
    """The model must give the `answers` for made-up patients whose values are the `probes`."""

    model: OutcomeModel
    probes: tuple[tuple[float | str, ...], ...]
    answers: Floats


def model_of(run: Run, monitor: Monitor = UNWATCHED) -> OutcomeModel:
    findings = run.findings
    dataset, cohort, held_out, target = (
        findings.dataset,
        findings.cohort,
        findings.held_out,
        findings.cohort.target,
    )
    changes = column_changes(dataset, [target.column, *(each.name for each in findings.inputs)])
    monitor.check()
    predicted = held_out.by_row().predicted
    outcomes = outcome_values(dataset.columns[target.column], target)
    outcomes = outcomes[~np.isnan(outcomes)]
    provenance = Provenance(
        dataset.name,
        run.made_at[:10],
        np.bincount(cohort.y.astype(np.intp)) if target.levels else np.array([len(cohort.y)]),
        float(cohort.y.mean()),
        tuple(each.reading.digest for each in (dataset, *dataset.appended) if each.reading),
        (len(outcomes), float(outcomes.mean())),
        run.results.overview.text,
        run.results.overview.cautions,
        tuple(reported_recipe(dataset, run.request.roles.patient, quotes_nothing=True)),
        (("Method", findings.learner.label), *findings.settings_of(findings.model)),
    )
    return OutcomeModel(
        f"{run.name} ({run.title})" if run.name else run.title,
        findings.learner,
        findings.model,
        target,
        "" if target.levels else dataset.columns[target.column].unit,
        findings.inputs,
        _expected(findings, changes),
        dataset.reading.given.missing if dataset.reading else MISSING_CODES,
        changes,
        {step.name: _sources(dataset, step) for step in changes if isinstance(step, NEW_COLUMNS)},
        run.request.roles.patient,
        held_out.threshold if target.event else None,
        held_out.source,
        findings.estimates,
        tuple(
            Distribution.of(each, are_risks=bool(target.levels))
            for each in predicted.reshape(len(predicted), -1).T
        ),
        provenance,
        _holdings(findings, changes),
    )


def _sources(dataset: Dataset, step: MakeBinary | EventBy) -> tuple[Input, ...]:
    """As they were when the step ran. A test for gaps needs none, and may be of a private column."""
    if isinstance(step, MakeBinary) and not step.condition.values:
        return ()
    before = with_steps(dataset, dataset.steps[: dataset.steps.index(step)])
    columns = [column for name in step.sources if (column := before.column(name)).distinct]
    return tuple(Input.of(column, column.values) for column in columns)


def _expected(findings: Findings, changes: tuple[Step, ...]) -> Expected:
    dataset, target = findings.dataset, findings.cohort.target
    first = (dataset.unedited or dataset).columns

    def kind_of(name: str) -> ColumnKind:
        column, at_first = dataset.columns[name], first.get(name, dataset.columns[name])
        if column.kind in (ColumnKind.DATE, ColumnKind.NUMBER) and any(
            each.kind is ColumnKind.DATE and not each.is_numeric for each in (column, at_first)
        ):
            return ColumnKind.DATE
        return ColumnKind.NUMBER if column.is_numeric else ColumnKind.CATEGORY

    sources = [
        dataset.column(name).name
        for step in changes
        if isinstance(step, NEW_COLUMNS)
        for name in step.sources
    ]
    kinds = {name: kind_of(name) for name in (*sources, *(each.name for each in findings.inputs))}
    kinds[target.column] = ColumnKind.CATEGORY if target.levels else ColumnKind.NUMBER
    return Expected(
        {category_key(name): kind for name, kind in kinds.items()},
        {
            category_key(e.name): frozenset(map(category_key, e.categories))
            for e in findings.inputs
            if e.categories
        },
    )


def _holdings(findings: Findings, changes: tuple[Step, ...]) -> str:
    """Worked out from everything that a file would hold."""
    records = records_in(findings.model, VOCABULARY)
    if any(getattr(each, "holds_rows", False) for each in records):
        return "training patients’ rows, or averages of a very few"
    # A model may keep the categories of a predictor that it went on to drop.
    labels = {
        label for each in records if not isinstance(each, Explorer) for label in getattr(each, "labels", ())
    }
    used, dataset = {each.name for each in findings.inputs}, findings.dataset
    named = [
        column.name
        for column in findings.cohort.predictors
        if _may_name_patients(dataset, column)
        and (column.name in used or not labels.isdisjoint(column.cells.texts))
    ]
    merged = (step.column for step in changes if isinstance(step, MergeCategories))
    named += [name for name in dict.fromkeys(merged) if name not in named and is_private(dataset, [name])]
    return f"values of {listed(named, most=3)}, which may name patients" if named else ""


def _may_name_patients(dataset: Dataset, column: Column) -> bool:
    """Numbers may only if they are, or were read as, an identifier."""
    if not column.is_numeric:
        return is_private(dataset, [column.name])
    at_first = (dataset.unedited or dataset).columns.get(column.name, column)
    return ColumnKind.IDENTIFIER in (column.kind, at_first.kind)


def model_writer(model: OutcomeModel, monitor: Monitor = UNWATCHED) -> Writer:
    random = np.random.default_rng(0)
    probes = tuple(_made_up(each, random) for each in model.inputs)
    content = ModelFile(model, probes, _answers(model, probes))
    return partial(write_value, value=content, kind=MODEL, vocabulary=VOCABULARY, monitor=monitor)


def _made_up(known: Input, random: np.random.Generator) -> tuple[float | str, ...]:
    if known.categories:
        return tuple(known.categories[k] for k in random.integers(len(known.categories), size=PROBES))
    return tuple(random.uniform(*known.usual, PROBES).tolist())


def _answers(model: OutcomeModel, probes: tuple[tuple[float | str, ...], ...]) -> Floats:
    frame = pd.DataFrame(
        dict(zip((each.name for each in model.inputs), probes, strict=True)), index=range(PROBES)
    )
    return model.estimator.predict_interval(widened(model.estimator, frame)).predicted


def open_model(path: Path, monitor: Monitor = UNWATCHED) -> OutcomeModel:
    content = read_value(path, ModelFile, MODEL, VOCABULARY, monitor)
    with refusing_damage(path, MODEL):
        answers = _answers(content.model, content.probes)
        is_right = np.allclose(
            answers, content.answers, rtol=TOLERANCE, atol=TOLERANCE * np.abs(answers).max()
        )
        about_section(content.model)
    if not is_right:
        raise FileError(
            f"'{path.name}' does not give the predictions that were saved with it, so it must not be used. "
            "Save the model again from its project."
        )
    return content.model
