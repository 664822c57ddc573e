"""SPSS, Stata and SAS files, through pyreadstat: their labels and their own missing codes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted
from skt_desktop.tables.cells import Cells, cell_text
from skt_desktop.tables.columns import FEW_NUMBERS
from skt_desktop.tables.files.formats import Format, damaged
from skt_desktop.tables.files.layout import Heading, Table
from skt_desktop.tables.files.readstat import read_apart
from skt_desktop.tables.limits import check_size
from skt_desktop.tables.numbers import is_gap_among_numbers

ADJUSTABLE = ("encoding", "decimal", "day_first", "missing")
TRANSPORT_RECORD_BYTES = 80
_READERS = {
    Format.SPSS: "read_sav",
    Format.STATA: "read_dta",
    Format.SAS: "read_sas7bdat",
    Format.SAS_TRANSPORT: "read_xport",
}


def read_statistical(path: Path, kind: Format, encoding: str | None, monitor: Monitor) -> Table:
    frame, about = _read(path, kind, encoding, monitor)
    value_labels = about.variable_value_labels
    headings, columns, notes = [], [], []
    for name, series in frame.items():
        monitor.check()
        values = series.to_numpy(dtype=None if series.dtype.kind in "iuf" else object)
        coded = _is_missing_code(
            series, about.missing_ranges.get(name, []), about.missing_user_values.get(name, [])
        )
        if coded.any():
            values = np.where(coded, np.nan, values)
            notes.append(f"'{name}': {counted(coded.sum(), 'cell')} with the file's own missing code.")
        cells = Cells.of(values)
        if about.readstat_variable_types.get(name) == "float":
            # Stata's short floats would turn 0.1 into 0.10000000149.
            cells = replace(cells, numbers=cells.numbers.astype(np.float32).astype(str).astype(float))
        if labels := value_labels.get(name):
            cells, note = _labelled(cells, labels)
            notes += [f"'{name}': {note}"] if note else []
        label = " ".join((about.column_names_to_labels.get(name) or "").split())
        headings.append(Heading(str(name), label=label if label != name else ""))
        columns.append(cells)
    return Table(headings, columns, notes)


def _read(path: Path, kind: Format, encoding: str | None, monitor: Monitor) -> tuple[pd.DataFrame, Any]:
    settings: dict[str, Any] = {"encoding": "macintosh" if encoding == "mac-roman" else encoding}
    if kind is not Format.SAS_TRANSPORT:
        settings["user_missing"] = True
    is_cut = kind is Format.SAS_TRANSPORT and path.stat().st_size % TRANSPORT_RECORD_BYTES
    if is_cut or (found := read_apart(path, _READERS[kind], settings, monitor)) is None:
        raise damaged(path.name, f"in {kind.value} format")
    check_size(path.name, *found[0].shape)
    return found


def _is_missing_code(values: pd.Series, ranges: list[dict[str, Any]], letters: list[str]) -> Booleans:
    """SPSS declares ranges of values. Stata and SAS put letters among the numbers."""
    found = values.isin([*letters, *(each["lo"] for each in ranges)])
    for each in ranges:
        if each["lo"] != each["hi"] and values.dtype.kind in "iuf":
            found |= values.between(each["lo"], each["hi"])
    return found.to_numpy()


def _labelled(cells: Cells, labels: Mapping[Any, str]) -> tuple[Cells, str]:
    """Labels replace codes, in the codes' order, unless they only annotate a scale, such as its two ends."""
    by_code = {cell_text(code): label for code, label in labels.items() if label.strip()}
    spelled = cells.spelled()
    known = [code for code in spelled.texts if code in by_code]
    meant = [code for code in known if not is_gap_among_numbers(by_code[code])]
    bare = len(spelled.texts) - len(known)
    is_scale = not len(cells.texts) and bare > 0 and (bare >= len(meant) or bare > FEW_NUMBERS)
    if not is_scale:
        texts = np.array([by_code.get(code, code) for code in spelled.texts], dtype=object)
        return replace(spelled, is_ordered=True).renamed(texts), ""
    gaps = np.isin(cells.numbers, [float(code) for code in known if code not in meant])
    notes = ["only some values have labels, so it is read as numbers"] if meant else []
    notes += [f"{counted(gaps.sum(), 'cell')} labelled as unknown, read as missing"] if gaps.any() else []
    return Cells.of(np.where(gaps, np.nan, cells.numbers)), "; ".join(notes) + "." if notes else ""
