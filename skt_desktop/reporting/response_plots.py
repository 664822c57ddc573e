"""Dose-response and partial-dependence plots, and the words that say how to read them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Colour, Line, Mark, Points, Spans
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.text import listed, plain
from skt_desktop.learners.explanation import Response, number_label
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.coefficient_lines import is_stepwise
from skt_desktop.reporting.curves import MOST_BARS, data_ticks
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.grids import counts_on, usual_range
from skt_desktop.reporting.halfway import halfway_points, halfway_text, normalised_slope
from skt_desktop.reporting.intervals import whisker_places
from skt_desktop.reporting.rates import binned, rate_points
from skt_desktop.reporting.responses import BACKGROUND_ROWS, MOST_DRAWN, responding_predictors
from skt_desktop.reporting.scores import scores_of


def responses_guide(findings: Findings) -> str:
    target, count = findings.cohort.target, len(responding_predictors(findings))
    subject = (
        "each class’s risk"
        if target.classes
        else "the risk"
        if target.event
        else f"the predicted {target.column}"
    )
    if isinstance(findings.model, LinearPredictor):
        text = (
            f"Each plot shows {subject} along one predictor, with the others held at their averages. Where "
            "predictors are correlated, such a patient may not exist."
            if count > 1
            else f"The plot shows {subject} along the model’s one predictor."
        )
        if findings.model.model_.uncertainty:
            text += (
                " Bands and whiskers are 95% intervals"
                + ", and too narrow after selection" * is_stepwise(findings.model)
                + "."
            )
    else:
        rows = (
            "all patients"
            if len(findings.frame) <= BACKGROUND_ROWS
            else f"{BACKGROUND_ROWS} patients drawn at random"
        )
        text = (
            f"Each plot shows partial dependence: {subject}, averaged over {rows}, were each given that "
            "value. It hides interactions, and where predictors are correlated it includes patients who "
            "could not exist."
        )
    if count > MOST_DRAWN:
        is_ranked = findings.is_readable or findings.importance
        text += (
            f" These are the {'strongest' if is_ranked else 'first'} {MOST_DRAWN} of {count:,} predictors."
        )
    return f"{text} Effects are associations, not causes."


def response_figure(findings: Findings, response: Response) -> Figure:
    """Its scale covers the strongest predictors' too, so that a weak effect looks weak."""
    target, name = findings.cohort.target, response.predictor
    column, described = findings.frame[name], findings.dataset.find(name)
    own = Axis(described.caption if described else name)
    scale = Axis("Risk" if target.levels else f"Predicted {target.column}", covers=_shared_scale(findings))
    is_linear, is_alone = (
        isinstance(findings.model, LinearPredictor),
        responding_predictors(findings) == (name,),
    )
    source = "Final model" if is_alone else "Others at average" if is_linear else "Partial dependence"
    partners = sorted(
        {p for term in getattr(findings.model, "terms_", ()) if name in term for p in term} - {name}
    )
    notes = [f"It interacts with {listed(partners, most=3, quote='')}."] if partners else []
    if isinstance(response.grid, tuple) or len(response.grid) <= 2:
        labels, marks = _categories(response, column, findings)
        across, up = scale, replace(own, categories=labels)
    else:
        across, up, marks = own, scale, _curves(response, findings)
        if is_linear and target.kind is OutcomeKind.BINARY:
            added, note = _dose_response(findings, column, is_alone=is_alone)
            marks, notes = [*marks, *added], [note, *notes]
        marks.append(data_ticks(column, marks, scale))
    return Figure(name, f"{source} · {target.label}", across, up, tuple(marks), note=" ".join(notes))


def _dose_response(findings: Findings, column: pd.Series, *, is_alone: bool) -> tuple[list[Mark], str]:
    """The 50% point. Observed rates need a sole predictor: they would differ from an adjusted curve."""
    points, (low, high) = halfway_points(findings.model, column), usual_range(column)
    marks: list[Mark] = []
    note = halfway_text(points, float(column.std()))
    if len(x := np.array([point.value for point in points if low <= point.value <= high])):
        marks.append(
            Points(
                key="50% point", label="50% point", x=x, y=0 * x + 0.5, colour=Colour.EVENT, shape="marker"
            )
        )
    if is_alone:
        known = column.notna().to_numpy()
        bins = binned(column.to_numpy()[known], findings.cohort.y[known])
        marks.append(rate_points("rate", bins, Colour.INK, with_intervals=not findings.cohort.has_repeats))
        if len(points) == 1 and low >= 0:
            slope = normalised_slope(findings.model, str(column.name), points[0].value)
            note += f" For a dose that is D50, and γ50 is {plain(slope)}."
    return marks, note


def _shared_scale(findings: Findings) -> tuple[float, ...]:
    every = np.concatenate([each.values.ravel() for each in findings.responses])
    return (0.0 if findings.cohort.target.levels else float(every.min()), float(every.max()))


def _curves(response: Response, findings: Findings) -> list[Mark]:
    target, grid = findings.cohort.target, np.asarray(response.grid)
    marks: list[Mark] = []
    for k, score in enumerate(scores_of(target)):
        label = score.name or ("Risk" if target.event else "Prediction")
        marks.append(Line(key=label, label=label, x=grid, y=response.values[:, k], colour=score.colour))
        if np.isnan(response.low).any():
            continue
        low, high = response.low[:, k], response.high[:, k]
        if not target.classes:
            marks.append(Band(key="95% band", label="95% band", x=grid, low=low, high=high))
            continue
        # The classes' bands would overlap into mud.
        at = (whisker_places(k, len(target.classes)) * (len(grid) - 1)).round().astype(np.intp)
        marks.append(
            Points(
                key=f"95% interval: {label}",
                label="95% interval",
                x=grid[at],
                y=response.values[at, k],
                limits=(low[at], high[at]),
                colour=score.colour,
                shape="whisker",
            )
        )
    return marks


def _categories(
    response: Response, column: pd.Series, findings: Findings
) -> tuple[tuple[str, ...], list[Mark]]:
    scores = scores_of(findings.cohort.target)
    names = response.grid if isinstance(response.grid, tuple) else tuple(map(number_label, response.grid))
    counts = counts_on(names, column)
    shown = np.sort(np.argsort(-counts, kind="stable")[: MOST_BARS // len(scores)])
    only = "Estimate" + ", with 95% interval" * (not np.isnan(response.low).any())
    spans: list[Mark] = [
        Spans(
            key=score.name or "estimate",
            label=score.name or only,
            values=response.values[shown, k],
            low=response.low[shown, k],
            high=response.high[shown, k],
            colour=score.colour,
            lane=k,
            lanes=len(scores),
        )
        for k, score in enumerate(scores)
    ]
    return tuple(f"{names[i]} (n = {counts[i]:,})" for i in shown), spans
