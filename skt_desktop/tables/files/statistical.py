"""SPSS, Stata and SAS files, through pyreadstat: their labels and their own missing codes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from skt_desktop.core.arrays import Booleans
from skt_desktop.core.errors import UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted
from skt_desktop.tables.cells import Cells, cell_text
from skt_desktop.tables.columns import FEW_NUMBERS
from skt_desktop.tables.files.formats import Format, damaged
from skt_desktop.tables.files.layout import Heading, Table
from skt_desktop.tables.limits import check_size
from skt_desktop.tables.numbers import is_gap_among_numbers

ADJUSTABLE = ("encoding", "decimal", "day_first", "missing")
TRANSPORT_RECORD_BYTES = 80
_READERS: dict[Format, Any] = {
    Format.SPSS: pyreadstat.read_sav,
    Format.STATA: pyreadstat.read_dta,
    Format.SAS: pyreadstat.read_sas7bdat,
    Format.SAS_TRANSPORT: pyreadstat.read_xport,
}


def read_statistical(path: Path, kind: Format, encoding: str | None, monitor: Monitor) -> Table:
    frame, about = _read(path, kind, encoding)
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
        if labels := value_labels.get(name):
            cells, note = _labelled(cells, labels)
            notes += [f"'{name}': {note}"] if note else []
        label = " ".join((about.column_names_to_labels.get(name) or "").split())
        headings.append(Heading(str(name), label=label if label != name else ""))
        columns.append(cells)
    return Table(headings, columns, notes)


def _read(path: Path, kind: Format, encoding: str | None) -> tuple[pd.DataFrame, Any]:
    """It is given an open file, since its own way of opening one fails on some Windows paths."""
    settings: dict[str, Any] = {"encoding": {"mac-roman": "macintosh"}.get(encoding or "", encoding)}
    if kind is not Format.SAS_TRANSPORT:
        settings["user_missing"] = True
    elif path.stat().st_size % TRANSPORT_RECORD_BYTES:
        raise damaged(path.name, f"a {kind.value} file")
    # SAS keeps value labels in a catalogue beside the table.
    beside = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")] if kind is Format.SAS else []
    catalogue = next((each for each in beside if each.is_file()), None)
    try:
        with path.open("rb") as file:
            about = _READERS[kind](file, metadataonly=True, **settings)[1]
        check_size(path.name, about.number_rows or 0, about.number_columns)
        with path.open("rb") as file:
            frame, about = _READERS[kind](file, **settings)
        if catalogue:
            with catalogue.open("rb") as file:
                sets = pyreadstat.read_sas7bcat(file, encoding=settings["encoding"])[1].value_labels
            about.variable_value_labels = {
                name: sets.get(key) for name, key in about.variable_to_label.items()
            }
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
            raise UnsettledError(
                f"The text in '{path.name}' cannot be read. Choose its encoding.", "encoding"
            ) from None
        raise damaged(path.name, f"a {kind.value} file") from None
    check_size(path.name, *frame.shape)
    return frame, about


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
        return Cells.stacked([Cells.of_texts(spelled.codes, texts, is_ordered=True)]), ""
    gaps = np.isin(cells.numbers, [float(code) for code in known if code not in meant])
    notes = ["only some values have labels, so it is read as numbers"] if meant else []
    notes += [f"{counted(gaps.sum(), 'cell')} labelled as unknown, read as missing"] if gaps.any() else []
    return Cells.of(np.where(gaps, np.nan, cells.numbers)), "; ".join(notes) + "." if notes else ""
