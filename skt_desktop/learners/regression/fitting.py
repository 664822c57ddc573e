"""A regression from start to end: its terms, the kind of fit, and the account of both."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account
from skt_desktop.learners.regression import shrinkage
from skt_desktop.learners.regression.design import Block, design_of, factors_of, independent_columns, keeping
from skt_desktop.learners.regression.firth import fit_firth
from skt_desktop.learners.regression.inference import Uncertainty, uncertainty
from skt_desktop.learners.regression.newton import Family, minimise
from skt_desktop.learners.regression.stepwise import Rule, Search
from skt_desktop.learners.repeats import row_weights

PLAIN, FIRTH, RIDGE, LASSO = "no penalty", "Firth’s penalty", "a ridge penalty", "a lasso penalty"
EVENTS_PER_COEFFICIENT = 10
MOST_UNKNOWNS = 2_500
MOST_WITH_INTERVALS = 1_000


@dataclass(frozen=True)
class Step:
    """`gain` is the fall in AIC, or in BIC if that is the criterion."""

    term: str
    is_added: bool
    gain: float
    p: float


@dataclass(frozen=True)
class Fit:
    """`beta` is (the design's columns, scores), in the outcome's units."""

    blocks: Sequence[Block]
    beta: Floats
    uncertainty: Uncertainty | None
    account: Account


def automatic_penalty(problem: Problem, blocks: Sequence[Block]) -> tuple[str, str]:
    """The penalty, and why. A patient's rows count for less, the more alike their outcomes are."""
    weights, count = row_weights(problem.y, problem.patients), len(factors_of(blocks)) - 1
    available = round(weights.sum() if problem.is_continuous else (weights @ problem.indicators).min())
    is_enough = available >= EVENTS_PER_COEFFICIENT * count
    who = counted(available, "patient" if problem.patient_count == len(weights) else "independent row")
    if not problem.is_continuous:
        who += " in the smaller class" if problem.y.shape[1] == 1 else " in the smallest class"
    why = (
        f"With {who} for {counted(count, 'coefficient')}, there are "
        f"{'at least' if is_enough else 'fewer than'} {EVENTS_PER_COEFFICIENT} for each, so "
        f"{'they need no shrinking' if is_enough else 'a ridge penalty shrinks the coefficients'}."
    )
    return "none" if is_enough else "ridge", why


def select(
    problem: Problem,
    blocks: Sequence[Block],
    names: Sequence[str],
    forced: Collection[int],
    rule: Rule,
    monitor: Monitor,
) -> tuple[list[Block], list[Step]]:
    if rule.direction == "backward":
        _check_room(
            problem,
            blocks,
            "Backward selection starts with",
            "Select forward instead, or leave predictors out.",
        )
    kept = [
        b for b, block in enumerate(blocks) if len(block.predictors) == 1 and block.predictors[0] in forced
    ]
    state, moves = Search(design_of(problem.X, blocks), blocks, Family.of(problem), rule).run(kept, monitor)
    steps = [Step(blocks[move.block].name(names), move.is_added, move.gain, move.p) for move in moves]
    return [blocks[b] for b in sorted(state.blocks)], steps


def fit_unshrunk(
    problem: Problem, blocks: Sequence[Block], names: Sequence[str], *, is_firth: bool, monitor: Monitor
) -> Fit:
    """By maximum likelihood, or by Firth's fit where that is asked for or the classes are separated."""
    _check_room(problem, blocks, "The model has", "Choose a ridge or lasso penalty, or select terms forward.")
    family, design, notes = Family.of(problem), design_of(problem.X, blocks), []
    columns = independent_columns(design)
    if lost := len(design) - len(columns):
        whole, blocks = blocks, keeping(blocks, columns)
        design, touched = design[columns], [block.name(names) for block in whole if block not in blocks]
        notes.append(
            f"Left out {counted(lost, 'coefficient')} of {listed(touched)}, which earlier terms determine "
            "exactly."
        )
    monitor.report(0.5, "fitting")
    if not is_firth:
        fit = minimise(design[None], family, family.null(len(design)), monitor)
        if is_firth := not fit.is_finite[0]:
            notes.append(
                "Some predictors separate the classes, wholly or for one group of patients, so the plain fit "
                "would have infinite coefficients. Firth’s penalty keeps them finite."
            )
    if is_firth:
        fit = fit_firth(design, family, monitor)
    account = Account(tuple(notes), FIRTH if is_firth else PLAIN, has_converged=bool(fit.is_finite[0]))
    beta = _in_units(family.contrasts @ fit.beta[0], problem)
    return Fit(blocks, beta, uncertainty(design, fit.beta[0], problem), account)


def fit_ridge(problem: Problem, blocks: Sequence[Block], strength: float | None, monitor: Monitor) -> Fit:
    family, design = Family.of(problem), design_of(problem.X, blocks)
    _check_unknowns(min(design.shape) * family.scores)
    found = shrinkage.ridge(design, problem, strength, monitor)
    is_small = found.beta.size <= MOST_WITH_INTERVALS
    known = uncertainty(design, found.beta, problem, found.strength) if is_small else None
    account = Account(variant=RIDGE, tuning=found.tuning, has_converged=found.has_converged)
    return Fit(blocks, _in_units(family.contrasts @ found.beta, problem), known, account)


def fit_lasso(problem: Problem, blocks: Sequence[Block], strength: float | None, monitor: Monitor) -> Fit:
    found = shrinkage.lasso(design_of(problem.X, blocks), problem, strength, monitor)
    columns = [0, *(1 + np.flatnonzero(found.beta[:, 1:].any(axis=0))).tolist()]
    note = f"The lasso kept {len(columns) - 1:,} of {counted(found.beta.shape[1] - 1, 'coefficient')}."
    account = Account((note,), LASSO, found.tuning, has_converged=found.has_converged)
    return Fit(keeping(blocks, columns), _in_units(found.beta[:, columns], problem), None, account)


def noting(fit: Fit, *notes: str) -> Fit:
    return replace(fit, account=replace(fit.account, notes=(*notes, *fit.account.notes)))


def _in_units(beta: Floats, problem: Problem) -> Floats:
    scaled = problem.unit * beta.T
    scaled[0] += problem.origin
    return scaled


def _check_room(problem: Problem, blocks: Sequence[Block], subject: str, remedy: str) -> None:
    count, rows = len(factors_of(blocks)), len(problem.X)
    if blocks and count >= rows:
        raise SettingError(
            f"{subject} {count:,} coefficients, and {counted(rows, 'row')} cannot settle them. {remedy}"
        )
    _check_unknowns(count * max(problem.y.shape[1] - 1, 1))


def _check_unknowns(count: int) -> None:
    if count > MOST_UNKNOWNS:
        raise DataError(
            f"This regression would solve for {count:,} unknowns at once, and takes at most "
            f"{MOST_UNKNOWNS:,}. Leave predictors out, choose the lasso penalty, or use 'supanova'."
        )
