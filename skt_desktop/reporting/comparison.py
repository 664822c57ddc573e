"""A comparison in words, tables and figures: the same for the window's tab and for the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Colour, Figure, Rule, Spans
from skt_desktop.core.report import Block, Figures, Paragraph, Section, Table
from skt_desktop.core.text import p_value, plain
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.overlays import overlays
from skt_desktop.reporting.overview import population
from skt_desktop.reporting.performance import held_out_subtitle, shown_interval, shown_value, threshold_rule
from skt_desktop.reporting.verdict import verdict
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.differences import LEVEL, Difference, Scored, differences, ranked
from skt_desktop.validation.measures import MEASURES, Estimate, Measure
from skt_desktop.validation.resampling import RESAMPLES


@dataclass(frozen=True, eq=False)
class Standings:
    """The learners of `names` that have finished, and why any failed. The first of the rest is running."""

    cohort: Cohort
    folds: int
    names: tuple[str, ...]
    scored: Mapping[str, Scored]
    failures: Mapping[str, str]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return MEASURES[self.cohort.target.kind]

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.names if name not in self.scored and name not in self.failures]


@dataclass(frozen=True)
class ComparisonView:
    """`headline` stands alone, and is there while the learners run."""

    headline: Section
    details: tuple[Section, ...] = ()


def setting_of(standings: Standings) -> str:
    return (
        f"Predicting {standings.cohort.target.label} in {population(standings.cohort)}, by "
        f"{standings.folds}-fold cross-validation on the same folds."
    )


def present_standings(standings: Standings) -> ComparisonView:
    cohort, scored, waiting = standings.cohort, standings.scored, standings.waiting
    words = (
        f"{len(standings.names) - len(waiting)} of {len(standings.names)} methods have run."
        if waiting
        else verdict(scored)
    )
    failures = [
        Paragraph(f"{LEARNERS[name].label} failed. {why}") for name, why in standings.failures.items()
    ]
    figures = Figures(overlays(cohort, {name: each.held_out for name, each in scored.items()}))
    blocks: tuple[Block, ...] = (
        Paragraph(words),
        _measures_table(standings),
        *failures,
        figures,
        Paragraph(setting_of(standings)),
    )
    headline = Section("Comparison", blocks)
    if waiting:
        return ComparisonView(headline)
    return ComparisonView(headline, (*_differences_sections(standings), _reading_section(standings)))


def differences_table(standings: Standings | None) -> pd.DataFrame:
    """Every pair, by every measure."""
    columns = [
        "learner",
        "versus",
        "metric",
        "difference",
        "low",
        "high",
        "p",
        "adjusted_p",
        "test",
        "outcome",
    ]
    if standings is None:
        return pd.DataFrame(columns=columns)
    rows = []
    for measure in standings.measures:
        about = _test(standings, measure), standings.cohort.target.label
        for each in differences(standings.scored, measure):
            figures = each.estimate.value, *(each.estimate.interval or ()), each.p, each.adjusted_p
            rows.append((each.first, each.second, measure.key, *figures, *about))
    return pd.DataFrame(rows, columns=columns)


def _test(standings: Standings, measure: Measure) -> str:
    return "bootstrap" if measure.key in next(iter(standings.scored.values())).samples else "DeLong"


def _measures_table(standings: Standings) -> Table:
    """In the order of running until all have run, so that no line moves while it is being read."""
    waiting, measures = standings.waiting, standings.measures
    order = standings.names if waiting else (*ranked(standings.scored, measures[0]), *standings.failures)
    rows = []
    for name in order:
        if name in standings.scored:
            cells = [
                f"{shown_value(each)}\n{shown_interval(each) or 'no interval'}"
                for each in standings.scored[name].estimates
            ]
        else:
            state = (
                "failed" if name in standings.failures else "running…" if name == waiting[0] else "waiting"
            )
            cells = [f"{state}\n ", *[""] * (len(measures) - 1)]
        rows.append((LEARNERS[name].label, *cells))
    header = ("Method (95% CI beneath)", *(each.label for each in measures))
    return Table(header, tuple(rows), tuple(range(1, len(header))))


def _differences_sections(standings: Standings) -> list[Section]:
    if len(standings.scored) < 2:
        return []
    leading = standings.measures[0]
    found = differences(standings.scored, leading)
    briers = [differences(standings.scored, each) for each in standings.measures if each.key == "brier"]
    rows = tuple(
        (
            _pair(each),
            _shown(each.estimate),
            p_value(each.p),
            p_value(each.adjusted_p),
            "yes" if each.is_clear else "no",
            *(_shown(b.estimate) for b in brier),
        )
        for each, *brier in zip(found, *briers, strict=True)
    )
    is_delong = _test(standings, leading) == "DeLong"
    header = (
        "Pair",
        f"Difference in {leading.label}\n95% CI",
        "DeLong’s p" if is_delong else "p",
        "Adjusted p",
        "Told apart",
        *["Difference in Brier\n95% CI"] * len(briers),
    )
    test = (
        "DeLong’s paired test"
        if is_delong
        else f"{RESAMPLES:,} resamples of whole patients, the same for both"
    )
    text = (
        "Each is the first method minus the second, on the same patients. Its interval and p come from "
        f"{test}. Two methods are told apart where p is below {LEVEL:g} after Holm’s adjustment for all "
        f"{len(found)} pair{'s' * (len(found) > 1)}; the intervals are not adjusted. Under cross-validation "
        "the test is approximate: it allows for which patients were scored, but not for which were trained "
        "on, so be wary of a narrow win."
    )
    table = Table(header, rows, tuple(range(1, len(header))))
    return [Section("Paired differences", (Paragraph(text), Figures((_forest(found, standings),)), table))]


def _pair(difference: Difference) -> str:
    return f"{LEARNERS[difference.first].label} − {LEARNERS[difference.second].label}"


def _number(value: float, measure: Measure) -> str:
    return plain(value) if measure.in_outcome_units else f"{value:.3f}".replace("-", "−")


def _limits(estimate: Estimate) -> str:
    limits = estimate.interval or (np.nan,)
    return (
        "no interval"
        if np.isnan(limits).any()
        else " to ".join(_number(each, estimate.measure) for each in limits)
    )


def _shown(estimate: Estimate) -> str:
    return f"{_number(estimate.value, estimate.measure)}\n{_limits(estimate)}"


def _forest(found: Sequence[Difference], standings: Standings) -> Figure:
    own = [each for each in found if each.first == found[0].first]
    estimates, measure = [each.estimate for each in own], standings.measures[0]
    low, high = np.array([each.interval for each in estimates]).T
    spans = Spans(
        key="difference",
        label="Difference, with 95% interval",
        values=np.array([each.value for each in estimates]),
        low=low,
        high=high,
        texts=tuple(f"{_number(each.value, measure)} ({_limits(each)})" for each in estimates),
    )
    return Figure(
        f"{LEARNERS[found[0].first].label} against each other method",
        held_out_subtitle(standings.cohort.target),
        Axis(f"Difference in {measure.label}", covers=(0,)),
        Axis("", categories=tuple(LEARNERS[each.second].label for each in own)),
        (Rule(key="no difference", label="No difference", x=0.0, colour=Colour.GUIDE), spans),
    )


def _reading_section(standings: Standings) -> Section:
    cohort = standings.cohort
    is_delong = _test(standings, standings.measures[0]) == "DeLong"
    source = "The AUC’s interval is DeLong’s. The others are" if is_delong else "The intervals are"
    text = (
        f"All held-out predictions are pooled. {threshold_rule(cohort)} {source} percentiles over "
        f"{RESAMPLES:,} resamples of whole patients; a measure that is the same in all of them has none."
    )
    table = Table(("Measure", "Meaning"), tuple((each.label, each.meaning) for each in standings.measures))
    return Section("The measures", (Paragraph(" ".join(text.split())), table))
