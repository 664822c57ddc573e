"""What each term adds to each patient's prediction. These are from the final model, so not held out."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Bars, Paint
from skt_desktop.core.text import TIMES, counted, listed, percent, signed, significant
from skt_desktop.learners.explanation import MISSING
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.scores import contributions_by_score, scale_name, scores_of
from skt_desktop.reporting.terms import term_name
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.cross_validation import predict
from skt_desktop.validation.predictions import class_from_risks

MOST_BARS = 9
SOURCE = "Final model, not held out"


def contributions_table(findings: Findings) -> pd.DataFrame:
    """A line for each row, or for each row and class. The baseline plus the terms is the score."""
    if not findings.is_readable:
        return pd.DataFrame(columns=["row", "baseline", "score", "prediction", "source"])
    model, cohort = findings.model, findings.cohort
    parts = contributions_by_score(model, findings.frame)
    rows, terms, scores = parts.shape
    table = pd.DataFrame({"row": (cohort.rows + 1).repeat(scores)})
    if cohort.target.classes:
        table["class"] = np.tile(np.array(cohort.target.classes, dtype=object), rows)
    table["baseline"] = np.tile(model.intercept_, rows)
    # The prefix keeps a predictor called 'score' apart from the score.
    names = [f"term: {term_name(term)}" for term in model.terms_]
    added = pd.DataFrame(parts.transpose(0, 2, 1).reshape(rows * scores, terms), columns=names)
    totals = pd.DataFrame(
        {
            "score": (parts.sum(axis=1) + model.intercept_).ravel(),
            "prediction": predict(model, findings.frame, cohort.target.kind).ravel(),
            "source": SOURCE,
        }
    )
    return pd.concat([table, added, totals], axis=1)


def patient_figure(findings: Findings, row: int) -> Figure:
    """`row` is a place in the table as it was read. Of several classes, the likeliest is explained."""
    model, cohort, target = findings.model, findings.cohort, findings.cohort.target
    subtitle = f"{SOURCE} · {target.label}"
    patient = findings.frame.iloc[np.flatnonzero(cohort.rows == row)]
    if patient.empty:
        text = "The model left this row out: it has no outcome, was filtered out, or was kept for testing."
        return Figure(f"Row {row + 1}", subtitle, Axis(""), Axis(""), (), empty_text=text)

    predicted = np.ravel(predict(model, patient, target.kind))
    k = int(predicted.argmax())
    if target.classes:
        title = (
            f"Row {row + 1}: {scores_of(target)[k].name} is likeliest, with a risk of {percent(predicted[k])}"
        )
        return contributions_figure(
            model, target, patient, k, title, subtitle, _other_classes(predicted, cohort)
        )
    value = (
        f"risk of the event is {percent(predicted[k])}"
        if target.levels
        else f"predicted {significant(predicted[k])}"
    )
    return contributions_figure(model, target, patient, k, f"Row {row + 1}: {value}", subtitle)


def contributions_figure(
    model: Any, target: Target, patient: pd.DataFrame, k: int, title: str, subtitle: str, note: str = ""
) -> Figure:
    """The terms of score `k`, for the one row of `patient`."""
    score, parts = scores_of(target)[k], contributions_by_score(model, patient)[0, :, k]
    baselines, notes = np.ravel(model.intercept_), [note] * bool(note)
    start, end = signed(baselines[k]), signed(baselines[k] + parts.sum())
    if target.levels:
        start += f" (risk {percent((softmax if target.classes else expit)(baselines)[k])})"
        end += f" (risk {percent(np.ravel(predict(model, patient, target.kind))[k])})"
    labels, values = _largest(model.terms_, parts, patient)
    if any(TIMES in label for label in labels):
        notes.append(
            "A bar with × is the extra on top of any bars of its predictors; their sum is the joint effect."
        )
    scale = f"the score of {score.name}" if target.classes else scale_name(target)
    total = f"baseline {start}, terms {signed(parts.sum())}, total {end}"
    figure = changes_figure(title, subtitle, f"Change in {scale}: {total}", labels, values, score.colour)
    return replace(figure, note=" ".join(notes))


def changes_figure(
    title: str, subtitle: str, axis: str, labels: tuple[str, ...], values: Floats, colour: Paint
) -> Figure:
    bars = Bars(
        key="contribution", values=values, texts=tuple(map(signed, values)), signed=True, colour=colour
    )
    low, high = values.min(initial=0), values.max(initial=0)
    return Figure(
        title,
        subtitle,
        Axis(axis, covers=(0, high + 0.22 * (high - low))),
        Axis("", categories=labels),
        (bars,) if labels else (),
        empty_text="The model has no terms, so every patient gets this prediction.",
    )


def _other_classes(risks: Floats, cohort: Cohort) -> str:
    names = [score.name for score in scores_of(cohort.target)]
    likeliest, *others = np.argsort(-risks, kind="stable")
    phrases = [f"{percent(risks[k])} for {names[k]}" for k in others]
    text = f"Other risks: {listed(phrases, most=len(phrases), quote='')}."
    if (k := int(class_from_risks(risks, cohort.class_shares))) != likeliest:
        times = risks[k] / cohort.class_shares[k]
        text += f" Performance would count this as {names[k]}, at {times:.1f} times its usual risk."
    return text


def _largest(
    terms: list[tuple[str, ...]], parts: Floats, patient: pd.DataFrame
) -> tuple[tuple[str, ...], Floats]:
    """The largest contributions, named with the patient's values, and then the rest as one."""
    order = np.argsort(-np.abs(parts), kind="stable")
    shown = order if len(order) <= MOST_BARS else order[: MOST_BARS - 1]
    labels = tuple(
        term_name([f"{name} = {cell_text(patient[name].iloc[0]) or MISSING}" for name in terms[j]])
        for j in shown
    )
    if rest := order[len(shown) :].tolist():
        return (*labels, counted(len(rest), "other term")), np.append(parts[shown], parts[rest].sum())
    return labels, parts[shown]
