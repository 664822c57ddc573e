"""What happens at every threshold: the ROC curve with its band, and the net benefit."""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.groups import count_groups
from skt_desktop.core.libraries import metrics
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import percentiles
from skt_desktop.validation.predictions import Predictions

FINE = np.linspace(0, 1, 501)
COARSE = np.linspace(0, 1, 101)
MOST_CUTS = 200


def roc_points(held_out: HeldOut, k: int | None = None) -> tuple[Floats, Floats]:
    """1 - specificity and sensitivity, of the event or of class k. Empty while one side has no rows.

    Several rounds' curves are averaged upright, so that the area under the mean is the mean AUC.
    """
    rounds = [held_out.predictions(part) for part in held_out.rounds]
    rounds = [each if k is None else each.risks_of(k) for each in rounds]
    curves = {
        i: metrics.roc_curve(p.observed, p.predicted)[:2] for i, p in enumerate(rounds) if np.ptp(p.observed)
    }
    if len(curves) < 2:
        return next(iter(curves.values()), (np.empty(0), np.empty(0)))
    return mean_curve(list(curves.values()), np.array([len(rounds[i].observed) for i in curves], float))


def mean_curve(curves: list[tuple[Floats, Floats]], weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Each height is that of the middle of its stretch, so that steps err neither up nor down."""
    middles = (FINE[:-1] + FINE[1:]) / 2
    hits = np.average([np.interp(middles, *curve) for curve in curves], axis=0, weights=weights)
    return np.concatenate([[0, 0], middles, [1, 1]]), np.concatenate([[0, hits[0]], hits, [hits[-1], 1]])


def roc_band(held_out: HeldOut, curve: tuple[Floats, Floats]) -> tuple[Floats, Floats, Floats] | None:
    """Pointwise 95% limits of the sensitivity at each specificity, from resampling patients.

    The resamples pool the rounds, and their spread is laid around `curve`.
    """
    if not len(curve[0]):
        return None
    risks, events = held_out.predicted, held_out.observed.astype(np.intp)
    cuts = np.unique(np.quantile(risks, np.linspace(0, 1, MOST_CUTS), method="lower"))
    bins = 2 * (len(cuts) - np.searchsorted(cuts, risks, "right")) + events
    own = np.bincount(bins, minlength=2 * len(cuts))[:, None]
    tallies = np.hstack([own, held_out.resamples.tallies(bins, 2 * len(cuts))])
    above = np.pad(tallies.reshape(len(cuts), 2, -1).cumsum(axis=0), ((1, 0), (0, 0), (0, 0)))
    above = above[..., above[-1].all(axis=0)]
    pooled, *drawn = (np.interp(COARSE, *rates) for rates in (above / above[-1]).T)
    if not drawn:
        return None
    shift = np.interp(COARSE, *curve) - pooled
    low, high = (percentiles(np.transpose(drawn), count_groups(held_out.patients)) + shift).clip(0, 1)
    return COARSE, np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high)


def rates_at(p: Predictions, thresholds: Floats) -> tuple[Floats, Floats]:
    """The false and the true positives at each threshold, as shares of all the rows."""
    false, true = (np.sort(p.predicted[p.observed == side]) for side in (0, 1))
    return (
        (len(false) - np.searchsorted(false, thresholds)) / len(p.observed),
        (len(true) - np.searchsorted(true, thresholds)) / len(p.observed),
    )


def net_benefit(p: Predictions, thresholds: Floats) -> tuple[Floats, Floats]:
    """Of treating those at or above each threshold, and of treating all (Vickers and Elkin, 2006)."""
    (false, true), odds, share = rates_at(p, thresholds), thresholds / (1 - thresholds), p.observed.mean()
    return true - false * odds, share - (1 - share) * odds
