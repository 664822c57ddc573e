"""The paired differences of a comparison, as a table, as plots and as a file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Rule, Spans
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, p_value
from skt_desktop.reporting.shown import held_out_subtitle, shown_number
from skt_desktop.reporting.standings import Standings
from skt_desktop.validation.differences import LEVEL, Difference, differences
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.resampling import RESAMPLES


def pairs_sections(standings: Standings) -> list[Section]:
    if len(standings.scored) < 2:
        return []
    leading = standings.measures[0]
    found = differences(standings.scored, leading)
    test = (
        "DeLong’s paired test"
        if standings.is_by_delong(leading)
        else f"{RESAMPLES:,} resamples of whole patients, the same for both"
    )
    between = f"for how much the difference varies between {standings.plan.noun}s, and " * (
        not standings.plan.is_separate
    )
    text = (
        "Each is the first method minus the second, on the same patients. Its interval and p come from "
        f"{test}, which allows only for which patients were scored. The adjusted p also allows {between}for "
        f"testing {counted(len(found), 'pair')}. Two methods are told apart where it is below {LEVEL:g} and "
        "the first is better than guessing."
    )
    subjects = [
        name for name in dict.fromkeys([found[0].first, standings.subject]) if name in standings.scored
    ]
    plots = [Figures((_forest(name, found, standings),)) for name in subjects[: len(found)]]
    return [Section("Paired differences", (Paragraph(text), *plots, _table(found, standings)))]


def pairs_table(standings: Standings | None) -> pd.DataFrame:
    """Every pair, by every measure."""
    columns = ["learner", "versus", "metric", "difference", "low", "high", "p", "adjusted_p", "test"]
    if standings is None:
        return pd.DataFrame(columns=[*columns, "outcome"])
    rows = []
    for measure in standings.measures:
        about = "DeLong" if standings.is_by_delong(measure) else "bootstrap", standings.target.label
        for each in differences(standings.scored, measure):
            figures = each.estimate.value, *(each.estimate.interval or ()), each.p, each.adjusted_p
            rows.append((each.first, each.second, measure.key, *figures, *about))
    return pd.DataFrame(rows, columns=[*columns, "outcome"])


def _table(found: Sequence[Difference], standings: Standings) -> Table:
    leading = standings.measures[0]
    briers = [differences(standings.scored, each) for each in standings.measures if each.key == "brier"]
    rows = tuple(
        (
            f"{standings.label(each.first)} − {standings.label(each.second)}",
            _shown(each.estimate),
            p_value(each.p),
            p_value(each.adjusted_p),
            "yes" if each.is_clear else "no",
            *(_shown(other.estimate) for other in brier),
        )
        for each, *brier in zip(found, *briers, strict=True)
    )
    header = (
        "Pair",
        f"{leading.label}\ndifference, 95% CI",
        "DeLong’s p" if standings.is_by_delong(leading) else "p",
        "Adjusted p",
        "Told apart",
        *["Brier score\ndifference, 95% CI"] * len(briers),
    )
    return Table(header, rows, tuple(range(1, len(header))))


def _limits(estimate: Estimate) -> str:
    limits = estimate.interval or (np.nan,)
    return (
        "no interval"
        if np.isnan(limits).any()
        else " to ".join(shown_number(each, estimate.measure) for each in limits)
    )


def _shown(estimate: Estimate) -> str:
    return f"{shown_number(estimate.value, estimate.measure)}\n{_limits(estimate)}"


def _forest(name: str, found: Sequence[Difference], standings: Standings) -> Figure:
    own = [each.from_side_of(name) for each in found if name in (each.first, each.second)]
    estimates, measure = [each.estimate for each in own], standings.measures[0]
    low, high = np.array([each.interval for each in estimates]).T
    spans = Spans(
        key="difference",
        label="Difference, with 95% interval",
        values=np.array([each.value for each in estimates]),
        low=low,
        high=high,
        texts=tuple(f"{shown_number(each.value, measure)} ({_limits(each)})" for each in estimates),
    )
    return Figure(
        f"{standings.label(name)} minus each other method",
        held_out_subtitle(standings.target),
        Axis(f"Difference in {measure.label}", covers=(0,)),
        Axis("", categories=tuple(standings.label(each.second) + " *" * each.is_clear for each in own)),
        (Rule(key="no difference", label="No difference", x=0.0, colour=Colour.GUIDE), spans),
        note=(
            "* marks a method that is told apart. The intervals are not adjusted, so clearing 0 is not "
            "enough."
        ),
    )
