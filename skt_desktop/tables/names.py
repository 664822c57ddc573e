"""What a column's name says about it."""

import re
from enum import IntEnum
from functools import lru_cache

_PERSON = {
    "paciente",
    "paziente",
    "пациент",
    "пациента",
    "患者",
    "patient",
    "patients",
    "patienten",
    "subject",
    "usubj",
    "subj",
    "participant",
    "person",
    "individual",
}
_SHORT_PERSON = {"paciente", "paziente", "пациент", "пациента", "患者", "pt", "pat", "case"}
_ENTRY = {
    "record",
    "study",
    "chart",
    "hospital",
    "hosp",
    "nhs",
    "rand",
    "anon",
    "unique",
    "pseudo",
    "medical",
    "trial",
}
_ID = {"id", "ids", "uid", "identifier", "identification"}
_NUMBER = _ID | {"no", "nr", "nbr", "num", "number", "nummer", "code", "key", "ref", "hash", "#"}
_PERSONAL_NUMBERS = {"mrn", "pid", "ssn", "pseudonym"}
_PERSONAL_DETAILS = {"name", "surname", "firstname", "lastname", "initials", "address", "email", "phone"}
_PLACE = {"site", "centre", "center", "hospital", "clinic", "institution"}
_OCCASION = {"visit", "scan", "sample", "image", "lesion", "plan", "encounter", "admission"}
_DATE = {"date", "dob", "datum", "birthdate", "birthday", "timestamp"}
_DURATION = {"age", "days", "weeks", "months", "years", "since", "from", "to", "at"}
_BREAKS = dict.fromkeys(b"0123456789_", " ")
_GLUED = re.compile(rf"\b({'|'.join(_PERSON | _SHORT_PERSON | _ENTRY)})({'|'.join(_NUMBER | {'name'})})\b")


class Person(IntEnum):
    """How surely a name means that the column tells people apart."""

    SURELY = 0
    LIKELY = 1
    PERHAPS = 2
    """'pt' is a patient, a tumour stage or a prothrombin time; only the values can tell."""


def words_of(name: str) -> tuple[str, ...]:
    """'StudyID', 'study_id' and 'STUDYID' all give ('study', 'id')."""
    return _split(name.translate(_BREAKS))


@lru_cache(maxsize=4096)
def _split(name: str) -> tuple[str, ...]:
    """Without their digits, the names in a wide table are mostly the same."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).lower()
    return tuple(re.findall(r"[a-zß-ÿ]+|[^\W\d_a-z]+|#", _GLUED.sub(r"\1 \2", spaced)))


def names_person(name: str) -> Person | None:
    return _person(frozenset(words_of(name)))


@lru_cache(maxsize=4096)
def _person(words: frozenset[str]) -> Person | None:
    if not words or words & _OCCASION:
        return None
    person = words & (_PERSON | _SHORT_PERSON)
    is_all_known = words <= _PERSON | _SHORT_PERSON | _ENTRY | _NUMBER
    if words & _PERSONAL_NUMBERS or (person and words & _ID and not words & _PLACE):
        return Person.SURELY
    if words <= _SHORT_PERSON:
        return Person.PERHAPS
    if person and is_all_known:
        return Person.SURELY
    names_hospital = "hospital" in words and words <= {"hospital", "id", "code"}
    is_entry = bool(words & (_ID | {"record"}) or (words & _ENTRY and words & _NUMBER))
    if (is_all_known and is_entry and not names_hospital) or words - person - {"full"} == {"name"}:
        return Person.LIKELY
    return None


def names_identifier(name: str) -> bool:
    """Whether it names something that labels rows, such as 'scan_id' or 'surname'. A site's code is not."""
    words = set(words_of(name))
    return names_person(name) is not None or bool(words & (_ID | _PERSONAL_DETAILS) and not words & _PLACE)


def names_diagnostics(name: str) -> bool:
    """pyradiomics writes its versions, settings and image sizes under these names, beside the features."""
    return name.startswith(("diagnostics_", "general_info_"))


def names_date(name: str) -> bool:
    words = set(words_of(name))
    return bool(words & _DATE) and not words & _DURATION
