"""Results and plots as CSV, unrounded, and safe to open in a spreadsheet."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Figure
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.explanation import MISSING
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.terms import term_name, times_chosen
from skt_desktop.tables.numbers import is_number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_bytes(table: pd.DataFrame) -> bytes:
    table = table.rename(columns=_as_text)
    for name, column in table.items():
        if column.dtype.kind == "O":
            table[name] = column.map({cell: _as_text(cell) for cell in column.dropna().unique()})
    text = table.to_csv(index=False, lineterminator="\r\n")
    # Excel needs the byte-order mark to read accents; plain ASCII is spared it, for simpler readers.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and not is_number(cell)
    return f"'{cell}" if is_formula else cell


def figure_table(figure: Figure) -> pd.DataFrame:
    """A line for each point, bar or cell."""
    parts = [pd.DataFrame({"series": mark.label or mark.key, **mark.columns()}) for mark in figure.marks]
    table = pd.concat(parts).convert_dtypes() if parts else pd.DataFrame(columns=["series", "x", "y"])
    for key, axis in [("x", figure.x), ("y", figure.y)]:
        if axis.categories:
            table[key] = table[key].map(dict(enumerate(axis.categories)))
    names = {"x": f"x: {figure.x.label}", "y": f"y: {figure.y.label or 'name'}"}
    return table.rename(columns=names).assign(plot=f"{figure.title} ({figure.subtitle})")


def _metrics(findings: Findings) -> pd.DataFrame:
    rows = [
        (findings.learner.name, e.measure.key, e.value, *(e.interval or (None, None)))
        for e in findings.estimates
    ]
    return pd.DataFrame(rows, columns=["learner", "metric", "value", "low", "high"])


def _predictions(findings: Findings) -> pd.DataFrame:
    held_out, target = findings.held_out, findings.cohort.target
    predictions = held_out.predictions()
    table = pd.DataFrame(
        {
            "row": held_out.rows + 1,
            "learner": findings.learner.name,
            "fold": held_out.fold + 1,
            "observed": predictions.observed,
            "predicted": predictions.predicted,
        }
    )
    if target.kind is OutcomeKind.BINARY:
        table = table.astype({"observed": int}).assign(
            threshold=predictions.threshold,
            observed_class=np.where(predictions.observed == 1, target.event, target.non_event),
            predicted_class=np.where(predictions.predicts_event, target.event, target.non_event),
        )
    return table.assign(outcome=target.label)


def _terms(findings: Findings) -> pd.DataFrame:
    rows = []
    if findings.effects:
        chosen = times_chosen(findings.held_out.models)
        ranked = enumerate(zip(findings.model.terms_, findings.model.term_shares_, strict=True), start=1)
        rows = [(rank, term_name(term), share, chosen[term]) for rank, (term, share) in ranked]
    return _labelled(pd.DataFrame(rows, columns=["rank", "term", "share", "chosen_in_folds"]), findings)


def _effects(findings: Findings) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for effect in findings.effects:
        name = term_name(effect.predictors)
        for place in np.ndindex(effect.values.shape):
            first, second = [*(grid[i] for grid, i in zip(effect.grids, place, strict=True)), None][:2]
            rows.append((name, first, second, effect.values[place], effect.sd[place]))
        if effect.missing is not None:
            rows.append((name, MISSING, None, *effect.missing))
    return _labelled(pd.DataFrame(rows, columns=["term", "first", "second", "effect", "sd"]), findings)


def _labelled(table: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    table.insert(0, "learner", findings.learner.name)
    return table.assign(outcome=findings.cohort.target.label)


def _run(findings: Findings) -> pd.DataFrame:
    notes = [("Note", note) for note in findings.cohort.notes]
    return pd.DataFrame([*findings.settings(), *notes], columns=["item", "value"])


CSV_FILES: dict[str, Callable[[Findings], pd.DataFrame]] = {
    "metrics.csv": _metrics,
    "predictions.csv": _predictions,
    "terms.csv": _terms,
    "effects.csv": _effects,
    "run.csv": _run,
}
