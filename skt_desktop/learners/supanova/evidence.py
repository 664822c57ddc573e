"""Prior variances chosen by the evidence, which is the likelihood with the coefficients integrated out.

A variance is measured against what the table can resolve: at 1 on GRID, a function of unit size has a
prior as narrow as its standard error. The lowest point of the grid stands for no effect.
"""

from dataclasses import dataclass, field

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.basis import Part
from skt_desktop.learners.supanova.ridge import Solution

_LOG_GRID = np.append(-9.0, np.arange(-6.0, 17.0))
GRID = np.exp(_LOG_GRID)
FIRST_PACE = 0.6
FASTEST = 0.9
QUICKENING = 1.2
SLOWING = 0.5
PLAUSIBLE = {Part.STRAIGHT: 200.0, Part.CURVED: 3.0, Part.GAPS: 200.0, Part.ADDED: 100.0}
"""Larger variances, in squared log-odds or outcome variances, are doubted: separation would inflate them."""
IMPOSSIBLE = 3.0
"""A variance this many times the plausible one is ruled out."""
FORCED_VARIANCE = 1.0
KINDS_OF_TABLE = (
    (1, 0.7, 2),
    (1, 1.5, 0.7),
    (1, 2.5, 0.3),
    (0.35, 1.2, 0.7),
    (0.1, 2, 0.1),
    (0.01, 2, 0.1),
    (0.0005, 2, 0.05),
)
"""The share of parts that matter, the spread of their log variances, and the prior belief in such a table."""
BELIEF_IN_NOTHING = 0.15


def log_gain(information: Floats, squared_score: Floats | float, variance: Floats | float) -> Floats:
    """The gain from letting one coefficient vary, given the rest (Tipping and Faul's fast marginal form).

    The score and `information` are the slope and curvature of the log likelihood where the coefficient is 0.
    """
    growth = variance * information
    return (variance * squared_score / (1 + growth) - np.log1p(growth)) / 2


def added_gain(gains: Floats) -> Floats:
    """Gains (parts, GRID), averaged over the variances that an added part may have."""
    top = gains.max(axis=1)
    return top + np.log(np.exp(gains - top[:, None]) @ _ADDED)


@dataclass
class Parts:
    """The groups of functions that share a variance, sorted by kind. Function 0, the intercept, is in none.

    An added part is real with prior odds of exp(-price). A forced part is hardly shrunk. `idle_share` is
    the share of predictors whose straight parts are believed to have no effect.
    """

    sizes: Integers
    kinds: Integers
    variances: Floats
    forced: Integers
    prices: Floats = field(default_factory=lambda: np.empty(0))
    idle_share: float = 0.0
    _wanted: Floats = field(default_factory=lambda: np.empty(0))
    _paces: Floats = field(default_factory=lambda: np.empty(0))

    def add(self, sizes: list[int], variances: list[float], prices: list[float]) -> None:
        self.sizes = np.append(self.sizes, sizes)
        self.kinds = np.append(self.kinds, [Part.ADDED] * len(sizes))
        self.variances = np.append(self.variances, variances)
        self.prices = np.append(self.prices, prices)

    def update(self, solution: Solution, weight: float, noise: float) -> None:
        """Move the variances, which are in units of the noise. `weight` is the rows' summed curvature."""
        b, freedom = solution.coefficients[1:], solution.freedom[1:, 0]
        if (S := b.shape[1]) > 1:
            freedom, axes = np.linalg.eigh(solution.freedom[1:])
            b = (b[:, None] @ axes)[:, 0]
        freedom = freedom.clip(1e-12, 1 - 1e-9)
        posterior = solution.variances[1:, None] * (1 - freedom)
        information = (freedom / posterior).reshape(-1, 1) / weight
        squared_score = ((b / posterior) ** 2).reshape(-1, 1) / (weight * noise)

        starts = S * (self.sizes.cumsum() - self.sizes)
        gains = np.add.reduceat(log_gain(information, squared_score, GRID), starts)
        excess = GRID * (noise / weight) / _PLAUSIBLE
        gains -= np.where(excess > IMPOSSIBLE, np.inf, 2 * np.log1p(excess))[self.kinds]
        belief = np.exp(gains - gains.max(axis=1, keepdims=True)) + 1e-300
        self._apply_priors(belief)
        straight = belief[self.kinds == Part.STRAIGHT]
        self.idle_share = float((straight[:, 0] / straight.sum(axis=1)).sum()) / len(straight)

        # The one variance that shrinks a part's leading function as much as the whole belief would.
        belief /= 1 + np.maximum.reduceat(information, starts) * GRID
        proposed = belief @ GRID / (belief.sum(axis=1) * weight)
        proposed[self.forced] = np.maximum(proposed[self.forced], FORCED_VARIANCE / noise)
        self._move_towards(proposed)

    def _move_towards(self, proposed: Floats) -> None:
        """Correlated parts all move at once, and overshoot together. So a part slows each time it turns."""
        wanted = np.log(proposed / self.variances)
        if len(self._wanted) == len(wanted):
            self._paces = np.minimum(
                self._paces * np.where(wanted * self._wanted < -1e-6, SLOWING, QUICKENING), FASTEST
            )
        else:
            self._paces = np.full(len(wanted), FIRST_PACE)
        self._wanted = wanted
        self.variances = self.variances * np.exp(self._paces * wanted)

    def _apply_priors(self, belief: Floats) -> None:
        """Parts of one kind draw their variances from one distribution, itself unknown.

        Averaging over the distributions, by how well each explains the other parts, lets a table with few
        real effects shrink the rest to nothing, and one with many small effects keep them all.
        """
        start = 0
        for end in np.searchsorted(self.kinds, [Part.CURVED, Part.GAPS, Part.ADDED]).tolist():
            if end > start:
                explained = belief[start:end] @ _DISTRIBUTIONS
                log_weights = np.log(explained).sum(axis=0) + _LOG_BELIEFS
                belief[start:end] *= np.exp(log_weights - log_weights.max()) / explained @ _DISTRIBUTIONS.T
            start = end
        if len(self.prices):
            belief[start:, 1:] *= np.exp(-self.prices)[:, None] * _ADDED[1:]


def _bell(centre: float, spread: float) -> Floats:
    """A log-normal on the grid, with faint long tails so that no variance is ruled out."""
    z = (_LOG_GRID - centre) / spread
    density = np.exp(-(z**2) / 2) + 1e-4 / (1 + z**2)
    return density / density.sum()


def _distributions() -> tuple[Floats, Floats]:
    """Distributions on the grid, as (GRID, distributions), and the log of the prior belief in each."""
    nothing, centres = np.eye(len(GRID))[0], np.arange(-4, 14, 1.5)
    distributions, beliefs = [nothing], [BELIEF_IN_NOTHING]
    for share, spread, belief in KINDS_OF_TABLE:
        # A few faint effects cannot be told from none.
        for centre in centres if share == 1 else centres[centres > 1]:
            distributions.append(share * _bell(centre, spread) + (1 - share) * nothing)
            beliefs.append(belief * np.exp(0.4 * min(centre - 2, 0)) / len(centres))
    return np.array(distributions).T, np.log(beliefs)


_DISTRIBUTIONS, _LOG_BELIEFS = _distributions()
_ADDED = _bell(4, 4)
_PLAUSIBLE = np.array([[PLAUSIBLE[kind]] for kind in Part])
