"""The prediction along one predictor: a dose-response curve, or a model's partial dependence."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import listed
from skt_desktop.learners.explanation import Grid, Response
from skt_desktop.learners.inputs import as_categories, holds_numbers
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.curves import MOST_CATEGORIES
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.grids import usual_range
from skt_desktop.reporting.terms import forced_terms
from skt_desktop.validation.cross_validation import used_predictors

MOST_DRAWN = 12
FINE_POINTS, COARSE_POINTS = 101, 25
BACKGROUND_ROWS = 200
Used = Mapping[str, Sequence[str]]
"""Each method's predictors, by its label."""


def responding_predictors(findings: Findings) -> tuple[str, ...]:
    """Those that the model uses: any that are always included, and then the strongest first."""
    used = used_predictors(findings.model, findings.frame)
    if findings.is_readable:
        forced = sorted(forced_terms(findings.model) & {*findings.model.terms_})
        return tuple(dict.fromkeys([*(name for (name,) in forced), *used]))
    known = set(used)
    return tuple(
        name for name in (findings.importance.predictors if findings.importance else used) if name in known
    )


def predictors_by_method(every: Iterable[Findings]) -> Used:
    return {findings.label: responding_predictors(findings) for findings in every}


def users_of(name: str, used: Used) -> str:
    """Which of several methods use a predictor, to follow "used by"."""
    users = [label for label, own in used.items() if name in own]
    others = [label for label in used if label not in users]
    if not (users and others):
        return "every method" if users else "none of the methods"
    if len(others) < len(users) - 1:
        return f"every method but {listed(others, len(others), quote='')}"
    return listed(users, len(users), quote="")


def first_responses(findings: Findings, monitor: Monitor = UNWATCHED) -> tuple[Response, ...]:
    names = responding_predictors(findings)[:MOST_DRAWN]
    responses = []
    for done, name in enumerate(names):
        monitor.report(done / len(names), "Drawing the effects")
        responses.append(response_of(findings, name))
    return tuple(responses)


def response_of(findings: Findings, name: str) -> Response:
    model, frame = findings.model, findings.frame
    if isinstance(model, LinearPredictor):
        return model.response(name, _grid(frame[name], FINE_POINTS))
    rows = np.random.default_rng(findings.plan.validation.seed).permutation(len(frame))[:BACKGROUND_ROWS]
    return model.partial_dependence(frame.iloc[rows], name, _grid(frame[name], COARSE_POINTS))


def _grid(column: pd.Series, points: int) -> Grid:
    if holds_numbers(column):
        return (
            np.unique(column.dropna()) if column.nunique() <= 2 else np.linspace(*usual_range(column), points)
        )
    return as_categories(column).learnable(MOST_CATEGORIES)[0]


def responses_table(findings: Findings) -> pd.DataFrame:
    """The curves that the report draws."""
    classes = findings.cohort.target.classes
    rows = [
        (
            each.predictor,
            value,
            classes[k] if classes else "",
            each.values[i, k],
            each.low[i, k],
            each.high[i, k],
        )
        for each in findings.responses
        for i, value in enumerate(each.grid)
        for k in range(each.values.shape[1])
    ]
    return pd.DataFrame(rows, columns=["predictor", "value", "class", "prediction", "low", "high"])
