"""One new patient's prediction, with its reasons: for the Predict tab and for a page of PDF."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import batched

import numpy as np
import pandas as pd

from skt_desktop import __version__
from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Line
from skt_desktop.core.report import Block, Figures, Paper, Paragraph, Report, Table, Tile, Tiles
from skt_desktop.core.text import DISCLAIMER, counted, listed, percent, plain, risk_text
from skt_desktop.learners.explanation import MISSING, HasTerms
from skt_desktop.learners.inputs import FEWEST_GAPS
from skt_desktop.prediction.model import OutcomeModel, widened
from skt_desktop.prediction.scoring import Scores
from skt_desktop.reporting.contributions import MOST_BARS, changes_figure, contributions_figure
from skt_desktop.reporting.nomogram import Nomogram
from skt_desktop.reporting.nomogram_plot import nomogram_figure
from skt_desktop.reporting.predicting.about import cautions_of, headline, origin_of
from skt_desktop.reporting.risk_plots import steps
from skt_desktop.reporting.scores import contributions_by_score, scores_of
from skt_desktop.tables.admission import Input
from skt_desktop.validation.estimates import find_estimate

MOST_LISTED = 24
LONGEST_CELL = 32
LONGEST_WARNING = 520
WHAT_IF = "Each bar sets this value against a typical one, all else unchanged. The bars need not add up."


@dataclass(frozen=True, eq=False)
class Assessment:
    """`values` are the patient's, as text, with those that mattered most first."""

    tiles: tuple[Tile, ...]
    text: str
    flags: str
    figures: tuple[Figure, ...]
    values: Mapping[str, str]


def assess(model: OutcomeModel, scores: Scores, assumed: Sequence[str] = ()) -> Assessment:
    """Of the one row of `scores`, which was not refused. Of several classes, the likeliest is explained.

    The `assumed` values are typical ones, not the patient's own.
    """
    predicted, low, high = (np.ravel(each) for each in (scores.predicted, scores.low, scores.high))
    k, patient = int(predicted.argmax()), scores.frame
    figure, weights = (_by_terms if isinstance(model.estimator, HasTerms) else _by_what_if)(model, patient, k)
    ranked = sorted(model.inputs, key=lambda each: -weights[each.name])
    return Assessment(
        _tiles(model, predicted, low[k], high[k]),
        _sentences(model, predicted),
        _flags(model, scores, assumed),
        (figure, _standing_figure(model, k, predicted[k])),
        {each.caption: _value_text(each, patient) + " (assumed)" * (each.name in assumed) for each in ranked},
    )


def _flags(model: OutcomeModel, scores: Scores, assumed: Sequence[str]) -> str:
    notes = [f"Typical values were assumed for {listed(assumed)}."] if assumed else []
    if status := str(scores.status[0]).partition(": ")[2]:
        notes.append(f"{status}.")
    values = [(each, scores.frame[each.name].iloc[0]) for each in model.inputs]
    if any(isinstance(value, float) and (value < each.low or value > each.high) for each, value in values):
        notes.append("Check the value and its unit.")
    if rare := [each.name for each, value in values if pd.isna(value) and each.gaps < FEWEST_GAPS]:
        notes.append(
            f"Training had too few gaps in {listed(rare)} to learn from, so the usual patient stands in."
        )
    return " ".join(["Take care:", *notes]) if notes else ""


def patient_nomogram(model: OutcomeModel, nomogram: Nomogram, scores: Scores) -> Figure:
    parts = model.estimator.contributions(widened(model.estimator, scores.frame))[0]
    own = {
        name: (scores.frame[name].iloc[0], part)
        for (name,), part in zip(model.estimator.terms_, parts, strict=True)
    }
    return nomogram_figure(nomogram, own)


def _value_text(known: Input, patient: pd.DataFrame) -> str:
    return MISSING if pd.isna(value := patient[known.name].iloc[0]) else known.text(value)


def _shown(model: OutcomeModel, value: float) -> str:
    return risk_text(value) if model.target.levels else plain(value)


def _tiles(model: OutcomeModel, predicted: Floats, low: float, high: float) -> tuple[Tile, ...]:
    target, k = model.target, int(predicted.argmax())
    interval = (
        "this model gives no interval"
        if np.isnan(low)
        else f"95% CI {_shown(model, low)} to {_shown(model, high)}"
    )
    doubt = "The interval is the model’s uncertainty about the average of patients with these values."
    label = (
        f"Risk of {scores_of(target)[k].name or target.label}"
        if target.levels
        else f"Predicted {target.label}"
    )
    tiles = [Tile(label, f"{_shown(model, predicted[k])} {model.outcome_unit}".strip(), interval, doubt)]
    if target.levels:
        place = int(model.classes_of(predicted[None] if target.classes else predicted)[0])
        if model.threshold:
            rule = f"{'at or above' if place else 'below'} the threshold, {risk_text(model.threshold)}"
        else:
            counts = model.provenance.counts
            rule = f"at {predicted[place] * counts.sum() / counts[place]:.1f} times its usual risk"
        tiles.append(
            Tile("Predicted class", target.levels[place], rule, "By the rule that the validation used.")
        )
    else:
        error = find_estimate(model.estimates, "mae")
        tiles.append(
            Tile(
                "Usual error", f"±{plain(error.value)}", "mean absolute, in validation", error.measure.meaning
            )
        )
    own = model.distributions[k]
    share, among = percent(own.share_below(predicted[k])), f"of {own.counts.sum():,} predictions"
    return (
        *tiles,
        Tile(
            "Place in the cohort",
            f"Above {share}",
            among,
            "Among the patients on whom the model was validated.",
        ),
    )


