"""How a coefficient is named and shown, alike in its table and in the forest plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.text import plain
from skt_desktop.learners.explanation import MISSING
from skt_desktop.learners.regression.coefficients import Coefficients, Factor, product_text
from skt_desktop.reporting.scores import scores_of
from skt_desktop.tables.target import Target

EVERYDAY_SPREADS = (0.1, 100)


@dataclass(frozen=True)
class Equation:
    """One of a model's equations: what it gives, and its place among the coefficients' columns."""

    subject: str
    column: int


def equations_of(target: Target) -> list[Equation]:
    if not target.classes:
        return [Equation(target.label, 0)]
    first, *others = (score.name for score in scores_of(target))
    return [Equation(f"{name} against {first}", k) for k, name in enumerate(others)]


def is_stepwise(model: object) -> bool:
    return getattr(model, "stepwise", "none") != "none"


def strongest_lines(found: Coefficients, column: int, most: int) -> Integers:
    """Lines after the intercept, in the table's order."""
    spreads = np.array([np.prod([factor.spread for factor in line]) for line in found.factors[1:]])
    return 1 + np.sort(np.argsort(-np.abs(found.estimates[1:, column]) * spreads, kind="stable")[:most])


def line_name(line: Sequence[Factor]) -> str:
    if len(line) != 1 or not line[0].level:
        return product_text(line)
    level = "missing" if line[0].level == MISSING else line[0].level
    reference = "missing" if line[0].reference == MISSING else line[0].reference
    return f"{line[0].predictor}: {level}" + (f" vs {reference}" if reference else "")


def round_step(line: Sequence[Factor], frame: pd.DataFrame, *, prefers_one: bool) -> float:
    """The power of ten nearest to a number's spread, which for two values is their gap."""
    numbers = [(factor, frame[factor.predictor]) for factor in line if not factor.level]
    spread = float(np.prod([f.spread if x.nunique() > 2 else x.max() - x.min() for f, x in numbers]))
    if prefers_one and EVERYDAY_SPREADS[0] <= spread <= EVERYDAY_SPREADS[1]:
        return 1.0
    return 10.0 ** round(np.log10(spread))


def per_step(step: float) -> str:
    return "" if step == 1 else f"per {step:,.0f}" if 1 < step < 1e9 else f"per {step:g}"


def with_limits(values: Floats, *, as_odds: bool) -> str:
    """From an estimate and its limits. An odds ratio near 1 gets the digits that tell it from 1."""
    if as_odds:
        places = int(np.clip(1 - np.floor(np.log10(np.nanmax(np.abs(values)) or 1)), 2, 4))
        ratios = np.exp(values.clip(-700, 700))
        value, low, high = (
            f"{each:.{places}f}" if 0.1 <= each < 100 else f"{each:.1e}" if each >= 1e5 else plain(each, 2)
            for each in ratios
        )
    else:
        value, low, high = map(plain, values)
    return value if np.isnan(values[1]) else f"{value} ({low} to {high})"
