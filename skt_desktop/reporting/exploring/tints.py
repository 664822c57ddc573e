"""The colours of the points: by the outcome, by any other column, or by cluster."""

from contextlib import suppress

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.marks import ClassColour, Colour, Paint, Scale, Tint
from skt_desktop.reporting.exploring.explored import NO_COLOUR
from skt_desktop.reporting.exploring.scene import Scene
from skt_desktop.reporting.projection import class_groups
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.cohort import frame_of
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.recipe.privacy import is_private
from skt_desktop.tables.target import MOST_NUMBERED_CLASSES

GROUP_COLOURS = tuple(map(ClassColour, (3, 2, 1, 4, 6, 7, 8, 9, 0, 5)))
"""The classes' colours, with those of the event and the non-event last."""
TAILS = 0.02


def group_colour(position: int) -> Paint:
    return GROUP_COLOURS[position % len(GROUP_COLOURS)]


def cluster_tint(labels: Integers, count: int) -> Tint:
    groups = tuple((f"Cluster {k + 1}", group_colour(k)) for k in range(count))
    return Tint("cluster", labels.astype(float), groups=groups)


def column_tint(scene: Scene, name: str | None) -> Tint | None:
    """By the outcome, unless a column is named."""
    name = scene.roles.outcome if name is None else name
    if scene.by_columns or name in (None, NO_COLOUR) or not (column := scene.dataset.columns[name]).distinct:
        return None
    if name == scene.roles.outcome and scene.outcome:
        target, y = scene.outcome.target, scene.outcome.y
        return Tint(target.label, y, groups=class_groups(target)) if target.levels else _by_amount(column, y)
    is_amount = column.is_numeric and column.distinct > MOST_NUMBERED_CLASSES
    if column.kind is ColumnKind.DATE:
        # By whole years, since a day could name a patient. Ambiguous dates are only told apart.
        with suppress(DataError):
            return _by_amount(column, np.floor(frame_of([column])[name].to_numpy()))
    if name == scene.roles.patient or is_private(scene.dataset, [name]):
        return _by_group(column, is_named=False)
    return _by_amount(column, column.values.to_numpy()) if is_amount else _by_group(column, is_named=True)


def _by_amount(column: Column, values: Floats) -> Tint:
    """The scale leaves out the tails, or one outlier would make all the others look alike."""
    low, high = np.nanquantile(values, [TAILS, 1 - TAILS], method="nearest")
    if low == high:
        low, high = np.nanmin(values), np.nanmax(values)
    return Tint(
        column.caption + " (year)" * (column.kind is ColumnKind.DATE),
        values,
        Scale(float(low), float(high), is_vivid=True),
    )


def _by_group(column: Column, *, is_named: bool) -> Tint:
    """Values that could name a patient share the colours, and are not listed."""
    codes, levels = column.values.factorize(sort=is_named)
    most = len(GROUP_COLOURS)
    if not is_named:
        unnamed = tuple(("", colour) for colour in GROUP_COLOURS)
        return Tint(column.caption, np.where(codes < 0, np.nan, codes % most), groups=unnamed)
    kept = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:most])
    groups = [(cell_text(levels[k]), group_colour(place)) for place, k in enumerate(kept.tolist())]
    groups += [(f"{len(levels) - most:,} other values", Colour.INK)] * (len(levels) > most)
    places = np.append(np.full(len(levels), float(most)), np.nan)
    places[kept] = np.arange(len(kept))
    return Tint(column.caption, places[codes], groups=tuple(groups))
