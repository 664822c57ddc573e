"""Dealing patients into folds that are balanced on the outcome.

scikit-learn's splitters do not stratify groups on a continuous outcome.
"""

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.outcomes import OutcomeKind

STRATA = 10


def deal(y: Floats, patients: Integers, kind: OutcomeKind, folds: int, seed: int) -> Integers:
    """Each row's fold, from 0: patients are shuffled within strata of the outcome, and dealt like cards.

    `y` is the outcome, or its class by position. Naming the other class as the event gives the same folds,
    so the result is the mirror image.
    """
    return (_places(y, patients, kind, folds, seed) % folds)[patients]


def set_aside(y: Floats, patients: Integers, kind: OutcomeKind, share: float, seed: int) -> Booleans:
    """The rows of that share of the patients, taken evenly from the same shuffled strata."""
    places = _places(y, patients, kind, round(1 / min(share, 1 - share)), seed)
    return (np.floor((places + 1) * share + 0.5) > np.floor(places * share + 0.5))[patients]


def _places(y: Floats, patients: Integers, kind: OutcomeKind, folds: int, seed: int) -> Integers:
    """Each patient's place in the pack."""
    means = np.bincount(patients, y) / np.bincount(patients)
    if kind is OutcomeKind.BINARY:
        strata = np.abs(means - y[0])
    elif kind is OutcomeKind.CLASSES:
        strata = _rarest_class(y.astype(np.intp), patients)
    else:
        count = max(min(STRATA, len(means) // (2 * folds)), 1)
        strata = np.searchsorted(np.sort(means), means) * count // len(means)
    order = np.lexsort([np.random.default_rng(seed).random(len(means)), strata])
    places = np.empty(len(means), dtype=np.intp)
    places[order] = np.arange(len(means))
    return places


def _rarest_class(classes: Integers, patients: Integers) -> Integers:
    """For each patient, the rank of the rarest class among their rows: that one most needs spreading."""
    ranks = np.argsort(np.argsort(np.bincount(classes), kind="stable"))
    rarest = np.full(patients.max() + 1, len(ranks))
    np.minimum.at(rarest, patients, ranks[classes])
    return rarest
