"""What a column's name says about it."""

import re

_PERSON = r"(?:patient|pat|pt|u?subject|u?subj|participant|person|individual|proband|patienten)"
_ENTRY = r"(?:record|case|study|chart|hospital|nhs|rand|anon|unique|pseudo|medicalrecord)"
_NUMBER = r"(?:id|ids|uid|identifier|no|nr|num|number|nummer|code|key|#)"
_PATIENT_NAMES = [
    re.compile(rf"{_PERSON}{_NUMBER}|{_NUMBER}{_PERSON}|{_PERSON}s?|mrn{_NUMBER}?|pid|ssn|pseudonym"),
    re.compile(
        rf"(?!hospital(?:id|code)){_ENTRY}{_NUMBER}|record|case|id#?|uid|identifier|{_NUMBER}id|id{_NUMBER}"
    ),
    re.compile(rf"(?:{_PERSON}|full)?name"),
]
_PERSONAL_WORDS = {"name", "surname", "firstname", "lastname", "initials", "address", "email", "phone", "mrn"}
_PLACE_WORDS = {"site", "centre", "center", "hospital", "clinic", "institution"}
_DATE_WORDS = {"date", "dob", "datum", "birthdate", "birthday", "timestamp"}
_DURATION_WORDS = {"age", "days", "weeks", "months", "years", "since", "from", "to", "at"}


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+|#", spaced.lower())


def patient_rank(name: str) -> int | None:
    """0 for a name such as 'patient_id', 1 for 'record', 2 for 'name', and None where it names no person."""
    words = _words(name)
    joined = "".join(words)
    # The first pattern allows a prefix, as in 'trial patient id', but only of whole words.
    endings = ["".join(words[start:]) for start in range(max(len(words) - 1, 1))]
    if any(_PATIENT_NAMES[0].fullmatch(ending) for ending in endings):
        return 0
    return next((rank for rank in (1, 2) if _PATIENT_NAMES[rank].fullmatch(joined)), None)


def names_identifier(name: str) -> bool:
    """Whether it names something that labels rows, such as 'scan_id' or 'surname'. A site's code is not."""
    words = _words(name)
    if patient_rank(name) is not None:
        return True
    if not words or _PLACE_WORDS.intersection(words):
        return False
    return words[-1] in {"id", "uid", "identifier"} or words[0] == "id" or bool(_PERSONAL_WORDS & {*words})


def names_date(name: str) -> bool:
    words = set(_words(name))
    return bool(words & _DATE_WORDS) and not words & _DURATION_WORDS
