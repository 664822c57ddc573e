"""How much a model owes to the luck of who was in the table (Riley and Collins, 2023)."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError, SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.validation.cross_validation import fit_rows, for_bootstraps, predict
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.resampling import bootstrap_rows

USUAL_BOOTSTRAPS = 200
MOST_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Stability:
    """`final` is the final model's prediction for the cohort's `rows`, and `rebuilt` the bootstraps'.

    Of several classes, each row follows the one that the final model finds likeliest. `failed` counts the
    bootstraps that could not be fitted.
    """

    wanted: int
    failed: int
    chosen: Mapping[tuple[str, ...], int]
    rows: Integers
    final: Floats
    rebuilt: Floats

    @property
    def count(self) -> int:
        return len(self.rebuilt)

    @cached_property
    def limits(self) -> Floats:
        """Each row's 2.5th and 97.5th percentiles."""
        return np.quantile(self.rebuilt, [0.025, 0.975], axis=0)

    @cached_property
    def moves(self) -> Floats:
        """Each row's mean distance from its final prediction."""
        return np.abs(self.rebuilt - self.final).mean(axis=0)


def rebuild(model: Any, plan: Plan, count: int, monitor: Monitor) -> Iterator[Stability]:
    """Yields the state after each bootstrap, once one has been fitted."""
    kind, seed = plan.cohort.target.kind, plan.validation.seed
    rows = np.sort(np.random.default_rng(seed).permutation(len(plan.frame))[:MOST_ROWS])
    frame = plan.frame.iloc[rows]
    final = predict(model, frame, kind)
    followed = (np.arange(len(rows)), final.argmax(axis=1)) if final.ndim > 1 else slice(None)
    rebuilt, done, reason = np.empty((count, len(rows))), 0, ""
    chosen: Counter[tuple[str, ...]] = Counter()
    for k, drawn in enumerate(islice(bootstrap_rows(plan.cohort, seed), count)):
        part = monitor.part(k / count, (k + 1) / count, f"Bootstrap {k + 1} of {count}")
        try:
            other = fit_rows(for_bootstraps(model), plan, drawn, part)
        except SktError as error:
            reason = str(error)
        else:
            rebuilt[done], done = predict(other, frame, kind)[followed], done + 1
            chosen.update(getattr(other, "terms_", ()))
        if done:
            yield Stability(count, k + 1 - done, dict(chosen), rows, final[followed], rebuilt[:done])
    if not done:
        raise DataError(f"No bootstrap could be fitted, as each has fewer different patients. {reason}")
