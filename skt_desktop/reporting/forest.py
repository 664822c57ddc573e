"""The forest plot of a linear predictor's coefficients."""

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Rule, Spans
from skt_desktop.learners.regression.coefficients import Coefficients
from skt_desktop.reporting.coefficient_lines import (
    Equation,
    is_stepwise,
    line_name,
    per_step,
    round_step,
    strongest_lines,
    with_limits,
)
from skt_desktop.reporting.findings import Findings

MOST_IN_FOREST = 24


def forest_figure(found: Coefficients, equation: Equation, findings: Findings) -> Figure:
    """Each number moves by a round step near its spread, so that the lines can be compared."""
    target, lines = findings.cohort.target, strongest_lines(found, equation.column, MOST_IN_FOREST)
    steps = np.array([round_step(found.factors[j], findings.frame, prefers_one=False) for j in lines])
    values = np.array(
        [each[lines, equation.column] * steps for each in (found.estimates, found.low, found.high)]
    )
    names = tuple(
        ", ".join(filter(None, [line_name(found.factors[j]), per_step(step)]))
        for j, step in zip(lines, steps, strict=True)
    )
    as_odds, has_limits = bool(target.levels), not np.isnan(values[1]).all()
    texts = tuple(with_limits(each, as_odds=as_odds) for each in values.T)
    middle, low, high = values / np.log(10) if as_odds else values
    what = "Odds ratio" if as_odds else f"Change in {target.column}"
    marks = (
        Rule(key="no effect", label="No effect", x=0.0, colour=Colour.GUIDE),
        Spans(
            key="estimate",
            label=what + ", with 95% interval" * has_limits,
            values=middle,
            low=low,
            high=high,
            texts=texts,
        ),
    )
    cut = (
        f", strongest {len(lines)} of {len(found.factors) - 1:,}"
        if len(lines) < len(found.factors) - 1
        else ""
    )
    notes = ["A number moves by the step named, so that the lines can be compared."] * bool(
        (steps != 1).any()
    )
    notes += ["After selection, the intervals are too narrow."] * (is_stepwise(findings.model) and has_limits)
    return Figure(
        f"Forest plot{cut}",
        f"Final model · {target.label}",
        Axis(what + " (log scale)" * as_odds, covers=(0,), is_log=as_odds),
        Axis("", categories=names),
        marks,
        caption=equation.subject if target.classes else "",
        note=" ".join(notes),
    )
