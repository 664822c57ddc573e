"""Predictions for new patients, each with a status: scored, flagged or refused."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.learners.estimator import rows_at_once
from skt_desktop.prediction.model import OutcomeModel, widened
from skt_desktop.prediction.preparing import NewPatients
from skt_desktop.tables.admission import Objection, objections, other_coding
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING, flagged, holds_features, unmeasured
from skt_desktop.tables.new_patients import conformed

OK, FLAGGED, REFUSED = "ok", "flagged", "refused"
MOST_REASONS = 5


@dataclass(frozen=True, eq=False)
class Scores:
    """`predicted` and its limits are NaN in a refused row. `frame` has the model's inputs, as it took them.

    `refusals` and `flags` count the rows by reason. `unusable` are the reasons that refuse a whole column.
    The `miscoded` columns seem to mean something else than in training.
    """

    frame: pd.DataFrame
    predicted: Floats
    low: Floats
    high: Floats
    status: pd.Categorical
    is_refused: Booleans
    is_flagged: Booleans
    refusals: Mapping[str, int]
    flags: Mapping[str, int]
    unusable: tuple[str, ...]
    miscoded: tuple[Objection, ...] = ()


def score_table(model: OutcomeModel, patients: NewPatients, monitor: Monitor = UNWATCHED) -> Scores:
    table, columns, unread = patients.table, {}, {}
    offered = set(model.estimator.feature_names_in_)
    for done, known in enumerate(model.inputs):
        monitor.report(0.1 * done / len(model.inputs), "Checking the columns")
        columns[known.name], first = conformed(table, known, offered)
        unread[known.name] = (*filter(None, [first]), *patients.doubts.get(known.name, ()))
    frame = pd.DataFrame(columns, index=pd.RangeIndex(table.row_count), copy=False)
    miscoded = _miscoded(model, table, frame, monitor)
    of_rows = [*_of_recordings(table), *(replace(each, hint="") for each in miscoded)]
    return replace(score(model, frame, unread, monitor.part(0.1, 1), of_rows), miscoded=miscoded)


def _miscoded(
    model: OutcomeModel, table: Dataset, frame: pd.DataFrame, monitor: Monitor
) -> tuple[Objection, ...]:
    """Among the inputs, and the numbers that the recipe makes them from."""
    found = {}
    for known in model.inputs:
        monitor.check()
        found[known.name] = other_coding(known, frame[known.name])
        for source in model.sources.get(known.name, ()):
            if source.kind is ColumnKind.NUMBER and source.name not in frame:
                found[source.name] = other_coding(source, conformed(table, source)[0])
    return tuple(filter(None, found.values()))


def _of_recordings(table: Dataset) -> list[Objection]:
    if not holds_features(table):
        return []
    return [
        Objection(RECORDING, "gave no numbers", unmeasured(table), refuses=True),
        Objection(RECORDING, "was flagged when it was measured", flagged(table), refuses=False),
    ]


def score(
    model: OutcomeModel,
    frame: pd.DataFrame,
    unread: Mapping[str, Sequence[Objection]],
    monitor: Monitor = UNWATCHED,
    of_rows: Sequence[Objection] = (),
) -> Scores:
    """`unread` has each input's refusals from before it was in `frame`. `of_rows` are about no one input."""
    refusals, flags = _Reasons(len(frame)), _Reasons(len(frame))
    for objection in (each for each in of_rows if each.refuses):
        refusals.add(objection, objection.rows)
    has_data = refusals.codes == 0
    for objection in _objections(model, frame, unread, monitor):
        if objection.refuses:
            refusals.add(objection, objection.rows & has_data)
    is_refused = refusals.codes > 0
    for objection in chain(of_rows, _objections(model, frame, unread, monitor)):
        if not objection.refuses:
            flags.add(objection, objection.rows & ~is_refused)

    classes = len(model.target.classes)
    results = np.full((3, len(frame), classes) if classes else (3, len(frame)), np.nan)
    step = rows_at_once(model.estimator.n_features_in_)
    for start in range(0, len(frame), step):
        monitor.report(start / len(frame), "Scoring")
        if len(rows := start + np.flatnonzero(~is_refused[start : start + step])):
            some = frame.iloc[start : start + step] if len(rows) == step else frame.iloc[rows]
            results[:, rows] = model.estimator.predict_interval(widened(model.estimator, some))

    predicted, low, high = results
    texts = [OK, *flags.texts(FLAGGED), *refusals.texts(REFUSED)]
    places, labels = pd.factorize(np.array(texts, dtype=object))
    codes = places[np.where(is_refused, refusals.codes + len(flags.lists) - 1, flags.codes)]
    status = pd.Categorical.from_codes(codes, pd.Index(labels, dtype=str))
    unusable = tuple(each.text for own in unread.values() for each in own if each.is_about_the_column)
    return Scores(
        frame,
        predicted,
        low,
        high,
        status,
        is_refused,
        flags.codes > 0,
        refusals.counts,
        flags.counts,
        unusable,
    )


def _objections(
    model: OutcomeModel, frame: pd.DataFrame, unread: Mapping[str, Sequence[Objection]], monitor: Monitor
) -> Iterator[Objection]:
    """One at a time, since each is as long as the table."""
    for known in model.inputs:
        monitor.check()
        yield from (own := unread.get(known.name, ()))
        yield from objections(known, frame[known.name], among=~np.any([each.rows for each in own], axis=0))


class _Reasons:
    """Row i has the reasons `lists[codes[i]]`. Rows that have the same ones share them."""

    def __init__(self, rows: int) -> None:
        self.codes = np.zeros(rows, dtype=np.intp)
        self.lists: list[tuple[str, ...]] = [()]
        self.counts: dict[str, int] = {}

    def add(self, objection: Objection, rows: Booleans) -> None:
        if not len(places := np.flatnonzero(rows)):
            return
        self.counts[objection.text] = len(places)
        inverse, earlier = pd.factorize(self.codes[places])
        later = [self._longer(code, objection.full_text) for code in earlier.tolist()]
        self.codes[places] = np.array(later)[inverse]

    def texts(self, verdict: str) -> Iterable[str]:
        return (f"{verdict}: {'; '.join(each)}" for each in self.lists[1:])

    def _longer(self, code: int, text: str) -> int:
        if len(own := self.lists[code]) > MOST_REASONS:
            return code
        self.lists.append((*own, text if len(own) < MOST_REASONS else "and more"))
        return len(self.lists) - 1
