"""Tests of whether columns differ between groups of rows.

`X` is (columns, rows), with NaN for a gap, and `members` is (groups, rows). SciPy's tests take each column
with gaps alone, which is too slow for thousands. A p-value is NaN where there is nothing to test.
"""

import numpy as np
from scipy.special import chdtrc, fdtrc, gammaln, stdtr

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.libraries import stats
from skt_desktop.validation.predictions import ratio

LEAST_EXPECTED = 5
RANDOM_TABLES = 4_999
FEWEST_RANKS = 10
"""With fewer values, the large-sample p-values of ranks are too small, and none is given."""
FISHER, CHI_SQUARED = "Fisher", "χ²"


def moments(X: Floats, members: Floats) -> tuple[Floats, Floats, Floats]:
    """The counts, means and variances, each as (columns, groups)."""
    seen = ~np.isnan(X)
    origin = X[np.arange(len(X)), seen.argmax(axis=1)][:, None]
    values, counts = np.where(seen, X - origin, 0), seen @ members.T
    means = ratio(values @ members.T, counts)
    squares = values**2 @ members.T
    spread = squares - counts * means**2
    return counts, origin + means, ratio(spread * (spread > 1e-12 * squares), counts - 1)


def welch(X: Floats, members: Floats) -> Floats:
    """Welch's analysis of variance, which for two groups is his t-test."""
    counts, means, variances = moments(X, members)
    return are_alike(means, ratio(variances, counts), counts - 1)


def are_alike(estimates: Floats, variances: Floats, freedoms: Floats) -> Floats:
    """Welch's test of independent estimates along the last axis, whose variances are estimated too."""
    k, weights = estimates.shape[-1], ratio(1, variances)
    shares = weights / weights.sum(axis=-1, keepdims=True)
    between = np.vecdot(weights, (estimates - np.vecdot(shares, estimates)[..., None]) ** 2) / (k - 1)
    unevenness = ratio((1 - shares) ** 2, freedoms).sum(axis=-1)
    return fdtrc(
        k - 1, ratio(k**2 - 1, 3 * unevenness), between / (1 + 2 * (k - 2) * unevenness / (k**2 - 1))
    )


def kruskal_wallis(X: Floats, members: Floats) -> Floats:
    """Allowing for ties. For two groups it is Mann and Whitney's test, with no continuity correction."""
    ranks, seen = _centred_ranks(X), ~np.isnan(X)
    counts = seen @ members.T
    between = np.nansum(ratio((ranks @ members.T) ** 2, counts), axis=1)
    freedom = np.count_nonzero(counts, axis=1) - 1.0
    statistic = (seen.sum(axis=1) - 1) * ratio(between, np.vecdot(ranks, ranks))
    return chdtrc(np.where((freedom > 0) & (seen.sum(axis=1) >= FEWEST_RANKS), freedom, np.nan), statistic)


def spearman(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each column's rank correlation with `y`, and its p-value."""
    gaps = np.isnan(X)
    first, second = _centred_ranks(X), _centred_ranks(np.where(gaps, np.nan, y) if gaps.any() else y[None])
    rho = ratio(np.vecdot(first, second), np.sqrt(np.vecdot(first, first) * np.vecdot(second, second)))
    freedom = np.where((count := np.sum(~gaps, axis=1)) >= FEWEST_RANKS, count - 2, np.nan)
    p = 2 * stdtr(freedom, -np.abs(rho) * np.sqrt(freedom / np.maximum(1 - rho**2, 1e-300)))
    # No order of the ranks is rarer than one of them all.
    return rho, np.maximum(p, 2 * np.exp(-gammaln(count + 1)))


def _centred_ranks(X: Floats) -> Floats:
    """A gap is 0."""
    seen = ~np.isnan(X)
    return seen * (
        stats.rankdata(np.where(seen, X, np.inf), axis=1) - (seen.sum(axis=1, keepdims=True) + 1) / 2
    )


def independence(counts: Integers, *, may_be_exact: bool = True) -> tuple[str, float]:
    """The test's name and p-value: Pearson's, or Fisher's where a cell expects too few for that."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return "", np.nan
    if stats.contingency.expected_freq(counts).min() >= LEAST_EXPECTED:
        return CHI_SQUARED, float(stats.chi2_contingency(counts, correction=False).pvalue)
    if not may_be_exact:
        return "", np.nan
    if counts.size == 4:
        return FISHER, float(stats.fisher_exact(counts).pvalue)
    # SciPy's own Monte Carlo test fails once a table has more patients than all its draws have cells.
    tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0)
    as_rare = np.sum(tables.logpmf(tables.rvs(RANDOM_TABLES)) <= tables.logpmf(counts) + 1e-7)
    return FISHER, float(1 + as_rare) / (1 + RANDOM_TABLES)
