"""Performance by subgroup or by site, as a table, a plot and a file."""

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Rule, Spans
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.core.text import p_equals
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.shown import (
    held_out_subtitle,
    measure_heading,
    metric_name,
    shown_stacked,
    shown_with_interval,
    undefined_texts,
    units_of,
)
from skt_desktop.validation.subgroups import FEWEST_TESTED, Group, Subgroups

MOST_DRAWN = 30


def subgroups_section(found: Subgroups, title: str = "") -> Section:
    first = found.groups[0]
    held_out, leading = first.held_out, first.estimates[0].measure
    sentences = [f"The same held-out predictions, within each value of '{found.column}', with 95% intervals."]
    if held_out.target.event:
        sentences.append(
            "The calibration slope and O/E, the events observed over those expected, are ideally 1."
        )
    if np.isnan(found.p):
        sentences.append("Too few groups are large enough to test whether they differ.")
    else:
        verdict = "differs" if found.p < 0.05 else "is not shown to differ"
        sentences.append(
            f"The {leading.in_a_sentence} {verdict} between them (Welch’s test, {p_equals(found.p)})."
        )
    if any(group.is_small for group in found.groups):
        few = (
            f"{FEWEST_TESTED} patients in a class"
            if held_out.target.levels
            else f"{2 * FEWEST_TESTED} patients"
        )
        sentences.append(f"* marks a group with under {few}: its figures are rough, and it is not tested.")
    sentences += undefined_texts(each for group in found.groups for each in group.estimates)
    if held_out.target.levels:
        sentences.append(
            "A group of similar patients has a lower AUC than a mixed one, even with a sound model."
        )
    rows = tuple((_name(group), _size(group), *map(shown_stacked, group.estimates)) for group in found.groups)
    header = (
        found.column,
        units_of(held_out.cohort) + "\nevents" * bool(held_out.target.event),
        *(measure_heading(each.measure, held_out) for each in first.estimates),
    )
    table = Table(header, rows, numeric=tuple(range(1, len(header))))
    figures = [Figures((_forest(found),))] * (
        len(found.groups) <= MOST_DRAWN and any(g.estimates[0].interval for g in found.groups)
    )
    return Section(
        title or f"Performance by {found.column}", (Paragraph(" ".join(sentences)), table, *figures)
    )


def _name(group: Group) -> str:
    return group.name + " *" * group.is_small


def _size(group: Group) -> str:
    scored = group.held_out.scored_cohort()
    return f"{len(scored.y):,}" + f"\n{scored.y.sum():,.0f}" * bool(scored.target.event)


def _forest(found: Subgroups) -> Figure:
    estimates, target = [group.estimates[0] for group in found.groups], found.groups[0].held_out.target
    low, high = np.array([each.interval or (np.nan, np.nan) for each in estimates]).T
    spans = Spans(
        key="estimate",
        label="With 95% interval",
        values=np.array([each.value for each in estimates]),
        low=low,
        high=high,
        texts=tuple(map(shown_with_interval, estimates)),
    )
    guessing = [Rule(key="guessing", label="Guessing", x=0.5, colour=Colour.GUIDE)] * bool(target.levels)
    label = estimates[0].measure.label
    return Figure(
        f"{label} by {found.column}",
        held_out_subtitle(target),
        Axis(label, covers=(1,) if target.levels else (0,)),
        Axis("", categories=tuple(map(_name, found.groups))),
        (*guessing, spans),
    )


def subgroups_table(findings: Findings) -> pd.DataFrame:
    rows = [
        (
            *(
                found.column,
                group.name,
                group.held_out.row_count,
                metric_name(each.measure, group.held_out),
                each.value,
            ),
            *(each.interval or (None, None)),
            found.p if each is group.estimates[0] else None,
        )
        for found in findings.groupings
        for group in found.groups
        for each in group.estimates
    ]
    return pd.DataFrame(
        rows, columns=["column", "group", "rows", "metric", "value", "low", "high", "p_between"]
    )
