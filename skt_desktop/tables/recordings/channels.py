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
    for spellings in (signals.names, names, [str(number) for number in range(1, len(names) + 1)]):
        keys = [*map(category_key, spellings)]
        if category_key(wanted) in keys and (isinstance(wanted, str) or spellings[0] == "1"):
            return keys.index(category_key(wanted))
    raise FileError(f"'{file}' has no channel '{wanted}'. Its channels are {listed(names, most=12)}.")


def sort_channels(
    signals: Signals, setup: Setup, file: str, *, has_ecg_file: bool
) -> tuple[list[int], int | None]:
    """The sites' rows, and the ECG's."""
    names, kinds = site_names(signals), [_quantity(unit)[0] for unit in signals.units]
    rows = range(len(names))
    magnetic = [i for i in rows if kinds[i] == "t" or "mcg" in signals.names[i].casefold()]
    electric = [i for i in rows if i not in magnetic and (names[i] in LEADS or _ELECTRIC.search(names[i]))]
    others = [i for i in rows if i not in electric]
    has_leads = any(names[i] in LEADS for i in electric)
    if magnetic:
        sites, ecg = magnetic, next(iter(electric or [i for i in rows if kinds[i] == "v"]), None)
    elif electric and len(others) >= (len(electric) + 3 if has_leads else len(electric)):
        sites, ecg = others, electric[0]
    else:
        sites, ecg = electric or others, None
    if setup.ecg is not None and not has_ecg_file:
        ecg = find_channel(setup.ecg, signals, file) if setup.ecg else None
        sites = [i for i in magnetic or (rows if has_leads else others) if i != ecg] or sites
    if setup.channels:
        sites = [*dict.fromkeys(find_channel(each, signals, file) for each in setup.channels)]
        ecg = None if ecg in sites and setup.ecg is None else ecg
    return sites, ecg


def in_one_unit(signals: Signals, rows: Sequence[int], unit: str | None = None) -> tuple[Floats, str]:
    """`unit`, or else their commonest."""
    unit = Counter(signals.units[i] for i in rows).most_common(1)[0][0] if unit is None else unit
    kind, size = _quantity(unit)
    factors = [
        own / size if kind and own_kind == kind else 1.0 for own_kind, own in map(_quantity, signals.units)
    ]
    return signals.values[rows] * np.array(factors)[rows, None], unit


def _quantity(unit: str) -> tuple[str, float]:
    """Volts or teslas, and how many."""
    key = category_key(unit)
    return (key[-1], _PREFIXES[key[:-1]]) if key[-1:] in ("v", "t") and key[:-1] in _PREFIXES else ("", 1.0)
