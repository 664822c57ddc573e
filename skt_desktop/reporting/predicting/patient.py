"""One new patient's prediction, with its reasons: for the Predict tab and for a page of PDF."""

import re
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
from skt_desktop.core.text import DISCLAIMER, TIMES, counted, listed, plain, risk_text
from skt_desktop.learners.explanation import MISSING, HasTerms
from skt_desktop.learners.inputs import FEWEST_GAPS
from skt_desktop.prediction.model import OutcomeModel, widened
from skt_desktop.prediction.scoring import Scores
from skt_desktop.reporting.contributions import MOST_BARS, changes_figure, contributions_figure
from skt_desktop.reporting.nomogram import Nomogram
from skt_desktop.reporting.nomogram_plot import nomogram_figure
from skt_desktop.reporting.predicting.about import cautions_of, headline, origin_of, summary_of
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
    """Of the one row of `scores`, which was not refused. Of several classes, the predicted one is explained.

    The `assumed` values are typical ones, not the patient's own.
    """
    predicted, low, high = (np.ravel(each) for each in (scores.predicted, scores.low, scores.high))
    k, patient = int(model.classes_of(scores.predicted)[0]) if model.target.classes else 0, scores.frame
    figure, weights = (_by_terms if isinstance(model.estimator, HasTerms) else _by_what_if)(model, patient, k)
    ranked = sorted(model.inputs, key=lambda each: -weights[each.name])
    return Assessment(
        _tiles(model, predicted, k, low[k], high[k]),
        _sentences(model, predicted, k),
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
    return as_labelled(model, " ".join(["Be wary:", *notes])) if notes else ""


def as_labelled(model: OutcomeModel, text: str) -> str:
    """With each quoted column called what the form calls it."""
    captions = {f"'{each.name}'": f"'{each.caption}'" for each in model.inputs if f"'{each.name}'" in text}
    pattern = "|".join(map(re.escape, captions))
    return re.sub(pattern, lambda found: captions[found[0]], text) if captions else text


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


def _tiles(model: OutcomeModel, predicted: Floats, k: int, low: float, high: float) -> tuple[Tile, ...]:
    target, name = model.target, scores_of(model.target)[k].name
    interval = (
        "this model gives no interval"
        if np.isnan(low)
        else f"95% CI {_shown(model, low)} to {_shown(model, high)}"
    )
    doubt = "The interval is the model’s uncertainty about the average of patients with these values."
    label = f"Risk of {name or target.label}" if target.levels else f"Predicted {target.label}"
    tiles = [Tile(label, f"{_shown(model, predicted[k])} {model.outcome_unit}".strip(), interval, doubt)]
    if target.levels:
        place = int(model.classes_of(predicted[None] if target.classes else predicted)[0])
        if model.threshold:
            rule = f"risk {'≥' if place else '<'} threshold {risk_text(model.threshold)}"
        else:
            counts = model.provenance.counts
            rule = f"{predicted[place] * counts.sum() / counts[place]:.1f} times its usual risk"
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
    rank, count = min(max(round(100 * own.share_below(predicted[k])), 1), 99), own.counts.sum()
    meaning = f"It is higher than about {rank} in 100 of the {count:,} predictions made in validation."
    label = f"Rank for {name}" if name else "Rank in the cohort"
    return (*tiles, Tile(label, _ordinal(rank), f"percentile of {count:,}", meaning))


def _ordinal(number: int) -> str:
    ending = "th" if number // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _sentences(model: OutcomeModel, predicted: Floats, k: int) -> str:
    target, counts = model.target, model.provenance.counts
    if target.classes:
        names = [score.name for score in scores_of(target)]
        order = np.argsort(-predicted, kind="stable")
        risks = [f"{risk_text(predicted[j])} for {names[j]}" for j in order]
        although = f", although {names[order[0]]} is likelier" * bool(predicted[order[0]] > predicted[k])
        return (
            f"The risks are {listed(risks, most=len(risks), quote='')}. The predicted class is the one whose "
            f"risk is the greatest multiple of its share in training: {names[k]}, with "
            f"{risk_text(predicted[k])} against {risk_text(counts[k] / counts.sum())}{although}."
        )
    if not target.levels:
        mean = plain(model.provenance.outcome_mean)
        return f"The mean {target.column} was {mean} among those that the model learned from."
    usual = 1000 * counts[1] / counts.sum()
    return (
        f"Of 1,000 patients like this one, the model expects {1000 * predicted[0]:,.0f} to have "
        f"{target.label}. Among those that it learned from, {usual:,.0f} in 1,000 did."
    )


def _title(model: OutcomeModel, k: int) -> str:
    of_class = f" of {name}" if (name := scores_of(model.target)[k].name) else ""
    return f"What raised and lowered the {'risk' if model.target.levels else 'prediction'}{of_class}"


def _by_terms(model: OutcomeModel, patient: pd.DataFrame, k: int) -> tuple[Figure, dict[str, float]]:
    estimator, target = model.estimator, model.target
    whole = widened(estimator, patient)
    weights = {each.name: 0.0 for each in model.inputs}
    for term, part in zip(estimator.terms_, contributions_by_score(estimator, whole)[0, :, k], strict=True):
        weights.update({name: weights[name] + abs(part) for name in term})
    figure = contributions_figure(estimator, target, whole, k, _title(model, k), target.label)
    scale, _, sums = figure.x.label.partition(": baseline")
    note = f"Baseline{sums}. {figure.note}".strip()
    captions = {each.name: each.caption for each in model.inputs}
    bars = tuple(
        TIMES.join(captions.get(name, name) + sign + value for name, sign, value in parts)
        for parts in ([part.rpartition(" = ") for part in bar.split(TIMES)] for bar in figure.y.categories)
    )
    x, y = replace(figure.x, label=scale), replace(figure.y, categories=bars)
    return replace(figure, x=x, y=y, note=note), weights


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
    labels = tuple(f"{model.inputs[j].caption} = {_value_text(model.inputs[j], patient)}" for j in order)
    axis = "Change in risk, in percentage points" if target.levels else f"Change in {target.column}"
    figure = changes_figure(
        _title(model, k), target.label, axis, labels, changes[order], scores_of(target)[k].colour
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
    title = "Where this patient stands" + f" for {score.name}" * bool(score.name)
    return Figure(title, target.label, Axis(across), Axis("% of the cohort"), tuple(marks))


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
    blocks.append(Paragraph(f"{origin_of(model)} {summary_of(model)} {headline(model)}"))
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
