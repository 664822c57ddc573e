"""Predictors that give the outcome away, and those that only may."""

from collections.abc import Iterator

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.tables.checks import vocabulary as said
from skt_desktop.tables.checks.evidence import (
    MOST_LEVELS,
    cross_table,
    gather,
    level_codes,
    rank_tie,
)
from skt_desktop.tables.checks.follow_up import follow_up_times
from skt_desktop.tables.checks.implications import USUAL_CLASS, implied_classes
from skt_desktop.tables.checks.recodings import is_cut_into_classes, keeps_order, settles_class
from skt_desktop.tables.checks.screening import most_tied
from skt_desktop.tables.checks.suspicion import why_suspect
from skt_desktop.tables.checks.vocabulary import name_words, shares_name, sounds_like_outcome
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset

FOLLOW_UP = "it is a follow-up time, which is known only afterwards"
RECODING = "it is the outcome in another form"
SIBLING = "one of its common values implies the outcome"
GAPS = "whether it is filled in gives the outcome away"
PART = "it is a part of the outcome"
DERIVED = "it is a recoding of"

MOST_OF_A_TOTAL = 0.9
MOST_ROWS_RIGHT = 0.95
MOST_NAMED = 100
FEWEST_ROWS = 8
FILLED = 1
CLOSE_GAPS = 0.3
CLEAR_GAPS = 4

_LATER_EVENTS = said.DEATH | said.word_set("recurrence relapse progression")
_PREDICTOR_KINDS = (ColumnKind.NUMBER, ColumnKind.CATEGORY)


def find_giveaways(dataset: Dataset, outcome: str) -> dict[str, str]:
    """The columns that start out left out, in the table's order, each with the reason."""
    return _Search(dataset, outcome).giveaways()


def find_suspects(dataset: Dataset, outcome: str) -> dict[str, str]:
    """The columns that stay in but deserve a word, each with the reason."""
    search = _Search(dataset, outcome)
    left_out = search.giveaways()
    times = [search.evidence.of(dataset.columns[name]) for name, why in left_out.items() if why == FOLLOW_UP]
    return search.in_order(
        {
            column.name: why_suspect(column, search.evidence, search.tries, times)
            for column in search.shortlist
            if column.name not in left_out and column.kind in _PREDICTOR_KINDS
        }
    )


