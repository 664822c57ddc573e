"""Stepwise selection. All of a step's candidates are fitted as one batch, warm-started from the last model.

A square or a product may be in the model only while its predictors are.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.special import chdtrc, fdtrc

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.regression.design import Block, independent_columns, spans_of
from skt_desktop.learners.regression.newton import Family, minimise
from skt_desktop.learners.regression.screening import Screen

RIDGE = 1e-7
"""Too little to change a choice, but it gives separated or aliased candidates an optimum."""
TOLERANCE = 1e-4
"""A last Newton step of this decrement leaves about its square."""
BATCH_CELLS = 2_000_000
TIE = 1e-6
MOST_SEPARATED = 50
LARGE_COEFFICIENT = 2
LEAST_LOSS = 1e-9


@dataclass(frozen=True)
class Rule:
    """`rows` is how many independent rows the table amounts to, and `most` caps the model's columns."""

    direction: str
    criterion: str
    p_enter: float
    p_remove: float
    rows: float
    most: int


@dataclass(frozen=True)
class State:
    """`columns` are the design's, in the order of `beta`. `rank` counts those that are not aliased."""

    blocks: frozenset[int]
    columns: Integers
    beta: Floats
    loss: float
    rank: int


@dataclass(frozen=True)
class Move:
    """`gain` is the fall in the criterion, and `p` tests the block, by likelihood ratio or F."""

    block: int
    is_added: bool
    state: State
    gain: float
    p: float


def deviance_drop(smaller: float, larger: float, family: Family, rows: float) -> float:
    """Twice the log likelihood ratio of two nested models, from their losses, as if from `rows` rows."""
    if family.likelihood.is_quadratic:
        return max(rows * float(np.log((smaller + LEAST_LOSS) / (larger + LEAST_LOSS))), 0.0)
    return max(2 * (smaller - larger) * rows / family.y.shape[1], 0.0)


def nested_test(drop: float, added: int, rank: int, family: Family, rows: float) -> tuple[float, float]:
    """Chi-squared or F, and its p-value, for `added` columns of a model that has `rank`."""
    if not family.likelihood.is_quadratic:
        return drop, float(chdtrc(added * family.scores, drop))
    left = max(rows - rank, 1)
    statistic = float(np.expm1(drop / rows)) * left / added
    return statistic, float(fdtrc(added, left, statistic))