def _sentences(model: OutcomeModel, predicted: Floats) -> str:
    target, counts = model.target, model.provenance.counts
    if target.classes:
        names = [score.name for score in scores_of(target)]
        risks = [f"{risk_text(predicted[k])} for {names[k]}" for k in np.argsort(-predicted, kind="stable")]
        return f"The risks are {listed(risks, most=len(risks), quote='')}."
    if not target.levels:
        mean = plain(model.provenance.outcome_mean)
        return f"The mean {target.column} was {mean} among those that the model learned from."
    usual = 1000 * counts[1] / counts.sum()
    return (
        f"Of 1,000 patients like this one, the model expects {1000 * predicted[0]:,.0f} to have "
        f"{target.label}. Among those that it learned from, {usual:,.0f} in 1,000 did."
    )


def _title(model: OutcomeModel) -> str:
    return f"What raised and lowered the {'risk' if model.target.levels else 'prediction'}"


def _by_terms(model: OutcomeModel, patient: pd.DataFrame, k: int) -> tuple[Figure, dict[str, float]]:
    estimator, target = model.estimator, model.target
    whole = widened(estimator, patient)
    weights = {each.name: 0.0 for each in model.inputs}
    for term, part in zip(estimator.terms_, contributions_by_score(estimator, whole)[0, :, k], strict=True):
        weights.update({name: weights[name] + abs(part) for name in term})
    figure = contributions_figure(estimator, target, whole, k, _title(model), target.label)
    scale, _, sums = figure.x.label.partition(": baseline")
    note = f"Baseline{sums}. {figure.note}".strip()
    return replace(figure, x=replace(figure.x, label=scale), note=note), weights


def _by_what_if(model: OutcomeModel, patient: pd.DataFrame, k: int) -> tuple[Figure, dict[str, float]]:
    target, count = model.target, len(model.inputs)
    columns = {
        each.name: [each.typical if row == place else patient[each.name].iloc[0] for row in range(count + 1)]
        for place, each in enumerate(model.inputs)
    }
    frame = widened(model.estimator, pd.DataFrame(columns, index=range(count + 1)))
    predicted = model.estimator.predict_interval(frame).predicted.reshape(count + 1, -1)[:, k]
    changes = (predicted[-1] - predicted[:-1]) * (100 if target.levels else 1)
    order = np.argsort(-np.abs(changes), kind="stable")[:MOST_BARS]
    labels = tuple(f"{model.inputs[j].name} = {_value_text(model.inputs[j], patient)}" for j in order)
    axis = "Change in risk, in percentage points" if target.levels else f"Change in {target.column}"
    figure = changes_figure(
        _title(model), target.label, axis, labels, changes[order], scores_of(target)[k].colour
    )
    return replace(figure, note=WHAT_IF), dict(zip(columns, np.abs(changes), strict=True))


def _standing_figure(model: OutcomeModel, k: int, value: float) -> Figure:
    own, target, score = model.distributions[k], model.target, scores_of(model.target)[k]
    unit, heights = 100 if target.levels else 1, 100 * own.counts / own.counts.sum()
    marks = steps("cohort", "The cohort, held out", heights, unit * own.edges, score.colour)
    upright = np.array([0, 1.05 * heights.max()])
    if model.threshold:
        at = np.full(2, unit * model.threshold)
        marks.append(
            Line(key="threshold", label="Threshold", x=at, y=upright, dashed=True, colour=Colour.GUIDE)
        )
    marks.append(
        Line(key="patient", label="This patient", x=np.full(2, unit * value), y=upright, colour=Colour.INK)
    )
    across = f"Risk of {score.name or 'the event'} (%)" if target.levels else f"Predicted {target.column}"
    return Figure(
        "Where this patient stands", target.label, Axis(across), Axis("% of the cohort"), tuple(marks)
    )


def patient_report(model: OutcomeModel, assessment: Assessment, paper: Paper) -> Report:
    cells = [
        (_cut(name, 2 * LONGEST_CELL), _cut(text, LONGEST_CELL)) for name, text in assessment.values.items()
    ]
    rows = tuple(
        (*pair[0], *(pair[1] if len(pair) > 1 else ("", "")))
        for pair in batched(cells[:MOST_LISTED], 2, strict=False)
    )
    blocks: list[Block] = [
        Paragraph(f"Patient: {'_' * 48}"),
        Tiles(assessment.tiles),
        Paragraph(assessment.text),
    ]
    blocks += [Paragraph(_cut(assessment.flags, LONGEST_WARNING), is_warning=True)] * bool(assessment.flags)
    blocks += [Table(("Predictor", "Value") * 2, rows)] * bool(rows)
    if rest := len(cells[MOST_LISTED:]):
        blocks.append(Paragraph(f"The model also used {counted(rest, 'value')} that mattered less here."))
    blocks += [Figures((figure,)) for figure in assessment.figures]
    blocks.append(Paragraph(f"{origin_of(model)} {model.provenance.summary} {headline(model)}"))
    if cautions := cautions_of(model):
        blocks.append(Paragraph(_cut(" ".join(["Be wary:", *cautions]), LONGEST_WARNING), is_warning=True))
    subtitle = f"{model.title} · {date.today():%Y-%m-%d} · SKT {__version__}"
    return Report(
        "Prediction for one patient",
        subtitle,
        model.title,
        (*blocks, Paragraph(DISCLAIMER)),
        (),
        paper=paper,
        is_one_page=True,
    )


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
