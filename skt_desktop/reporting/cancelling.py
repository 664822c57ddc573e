"""The final model's predictors that are so alike that their large, opposite effects cancel."""

import numpy as np
import pandas as pd

from skt_desktop.learners.explanation import HasTerms

LEAST_CORRELATION = 0.95
LEAST_CANCELLED = 0.5
"""The variance that a pair's effects take from each other, over that of the model's whole score."""
MOST_TERMS = 40
FEWEST_ROWS, MOST_CELLS = 200, 500_000
"""A large table is thinned to about so many rows × terms."""


def cancelling_pairs(model: HasTerms, frame: pd.DataFrame) -> list[tuple[str, str]]:
    """Among the strongest main effects, the worst first, and with no predictor in two pairs.

    It goes by the terms' contributions, since like predictors that share one effect do no harm.
    """
    places = [j for j, term in enumerate(model.terms_) if len(term) == 1][:MOST_TERMS]
    if len(places) < 2:
        return []
    stride = max(len(frame) // max(MOST_CELLS // len(model.terms_), FEWEST_ROWS), 1)
    parts = np.atleast_3d(model.contributions(frame.iloc[::stride]))
    whole = parts.sum(axis=1).var(axis=0).sum()
    own = parts[:, places] - parts[:, places].mean(axis=0)
    covariance = np.tensordot(own, own, axes=([0, 2], [0, 2])) / len(own)
    sds = np.sqrt(covariance.diagonal())
    are_opposed = -covariance > LEAST_CORRELATION * np.outer(sds, sds)
    found = np.argwhere(np.triu(are_opposed & (-2 * covariance > LEAST_CANCELLED * whole)))
    names = [model.terms_[j][0] for j in places]
    pairs: list[tuple[str, str]] = []
    for one, other in found[np.argsort(covariance[found[:, 0], found[:, 1]])].tolist():
        if not any(names[one] in pair or names[other] in pair for pair in pairs):
            pairs.append((names[one], names[other]))
    return pairs