class Search:
    def __init__(self, design: Floats, blocks: Sequence[Block], family: Family, rule: Rule) -> None:
        self._design, self._family, self._rule = design, family, rule
        self._spans = spans_of(blocks)
        mains = {block.predictors: b for b, block in enumerate(blocks)}
        self._needs = [{mains[p,] for p in block.predictors} - {b} for b, block in enumerate(blocks)]

    def run(self, forced: Collection[int], monitor: Monitor) -> tuple[State, list[Move]]:
        first = range(len(self._spans)) if self._rule.direction == "backward" else sorted(forced)
        columns = np.concatenate([[0], *(self._spans[b] for b in first)]).astype(np.intp)
        start = self._family.null(len(columns))
        fit = minimise(self._design[None, columns], self._family, start, monitor, ridge=RIDGE)
        self._check_start(columns, fit.beta)
        rank = self._rank(columns)
        state = State(frozenset(first), columns, fit.beta[0], fit.loss[0], rank)
        moves: list[Move] = []
        seen = {state.blocks}
        while True:
            monitor.report(len(moves) / (len(moves) + 10), f"selecting terms, step {len(moves) + 1}")
            move = self._choose(list(self._moves(state, forced, monitor)))
            if move is None or move.state.blocks in seen:
                return state, moves
            state = move.state
            moves.append(move)
            seen.add(state.blocks)

    def _check_start(self, columns: Integers, beta: Floats) -> None:
        """While a model fits every row, removing any term costs nothing, so the evidence has no say."""
        if len(columns) <= MOST_SEPARATED or self._family.likelihood.is_quadratic:
            return
        if self._family.losses(beta @ self._design[columns]).max() < np.log(2):
            raise SettingError(
                f"Selection would start from {len(columns):,} coefficients that separate the classes "
                "completely, and could not tell which to remove. Select forward, or leave predictors out."
            )

    def _choose(self, moves: list[Move]) -> Move | None:
        rule = self._rule
        if rule.criterion != "p-value":
            return max((m for m in moves if m.gain > TIE), key=lambda m: m.gain, default=None)
        if leaving := [m for m in moves if not m.is_added and m.p > rule.p_remove]:
            return max(leaving, key=lambda m: m.p)
        # A p-value can be too small for a float.
        return min(
            (m for m in moves if m.is_added and m.p < rule.p_enter),
            key=lambda m: (m.p, -m.gain),
            default=None,
        )

    def _moves(self, state: State, forced: Collection[int], monitor: Monitor) -> Iterator[Move]:
        """The best of each set of candidates that are alike in size, and so can be ranked by loss alone."""
        alike: dict[tuple[int, int], list[int]] = defaultdict(list)
        for b in self._movable(state, forced):
            width = len(self._spans[b]) * (-1 if b in state.blocks else 1)
            # A lone column that is aliased changes no loss, so it never enters and is the first to leave.
            change = width if abs(width) == 1 else self._rank(self._columns(state, b)) - state.rank
            alike[width, change].append(b)
        screen = (
            Screen(self._design[state.columns], state.beta, self._family, RIDGE)
            if self._family.scores == 1
            else None
        )
        for (width, change), candidates in alike.items():
            blocks, starts = self._contenders(state, candidates, width, screen)
            cells = starts.shape[2] * self._design.shape[1]
            batches = row_blocks(len(blocks), cells, BATCH_CELLS)
            winners = [self._race(state, blocks[some], starts[some], monitor) for some in batches]
            yield self._move(state, winners[_first_least([each.loss for each in winners])], change)

    def _movable(self, state: State, forced: Collection[int]) -> list[int]:
        rule, room = self._rule, self._rule.most - len(state.columns)
        needed = set(forced).union(*(self._needs[b] for b in state.blocks))
        leaving = [] if rule.direction == "forward" else sorted(state.blocks - needed)
        return leaving + [
            b
            for b, span in enumerate(self._spans if rule.direction != "backward" else [])
            if b not in state.blocks and self._needs[b] <= state.blocks and len(span) <= room
        ]

    def _columns(self, state: State, block: int) -> Integers:
        """Those of the model once this block has entered or left."""
        span = self._spans[block]
        if block in state.blocks:
            return state.columns[(state.columns < span[0]) | (state.columns > span[-1])]
        return np.concatenate([state.columns, span])

    def _contenders(
        self, state: State, blocks: list[int], width: int, screen: Screen | None
    ) -> tuple[list[int], Floats]:
        """The blocks that may be the best, and a start for each one's fit."""
        if abs(width) > 1 or screen is None:
            known = np.zeros((self._family.scores, len(self._design)))
            known[:, state.columns] = state.beta
            return blocks, np.array([known[:, self._columns(state, b)] for b in blocks])
        own, parts = np.array([self._spans[b][0] for b in blocks]), []
        for some in row_blocks(len(blocks), self._design.shape[1]):
            if width > 0:
                parts.append(screen.adding(self._design[own[some]]))
            else:
                parts.append(screen.removing(np.argmax(own[some, None] == state.columns, axis=1)))
        starts, may_win = (np.concatenate(each) for each in zip(*parts, strict=True))
        return list(compress(blocks, may_win)), starts[may_win]

    def _race(self, state: State, blocks: list[int], starts: Floats, monitor: Monitor) -> State:
        columns = np.array([self._columns(state, b) for b in blocks])
        designs = self._design[columns]
        # Near separation, a start that is made from large coefficients can be far worse than none.
        if len(far := np.flatnonzero(np.abs(starts).max(axis=(1, 2)) > LARGE_COEFFICIENT)):
            null = self._family.null(columns.shape[1])
            losses = self._family.losses(np.concatenate([null @ designs[0], starts[far] @ designs[far]])).sum(
                axis=1
            )
            starts[far[losses[1:] > losses[0]]] = null
        fits = minimise(
            designs, self._family, starts, monitor, ridge=RIDGE, tolerance=TOLERANCE, is_race=True
        )
        best = _first_least(fits.loss)
        return State(
            state.blocks ^ {blocks[best]}, columns[best], fits.beta[best], fits.loss[best], state.rank
        )

    def _move(self, state: State, new: State, change: int) -> Move:
        (block,), is_aliased = state.blocks ^ new.blocks, state.rank < len(state.columns)
        new = replace(new, rank=self._rank(new.columns) if is_aliased else state.rank + change)
        is_added, rows = block in new.blocks, self._rule.rows
        smaller, larger = (state, new) if is_added else (new, state)
        drop, size = deviance_drop(smaller.loss, larger.loss, self._family, rows), max(abs(change), 1)
        price = (np.log(rows) if self._rule.criterion == "bic" else 2) * size * self._family.scores
        p = nested_test(drop, size, larger.rank, self._family, rows)[1]
        return Move(block, is_added, new, drop - price if is_added else price - drop, p)

    def _rank(self, columns: Integers) -> int:
        return len(independent_columns(self._design[columns]))


def _first_least(losses: Sequence[float] | Floats) -> int:
    """Near ties go to the earlier column, so that rounding has no say."""
    return int(np.argmax(np.asarray(losses) <= np.min(losses) + TIE))
