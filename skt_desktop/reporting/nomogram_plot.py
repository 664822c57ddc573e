"""A nomogram drawn, with its scales for the total and the prediction."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Graduations, Links, Mark, Points
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.reporting.nomogram import Nomogram, Scale, round_step, round_values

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


def _totals(nomogram: Nomogram) -> tuple[float, float, Scale, Scale]:
    """The totals at the two ends of the last scales, and those scales, in total points."""
    base, unit, low, high = nomogram.base, nomogram.unit, 0.0, nomogram.most
    if nomogram.target.levels:
        ends = ((logit([0.005, 0.995]) - base) / unit).clip(low, high)
        low, high = ends if ends[1] - ends[0] > 1 else (low, high)
    step = round_step(high - low, 14)
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    totals = round_values(low - step / 2, high + step / 2, step)
    if nomogram.target.levels:
        scores, texts, label = logit(RISKS), [f"{100 * risk:g}%" for risk in RISKS], "Risk"
    else:
        scores = round_values(base + unit * low, base + unit * high, round_step(unit * (high - low), 12))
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


def nomogram_sections(nomogram: Nomogram | str) -> list[Section]:
    """Given why there is none, they say that instead."""
    if isinstance(nomogram, str):
        return [Section("Nomogram", (Paragraph(nomogram),))]
    rows = tuple((scale.label, _listed_points(scale)) for scale in nomogram.scales)
    table = Table(("Predictor", "Value → points"), rows)
    return [Section("Nomogram", (Paragraph(GUIDE), Figures((nomogram_figure(nomogram),)), table))]


def _listed_points(scale: Scale) -> str:
    order = np.argsort(scale.points, kind="stable")
    return "; ".join(
        f"{scale.texts[j]}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{scale.points[j]:.0f}" for j in order
    )
