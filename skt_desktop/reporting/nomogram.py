"""A sum of main effects as a nomogram: points for each value, and a prediction for their total."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Colour, Figure, Graduations, Links, Mark, Points
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.prediction.model import widened
from skt_desktop.tables.admission import Input
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.target import Target

MOST_TERMS = 16
MOST_SCALES = 24
POINTS_PER_LETTER, WIDEST_NAME = 1.8, 42
"""What a name takes up on the narrowest nomogram that is drawn."""
MOST_CATEGORIES = 20
LEAST_TURN = 2.0
"""In points. A curve that turns back by less keeps to one scale."""
RISKS = (
    0.5,
    0.1,
    0.9,
    0.01,
    0.99,
    0.3,
    0.7,
    0.05,
    0.95,
    0.2,
    0.8,
    0.4,
    0.6,
    0.02,
    0.98,
    0.15,
    0.85,
    0.25,
    0.75,
)
GUIDE = (
    "Find each of the patient’s values on its scale, and read its points straight above. Add them up, and "
    "read the prediction straight below that total. A curve that turns back has a scale for each stretch."
)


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


def _step(span: float, count: int) -> float:
    """A round step that cuts the span into at most `count` parts."""
    power = 10.0 ** math.floor(math.log10(span / count))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * count >= span)


def _round_values(low: float, high: float, step: float) -> Floats:
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step


def _grid(known: Input) -> list[Any]:
    if known.kind is ColumnKind.CATEGORY:
        return list(known.categories)
    if known.is_two_valued:
        return list(dict.fromkeys([known.low, known.high]))
    is_whole = not np.any(np.array([known.low, known.high, known.typical, *known.usual]) % 1)
    step = max(_step(known.high - known.low, 60), is_whole)
    inside = _round_values(known.low + step / 4, known.high - step / 4, step)
    return [known.low, *inside.tolist(), known.high]


def _scales(known: Input, grid: list[Any], points: Floats) -> list[Scale]:
    texts = [f"{each:.6g}" if known.kind is ColumnKind.DATE else known.text(each) for each in grid]
    gap = [Scale(f"{known.caption}, not known", points[-1:], ("not known",), known.name, is_for_gaps=True)]
    gap *= bool(known.gaps)
    if known.kind is ColumnKind.CATEGORY or known.is_two_valued:
        return [*_category_scales(known, texts, points[: len(grid)]), *gap]
    values, turns, scales = np.array(grid), _turns(points[: len(grid)]), []
    for first, last in pairwise(turns):
        steps = [_step(known.high - known.low, count) for count in (6, 12, 60)]
        coarseness = np.sum([np.isclose(values / step, np.round(values / step)) for step in steps], axis=0)
        inner = [j for j in range(first + 1, last) if coarseness[j] > 1]
        ticks = [first, last, *sorted(inner, key=lambda j: -coarseness[j])]
        label = known.caption + f", {texts[first]} to {texts[last]}" * (len(turns) > 2)
        reach = values[first] if first else -np.inf, values[last] if last < turns[-1] else np.inf
        scales.append(
            Scale(label, points[ticks], tuple(texts[j] for j in ticks), known.name, reach, needed=2)
        )
    return [*scales, *gap]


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


def _totals(nomogram: Nomogram) -> tuple[float, float, Scale, Scale]:
    """The totals at the two ends of the last scales, and those scales, in total points."""
    base, unit, low, high = nomogram.base, nomogram.unit, 0.0, nomogram.most
    if nomogram.target.levels:
        ends = ((logit([0.005, 0.995]) - base) / unit).clip(low, high)
        low, high = ends if ends[1] - ends[0] > 1 else (low, high)
    step = _step(high - low, 14)
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    totals = _round_values(low - step / 2, high + step / 2, step)
    if nomogram.target.levels:
        scores, texts, label = logit(RISKS), [f"{100 * risk:g}%" for risk in RISKS], "Risk"
    else:
        scores = _round_values(base + unit * low, base + unit * high, _step(unit * (high - low), 12))
        texts, label = [f"{each + 0.0:.6g}" for each in scores], f"Predicted {nomogram.target.column}"
    at = (scores - base) / unit
    shown = np.flatnonzero((at >= low) & (at <= high))
    total = Scale("Total points", totals, tuple(f"{each:g}" for each in totals))
    return low, high, total, Scale(label, at[shown], tuple(texts[j] for j in shown))


def nomogram_figure(nomogram: Nomogram, patient: Mapping[str, tuple[Any, float]] | None = None) -> Figure:
    """`patient` has each predictor's value and contribution."""
    low, high, total, outcome = _totals(nomogram)
    tens = np.arange(0.0, 101, 10)
    scales = [Scale("Points", tens, tuple(f"{each:g}" for each in tens)), *nomogram.scales, total, outcome]
    places = [100 * (s.points - low) / (high - low) if s in (total, outcome) else s.points for s in scales]
    ends = np.array(
        [(0, 100) if s is outcome else (x.min(), x.max()) for s, x in zip(scales, places, strict=True)]
    )
    rows = np.arange(len(scales), dtype=float)
    guides = np.tile([0, len(scales) - 2.6], (len(tens), 1))
    marks: list[Mark] = [
        Links(key="guides", x=np.column_stack([tens, tens]), y=guides, colour=Colour.BLANK),
        Links(key="scales", x=ends, y=np.column_stack([rows, rows]), colour=Colour.INK),
        Graduations(
            key="values",
            x=np.concatenate(places),
            y=rows.repeat(list(map(len, places))),
            texts=tuple(text for scale in scales for text in scale.texts),
            are_needed=tuple(j < scale.needed for scale in scales for j in range(len(scale.texts))),
        ),
    ]
    if patient:
        x, y = _places_of(nomogram, patient)
        across = np.clip(100 * (sum(x) - low) / (high - low), 0, 100)
        label = f"This patient: {sum(x):.0f} points"
        x, y = [*x, across, across], [*y, *rows[-2:]]
        marks.append(
            Points(
                key="patient", label=label, x=np.array(x), y=np.array(y), shape="marker", colour=Colour.EVENT
            )
        )
    axes = Axis("", covers=(0, 100), is_hidden=True), Axis("", categories=tuple(s.label for s in scales))
    return Figure("Nomogram", nomogram.target.label, *axes, tuple(marks))


