"""How many values each predictor lacks."""

import pandas as pd

from skt_desktop.core.report import Paragraph, Section, Table
from skt_desktop.core.text import counted, percent
from skt_desktop.reporting.document import rest_in
from skt_desktop.reporting.findings import Findings
from skt_desktop.validation.plan import Plan

MOST_LINES = 25


def _frames(plan: Plan) -> dict[str, pd.DataFrame]:
    return {"training": plan.frame, "test": plan.test_frame} if plan.is_separate else {"all": plan.frame}


def _gaps(plan: Plan) -> pd.DataFrame:
    """For the predictors that have any, the most first."""
    gaps = pd.DataFrame({name: frame.isna().sum() for name, frame in _frames(plan).items()})
    totals = gaps.sum(axis=1)
    return gaps.loc[totals[totals > 0].sort_values(ascending=False, kind="stable").index]


def missing_section(plan: Plan) -> Section:
    frames, gaps = _frames(plan), _gaps(plan)
    if gaps.empty:
        return Section("Missing data", (Paragraph("No predictor has a missing value."),))
    rows = sum(map(len, frames.values()))
    gappy = sum(int(frame[gaps.index].isna().any(axis=1).sum()) for frame in frames.values())
    text = (
        f"{counted(gappy, 'row')} of {rows:,} ({percent(gappy / rows)}) lack a value, in {len(gaps):,} of "
        f"the {counted(plan.frame.shape[1], 'predictor')}. No training row was left out for that. The "
        "method says how a gap is treated, which each model learned from its own training rows."
    )
    if len(gaps) > MOST_LINES:
        text += f" These are the {MOST_LINES} with most gaps. {rest_in('missing.csv')}"
    lines = tuple(
        (str(name), *(f"{own[side]:,} ({percent(own[side] / len(frame))})" for side, frame in frames.items()))
        for name, own in gaps[:MOST_LINES].iterrows()
    )
    header = ("Predictor", *(f"Missing, of {side} rows" for side in frames))
    return Section("Missing data", (Paragraph(text), Table(header, lines, tuple(range(1, len(header))))))


def missing_table(findings: Findings) -> pd.DataFrame:
    frames, gaps = _frames(findings.plan), _gaps(findings.plan)
    rows = [
        (name, side, gaps.at[name, side], len(frame)) for name in gaps.index for side, frame in frames.items()
    ]
    return pd.DataFrame(rows, columns=["predictor", "cohort", "missing", "rows"])
