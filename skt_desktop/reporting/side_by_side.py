"""Any of a project's runs beside each other: their figures, and what differs between them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.report import Block, Figures, Paragraph, Section, Table
from skt_desktop.core.text import listed, p_value
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.overlays import overlays
from skt_desktop.reporting.provenance import settings_lines
from skt_desktop.reporting.shown import is_optimistic, population, shown_stacked, shown_with_interval
from skt_desktop.tables.recipe.privacy import reported_recipe
from skt_desktop.validation.differences import Scored, differences
from skt_desktop.validation.held_out import HeldOut

MOST_SIDE_BY_SIDE = 6


def side_by_side(runs: Mapping[str, Findings], monitor: Monitor = UNWATCHED) -> tuple[Section, ...]:
    first, held_outs = next(iter(runs.values())), {name: each.held_out for name, each in runs.items()}
    blocks: list[Block] = [_measures(runs)]
    if len({each.cohort.target for each in runs.values()}) > 1:
        blocks.append(
            Paragraph(
                "They predict different outcomes, so a better figure is no better model.", is_warning=True
            )
        )
    else:
        if all(_are_paired(first.held_out, each) for each in held_outs.values()):
            blocks += _differences(held_outs, monitor)
        else:
            blocks.append(
                Paragraph(
                    "They were scored on different patients or folds, so their differences are not tested."
                )
            )
        styles = {name: (name, place) for place, name in enumerate(runs)}
        blocks.append(Figures(overlays(first.held_out.cohort, held_outs, styles)))
    blocks.append(
        Paragraph("Choosing the best of many runs flatters its figures. Confirm it on other patients.")
    )
    return Section("Side by side", tuple(blocks)), Section("What differs", (_what_differs(runs),))


def _table(corner: str, cells: Mapping[str, Mapping[str, str]], *, are_figures: bool) -> Table:
    """`cells` has each run's, by the label of their line."""
    labels = dict.fromkeys(label for own in cells.values() for label in own)
    rows = [(label, *(own.get(label, "") for own in cells.values())) for label in labels]
    kept = tuple(row for row in rows if are_figures or len(set(row[1:])) > 1)
    return Table((corner, *cells), kept, tuple(range(1, len(cells) + 1)) * are_figures, unbroken=(0,))


def _measures(runs: Mapping[str, Findings]) -> Table:
    cells = {
        name: {
            e.measure.label: shown_stacked(e) + ", optimistic" * is_optimistic(e.measure, each.held_out)
            for e in each.estimates
        }
        for name, each in runs.items()
    }
    return _table("Measure\n95% CI under each figure", cells, are_figures=True)


def _what_differs(runs: Mapping[str, Findings]) -> Table:
    offered = [[column.name for column in each.cohort.predictors] for each in runs.values()]
    shared, cells = set(offered[0]).intersection(*offered), {}
    for (name, each), own in zip(runs.items(), offered, strict=True):
        extra = [predictor for predictor in own if predictor not in shared]
        cells[name] = dict(settings_lines(each)) | {
            "Learned from": population(each.cohort),
            "Further predictors": listed(extra) if extra else "none",
            "Recipe": " ".join(reported_recipe(each.dataset, each.study.roles.patient)) or "none",
        }
    return _table("Setting", cells, are_figures=False)


def _are_paired(one: HeldOut, other: HeldOut) -> bool:
    def facts(each: HeldOut) -> list[Any]:
        return [
            each.cohort.rows[each.index],
            each.fold,
            each.observed,
            each.cohort.patients,
            each.plan.validation.seed,
        ]

    tables = [
        each.plan.external and (each.plan.external.dataset.origin or each.plan.external.dataset)
        for each in (one, other)
    ]
    return tables[0] is tables[1] and all(map(np.array_equal, facts(one), facts(other), strict=True))


def _differences(held_outs: Mapping[str, HeldOut], monitor: Monitor) -> list[Block]:
    scored = {name: Scored.of(each, monitor) for name, each in held_outs.items()}
    measure = next(iter(scored.values())).estimates[0].measure
    rows = tuple(
        (
            f"{e.first} − {e.second}",
            shown_with_interval(e.estimate),
            p_value(e.adjusted_p),
            "clear" if e.is_clear else "not clear",
        )
        for e in differences(scored, measure)
    )
    text = "They were scored on the same patients and folds, so their differences are paired, as in Compare."
    return [
        Paragraph(text),
        Table(("Pair", f"Difference in {measure.label} (95% CI)", "Adjusted p", "Verdict"), rows, (1, 2)),
    ]
