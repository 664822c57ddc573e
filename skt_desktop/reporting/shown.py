"""How estimates, patients and thresholds are worded wherever they appear."""

from collections.abc import Iterable

import numpy as np

from skt_desktop.core.groups import count_groups
from skt_desktop.core.report import Tile
from skt_desktop.core.text import counted, percent, plain, significant
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.estimates import Estimate, find_estimate
from skt_desktop.validation.held_out import HeldOut, Source
from skt_desktop.validation.measures import HEADLINE, Measure


def unit_of(cohort: Cohort) -> str:
    return "row" if cohort.has_repeats else "patient"


def units_of(cohort: Cohort) -> str:
    return f"{unit_of(cohort).capitalize()}s"


def population(cohort: Cohort) -> str:
    text = counted(cohort.patient_count, "patient")
    if cohort.has_repeats:
        text = f"{len(cohort.y):,} rows from {text}"
    if cohort.target.event:
        events = counted(int(cohort.y.sum()), "row") if cohort.has_repeats else f"{cohort.y.sum():,.0f}"
        text += f", {events} ({percent(cohort.y.mean())}) with the event"
    elif cohort.target.classes:
        text += f" of {counted(count_groups(cohort.y.astype(np.intp)), 'class', 'classes')}"
    return text


def shown_number(value: float, measure: Measure) -> str:
    return plain(value) if measure.in_outcome_units or abs(value) >= 10 else f"{value:z.3f}".replace("-", "−")


def shown_value(estimate: Estimate) -> str:
    if np.isnan(estimate.value):
        return "undefined"
    is_nearly_perfect = estimate.measure.limits[1] == 1 and 0.9995 <= estimate.value < 1
    return ">0.999" if is_nearly_perfect else shown_number(estimate.value, estimate.measure)


def shown_interval(estimate: Estimate) -> str:
    """A dash would be hard to tell from a minus sign beside it."""
    if estimate.interval is None or np.isnan(estimate.interval).any():
        return ""
    between = " to " if estimate.interval[0] < 0 else "–"
    return between.join(shown_number(end, estimate.measure) for end in estimate.interval)


def shown_with_interval(estimate: Estimate) -> str:
    interval = shown_interval(estimate)
    return shown_value(estimate) + (f" ({interval})" if interval else "")


def shown_stacked(estimate: Estimate) -> str:
    """For a table's cell, with the interval as its small print."""
    if np.isnan(estimate.value):
        return shown_value(estimate)
    return f"{shown_value(estimate)}\n{shown_interval(estimate) or 'no interval'}"


def shown_threshold(held_out: HeldOut) -> str:
    """One that the user gave is shown in full."""
    return (
        significant(held_out.threshold) if held_out.source is Source.SHARE else f"{held_out.threshold:.10g}"
    )


def is_optimistic(measure: Measure, held_out: HeldOut) -> bool:
    return measure.at_threshold and held_out.source is Source.PICKED


def metric_name(measure: Measure, held_out: HeldOut) -> str:
    return measure.key + " (optimistic)" * is_optimistic(measure, held_out)


def undefined_texts(estimates: Iterable[Estimate]) -> list[str]:
    """For under a table that has no room for the reasons."""
    measures = {each.measure.label: each.measure for each in estimates if np.isnan(each.value)}
    return [f"The {each.in_a_sentence} is undefined {each.why_undefined}." for each in measures.values()]


def measure_heading(measure: Measure, held_out: HeldOut) -> str:
    return (measure.short or measure.label) + "\noptimistic" * is_optimistic(measure, held_out)


def tiles(estimates: tuple[Estimate, ...], held_out: HeldOut) -> tuple[Tile, ...]:
    facts = {
        "chance": f"{1 / (len(held_out.target.levels) or 1):.3f}",
        "threshold": shown_threshold(held_out),
    }

    def tile(estimate: Estimate) -> Tile:
        measure, interval = estimate.measure, shown_interval(estimate)
        detail = f"95% CI {interval}" if interval else measure.detail.format(**facts)
        if is_optimistic(measure, held_out):
            detail = f"optimistic, at {facts['threshold']}"
        # A short name alone does not say which way is better.
        label = (
            f"{measure.label}, {measure.detail}"
            if len(measure.label) <= 2 and not measure.is_higher_better
            else measure.label
        )
        return Tile(label, shown_value(estimate), detail, meaning_of(estimate, held_out))

    return tuple(tile(find_estimate(estimates, key)) for key in HEADLINE[held_out.target.kind])


def meaning_of(estimate: Estimate, held_out: HeldOut) -> str:
    return f"{estimate.measure.meaning} {undefined_text(estimate, held_out)}".strip()


def undefined_text(estimate: Estimate, held_out: HeldOut, subject: str = "It") -> str:
    """Empty unless it is undefined, wholly or in some rounds."""
    rounds, noun = len(held_out.rounds), held_out.plan.round_noun
    if np.isnan(estimate.value):
        where = f", as in every {noun}" * (rounds > 1 and not estimate.measure.is_pooled)
    elif estimate.undefined_rounds:
        where = f", so it leaves out {estimate.undefined_rounds} of the {rounds} {noun}s"
    else:
        return ""
    return f"{subject} is undefined {estimate.measure.why_undefined}{where}."


def held_out_subtitle(target: Target) -> str:
    return f"Held out · {target.label}"
