"""The neural network as scikit-learn estimators."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Amount, Choice, WholeNumber
from skt_desktop.core.text import counted
from skt_desktop.learners.estimator import Classifier, Regressor
from skt_desktop.learners.ffnn.layers import ACTIVATIONS, Model
from skt_desktop.learners.ffnn.training import Plan, train, validate
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account

SIZES = (2, 5, 12)
DECAYS = (30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
TRIED = {"tanh": DECAYS[:7], "sigmoid": DECAYS[1:8], "radial": DECAYS[3:]}
"""A unit whose output varies less needs larger weights, and so less decay."""
STEPS_IN_AN_EPOCH = 16


@dataclass(eq=False, repr=False)
class _Ffnn(Opaque):
    records = (Model,)

    activation: Annotated[
        str,
        Choice(
            "Unit type",
            "A tanh or sigmoid unit is an S-shaped step along one direction. A radial-basis unit responds to "
            "patients near its centre.",
            options=ACTIVATIONS,
            captions={"radial": "radial basis"},
        ),
    ] = "tanh"
    units: Annotated[
        int | None,
        WholeNumber(
            "Hidden units",
            "More units can follow more complex shapes. Tuned, it is the number that best predicts "
            "patients who were set aside.",
            low=1,
            high=200,
            automatic="Tuned",
            advanced=True,
        ),
    ] = None
    decay: Annotated[
        float | None,
        Amount(
            "Weight decay",
            "The higher it is, the smoother the network, and the less it can learn by heart.",
            low=0,
            high=1e6,
            automatic="Tuned",
            advanced=True,
        ),
    ] = None
    training: Annotated[
        str,
        Choice(
            "Training",
            "Batch learns from all the patients at each step. Sequential takes them a few at a time, in a "
            "new order in each epoch, and is slower.",
            options=("batch", "sequential"),
            advanced=True,
        ),
    ] = "batch"
    rows_per_step: Annotated[
        int | None,
        WholeNumber(
            "Rows per step",
            "At 1 the weights change after every patient, which is slow. Automatic takes "
            f"{STEPS_IN_AN_EPOCH} steps in an epoch.",
            low=1,
            high=10_000,
            automatic="Automatic",
            advanced=True,
            only_if=("training", "sequential"),
        ),
    ] = None
    epochs: Annotated[
        int,
        WholeNumber(
            "Most epochs",
            "An epoch is one pass over the patients. Training ends once the loss stops falling, or at this "
            "number.",
            low=1,
            high=100_000,
            advanced=True,
        ),
    ] = 1000
    random_state: Annotated[
        int,
        WholeNumber(
            "Weights’ seed",
            "Decides the starting weights, and the order in sequential training.",
            low=0,
            high=999_999_999,
            advanced=True,
        ),
    ] = 0

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> Model:
        rows_per_step = self.rows_per_step or -(-len(problem.X) // STEPS_IN_AN_EPOCH)
        plan = Plan(
            self.activation,
            rows_per_step if self.training == "sequential" else None,
            self.epochs,
            self.random_state,
        )
        sizes = np.array(SIZES if self.units is None else [self.units])
        decays = np.array(TRIED[self.activation] if self.decay is None else [self.decay], dtype=float)
        tuning, history = validate(problem, plan, sizes, decays, monitor.part(0, 0.85)) or (None, None)
        units, self.decay_ = tuning.chosen if tuning else (sizes[0], float(decays[0]))
        self.units_ = int(units)
        model, epochs, has_converged = train(problem, plan, self.units_, self.decay_, monitor.part(0.85, 1))
        note = (
            f"The network has {counted(self.units_, 'hidden unit')} and a weight decay of {self.decay_:g}, "
            f"and trained for {counted(epochs, 'epoch')}."
        )
        is_tuned = len(sizes) * len(decays) > 1
        self.account_ = Account(
            (note,), tuning=tuning if is_tuned else None, history=history, has_converged=has_converged
        )
        return model


class FfnnClassifier(Classifier, _Ffnn):
    """A network of one hidden layer, trained on the log loss.

    `X` may hold numbers, text categories and gaps. After `fit`, `units_` and `decay_` are those in use,
    `account_.tuning` is their map, and `account_.history` the training and validation loss.
    """


class FfnnRegressor(Regressor, _Ffnn):
    """The same network, trained on the squared error. Otherwise it is as `FfnnClassifier`."""
