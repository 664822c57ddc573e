"""A linear predictor written out, so that a reader can work a prediction out by hand."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.report import Block, Paragraph, Section, Table
from skt_desktop.core.text import TIMES, listed, plain
from skt_desktop.learners.inputs import locate_categories
from skt_desktop.learners.regression.coefficients import Coefficients, Factor, product_text
from skt_desktop.reporting.coefficient_lines import equations_of
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.scores import scores_of

UNBROKEN_SPACE = "\u00a0"
MOST_IN_A_LINE = 40
MOST_WRITTEN = 1_000
FEWEST_DIGITS, MOST_DIGITS = 4, 12
ROUNDING_ERROR = 5e-4
"""The most that rounding one coefficient may move a usual patient's score, in log-odds or in spreads."""


def equation_section(findings: Findings) -> Section:
    target, found = findings.cohort.target, findings.model.coefficients_
    if np.count_nonzero(found.estimates) > MOST_WRITTEN:
        text = (
            f"With {np.count_nonzero(found.estimates):,} coefficients it is too long to print. SKT can "
            "export them all as coefficients.csv."
        )
        return Section("Equation", (Paragraph(text),))
    unit = 1.0 if target.levels else float(findings.cohort.y.std())
    is_long = np.count_nonzero(found.estimates.any(axis=1)) > MOST_IN_A_LINE
    equations = equations_of(target)
    sums = [
        "the sum, over the table below, of each coefficient times its term"
        if is_long
        else written_sum(found, each.column, unit)
        for each in equations
    ]
    if target.classes:
        first, *others = (score.name for score in scores_of(target))
        lines = [
            f"score of {name} = {text}" for name, text in zip([first, *others], ["0", *sums], strict=True)
        ]
        lines.append("risk of a class = exp(its score) / the sum of exp(score) over the classes")
    elif target.event:
        lines = [
            f"log-odds = {sums[0]}",
            f"risk = 1 / (1 + exp(−log-odds)), where the event is {target.label}",
        ]
    else:
        lines = [f"{target.column} = {sums[0]}"]
    blocks: list[Block] = [*map(Paragraph, [*lines, *_conventions(findings, lists_fills=not is_long)])]
    if is_long:
        names = [f"Coefficient\n{each.subject}" if target.classes else "Coefficient" for each in equations]
        blocks.append(_table(findings, names, unit))
    return Section("Equation", tuple(blocks))


def written_sum(found: Coefficients, column: int, unit: float) -> str:
    parts = []
    for line, estimate in zip(found.factors, found.estimates[:, column], strict=True):
        if not line:
            parts.append(_rounded(estimate, line, unit))
        elif estimate:
            parts.append(
                f"{'−' if estimate < 0 else '+'} "
                f"{_rounded(abs(estimate), line, unit)}{TIMES}{product_text(line)}"
            )
    return " ".join(part.replace(" ", UNBROKEN_SPACE) for part in parts)


def _rounded(estimate: float, line: Sequence[Factor], unit: float) -> str:
    """A number far from zero, such as a year, needs more digits of its coefficient."""
    size = np.prod([1 if f.level else abs(f.mean - f.centre) + 3 * f.spread for f in line]) * abs(estimate)
    digits = np.ceil(np.log10(max(5 * size / (ROUNDING_ERROR * unit), 1)))
    return plain(estimate, int(np.clip(digits, FEWEST_DIGITS, MOST_DIGITS)))


def _table(findings: Findings, names: list[str], unit: float) -> Table:
    found, rows = findings.model.coefficients_, []
    has_gaps = findings.frame.isna().any()
    for line, estimates in zip(found.factors, found.estimates, strict=True):
        fills = [f"{f.fill:.6g}" for f in line if not f.level and has_gaps[f.predictor]]
        if estimates.any():
            term = product_text(line) if line else "1, for the intercept"
            rows.append((term, *(_rounded(each, line, unit) for each in estimates), ", ".join(fills)))
    header = ("Term", *names, "If missing, take")
    width = len(header) - (not any(row[-1] for row in rows))
    return Table(header[:width], tuple(row[:width] for row in rows), tuple(range(1, width)))


def _conventions(findings: Findings, *, lists_fills: bool) -> list[str]:
    factors = [factor for line in findings.model.coefficients_.factors for factor in line]
    sentences = ["A square bracket is 1 where it holds, and 0 otherwise."] * any(f.level for f in factors)
    numbers = {f.predictor: f.fill for f in factors if not f.level and lists_fills}
    if fills := [f"{fill:.6g} for {name}" for name, fill in numbers.items() if findings.frame[name].hasnans]:
        sentences.append(
            f"A missing number is taken at its median: {listed(fills, most=len(fills), quote='')}."
        )
    for position, known in findings.model.model_.encoding.categories.items():
        name = findings.frame.columns[position]
        if (
            any(f.predictor == name for f in factors)
            and (locate_categories(findings.frame[name], known.labels) < 0).any()
        ):
            shares = [
                f"{known.shares[k]:.3f} for {Factor(name, known.labels[k]).text}" for k in known.indicated
            ]
            sentences.append(
                f"Where {name} has a gap or a value too rare to be learned, take "
                f"{listed(shares, most=len(shares), quote='')}."
            )
    return [" ".join(sentences)] if sentences else []