class _Search:
    """`named` are the columns whose names suggest an outcome; less evidence is asked of them."""

    def __init__(self, dataset: Dataset, outcome: str) -> None:
        self.dataset = dataset
        self.evidence = gather(dataset, outcome)
        target = self.evidence.outcome
        can_tell = target.distinct > 1 and len(self.evidence.rows) >= FEWEST_ROWS
        others = [c for c in dataset.columns.values() if can_tell and c.distinct > 0 and c is not target]
        named = [column for column in others if sounds_like_outcome(column) or shares_name(column, target)]
        # A word that hundreds of names share says nothing about any of them.
        self.named = set(named if len(named) <= MOST_NAMED else ())
        self.shortlist = [*self.named, *most_tied([c for c in others if c not in self.named], self.evidence)]
        self.tries = max(len(others), 1)
        self.coarse_tries = max(sum(c.distinct <= MOST_LEVELS or c.gaps > 0 for c in others), 1)

    def in_order(self, reasons: dict[str, str]) -> dict[str, str]:
        return {name: reasons[name] for name in self.dataset.columns if reasons.get(name)}

    def giveaways(self) -> dict[str, str]:
        found = {column.name: reason for column in self.shortlist if (reason := self._reason(column))}
        for name, source in list(self._derived(found)):
            found.setdefault(name, f"{DERIVED} '{source}', which gives the outcome away")
        found |= {column.name: FOLLOW_UP for column in follow_up_times(self.dataset, self.evidence)}
        return self.in_order(found)

    def _reason(self, column: Column) -> str:
        x, classes = self.evidence.of(column), self.evidence.classes
        known = ~np.isnan(x)
        if column.kind in _PREDICTOR_KINDS and column.distinct > 1 and known.sum() >= FEWEST_ROWS:
            if classes is not None:
                reason = self._against_classes(column, x[known], classes[known])
            else:
                reason = self._against_amounts(column, x[known], self.evidence.y[known])
            if reason:
                return reason
        return (
            GAPS if known.any() and not known.all() and self._gaps_tell(column, known.astype(np.intp)) else ""
        )

    def _against_classes(self, column: Column, x: Floats, classes: Integers) -> str:
        table = cross_table(level_codes(x), classes)
        if min(table.shape) < 2:
            return ""
        is_named, is_coarse = column in self.named, len(table) <= MOST_LEVELS
        if (is_coarse or not column.is_numeric) and settles_class(table, self.tries):
            return RECODING
        if is_coarse and settles_class(table.T, self.tries):
            return RECODING
        if column.is_numeric and is_cut_into_classes(table, self.tries, is_named):
            return RECODING
        if column.is_numeric and not is_coarse:
            if not is_named or x.min() != 0:
                return ""
            # An amount of an event, such as days in hospital, is also a flag for it.
            table = np.array([table[0], table[1:].sum(axis=0)])
        implied = set(self._implied(column, table).values())
        # A graded sign that is seen in one diagnosis of several leaves the others to be told apart.
        is_one_sign = len(implied) == 1 and min(table.shape) > 2 and not is_named
        if is_one_sign and table.max(axis=1).sum() < MOST_ROWS_RIGHT * table.sum():
            return ""
        return SIBLING if implied else ""

    def _against_amounts(self, column: Column, x: Floats, y: Floats) -> str:
        outcome = self.evidence.outcome
        if not outcome.is_numeric:
            return ""
        if column.distinct <= MOST_LEVELS:
            return RECODING if self._bands_outcome(column, level_codes(x), y) else ""
        if not column.is_numeric:
            return ""
        tie = rank_tie(x, y)[0]
        if tie >= MOST_OF_A_TOTAL / 2 and keeps_order(x, y):
            return RECODING
        is_total = "total" in name_words(outcome) and not said.LATER.intersection(name_words(outcome))
        return PART if is_total and tie >= MOST_OF_A_TOTAL and shares_name(column, outcome) else ""

    def _bands_outcome(self, column: Column, levels: Integers, y: Floats) -> bool:
        table = cross_table(level_codes(y), levels)
        return min(table.shape) > 1 and is_cut_into_classes(table, self.tries, column in self.named)

    def _gaps_tell(self, column: Column, is_filled: Integers) -> bool:
        if self.evidence.classes is None:
            return self.evidence.outcome.is_numeric and self._bands_outcome(
                column, is_filled, self.evidence.y
            )
        table = cross_table(is_filled, self.evidence.classes)
        if settles_class(table.T, self.tries) or self._implied(column, table):
            return True
        # 'Day of death' is filled in afterwards, whichever outcome is being predicted.
        if sounds_like_outcome(column) and _LATER_EVENTS.intersection(name_words(column)):
            tie, errors = rank_tie(is_filled.astype(float), self.evidence.classes.astype(float))
            if tie >= CLOSE_GAPS and errors >= CLEAR_GAPS:
                return True
        # Details of an event are filled in for events alone, which no ordinary predictor is.
        filled_for = implied_classes(table, self.coarse_tries, is_expected=True).get(FILLED)
        return filled_for is not None and bool(table[:, filled_for].sum() <= USUAL_CLASS * table.sum())

    def _implied(self, column: Column, table: Integers) -> dict[int, int]:
        if column in self.named:
            return implied_classes(table, len(self.named), is_expected=True)
        return implied_classes(table, self.coarse_tries, is_expected=False)

    def _derived(self, found: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Flags that spell out the categories of a giveaway, one by one, each with that giveaway."""
        flags = [column for column in self.shortlist if column.distinct == 2 and column.name not in found]
        for name, reason in found.items():
            source = self.dataset.columns[name]
            if reason == GAPS or not 2 < source.distinct <= MOST_LEVELS:
                continue
            x = self.evidence.of(source)
            for flag in flags:
                y = self.evidence.of(flag)
                known = ~np.isnan(x + y)
                if known.any():
                    table = cross_table(level_codes(x[known]), level_codes(y[known]))
                    if settles_class(table, self.tries):
                        yield flag.name, name
