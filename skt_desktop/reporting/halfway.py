"""Where a dose-response curve passes a risk of 50%."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.text import plain
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.grids import usual_range

WIDTHS_BEYOND = 2
NUDGE = 1e-4
PLACES = 1001
LEAST_RISK = 1e-15


@dataclass(frozen=True)
class Halfway:
    """`low` and `high` are where the 95% band passes 50%, if it does: Fieller's interval."""

    value: float
    low: float
    high: float
    is_extrapolated: bool
    has_band: bool


def halfway_points(model: LinearPredictor, column: pd.Series) -> list[Halfway]:
    """Those within the data or, failing that, the one that a straight line reaches near them."""
    predictor, (low, high) = str(column.name), usual_range(column)
    reach = WIDTHS_BEYOND * (high - low)
    grid = np.linspace(max(low - reach, 0) if low >= 0 else low - reach, high + reach, PLACES)
    response = model.response(predictor, grid)
    middle, *band = (
        logit(each[:, 0].clip(LEAST_RISK, 1 - LEAST_RISK))
        for each in (response.values, response.low, response.high)
    )
    edges = np.concatenate([_crossings(grid, each) for each in band])
    found = [
        Halfway(
            float(value),
            float(max(edges[edges < value], default=np.nan)),
            float(min(edges[edges > value], default=np.nan)),
            not column.min() <= value <= column.max(),
            not np.isnan(band).any(),
        )
        for value in _crossings(grid, middle)
    ]
    is_straight = np.allclose(np.diff(middle[np.abs(middle) < 20], 2), 0, atol=1e-6)
    return [each for each in found if not each.is_extrapolated] or found[: int(is_straight)]


def halfway_text(points: list[Halfway], spread: float) -> str:
    if not points:
        return "The risk does not pass 50% in this range."

    def shown(value: float) -> str:
        return plain(value, 3 + max(int(np.log10(max(abs(value) / spread, 1))), 0))

    phrases = []
    for point in points:
        if np.isnan([point.low, point.high]).all():
            limits = " (its 95% CI is wider than the plot)" * point.has_band
        elif np.isnan(point.high):
            limits = f" (95% CI {shown(point.low)} to above the plot)"
        elif np.isnan(point.low):
            limits = f" (95% CI below the plot to {shown(point.high)})"
        else:
            limits = f" (95% CI {shown(point.low)} to {shown(point.high)})"
        phrases.append(shown(point.value) + limits)
    return f"50% at {' and at '.join(phrases)}{', by extrapolation' * points[0].is_extrapolated}."


def normalised_slope(model: LinearPredictor, predictor: str, dose: float) -> float:
    """The rise in risk, in percentage points, for 1% more dose."""
    below, above = model.response(predictor, dose * np.array([1 - NUDGE, 1 + NUDGE])).values[:, 0]
    return float(above - below) / (2 * NUDGE)


def _crossings(grid: Floats, values: Floats) -> Floats:
    at = np.flatnonzero((values[:-1] < 0) != (values[1:] < 0))
    return grid[at] + (grid[at + 1] - grid[at]) * values[at] / (values[at] - values[at + 1])
