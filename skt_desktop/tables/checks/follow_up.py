"""Finding follow-up times, and a time by which to count events."""

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.tables.checks import vocabulary as said
from skt_desktop.tables.checks.evidence import Evidence, correlation, gather, rank_tie
from skt_desktop.tables.checks.vocabulary import name_numbers, name_words, subject
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset

FEWEST_TIMES = 6
CALENDAR_YEARS = (1900, 2100)
BELOW_ZERO = 0.02
CLEAR_TIE = 3
SHARED_TIMES = 0.15
FILLED = 0.5
SAME_PATIENTS = 0.9
VISIT_TIMES = 0.5
ENOUGH_OF_EACH = 20
MOST_PATIENTS = 0.8
ROUND_TIMES = {
    "years": (0.25, 0.5, 1, 2, 3, 5, 10, 15, 20),
    "months": (1, 3, 6, 12, 24, 36, 60, 120, 180, 240),
    "weeks": (1, 2, 4, 8, 12, 26, 52, 104, 156, 260, 520),
    "days": (7, 14, 30, 60, 90, 180, 365, 730, 1095, 1825, 3650, 5475, 7300),
}
# With no unit, times that run beyond this are taken for days.
LONGEST_IN_MONTHS = 400
ANY_UNIT = (0.5, 1, 2, 3, 5, 12, 24, 36, 60, 90, 120, 180)

_TIMED = said.TIME | said.FOLLOW_UP | said.SURVIVAL
_ENDS = said.FOLLOW_UP | said.EVENT
_KNOWN = _TIMED | _ENDS | said.FILLER | {*said.UNIT_LETTERS, "t", "free", "disease", "specific", "local"}
_STARTS = {"since", "from", "age"}
_UNTIL = {"to", "until", "till"}


def follow_up_columns(dataset: Dataset, outcome: str) -> list[str]:
    """The columns that could be this two-valued outcome's follow-up time, best first."""
    if dataset.columns[outcome].distinct != 2:
        return []
    evidence = gather(dataset, outcome)
    about = subject(evidence.outcome)
    words = set(name_words(evidence.outcome))
    # The last contact times a death, or a bare 'event'. It says nothing of when a toxicity began.
    ends_follow_up = bool(words & (said.DEATH | said.SURVIVAL)) or (
        not about and bool(words & said.FLAG - {"outcome"})
    )
    is_timed = ends_follow_up or event_time_column(dataset, outcome) is not None
    merits = {}
    for column in follow_up_times(dataset, evidence):
        times = evidence.of(column)
        if any(np.mean(np.isnan(times[evidence.y == y])) > FILLED for y in np.unique(evidence.y)):
            continue
        tie, errors = rank_tie(times, evidence.y)
        its_own = subject(column)
        is_general = not its_own or bool(said.FOLLOW_UP.intersection(name_words(column)))
        match = 2 if about and its_own == about else int(_abbreviates(its_own, about))
        if match or is_timed or errors >= CLEAR_TIE:
            merits[column.name] = (match, is_general, round(tie, 2))
    return sorted(merits, key=merits.__getitem__, reverse=True)


def event_time_column(dataset: Dataset, outcome: str) -> str | None:
    """A time that is filled in for one class only, such as 'Time to LR'.

    Where there is one, the follow-up time runs on past the event, and does not say when it happened.
    """
    evidence = gather(dataset, outcome)
    for column in follow_up_times(dataset, evidence) if evidence.outcome.distinct == 2 else ():
        if abs(correlation(np.isnan(evidence.of(column)).astype(float), evidence.y)) >= SAME_PATIENTS:
            return column.name
    return None


def follow_up_times(dataset: Dataset, evidence: Evidence) -> list[Column]:
    """Every time to an event or to the end of follow-up, whichever event it belongs to."""
    timed = [
        column
        for column in dataset.columns.values()
        if column.kind is ColumnKind.NUMBER and _speaks_of_time(column) and _holds_times(column, evidence)
    ]
    if not timed:
        return []
    events = {subject(evidence.outcome)} | {
        subject(column)
        for column in dataset.columns.values()
        if column.distinct == 2 and (said.FLAG - {"status"}).intersection(name_words(column))
    }
    named = [column for column in timed if _is_named_so(column, events - {""}, evidence)]
    return [
        column
        for column in timed
        if column is not evidence.outcome
        and (column in named or any(_ends_with(column, other, evidence) for other in named))
    ]


def _speaks_of_time(column: Column) -> bool:
    words = name_words(column)
    return words == ("t",) or any(word in _TIMED or word.startswith("time") for word in words)


