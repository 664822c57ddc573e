"""The whole 2006 fit: validate the limit on terms, run the steps on all rows, and calibrate."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.calibration import calibrate, spread
from skt_desktop.learners.estimator import Training
from skt_desktop.learners.supanova2006.candidates import Candidates
from skt_desktop.learners.supanova2006.cost import check_cost
from skt_desktop.learners.supanova2006.kernels import Kernels, Predictors
from skt_desktop.learners.supanova2006.model import Model, Term
from skt_desktop.learners.supanova2006.ordering import order_rows
from skt_desktop.learners.supanova2006.record import Selection
from skt_desktop.learners.supanova2006.scales import CategoryScale, Scale, learn_scales
from skt_desktop.learners.supanova2006.splits import Split, best_limit, deal_patients
from skt_desktop.learners.supanova2006.steps import Rows, Search, choose_terms, solve_again
from skt_desktop.learners.supanova2006.terms import term_values

MOST_VALIDATED_TERMS = 30


def fit_2006(
    training: Training,
    *,
    order: int | None,
    spline: str,
    method: str,
    limit: int | None,
    is_priced: bool,
    monitor: Monitor,
) -> tuple[Model, Selection]:
    """An `order` of None allows terms of every size. A `limit` of None is chosen by validation."""
    monitor.report(0, "Comparing the rows")
    scales, rows = _read(training, spline)
    order = len(scales) if order is None else min(order, len(scales))
    check_cost(rows.patients, len(scales), order, rows.y.shape[1])
    rows = _in_own_order(rows, monitor)
    candidates = Candidates.up_to(max(order, 1), len(scales))
    summed = candidates.summed_kernel(rows.kernels, monitor)

    has_classes, is_validated = training.kind is not OutcomeKind.CONTINUOUS, limit is None
    search = Search(candidates, method, limit or MOST_VALIDATED_TERMS, is_priced)
    held_out = deal_patients(rows, by_class=has_classes) if has_classes or is_validated else []
    splits = []
    for i, each in enumerate(held_out):
        monitor.report(0.05 + 0.4 * i / len(held_out), "Trying terms on held-out patients")
        splits.append(Split.run(rows, each, summed, search, monitor))
    limit = best_limit(splits, monitor) if limit is None else limit

    monitor.report(0.45, "Selecting terms")
    paths = choose_terms(rows, summed, search, monitor, also=["adjusted", "unadjusted"])[1]
    step = paths[method][: limit + 1][-1]
    terms = search.terms(step.chosen)

    monitor.report(0.7, "Refitting the chosen terms")
    a = solve_again(rows, terms, step.c, monitor).a
    values = term_values(rows.kernels, terms, a, rows.kernels.places, monitor)
    if has_classes:
        monitor.report(0.85, "Calibrating the risks")
        slope, intercept = _calibrate(splits, (rows.y + 1) / 2, limit if terms else 0, monitor)
        slope /= spread(step.c @ values)
    else:
        slope, intercept = 1.0, rows.y.mean(axis=0) + step.c @ values.mean(axis=0)

    names = [training.names[p] for p in scales]
    selection = Selection(
        terms=tuple(tuple(names[p] for p in term) for term in terms),
        c=step.c,
        candidates=len(candidates),
        method=method,
        errors={
            name: np.array([1.0, *(each.error / path[0].error for each in path[1:])])
            for name, path in paths.items()
        },
        limit=limit,
        is_limit_validated=is_validated,
    )
    return _assemble(intercept, terms, slope * step.c, values, scales, rows.kernels, a), selection


def _read(training: Training, spline: str) -> tuple[dict[int, Scale], Rows]:
    """The scales of the columns that vary, by column position, and the rows with classes as -1 and +1."""
    count, patients = len(training.y), training.patients
    if patients.max() == 0:
        raise DataError("All rows are of one patient, and one sample cannot be validated. Add more patients.")
    learned = learn_scales(training.frame)
    scales = {p: scale for p, (scale, _) in learned.items()}
    places = np.array([each for _, each in learned.values()]).reshape(len(scales), count)
    is_category = np.array([isinstance(scale, CategoryScale) for scale in scales.values()], dtype=bool)
    y = training.y if training.kind is OutcomeKind.CONTINUOUS else 2 * training.y - 1
    return scales, Rows(Kernels.learn(spline, places, is_category), y, patients)


def _in_own_order(rows: Rows, monitor: Monitor) -> Rows:
    """The same rows however the table was sorted, so that the splits, and even the rounding, are the same."""
    order = order_rows(rows.kernels.places, rows.kernels.is_category, rows.outcome, rows.patients, monitor)
    return Rows(rows.kernels.of_rows(order), rows.y[order], number_groups(rows.patients[order]))


def _calibrate(splits: Sequence[Split], y: Floats, limit: int, monitor: Monitor) -> tuple[float, Floats]:
    scores = np.empty_like(y)
    for split in splits:
        scores[split.held_out] = split.scores(limit, monitor)
    return calibrate(scores, y, splits[0].rows.patients)


def _assemble(
    intercept: Floats,
    terms: Sequence[Predictors],
    weights: Floats,
    values: Floats,
    scales: dict[int, Scale],
    kernels: Kernels,
    a: Floats,
) -> Model:
    """`values` is K_j a on the training rows. Centred, the constant term adds nothing, and is left out."""
    columns = list(scales)
    centres, variances = values.mean(axis=0), values.var(axis=0).sum(axis=1)
    kept = [
        Term(tuple(columns[p] for p in term), float(weight), weight * centre, float(weight**2 * variance))
        for term, weight, centre, variance in zip(terms, weights, centres, variances, strict=True)
        if term and weight > 0
    ]
    used = sorted({p for term in kept for p in term.predictors})
    return Model(
        intercept,
        tuple(sorted(kept, key=lambda term: -term.variance)),
        {p: scales[p] for p in used},
        kernels.of_predictors([columns.index(p) for p in used]),
        a if kept else a[:0],
    )
