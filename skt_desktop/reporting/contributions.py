"""What each term adds to each patient's prediction. These are from the final model, so not held out."""

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Bars, Figure
from skt_desktop.core.text import counted, percent, signed, significant
from skt_desktop.learners.explanation import MISSING
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.scores import contributions_by_score, scale_name, scores_of
from skt_desktop.reporting.terms import term_name
from skt_desktop.tables.columns import cell_text
from skt_desktop.validation.cross_validation import predict
from skt_desktop.validation.measures import class_from_risks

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
    """`row` is a position in the table. Of several classes, the predicted one is explained."""
    model, cohort, target = findings.model, findings.cohort, findings.cohort.target
    subtitle = f"{SOURCE} · {target.label}"
    patient = findings.frame.iloc[np.flatnonzero(cohort.rows == row)]
    if patient.empty:
        text = "This row has no outcome, so the model left it out."
        return Figure(f"Row {row + 1}", subtitle, Axis(""), Axis(""), (), empty_text=text)

    predicted = np.ravel(predict(model, patient, target.kind))
    k = int(class_from_risks(predicted, cohort.class_shares)) if target.classes else 0
    score, parts = scores_of(target)[k], contributions_by_score(model, patient)[0, :, k]
    if target.levels:
        title = f"Row {row + 1}: risk of {score.name or 'the event'} {percent(predicted[k])}"
    else:
        title = f"Row {row + 1}: predicted {significant(predicted[k])}"
    baseline = float(np.ravel(model.intercept_)[k])
    total = (
        f"baseline {signed(baseline)}, terms {signed(parts.sum())}, total {signed(baseline + parts.sum())}"
    )
    labels, values = _largest(model.terms_, parts, patient)
    bars = Bars(
        key="contribution", values=values, texts=tuple(map(signed, values)), signed=True, colour=score.colour
    )
    low, high = values.min(initial=0), values.max(initial=0)
    return Figure(
        title,
        subtitle,
        Axis(f"Change in {scale_name(target)} ({total})", covers=(0, high + 0.12 * (high - low))),
        Axis("", categories=labels),
        (bars,) if labels else (),
        empty_text="The model has no terms, so every patient gets this prediction.",
    )


def _largest(
    terms: list[tuple[str, ...]], parts: Floats, patient: pd.DataFrame
) -> tuple[tuple[str, ...], Floats]:
    """The largest contributions, named with the patient's values, and then the rest as one."""
    order = np.argsort(-np.abs(parts), kind="stable")
    shown = order if len(order) <= MOST_BARS else order[: MOST_BARS - 1]
    labels = tuple(
        " and ".join(f"{name} = {cell_text(patient[name].iloc[0]) or MISSING}" for name in terms[j])
        for j in shown
    )
    if rest := order[len(shown) :].tolist():
        return (*labels, counted(len(rest), "other term")), np.append(parts[shown], parts[rest].sum())
    return labels, parts[shown]
