"""A sum of main effects as a nomogram: points for each value, and a prediction for their total."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.text import significant
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.prediction.model import widened
from skt_desktop.tables.admission import Input
from skt_desktop.tables.columns import FEW_NUMBERS, ColumnKind
from skt_desktop.tables.target import Target
from skt_desktop.validation.estimates import Estimate, find_estimate

MOST_TERMS = 16
MOST_SCALES = 24
POINTS_PER_LETTER, WIDEST_NAME = 1.8, 42
"""What a name takes up on the narrowest nomogram that is drawn."""
MOST_CATEGORIES = 20
LEAST_TURN = 2.0
"""In points. A curve that turns back by less keeps to one scale."""
NEAREST_TICKS, USUAL_GAP, WIDEST_GAP, MOST_BEND = 3.5, 6.0, 16.0, 1.0
"""In points. The bend is the error in reading a value off in proportion between two ticks."""
GRID_STEPS = 60
MOST_RISK_PER_POINT, MOST_SDS_PER_POINT = 0.05, 0.2
"""A scale is read, and the table is rounded, to about a point. The SD is that of a continuous outcome."""


@dataclass(frozen=True, eq=False)
class Scale:
    """`points` are those of the values in `texts`. A number's scale serves the values within `reach`.

    The first few ticks are `needed`: its ends, or all its categories.
    """

    label: str
    points: Floats
    texts: tuple[str, ...]
    predictor: str = ""
    reach: tuple[float, float] = (-np.inf, np.inf)
    is_for_gaps: bool = False
    needed: int = 0
    are_categories: bool = False


@dataclass(frozen=True, eq=False)
class Nomogram:
    """A term's points are its contribution above its `floor`, over `unit`.

    The score is `base` + `unit` × the total, which is at `most` that of the highest values.
    """

    target: Target
    scales: tuple[Scale, ...]
    floors: Mapping[str, float]
    base: float
    unit: float
    most: float


def can_be_drawn(model: Any, target: Target) -> bool:
    if target.classes or not isinstance(model, HasTerms):
        return False
    return 0 < len(model.terms_) <= MOST_TERMS and all(len(term) == 1 for term in model.terms_)


def readable_nomogram(
    model: Any, inputs: Sequence[Input], target: Target, estimates: Sequence[Estimate]
) -> Nomogram | str:
    """Or else why there is none, which is empty for a model that nobody would expect one of."""
    drawn = nomogram_of(model, inputs, target) if can_be_drawn(model, target) else None
    if drawn is None:
        return _why_none(model, target)
    return _why_unreadable(drawn, estimates) or drawn


def nomogram_of(model: Any, inputs: Sequence[Input], target: Target) -> Nomogram | None:
    """None if it would not fit a page."""
    by_name = {each.name: each for each in inputs}
    known = [by_name[name] for (name,) in model.terms_]
    if any(len(each.categories) > MOST_CATEGORIES for each in known):
        return None
    grids = list(map(_grid, known))
    # The shorter grids end in gaps, and the last row is all gaps.
    frame = pd.DataFrame({each.name: pd.Series(grid) for each, grid in zip(known, grids, strict=True)})
    parts = model.contributions(widened(model, frame.reindex(range(len(frame) + 1))))
    own = [
        parts[: len(grid) + bool(each.gaps), j]
        for j, (each, grid) in enumerate(zip(known, grids, strict=True))
    ]
    if not (unit := max(map(np.ptp, own)) / 100) > 0:
        return None
    scales = [
        scale
        for each, grid, values in zip(known, grids, own, strict=True)
        for scale in _scales(each, grid, (values - values.min()) / unit)
    ]
    floors = {each.name: float(values.min()) for each, values in zip(known, own, strict=True)}
    base, most = model.intercept_ + sum(floors.values()), sum(map(np.ptp, own)) / unit
    return Nomogram(target, tuple(scales), floors, base, unit, most) if len(scales) <= MOST_SCALES else None


def round_step(span: float, count: int) -> float:
    """A round step that cuts the span into at most `count` parts."""
    power = 10.0 ** math.floor(math.log10(span / count))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * count >= span)


def round_values(low: float, high: float, step: float) -> Floats:
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step


def _grid(known: Input) -> list[Any]:
    if known.kind is ColumnKind.CATEGORY:
        return list(known.categories)
    if known.is_two_valued:
        return list(dict.fromkeys([known.low, known.high]))
    is_whole, middle = _is_whole(known), float(known.typical)
    low, high = known.low, known.high
    if not is_whole:
        low = -_rounded_up(-low, middle - low or high - low)
        high = _rounded_up(high, high - middle or high - known.low)
    # A skewed predictor does most of its work in a small part of its range, so the grid is finer there.
    spans = [(low, high)]
    for start, end in (known.usual, (low, middle), (middle, high)):
        spans += [(start, end)] * (0 < end - start < (high - low) / 3)
    grid = [low, high]
    for start, end in spans:
        step = max(round_step(end - start, GRID_STEPS), is_whole)
        grid += round_values(max(start, low + step / 4), min(end, high - step / 4), step).tolist()
    return sorted({float(f"{each:.15g}") for each in grid})


def _is_whole(known: Input) -> bool:
    return not np.any(np.array([known.low, known.high, known.typical, *known.usual]) % 1)


def _rounded_up(value: float, span: float) -> float:
    """By at most a twentieth of the span."""
    step = 10.0 ** math.floor(math.log10(span / 20))
    return math.ceil(value / step - 1e-9) * step


def _scales(known: Input, grid: list[Any], points: Floats) -> list[Scale]:
    texts = [_text(known, each) for each in grid]
    gap = [Scale(f"{known.caption}, not known", points[-1:], ("not known",), known.name, is_for_gaps=True)]
    gap *= bool(known.gaps)
    if known.kind is ColumnKind.CATEGORY or known.is_two_valued:
        return [*_category_scales(known, texts, points[: len(grid)]), *gap]
    values, turns, scales = np.array(grid), _turns(points[: len(grid)]), []
    for first, last in pairwise(turns):
        own = values[first : last + 1], points[first : last + 1]
        ticks = [values[first], values[last], *_ticks(*own, values[first], values[last], _is_whole(known))]
        label = known.caption + f", {texts[first]} to {texts[last]}" * (len(turns) > 2)
        reach = values[first] if first else -np.inf, values[last] if last < turns[-1] else np.inf
        names = tuple(_text(known, each) for each in ticks)
        scales.append(Scale(label, np.interp(ticks, *own), names, known.name, reach, needed=2))
    return [*scales, *gap]


def _text(known: Input, value: float | str) -> str:
    return f"{value:.6g}" if known.kind is ColumnKind.DATE else known.text(value)


def _ticks(values: Floats, points: Floats, low: float, high: float, is_whole: bool) -> list[float]:
    """Round values between two ticks, the roundest first, that are spread evenly over the points.

    They share one step, except that a steep part takes a finer one, and a flat part skips some.
    """
    ends = np.interp([low, high], values, points).tolist()
    count = max(int(abs(ends[1] - ends[0]) / USUAL_GAP), 2)
    if is_whole and high - low <= FEW_NUMBERS:
        count = FEW_NUMBERS
    ticks: list[float] = []
    for parts in (count, 3 * count, 10 * count, 100 * count):
        step, taken = max(round_step(high - low, parts), is_whole), [*ends]
        for value in sorted(round_values(low, high, step).tolist(), key=partial(_oddness, step=step)):
            at = float(np.interp(value, values, points))
            if all(abs(at - other) >= NEAREST_TICKS for other in taken):
                ticks.append(value)
                taken.append(at)
        if ticks or abs(ends[1] - ends[0]) < 2 * USUAL_GAP:
            break
    for start, end in pairwise(sorted([low, *ticks, high]) if ticks else []):
        along = np.interp(np.linspace(start, end, 9), values, points)
        bend = np.abs(along - np.linspace(along[0], along[-1], len(along))).max()
        if np.ptp(along) > WIDEST_GAP or bend > MOST_BEND:
            ticks += _ticks(values, points, start, end, is_whole)
    return ticks


def _oddness(value: float, step: float) -> list[bool]:
    return [round(value / step) % every > 0 for every in (10, 5, 2)]


def _category_scales(known: Input, texts: list[str], points: Floats) -> list[Scale]:
    """A scale has room for names above and below it. Those that would still collide go on to another."""
    widths = np.minimum(POINTS_PER_LETTER * (np.array(list(map(len, texts))) + 2), WIDEST_NAME)
    lefts, ends = (points - widths / 2).clip(0, 100 - widths), list[float]()
    lanes: dict[int, list[int]] = {}
    for j in np.argsort(lefts, kind="stable").tolist():
        lane = next((k for k, end in enumerate(ends) if end <= lefts[j]), len(ends))
        ends[lane : lane + 1] = [lefts[j] + widths[j]]
        lanes.setdefault(lane // 2, []).append(j)
    return [
        Scale(
            known.caption + ", continued" * bool(k),
            points[own],
            tuple(texts[j] for j in own),
            known.name,
            needed=len(own),
            are_categories=True,
        )
        for k, own in lanes.items()
    ]


def _turns(points: Floats) -> list[int]:
    """The ends, and the peaks and troughs between them."""
    turns, extreme, way = [0], 0, 0.0
    for place, value in enumerate(points):
        change = value - points[extreme]
        if change * way > 0:
            extreme = place
        elif abs(change) > LEAST_TURN:
            turns += [extreme] * bool(way)
            extreme, way = place, np.sign(change)
    return [*turns, len(points) - 1]


def _why_unreadable(nomogram: Nomogram, estimates: Sequence[Estimate]) -> str:
    """Empty where being a point out matters little."""
    if nomogram.target.levels:
        # The risk is steepest at 50%, where this is expit(unit / 2) − expit(−unit / 2).
        if (step := math.tanh(nomogram.unit / 4)) <= MOST_RISK_PER_POINT:
            return ""
        change = f"the risk by up to {100 * step:.0f} percentage points"
    else:
        # A saved model has no outcomes, but their variance is the squared error over Q2.
        error, unexplained = (find_estimate(estimates, key).value for key in ("rmse", "Q2"))
        if not nomogram.unit * math.sqrt(unexplained) > MOST_SDS_PER_POINT * error:
            return ""
        change = f"the prediction by {significant(nomogram.unit)}"
    return (
        "There is no nomogram or table of points, since neither could be read accurately enough: a single "
        f"point would move {change}. SKT’s calculator gives the exact prediction."
    )


def _why_none(model: Any, target: Target) -> str:
    if target.classes or not isinstance(model, HasTerms) or not model.terms_:
        return ""
    is_additive = all(len(term) == 1 for term in model.terms_)
    cause = "is too long for one" if is_additive else "has an interaction"
    return f"There is no nomogram, since the model {cause}."
