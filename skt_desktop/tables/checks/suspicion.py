"""Why a predictor that stays in may still be known only after the outcome."""

import math

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.tables.checks.evidence import MOST_LEVELS, Evidence, cross_table, level_codes, rank_tie
from skt_desktop.tables.checks.vocabulary import shares_name, sounds_like_outcome
from skt_desktop.tables.columns import Column

NEAR_PERFECT = "it predicts the outcome almost perfectly by itself"
NAMED = "its name suggests an outcome or a later measurement, and it goes closely with this outcome"
OTHER_EVENT = "it seems to be another event during follow-up, and it goes closely with this outcome"

NEAR_PERFECT_AUC = 0.992
NEAR_PERFECT_FLAG_AUC = 0.96
NEAR_PERFECT_TIE = 0.98
CLOSE_AUC = 0.65
CLOSE_TIE = 0.3
# A name that the outcome shares is weaker evidence than one that tells of an event.
NAMESAKE_AUC = 0.85
NAMESAKE_TIE = 0.85
ENDING_AUC = 0.85
STANDARD_ERRORS = 3.5


def why_suspect(column: Column, evidence: Evidence, tries: int, times: list[Floats]) -> str:
    """The reason, or nothing. `tries` counts the columns that are judged; `times` are the follow-up times."""
    x = evidence.of(column)
    known = ~np.isnan(x)
    if column.distinct < 2 or not known.any():
        return ""
    if evidence.classes is not None:
        strength, errors = _separation(x[known], evidence.classes[known], column.is_numeric)
        best = NEAR_PERFECT_FLAG_AUC if column.distinct == 2 else NEAR_PERFECT_AUC
        close, namesake = CLOSE_AUC, NAMESAKE_AUC
    elif evidence.outcome.is_numeric and (column.is_numeric or column.distinct == 2):
        strength, errors = rank_tie(x, evidence.y)
        best, close, namesake = NEAR_PERFECT_TIE, CLOSE_TIE, NAMESAKE_TIE
    else:
        return ""
    if errors < STANDARD_ERRORS:
        return ""
    if strength >= best and errors**2 >= STANDARD_ERRORS**2 + 2 * math.log(tries):
        return NEAR_PERFECT
    if strength >= close and sounds_like_outcome(column):
        return NAMED
    if strength >= namesake and shares_name(column, evidence.outcome):
        return NAMED
    is_tied_flag = column.distinct == 2 and strength >= close
    return OTHER_EVENT if is_tied_flag and any(_ends_time(x, time) for time in times) else ""


def _ends_time(flag: Floats, times: Floats) -> bool:
    known = ~np.isnan(flag + times)
    if not known.any():
        return False
    auc, errors = _separation(times[known], level_codes(flag[known]), is_ordered=True)
    return auc >= ENDING_AUC and errors >= 2 * STANDARD_ERRORS


def _separation(x: Floats, classes: Integers, is_ordered: bool) -> tuple[float, float]:
    """The AUC of the cut between classes that the column makes worst, and its standard errors above 0.5."""
    table = cross_table(level_codes(x), classes)
    if min(table.shape) < 2 or (not is_ordered and len(table) > MOST_LEVELS):
        return 0.5, 0.0
    if not is_ordered:
        table = table[np.argsort(table @ np.arange(table.shape[1]) / table.sum(axis=1))]
    lower = table[:, np.argsort(np.arange(len(table)) @ table / table.sum(axis=0))].cumsum(axis=1)
    cuts = []
    for low in lower.T[:-1]:
        high = lower[:, -1] - low
        pairs = float(low.sum()) * float(high.sum())
        auc = float(high @ (low.cumsum() - low / 2)) / pairs
        auc = max(auc, 1 - auc)
        cuts.append((auc, (auc - 0.5) * math.sqrt(12 * pairs / (len(x) + 1))))
    return min(cuts)
