"""The GRNN as scikit-learn estimators."""

from dataclasses import dataclass
from typing import Annotated

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Amount, WholeNumber
from skt_desktop.core.text import counted, significant
from skt_desktop.learners.estimator import Classifier, Regressor
from skt_desktop.learners.grnn.leave_out import left_out_errors, sigma_grid
from skt_desktop.learners.grnn.model import Model, find_patterns
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account, Tuning

MOST_PAIRS = 50_000**2


@dataclass(eq=False, repr=False)
class _Grnn(Opaque):
    records = (Model,)

    sigma: Annotated[
        float | None,
        Amount(
            "Sigma",
            "How far away a similar patient still counts, in standard deviations. Tuned, it is what best "
            "predicts each patient from all the others.",
            low=1e-3,
            high=1e6,
            automatic="Tuned",
            advanced=True,
        ),
    ] = None
    centres: Annotated[
        int | None,
        WholeNumber(
            "Compress to",
            "Replaces the rows by this many cluster centres, each weighted by its rows. The model is "
            "smaller and quicker, and usually a little less accurate.",
            low=2,
            high=5_000,
            suffix=" centres",
            automatic="No compression",
            advanced=True,
        ),
    ] = None

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> Model:
        rows = len(problem.X)
        if rows * min(self.centres or rows, rows) > MOST_PAIRS:
            raise DataError(
                f"A GRNN compares every row with every other, and {rows:,} rows would take too long. "
                f"Compress them to at most {min(MOST_PAIRS // rows, 5_000):,} centres with its setting "
                "'centres', or use 'supanova'."
            )
        monitor.report(0, "finding the patterns")
        patterns, own = find_patterns(problem, self.centres, monitor)
        sigmas, tuning = sigma_grid(problem.X), None
        self.sigma_ = self.sigma or float(sigmas[0])
        if self.sigma is None and problem.patient_count > 1:
            errors = left_out_errors(problem, patterns, own, sigmas, monitor.part(0.05, 1))
            tuning = Tuning(("Sigma",), (sigmas,), errors, "on patients left out one at a time")
            (self.sigma_,) = tuning.chosen
        count = len(patterns.places)
        held = (
            f"its {rows:,} training rows"
            if count == rows
            else f"{counted(count, 'cluster centre')} of {rows:,} rows"
        )
        note = f"The network holds {held}, and its sigma is {significant(self.sigma_)} standard deviations."
        self.account_ = Account((note,), tuning=tuning)
        return Model(patterns, self.sigma_, problem.is_continuous)


class GrnnClassifier(Classifier, _Grnn):
    """The risk of each class, as its share among the training rows, weighted by their nearness.

    `X` may hold numbers, text categories and gaps. After `fit`, `sigma_` is the width in use, and
    `account_.tuning` its leave-one-out curve. The fitted model holds the training rows, unless compressed.
    """


class GrnnRegressor(Regressor, _Grnn):
    """The training rows' mean outcome, weighted by their nearness. Otherwise it is as `GrnnClassifier`."""
