"""Which of a file's channels are sites and which is the ECG, and what each site is called."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from skt_desktop.cardiac.layout import GRID, LEADS
from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.recordings.collection import Setup
from skt_desktop.tables.recordings.signals import Signals

_PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "u": 1e-6, "μ": 1e-6, "m": 1e-3, "": 1.0}
_LENGTHS = {"": 1.0, "m": 1.0, "cm": 1e-2, "mm": 1e-3}
_NOT_OF_THE_HEART = re.compile(
    r"resp|breath|pleth|ppg|s[ap]o2|abp|n?i?bp|art\b|pap|cvp|co2|eeg|emg|eog|temp|flow|status|trig|mark|event|acc|sync",
    re.IGNORECASE,
)
FEWEST_LEADS = 3
_KNOWN = {name.casefold(): name for name in (*LEADS, *GRID)}
_AROUND_A_NAME = re.compile(r"^(?:(?:ecg|ekg|mcg|lead)[ _-]*)+")
_ELECTRIC = re.compile(r"e[ck]g|^(?:ml(?:i{1,3})|v[1-9xyz]r?)$", re.IGNORECASE)


def site_names(signals: Signals) -> list[str]:
    """Leads and the grid's sites are spelt one way, and no two channels alike."""
    names: dict[str, str] = {}
    for number, written in enumerate(signals.names, start=1):
        name = _KNOWN.get(_AROUND_A_NAME.sub("", category_key(written)), " ".join(written.split()))
        while not name or category_key(name) in names:
            name = f"{name} {number}" if name else f"ch{number}"
        names[category_key(name)] = name
    return list(names.values())


def find_channel(wanted: str | int, signals: Signals, file: str) -> int:
    names = site_names(signals)
    numbers = [str(number) for number in range(1, len(names) + 1)]
    for spellings in [numbers] if isinstance(wanted, int) else [signals.names, names, numbers]:
        if category_key(wanted) in (keys := [*map(category_key, spellings)]):
            return keys.index(category_key(wanted))
    raise FileError(f"'{file}' has no channel '{wanted}'. Its channels are {listed(names, most=12)}.")


def sort_channels(
    signals: Signals, setup: Setup, file: str, *, has_ecg_file: bool
) -> tuple[list[int], int | None]:
    """The sites' rows, and the ECG's."""
    names, kinds = site_names(signals), [_quantity(unit)[0][:1] for unit in signals.units]
    rows = [i for i, name in enumerate(names) if not _NOT_OF_THE_HEART.match(name)] or range(len(names))
    magnetic = [i for i in rows if kinds[i] == "t" or "mcg" in signals.names[i].casefold()]
    electric = [i for i in rows if i not in magnetic and (names[i] in LEADS or _ELECTRIC.search(names[i]))]
    if (leads := sum(names[i] in LEADS for i in electric)) < FEWEST_LEADS:
        # Beside a channel called ECG, one called I is the ninth letter.
        electric = [i for i in electric if re.search("e[ck]g", signals.names[i].casefold())] or electric
    others = [i for i in rows if i not in electric]
    if magnetic:
        sites, ecg = magnetic, next(iter(electric or [i for i in rows if kinds[i] == "v"]), None)
    elif others and (leads < FEWEST_LEADS or len(others) > leads):
        sites, ecg = others, next(iter(electric), None)
    else:
        sites, ecg = electric, None
    if setup.ecg is not None and not has_ecg_file:
        ecg = find_channel(setup.ecg, signals, file) if setup.ecg else None
        sites = [i for i in sites if i != ecg] or [i for i in rows if i != ecg] or sites
    if setup.channels:
        sites = [*dict.fromkeys(find_channel(each, signals, file) for each in setup.channels)]
        ecg = None if ecg in sites and setup.ecg is None else ecg
    return sites, ecg


def in_one_unit(signals: Signals, rows: Sequence[int], unit: str | None = None) -> tuple[Floats, str, bool]:
    """`unit`, or else their commonest; and whether all that state one could be converted to it."""
    unit = Counter(signals.units[i] for i in rows).most_common(1)[0][0] if unit is None else unit
    (kind, size), owns = _quantity(unit), [_quantity(signals.units[i]) for i in rows]
    factors = np.array([own_size / size if own_kind == kind else 1.0 for own_kind, own_size in owns])
    return (
        signals.values[rows] * factors[:, None],
        unit,
        all(each in ("", kind) or not kind for each, _ in owns),
    )


def _quantity(unit: str) -> tuple[str, float]:
    """Volts or teslas, perhaps over a length, and how many. Any other unit is a kind of its own."""
    top, slash, below = category_key(unit).replace(" ", "").partition("/")
    if top[-1:] not in ("v", "t") or top[:-1] not in _PREFIXES or below not in _LENGTHS:
        return category_key(unit) and f"other {category_key(unit)}", 1.0
    return top[-1] + slash, _PREFIXES[top[:-1]] / _LENGTHS[below]
