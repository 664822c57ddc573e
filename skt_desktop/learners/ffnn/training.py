"""Training every candidate size and decay at once, and then the final network."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted
from skt_desktop.learners.ffnn.layers import Model
from skt_desktop.learners.ffnn.optimisers import Batch, Optimiser, Sequential
from skt_desktop.learners.ffnn.stack import Stack
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import History, Tuning, inner_scheme

FOLDS = 5
ENOUGH_FOR_ONE_SPLIT = 3_000
PATIENCE = 10
TOLERANCE = 5e-4
"""A network has converged once PATIENCE epochs lower its objective by less than this share."""
HOPELESS = 1.05
"""A candidate is dropped once its held-out loss is rising, and is this many times the best."""
EPOCHS_BETWEEN_DRAWINGS = 5
USUAL_EPOCHS = 100


@dataclass(frozen=True)
class Plan:
    """`rows_per_step` is None for batch training."""

    activation: str
    rows_per_step: int | None
    epochs: int
    seed: int


class Session:
    """A stack in training. Networks leave it as they converge, or are dropped from `is_training`."""

    def __init__(self, stack: Stack, plan: Plan) -> None:
        self._stack, self._plan = stack, plan
        self.weights = stack.start(plan.seed)
        self.is_training: Booleans = np.ones(len(self.weights), dtype=bool)
        self.losses: list[Floats] = []

    def run(self, stage: str, monitor: Monitor) -> Iterator[int]:
        """Yields after each epoch. `losses` then has that epoch's, as in an `Evaluation`."""
        stack, plan, active = self._stack, self._plan, np.arange(len(self.weights))
        optimiser: Optimiser = (
            Batch(stack, self.weights.copy(), monitor)
            if plan.rows_per_step is None
            else Sequential(self.weights.copy(), plan.rows_per_step, plan.seed)
        )
        least = [np.full(len(active), np.inf)]
        for epoch in range(1, plan.epochs + 1):
            monitor.report(max(epoch / (epoch + USUAL_EPOCHS / 3), epoch / (plan.epochs + 1)), stage)
            at = optimiser.epoch(stack, monitor)
            self.weights[active] = optimiser.weights
            self.losses.append(self.losses[-1].copy() if self.losses else at.losses)
            self.losses[-1][active] = at.losses
            least.append(least[-1].copy())
            least[-1][active] = np.minimum(least[-1][active], at.objective)
            if epoch > PATIENCE:
                self.is_training &= least[-1 - PATIENCE] - least[-1] > TOLERANCE * (least[-1] + 1)
            yield epoch
            if not (kept := self.is_training[active]).any():
                return
            if not kept.all():
                active, stack = active[kept], stack.among(kept)
                optimiser.keep(kept)


def validate(
    problem: Problem, plan: Plan, sizes: Integers, decays: Floats, monitor: Monitor
) -> tuple[Tuning, History] | None:
    """Publishes the best candidate's History as it goes. It is None if no patient can be held out."""
    held_out = problem.held_out(FOLDS)[: 1 if len(problem.X) > ENOUGH_FOR_ONE_SPLIT else FOLDS]
    if not len(held_out):
        return None
    candidates, splits = list(product(sizes, decays)), len(held_out)
    units, each_decay = (np.repeat(each, splits) for each in zip(*candidates, strict=True))
    stack = Stack.of(problem, plan.activation, units, each_decay, held_out, np.arange(len(units)) % splits)
    session, counts = Session(stack, plan), np.array([np.sum(~held_out), np.sum(held_out)])
    curves: list[Floats] = []

    def history(candidate: int) -> History:
        training, validation = problem.as_error(np.array(curves)[:, candidate]).T
        last = np.flatnonzero(np.diff(training, prepend=np.inf))[-1] + 1
        size, decay = candidates[candidate]
        return History(training[:last], validation[:last], f"{counted(size, 'unit')}, decay {decay:g}")

    for epoch in session.run("training the candidates", monitor):
        curves.append(session.losses[-1].reshape(-1, splits, 2).sum(axis=1) / counts)
        now = curves[-1][:, 1]
        if epoch > PATIENCE:
            is_hopeless = (now > HOPELESS * now.min()) & (now > curves[-1 - PATIENCE][:, 1])
            session.is_training &= ~is_hopeless.repeat(splits)
        if epoch % EPOCHS_BETWEEN_DRAWINGS == 0:
            monitor.publish(history, int(now.argmin()))
    errors = problem.as_error(curves[-1][:, 1]).reshape(len(sizes), len(decays))
    tuning = Tuning(
        ("Hidden units", "Weight decay"), (sizes.astype(float), decays), errors, inner_scheme(splits)
    )
    best = int(np.ravel_multi_index(tuning.best, errors.shape))
    monitor.publish(history, best)
    return tuning, history(best)


def train(
    problem: Problem, plan: Plan, units: int, decay: float, monitor: Monitor
) -> tuple[Model, int, bool]:
    """The network of all rows, its number of epochs, and whether it converged."""
    nothing = np.zeros((1, len(problem.X)), dtype=bool)
    stack = Stack.of(problem, plan.activation, np.array([units]), np.array([decay]), nothing, np.array([0]))
    session = Session(stack, plan)
    epochs = max(session.run("training", monitor))
    return Model(stack.layout, session.weights[0].astype(float)), epochs, not session.is_training[0]