def _places_of(
    nomogram: Nomogram, patient: Mapping[str, tuple[Any, float]]
) -> tuple[list[float], list[float]]:
    def serves(scale: Scale, value: Any) -> bool:
        if pd.isna(value) or scale.is_for_gaps:
            return pd.isna(value) and scale.is_for_gaps
        if scale.are_categories:
            return not isinstance(value, str) or value in scale.texts
        return scale.reach[0] <= value <= scale.reach[1]

    x = [(part - nomogram.floors[name]) / nomogram.unit for name, (_, part) in patient.items()]
    y = [
        next(
            row for row, s in enumerate(nomogram.scales, start=1) if s.predictor == name and serves(s, value)
        )
        for name, (value, _) in patient.items()
    ]
    return x, list(map(float, y))


def why_none(model: Any, target: Target) -> str:
    if target.classes or not isinstance(model, HasTerms) or not model.terms_:
        return ""
    is_additive = all(len(term) == 1 for term in model.terms_)
    cause = "is too long for one" if is_additive else "has an interaction"
    return f"There is no nomogram, since the model {cause}."


def nomogram_sections(nomogram: Nomogram | None) -> list[Section]:
    if nomogram is None:
        return []
    rows = tuple((scale.label, _listed_points(scale)) for scale in nomogram.scales)
    table = Table(("Predictor", "Value → points"), rows)
    return [Section("Nomogram", (Paragraph(GUIDE), Figures((nomogram_figure(nomogram),)), table))]


def _listed_points(scale: Scale) -> str:
    order = np.argsort(scale.points, kind="stable")
    return "; ".join(
        f"{scale.texts[j]}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{scale.points[j]:.0f}" for j in order
    )
