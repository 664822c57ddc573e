"""The default SUPANOVA's steps, in order."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.estimator import Training
from skt_desktop.learners.likelihood import Gaussian, Logistic, Outcome, Softmax
from skt_desktop.learners.repeats import row_weights
from skt_desktop.learners.supanova.basis import Basis
from skt_desktop.learners.supanova.growth import Growth
from skt_desktop.learners.supanova.model import Model
from skt_desktop.learners.supanova.scales import learn_scales
from skt_desktop.learners.supanova.sparse import shorten

MOST_ROUNDS = 8
MOST_VALUES = 250_000_000
LARGEST_MATRIX = 6_000
COSINES = ((40, 6), (200, 3), (np.inf, 2))
"""Up to each number of predictors times scores, the cosines that every curve starts with."""


def fit_supanova(
    training: Training,
    *,
    order: int,
    most_cosines: int,
    most_terms: int,
    forced: Collection[int],
    monitor: Monitor,
) -> Model:
    monitor.report(0, "preparing the predictors")
    outcome, offset, units = _outcome(training)
    scales, places = learn_scales(training.frame, monitor)
    if not scales:
        mean = np.average(outcome.y, axis=1, weights=outcome.weights)
        unknown = np.full(units.shape[1], np.nan)
        return Model(offset + outcome.likelihood.start(mean) @ units, (), {}, frozenset(), unknown)
    positions = list(scales)
    forced = [j for j, p in enumerate(positions) if p in forced]
    basis = Basis(list(scales.values()), places)

    monitor.report(0.1, "fitting each predictor's curve")
    cosines = min(most_cosines, next(count for width, count in COSINES if basis.count * len(units) <= width))
    curves = basis.main_effects(cosines)
    _check_size(len(curves.tables), basis.rows, len(units))
    growth = Growth(basis, outcome, curves, most_cosines, forced, monitor)
    for done in range(MOST_ROUNDS):
        monitor.report(0.9 - 0.4 * 0.6**done, "looking for interactions and steps")
        if not growth.grow(order):
            break

    monitor.report(0.9, "selecting terms")
    intercept, variances, terms = shorten(growth, most_terms, forced, units)
    used = sorted({p for term in terms for p in term.predictors})
    return Model(
        offset + intercept,
        tuple(replace(term, predictors=tuple(positions[p] for p in term.predictors)) for term in terms),
        {positions[p]: scales[positions[p]] for p in used},
        frozenset(positions[p] for p in np.flatnonzero(basis.has_gaps)),
        variances,
    )


def _check_size(functions: int, rows: int, scores: int) -> None:
    if functions * rows > MOST_VALUES or min(functions, rows) * scores > LARGEST_MATRIX:
        fewer = "predictors, rows or classes" if scores > 1 else "predictors or rows"
        raise DataError(
            f"{rows:,} rows of these predictors need more memory than SUPANOVA allows itself. "
            f"Use fewer {fewer}, or set the curve detail to 0."
        )


def _outcome(training: Training) -> tuple[Outcome, float, Floats]:
    """With the offset and the matrix that turn the fit's scores into the model's."""
    y, weights = np.ascontiguousarray(training.y.T), row_weights(training.y, training.groups)
    if training.kind is OutcomeKind.CONTINUOUS:
        centre, spread = y.mean(), y.std() or 1.0
        return Outcome((y - centre) / spread, weights, Gaussian()), centre, np.array([[spread]])
    if training.kind is OutcomeKind.BINARY:
        return Outcome(y, weights, Logistic()), 0.0, np.ones((1, 1))
    softmax = Softmax.of(len(y))
    return Outcome(y, weights, softmax), 0.0, softmax.contrasts.T
