"""A sum of curves in numbers, so that a reader can work a prediction out by hand."""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.report import Block, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed, signed
from skt_desktop.learners.explanation import MISSING, Effect
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.grids import usual_range
from skt_desktop.reporting.scores import by_score, scale_name, scores_of

ACROSS = 8


def lookup_section(findings: Findings) -> Section:
    target, scores = findings.cohort.target, scores_of(findings.cohort.target)
    singles = {
        j: by_score(effect) for j, effect in enumerate(findings.effects) if len(effect.predictors) == 1
    }
    baselines = [
        signed(value, 5) + f" for {score.name}" * bool(score.name)
        for value, score in zip(np.ravel(findings.model.intercept_), scores, strict=True)
    ]
    sentences = [
        f"A patient’s {scale_name(target) if target.levels else 'predicted ' + target.column} is the "
        f"baseline, {listed(baselines, most=10, quote='')}, plus what each term adds. Under each figure in "
        "the table is the predictor’s value."
    ]
    if target.levels:
        link = "exp(its score) over the sum of exp(score)" if target.classes else "1 / (1 + exp(−log-odds))"
        sentences.append(f"{'A class’s' if target.classes else 'The'} risk is {link}.")
    sentences.append(
        "Reading between these values is approximate. SKT can export each term on a finer grid, as "
        "effects.csv."
    )
    if others := len(findings.model.terms_) - len(singles):
        sentences.append(f"The model’s {counted(others, 'interaction')} must be added from that file too.")
    decimals = 3 if target.levels else max(3 - int(np.floor(np.log10(findings.cohort.y.std()))), 0)

    def shown(value: float) -> str:
        return f"{value:+z,.{decimals}f}".replace("-", "−")

    rows = []
    for j, effect in singles.items():
        labels, values = _values(effect, findings)
        for score, own in zip(scores, values.T, strict=True):
            cells = [f"{shown(value)}\n{label}" for value, label in zip(own, labels, strict=True)]
            name = f"{j + 1}. {effect.predictors[0]}\n{score.name}".strip()
            for start in range(0, len(cells), ACROSS):
                rows.append((name * (not start), *(cells[start:] + [""] * ACROSS)[:ACROSS]))
    blocks: list[Block] = [Paragraph(" ".join(sentences))]
    if rows:
        blocks.append(Table(("Term", "Adds", *[""] * (ACROSS - 1)), tuple(rows)))
    return Section("The model in numbers", tuple(blocks))


def _values(effect: Effect, findings: Findings) -> tuple[list[str], Floats]:
    (grid,), column = effect.grids, findings.frame[effect.predictors[0]]
    if isinstance(grid, tuple):
        labels, values = list(grid), effect.values
    else:
        places, (low, high) = np.unique(column.dropna()), usual_range(column)
        if len(places) > (room := ACROSS - bool(effect.missing)):
            places = np.unique(np.linspace(low, high, room).round(2 - int(np.floor(np.log10(high - low)))))
        values = np.column_stack([np.interp(places, grid, own) for own in effect.values.T])
        labels = [f"{place + 0.0:.10g}".replace("-", "−") for place in places]
    return (
        ([*labels, MISSING], np.vstack([values, effect.missing[0]])) if effect.missing else (labels, values)
    )
