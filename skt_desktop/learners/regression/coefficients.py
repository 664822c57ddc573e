"""A linear predictor's coefficients in the predictors' own units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from skt_desktop.core.arrays import Floats
from skt_desktop.core.text import TIMES
from skt_desktop.learners.explanation import MISSING
from skt_desktop.learners.regression.design import ONE, factors_of
from skt_desktop.learners.regression.model import Model

INTERCEPT = "(intercept)"
CENTRE_DIGITS = 4


@dataclass(frozen=True)
class Factor:
    """A number less its `centre`, or the indicator of a `level`. `reference` is what a level is set against.

    `mean` and `spread` give a number's size, and `fill` stands in for its gaps.
    """

    predictor: str
    level: str = ""
    reference: str = ""
    centre: float = 0.0
    mean: float = 0.0
    spread: float = 1.0
    fill: float = np.nan

    @property
    def text(self) -> str:
        """As an equation writes it."""
        if self.level:
            return f"[{self.predictor} {'is missing' if self.level == MISSING else f'= {self.level}'}]"
        if not self.centre:
            return self.predictor
        places = max(CENTRE_DIGITS - 1 - int(np.floor(np.log10(self.spread))), 0)
        return f"({self.predictor} {'−' if self.centre > 0 else '+'} {abs(self.centre):.{places}f})"


def product_text(factors: Sequence[Factor]) -> str:
    if len(factors) == 2 and factors[0] == factors[1]:
        return f"{factors[0].text}²"
    return TIMES.join(factor.text for factor in factors) or INTERCEPT


@dataclass(frozen=True, eq=False)
class Coefficients:
    """A line for each product of `factors`, of which the first is empty: the intercept.

    The arrays are (lines, equations), and NaN where the fit gives no such figure. Several classes have an
    equation for each but the first: its log-odds against the first.
    """

    factors: tuple[tuple[Factor, ...], ...]
    estimates: Floats
    errors: Floats
    low: Floats
    high: Floats
    p: Floats


def coefficients_of(model: Model, names: Sequence[str], *, with_p: bool) -> Coefficients:
    """A number that stands alone is not centred, so the intercept is the usual one. In a product it is."""
    pairs, count = factors_of(model.blocks), model.beta.shape[1]
    scales, centres = np.append(model.encoding.scales, 1), np.append(model.encoding.centres, 0)
    per_unit = 1 / scales[pairs].prod(axis=1)[:, None]
    at_zero = np.where(pairs[:, 1] == ONE, -centres[pairs[:, 0]] / scales[pairs[:, 0]], 0)
    at_zero[0] = 1
    against_first = np.eye(count)[1:] - np.eye(count)[0] if count > 1 else np.eye(1)
    estimates = np.vstack([at_zero @ model.beta, model.beta[1:]]) @ against_first.T * per_unit
    errors, p, margin = np.full_like(estimates, np.nan), np.full_like(estimates, np.nan), np.nan
    if known := model.uncertainty:
        covariances = known.contrasts @ np.einsum("sjtj->jst", known.covariance) @ known.contrasts.T
        covariances[0] = known.of_scores(at_zero[:, None])[0]
        variances = np.einsum("es,jst,et->je", against_first, covariances, against_first)
        errors, margin = np.sqrt(variances.clip(0)) * per_unit, known.margin
        errors[known.rests_on_few] = np.nan
        if with_p:
            with np.errstate(divide="ignore", invalid="ignore"):
                p = 2 * stdtr(known.freedom, -np.abs(estimates / errors))
    factors = tuple(
        tuple(_factor(model, j, names, is_centred=pair[1] != ONE) for j in pair if j != ONE) for pair in pairs
    )
    return Coefficients(
        factors, estimates, errors, estimates - margin * errors, estimates + margin * errors, p
    )


def _factor(model: Model, column: int, names: Sequence[str], *, is_centred: bool) -> Factor:
    encoding = model.encoding
    owner, level = int(encoding.owners[column]), encoding.levels[column]
    if owner in encoding.categories:
        return Factor(names[owner], level, encoding.categories[owner].reference or "")
    fill = float(encoding.medians[np.searchsorted(encoding.numbers, owner)])
    mean, spread = float(encoding.centres[column]), float(encoding.scales[column])
    return Factor(names[owner], level, centre=mean * is_centred, mean=mean, spread=spread, fill=fill)
