"""The default SUPANOVA's steps, in order: bases, S1, pairs, S2 and S3."""

from dataclasses import replace

import numpy as np
import pandas as pd

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova.basis import Basis, Part, learn_basis
from skt_desktop.learners.supanova.dense import Candidate, DenseFit, Outcome
from skt_desktop.learners.supanova.model import Model, Term
from skt_desktop.learners.supanova.pairs import admit_pairs, leading_functions
from skt_desktop.learners.supanova.selection import select_terms

WIDE_TABLE = 40
WIDE_TABLE_COSINES = 4
MOST_VALUES = 150_000_000
MAIN_STEPS = 5
PAIR_ROUNDS = 3
REFIT_STEPS = 7
LEAST_GAIN = 0.25
FEW_TERMS = 12
LEAST_GAIN_PER_ROW = 2e-4
LOOSENING = 10.0


def fit_supanova(
    frame: pd.DataFrame, outcome: Outcome, *, pairs: bool, cosines: int, most_terms: int, monitor: Monitor
) -> Model:
    monitor.report(0, "preparing the predictors")
    bases = _learn_bases(frame, cosines, monitor)
    dense = DenseFit(outcome, [_main_effect(p, bases, frame, monitor) for p in bases], monitor)
    if not bases:
        return Model(dense.coefficients, (), {})

    monitor.report(0.1, "fitting each predictor's curve")
    dense.fit(MAIN_STEPS)

    for done in range(PAIR_ROUNDS if pairs else 0):
        monitor.report(0.6 + 0.3 * done / PAIR_ROUNDS, "looking for interactions")
        leading = {p: leading_functions(basis, dense.X[:, dense.blocks[p,]]) for p, basis in bases.items()}
        admitted = admit_pairs(dense, leading, monitor)
        if not admitted:
            break
        dense.add(admitted)
        dense.fit(2)

    monitor.report(0.9, "selecting terms")
    return _refit(dense, _select(dense, most_terms), bases, monitor)


def _learn_bases(frame: pd.DataFrame, cosines: int, monitor: Monitor) -> dict[int, Basis]:
    if frame.shape[1] > WIDE_TABLE:
        cosines = min(cosines, WIDE_TABLE_COSINES)
    bases = {}
    values = 0
    for p, (_, column) in enumerate(frame.items()):
        monitor.check()
        if basis := learn_basis(column, cosines):
            bases[p] = basis
            values += len(basis.parts) * len(frame)
        if values > MOST_VALUES:
            raise DataError(
                f"{len(frame):,} rows of {frame.shape[1]:,} predictors need more memory than SUPANOVA allows "
                "itself. Use fewer predictors or rows, or lower the curve detail."
            )
    return bases


def _main_effect(p: int, bases: dict[int, Basis], frame: pd.DataFrame, monitor: Monitor) -> Candidate:
    """All predictors start with a variance of about 1 between them, a tenth as much of it for curves."""
    monitor.check()
    parts = bases[p].parts
    variances = np.where(parts == Part.CURVED, 0.1, 1.0) / len(bases)
    return Candidate((p,), bases[p].read(frame.iloc[:, p]), parts, variances)


def _select(dense: DenseFit, most_terms: int) -> dict[tuple[int, ...], float]:
    """S2. Weighting rows by their precision puts the squared error in units of deviance."""
    offered = list(dense.blocks)
    precision = dense.precision
    columns = np.column_stack([dense.contribution(predictors) for predictors in offered])
    columns = (columns - precision @ columns / precision.sum()) * np.sqrt(precision)[:, None]
    # The more terms there are to choose from, the more the best of the false ones gains by chance.
    chance = LEAST_GAIN * max(len(offered) / FEW_TERMS, 1) ** (1 / 3)
    least_gain = max(chance, LEAST_GAIN_PER_ROW * float(dense.outcome.weights.sum()))
    return {offered[j]: weight for j, weight in select_terms(columns, least_gain, most_terms).items()}


def _refit(
    dense: DenseFit, chosen: dict[tuple[int, ...], float], bases: dict[int, Basis], monitor: Monitor
) -> Model:
    """S3: fit the chosen terms to the dense fit's predictions.

    Those are shrunk already, so the prior is loosened. The covariances come from the prior as it was.
    """
    candidates = []
    for predictors, weight in chosen.items():
        block = dense.blocks[predictors]
        variances = dense.variances[block] * max(weight, 1) ** 2 * LOOSENING
        parts = np.full(len(variances), Part.STRAIGHT)
        candidates.append(Candidate(predictors, dense.X[:, block], parts, variances))
    likelihood = dense.outcome.likelihood
    sparse = DenseFit(replace(dense.outcome, y=likelihood.mean(dense.f)), candidates, monitor)
    sparse.fit(REFIT_STEPS, learn_variances=False)
    posterior = sparse.ridge.solve(sparse.variances / LOOSENING)

    centres = sparse.X.mean(axis=0)
    terms = [
        Term(
            predictors,
            centres[block],
            sparse.coefficients[block],
            dense.noise * sparse.ridge.covariance(posterior, block),
            float(sparse.contribution(predictors).var()),
        )
        for predictors, block in sparse.blocks.items()
    ]
    terms.sort(key=lambda term: -term.variance)
    used = {p: bases[p] for term in terms for p in term.predictors}
    return Model(np.array([centres @ sparse.coefficients]), tuple(terms), used)
