"""A linear predictor written out, so that a reader can work a prediction out by hand."""

import numpy as np

from skt_desktop.core.report import Paragraph, Section
from skt_desktop.core.text import TIMES, listed, plain
from skt_desktop.learners.inputs import locate_categories
from skt_desktop.learners.regression.coefficients import Coefficients, Factor, product_text
from skt_desktop.reporting.coefficient_lines import equations_of
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.scores import scores_of

UNBROKEN_SPACE = "\u00a0"
MOST_WRITTEN = 1_000
FEWEST_DIGITS, MOST_DIGITS = 4, 12
ROUNDING_ERROR = 5e-4
"""The most that rounding one coefficient may move a usual patient's score, in log-odds or in spreads."""


def equation_section(findings: Findings) -> Section:
    target, found = findings.cohort.target, findings.model.coefficients_
    if np.count_nonzero(found.estimates) > MOST_WRITTEN:
        text = (
            f"With {np.count_nonzero(found.estimates):,} coefficients it is too long to print. The export’s "
            "coefficients.csv has them all."
        )
        return Section("Equation", (Paragraph(text),))
    unit = 1.0 if target.levels else float(findings.cohort.y.std())
    sums = [written_sum(found, each.column, unit) for each in equations_of(target)]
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
    return Section("Equation", tuple(map(Paragraph, [*lines, *_conventions(findings)])))


def written_sum(found: Coefficients, column: int, unit: float) -> str:
    """A number far from zero, such as a year, needs more digits of its coefficient."""
    parts = []
    for line, estimate in zip(found.factors, found.estimates[:, column], strict=True):
        size = np.prod([1 if f.level else abs(f.mean - f.centre) + 3 * f.spread for f in line]) * abs(
            estimate
        )
        digits = np.clip(
            np.ceil(np.log10(max(5 * size / (ROUNDING_ERROR * unit), 1))), FEWEST_DIGITS, MOST_DIGITS
        )
        if not line:
            parts.append(plain(estimate, int(digits)))
        elif estimate:
            parts.append(
                f"{'−' if estimate < 0 else '+'} "
                f"{plain(abs(estimate), int(digits))}{TIMES}{product_text(line)}"
            )
    return " ".join(part.replace(" ", UNBROKEN_SPACE) for part in parts)


def _conventions(findings: Findings) -> list[str]:
    factors = [factor for line in findings.model.coefficients_.factors for factor in line]
    sentences = ["A square bracket is 1 where it holds, and 0 otherwise."] * any(f.level for f in factors)
    numbers = {f.predictor: f.fill for f in factors if not f.level}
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
