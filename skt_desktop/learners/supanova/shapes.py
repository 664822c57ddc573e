"""The fitted main effects, from which interactions are built."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.basis import Basis

MOST_RANKED = 150
SMOOTH_FUNCTIONS = 2
SMOOTH_SIZE = 0.65


@dataclass(frozen=True)
class Shapes:
    """The strongest predictors, in order, and `tables` (those predictors, k, WIDTH) for their interactions.

    A predictor's first function is its own fitted effect at unit size, so that a step or a peak in it can
    interact as it is. The others are its smoothest functions, less their likeness to the first.
    """

    predictors: Integers
    tables: Floats

    @property
    def log_ranks(self) -> Floats:
        """Weak predictors are many, so a block on one pays this much more."""
        return np.log(np.arange(1, len(self.predictors) + 1))

    def ranks_of(self, terms: list[tuple[int, ...]], order: int) -> Integers:
        """The positions here of the predictors of each term of that order, as (terms, order)."""
        rank = {p: j for j, p in enumerate(self.predictors.tolist())}
        found = [[rank[p] for p in term] for term in terms if len(term) == order and rank.keys() >= set(term)]
        return np.array(found, dtype=np.intp).reshape(-1, order)


def learn_shapes(basis: Basis, effects: Floats, row_weights: Floats, bends: int) -> Shapes:
    """`effects` are the main effects' tables, as (predictors, scores, WIDTH).

    The functions are centred by `row_weights`, on the rows that inform the fit. Centred on all rows, a
    product would be mostly a main effect among the few at risk of a rare event.
    """
    moments = (effects * basis.shares[:, None]) @ effects.mT
    ranked = np.argsort(-moments.trace(axis1=1, axis2=2).round(12), kind="stable")[:MOST_RANKED]
    own = effects[ranked]
    if own.shape[1] > 1:
        own = np.linalg.eigh(moments[ranked])[1][:, :, -1:].mT @ own

    weight = row_weights.sum()
    shares = basis.places.totals(ranked, row_weights[None, None] / weight)
    smooth = basis.leading(ranked, min(SMOOTH_FUNCTIONS, bends + 1))
    smooth -= smooth @ shares.mT
    # An effect too faint to have a shape is taken to be straight.
    line = smooth[:, :1]
    own = own + np.copysign(0.5 / np.sqrt(weight), (own * shares) @ line.mT) * line
    own -= own @ shares.mT
    own /= np.sqrt(own**2 @ shares.mT)
    smooth -= smooth @ (own * shares).mT * own
    return Shapes(ranked, np.concatenate([own, SMOOTH_SIZE * smooth], axis=1))