def _holds_times(column: Column, evidence: Evidence) -> bool:
    if column.distinct < FEWEST_TIMES:
        return False
    times = evidence.of(column)
    times = times[~np.isnan(times)]
    if not len(times) or CALENDAR_YEARS[0] <= times.min() <= times.max() <= CALENDAR_YEARS[1]:
        return False
    # One negative value, however common, is a code for missing.
    below = times[times < 0]
    return bool(times.max() > 1) and (len(below) <= BELOW_ZERO * len(times) or len(np.unique(below)) == 1)


def _is_named_so(column: Column, events: set[str], evidence: Evidence) -> bool:
    in_order = name_words(column)
    words = set(in_order)
    if words & said.EARLIER - {"baseline"}:
        return False
    if words & _UNTIL:
        end = in_order[max(j for j, word in enumerate(in_order) if word in _UNTIL) + 1 :]
        if _ENDS.intersection(end) or "".join(word for word in end if word not in said.TIME) in events:
            return True
    if words & _STARTS and not words & (said.SURVIVAL | said.FOLLOW_UP):
        return False
    if subject(column) in events and (
        words & {"time"} or not words & said.TIME or _is_tied(column, evidence)
    ):
        return True
    if words & {"survival", "followup", "follow"} and words & said.TIME and not name_numbers(column):
        return "age" not in words
    if not words <= _KNOWN:
        return False
    if words & _ENDS:
        # 'DM duration' and 'failure years' tell how long a patient has had an illness.
        is_history = bool(words & {"dm", "failure"}) and "time" not in words
        return not is_history and (bool(words & {"time"}) or not name_numbers(column))
    if _varies_within_patients(column, evidence):
        return False
    if words & {"time"} and not name_numbers(column) and "t" not in words:
        return True
    return bool(said.EVENT.intersection(name_words(evidence.outcome))) and _is_tied(column, evidence)


def _is_tied(column: Column, evidence: Evidence) -> bool:
    """Events cut follow-up short, so a true follow-up time differs between the two classes."""
    is_fine = column.distinct > 2 * FEWEST_TIMES
    return (
        is_fine
        and evidence.outcome.distinct == 2
        and rank_tie(evidence.of(column), evidence.y)[1] >= CLEAR_TIE
    )


def _varies_within_patients(column: Column, evidence: Evidence) -> bool:
    """Then a bare 'time' is the time of a visit."""
    if evidence.patients is None:
        return False
    times = column.values.to_numpy()
    one_each = np.zeros(evidence.patients.max() + 1)
    one_each[evidence.patients] = times
    differing = np.count_nonzero(np.abs(times - one_each[evidence.patients]) > 0)
    return bool(differing > VISIT_TIMES * len(one_each))


def _ends_with(column: Column, other: Column, evidence: Evidence) -> bool:
    """Patients who have neither of two events leave follow-up for both on the same day."""
    times = evidence.of(column)
    shared = times[times == evidence.of(other)]
    return len(shared) >= SHARED_TIMES * len(times) and len(np.unique(shared)) > 2 * FEWEST_TIMES


def _abbreviates(short: str, full: str) -> bool:
    """As 'strk' does 'stroke'."""
    letters = iter(full)
    return len(short) > 2 and all(letter in letters for letter in short)


def time_unit(column: Column) -> str:
    """'days', 'weeks', 'months' or 'years' where the name says so."""
    words = name_words(column)
    for word in reversed(words):
        for unit, spellings in said.UNITS.items():
            if word in spellings:
                return unit
    return said.UNIT_LETTERS.get(words[-1], "") if len(words) > 1 else ""


def suggest_horizon(times: Floats, had_event: Booleans, unit: str) -> float:
    """A round time by which to count events.

    Of those that leave enough of each class and keep most patients, it has the largest smaller class.
    """
    had_event, times = had_event[times >= 0], times[times >= 0]
    if not times.any():
        return 1.0

    def merit(horizon: float) -> tuple[int, float, int]:
        is_event = had_event & (times <= horizon)
        events, free = int(is_event.sum()), int(np.sum(~is_event & (times >= horizon)))
        fewer = min(events, free)
        return min(fewer, ENOUGH_OF_EACH), min((events + free) / len(times), MOST_PATIENTS), fewer

    usual = ROUND_TIMES.get(unit) or (ROUND_TIMES["days"] if times.max() > LONGEST_IN_MONTHS else ANY_UNIT)
    best = max(usual, key=merit)
    return float(best) if merit(best)[0] else float(f"{np.median(times[times > 0]):.2g}")
