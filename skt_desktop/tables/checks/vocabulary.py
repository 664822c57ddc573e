"""The words by which a column's name speaks of time, of events and of the outcome."""

import re
from functools import lru_cache

from skt_desktop.tables.columns import Column
from skt_desktop.tables.names import words_of


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


UNITS = {
    "days": word_set("day days dys tage"),
    "weeks": word_set("week weeks wk wks"),
    "months": word_set("month months mo mos mon mth mths monate"),
    "years": word_set("year years yr yrs jahre"),
}
UNIT_LETTERS = {"d": "days", "w": "weeks", "m": "months", "y": "years"}
TIME = word_set("time times duration interval length len period").union(*UNITS.values())
FOLLOW_UP = word_set("follow followup followed fu fup lfu flwup contact obs observation")
SURVIVAL = word_set("surv survival os pfs dfs rfs efs dss css mfs dmfs lrfs lrrfs bcrfs ffs pfi dfi")
DEATH = word_set("death dead died dth deceased mortality alive vital")
RELAPSE = word_set(
    "recurrence recurred recur rec relapse relapsed progression progressed prog failure metastasis "
    "metastases mets distant locoregional lr lrr lrf lrc dm bcr"
)
FLAG = word_set("event events status stat outcome cens censor censored censoring flag indicator")
EVENT = SURVIVAL | DEATH | RELAPSE | FLAG
HARM = word_set("toxicity tox complication complications readmission readmitted response")
EARLIER = word_set("pre prior prev previous baseline base bl initial history hx family past before preop")
LATER = word_set("post postop after final discharge stop last los") | FOLLOW_UP - {"fu", "obs", "contact"}
FILLER = word_set("of in to the at or and up n is has had any until till last overall total")

# These are everyday words in the names of predictors too: 'smoking status', 'heart failure', 'DM'.
_AMBIGUOUS = word_set("status stat flag indicator failure dm mets metastasis metastases vital rec prog lr os")
_UNTELLING = FILLER | TIME | FLAG | word_set("type class grade score group level value mean max min number")
_STEMS = "|".join(sorted(DEATH | FOLLOW_UP | SURVIVAL | RELAPSE | {"event", "cens"}))
_ENDINGS = "time|days?|weeks?|months?|years?|yrs?|status|stat|event"
_GLUED = re.compile(rf"({_STEMS})({_ENDINGS})|(time|len|days|months)(to)?({_STEMS})|(time)(to)")


def name_words(column: Column) -> tuple[str, ...]:
    """'survmonth' gives ('surv', 'month'). A name that tells nothing, such as 'v12', yields to its label."""
    words = _split(column.name)
    is_telling = not column.label or (TIME | FOLLOW_UP | SURVIVAL | EVENT | HARM).intersection(words)
    return words if is_telling else _split(column.label)


@lru_cache(maxsize=2**16)
def _split(name: str) -> tuple[str, ...]:
    parts: list[str] = []
    for word in words_of(name):
        glued = _GLUED.fullmatch(word)
        parts += filter(None, glued.groups()) if glued else [word]
    return (*parts, "percent") if "%" in name else tuple(parts)


def name_numbers(column: Column) -> tuple[str, ...]:
    """What tells 'g1_time' from 'g2_time'."""
    return tuple(re.findall(r"\d+", column.name))


def subject(column: Column) -> str:
    """What a time or a flag is about: 'TIMECVD' and 'CVD' give 'cvd'; 'g1_time' and 'g1_event' give 'g1'."""
    words = [word for word in name_words(column) if word not in TIME | FLAG | FILLER]
    letters = "".join("death" if word in DEATH | {"os", "surv", "survival"} else word for word in words)
    return letters.replace("deathdeath", "death").removeprefix("time") + "".join(name_numbers(column))


def sounds_like_outcome(column: Column) -> bool:
    """Whether the name tells of an event, or of something recorded after treatment."""
    words = set(name_words(column))
    return bool(words & (EVENT | HARM | LATER) - _AMBIGUOUS) and not words & EARLIER


def shares_name(column: Column, outcome: Column) -> bool:
    """Whether the two names share a telling word, and the column is not the outcome's earlier value."""
    words = set(name_words(column))
    shared = words.intersection(name_words(outcome)) - _UNTELLING
    return any(len(word) > 2 for word in shared) and not words & EARLIER
