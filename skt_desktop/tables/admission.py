"""What a model knows of each column that it uses, and so which new patients it must refuse or flag."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans
from skt_desktop.core.text import category_key, counted, listed
from skt_desktop.tables.checks.sites import look_differently_coded
from skt_desktop.tables.columns import Column, ColumnKind

WIDTHS_OUTSIDE = 2
USUAL_TAIL = 0.05
FEWEST_TO_SHOW_CODING = 5
"""Fewer amounts may all be 0 or 1 by chance."""


@dataclass(frozen=True)
class Input:
    """A number, a date as its year, or a category, as it was in training. `units` are spellings of one unit.

    The `usual` values are those of the middle 90% of rows, and the `typical` one is the median or the
    commonest. The `lone` categories had a single row.
    """

    name: str
    kind: ColumnKind
    caption: str
    units: tuple[str, ...]
    gaps: int
    typical: float | str
    categories: tuple[str, ...] = ()
    lone: tuple[str, ...] = ()
    low: float = np.nan
    high: float = np.nan
    usual: tuple[float, float] = (np.nan, np.nan)
    is_two_valued: bool = False

    @staticmethod
    def of(column: Column, values: pd.Series, first_unit: str = "") -> Input:
        """`values` are the training rows', as an estimator takes them."""
        units = tuple(dict.fromkeys(filter(None, [column.unit, first_unit])))
        start = column.caption, units, int(values.isna().sum())
        if values.dtype.kind != "f":
            counts = values.value_counts(sort=False)
            seen, lone = (tuple(counts.index[rows]) for rows in (counts > 0, counts == 1))
            return Input(column.name, ColumnKind.CATEGORY, *start, str(counts.idxmax()), seen, lone)
        known = np.sort(values.dropna().to_numpy())
        places = np.array([0, USUAL_TAIL, 0.5, 1 - USUAL_TAIL, 1]) * (len(known) - 1)
        low, least, median, most, high = known[places.round().astype(np.intp)].tolist()
        kind = ColumnKind.NUMBER if column.is_numeric else ColumnKind.DATE
        is_two_valued = bool(((known == low) | (known == high)).all())
        return Input(column.name, kind, *start, median, (), (), low, high, (least, most), is_two_valued)

    def text(self, value: float | str) -> str:
        if isinstance(value, str):
            return value
        if self.kind is ColumnKind.DATE:
            return str(date(int(value), 1, 1) + timedelta(round(value % 1 * 365.25)))
        return f"{value + 0.0:.6g}"

    @property
    def allowed(self) -> str:
        """What training had, in a few words."""
        if self.kind is ColumnKind.CATEGORY:
            return listed(self.categories, most=8)
        ends = dict.fromkeys(map(self.text, (self.low, self.high)))
        return (" or " if self.is_two_valued else " to ").join(ends) + "".join(
            f" {u}" for u in self.units[:1]
        )


@dataclass(frozen=True, eq=False)
class Objection:
    """It names the column, and none of the `rows`' values. Unless it `refuses` them, they are scored."""

    column: str
    reason: str
    rows: Booleans
    refuses: bool
    hint: str = ""
    is_about_the_column: bool = False

    @property
    def text(self) -> str:
        return f"'{self.column}' {self.reason}"

    @property
    def full_text(self) -> str:
        return f"{self.text} ({self.hint})" if self.hint else self.text


def objections(known: Input, values: pd.Series, *, among: Booleans | bool = True) -> Iterator[Objection]:
    """Those that apply to any of these rows."""
    gap = "is missing" if known.gaps else "is missing, which it never was in training"
    found = [(gap, values.isna().to_numpy(), not known.gaps, "")]
    if known.kind is ColumnKind.CATEGORY:
        keys, codes = [*map(category_key, values.cat.categories)], values.cat.codes.to_numpy()
        seen, lone = ({*map(category_key, labels)} for labels in (known.categories, known.lone))
        is_new = np.array([*(key not in seen for key in keys), False])[codes]
        is_lone = np.array([*(key in lone for key in keys), False])[codes]
        found.append(("has a category that training lacked", is_new, True, f"it had {known.allowed}"))
        found.append(("has a category that only one training row had", is_lone, False, ""))
    else:
        numbers, reach = values.to_numpy(), WIDTHS_OUTSIDE * (known.high - known.low)
        is_far = (numbers < known.low - reach) | (numbers > known.high + reach)
        is_outside = (numbers < known.low) | (numbers > known.high)
        found.append(("lies far outside its range in training", is_far, True, known.allowed))
        found.append(("lies outside its range in training", is_outside & ~is_far, False, known.allowed))
        if known.is_two_valued:
            is_between = (numbers > known.low) & (numbers < known.high)
            found.append(("lies between the only values in training", is_between, False, known.allowed))
    for reason, rows, refuses, hint in found:
        if (rows := rows & among).any():
            yield Objection(known.name, reason, rows, refuses, hint)


def other_coding(known: Input, values: pd.Series) -> Objection | None:
    """By the rule for a test file. Its hint quotes no value that could name a patient."""
    is_given = values.notna().to_numpy()
    if known.kind is ColumnKind.DATE or is_given.sum() < FEWEST_TO_SHOW_CODING:
        return None
    # The rule asks only for the categories, or for the extremes and whether anything lies between them.
    if known.kind is ColumnKind.CATEGORY:
        ours = Column(known.name, known.kind, pd.Categorical(known.categories))
        theirs = Column(known.name, known.kind, pd.Categorical(values).remove_unused_categories())
    else:
        ours = Column(known.name, known.kind, np.linspace(known.low, known.high, 3 - known.is_two_valued))
        theirs = Column(known.name, known.kind, values.to_numpy())
    if not look_differently_coded(ours, theirs):
        return None
    if known.kind is ColumnKind.CATEGORY:
        hint = "training had none of its categories"
    elif theirs.distinct <= 2:
        median = f", with a median of {known.text(known.typical)}," * (not known.is_two_valued)
        here = " or ".join(map(known.text, np.unique(values[is_given]).tolist()))
        hint = f"it had {known.allowed}{median} in training, but only {here} here"
    elif known.is_two_valued:
        hint = f"it had {known.allowed} in training, but {counted(theirs.distinct, 'different amount')} here"
    else:
        hint = "all its values lie outside its range in training"
    return Objection(known.name, "seems coded differently", is_given, refuses=False, hint=hint)
