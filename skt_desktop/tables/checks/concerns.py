"""What the data check has to say, as plain values."""

from dataclasses import dataclass
from enum import Enum


class Topic(Enum):
    """The values are a report's headings. Projects save the names, so a new one is a new file format."""

    IDENTIFIER = "May not be a measurement"
    SITES = "Coded differently between sites"
    REPEATED_PATIENTS = "Repeated patients"
    DUPLICATE_ROWS = "Duplicate rows"
    CONSTANT = "Nothing to learn from"
    MOSTLY_EMPTY = "Mostly empty"
    MISSING_CODE = "Likely missing code"
    OUTLIER = "Unlikely value"
    RARE_CATEGORY = "Rare category"
    GIVEAWAY = "Gives the outcome away"
    SUSPECT = "May give the outcome away"
    FOLLOW_UP = "Follow-up differs between patients"


class Subtopic(Enum):
    """The window's closer heading for a concern. It is never saved."""

    LATER = "Known only afterwards"
    IDENTIFIER = "Looks like an identifier"
    CODES = "Numbers that may be categories"
    YEAR = "Calendar year"


@dataclass(frozen=True)
class Concern:
    """`text` is printed in reports, so it holds no identifier and no patient's own value.

    `codes` are the values that the user may declare missing. They are for the screen only.
    """

    topic: Topic
    columns: tuple[str, ...]
    text: str
    codes: tuple[str, ...] = ()
