"""Cutting the table out of the rows under its headings."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import FileError, UnsettledError
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.files.body import Body
from skt_desktop.tables.files.footer import Remarks
from skt_desktop.tables.files.header import Header
from skt_desktop.tables.numbers import is_gap_among_numbers
from skt_desktop.tables.reading import Row

LONGEST_UNIT = 14
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


@dataclass(frozen=True)
class Heading:
    name: str
    unit: str = ""
    label: str = ""


@dataclass(frozen=True)
class Table:
    """Untyped columns of one length. `span` numbers the first and the last row of data."""

    headings: list[Heading]
    columns: list[Cells]
    notes: list[str]
    span: tuple[int, int] | None = None


def cut_table(
    header: Header,
    body: Body,
    last_row: int | None,
    file_name: str,
    expected: Expected,
    written: Integers | None,
) -> Table:
    """The rows that are `written` count even if they hold only codes for a missing value."""
    filled = filled_rows(body) if written is None else written
    rows = np.setdiff1d(filled, _repeats(header, body), assume_unique=True) if len(filled) else filled
    repeats = len(filled) - len(rows)
    footer = sections = 0
    if len(rows):
        remarks = Remarks(body, rows)
        footer = remarks.count_footer() if last_row is None else int(np.sum(rows + body.first > last_row))
        while footer and last_row is None and _has_known_category(body, rows[-footer], header, expected):
            footer -= 1
        rows = rows[: len(rows) - footer]
        if sections := len(found := remarks.find_sections(rows)):
            rows = np.setdiff1d(rows, found, assume_unique=True)
    if not len(rows):
        if last_row is not None and footer:
            raise UnsettledError(f"Row {last_row} is above the data. Choose a later last row.", "last_row")
        raise FileError(f"'{file_name}' has column names but no rows. Add a row for each patient.")
    # Line ends after the last row are not rows.
    end = len(body.columns[0]) if body.lengths is None else np.flatnonzero(body.lengths)[-1] + 1
    skipped = [
        (int(end) - len(filled), "empty row", ""),
        (repeats, "repeat", " of the column names"),
        (sections, "row", " of headings or subtotals inside the table"),
        (footer, "row", " of notes or totals under the table"),
    ]
    notes = [*header.notes, *body.notes]
    notes += [f"Skipped {counted(count, noun)}{rest}." for count, noun, rest in skipped if count]

    is_whole = len(rows) == len(body.columns[0])
    columns = body.columns if is_whole else [cells.take(rows) for cells in body.columns]
    names = list(header.names)
    is_lone = len(columns) == 1 and bool(expected.every or expected.count_among(names))
    if body.lengths is not None and not is_lone:
        names = _check_lengths(names, columns, body.lengths[rows], rows + body.first, notes, file_name)
    headings, kept = _headings(names, header.remarks, columns, notes)
    if len(kept) < 2 and not (expected.every or expected.count_among(names)):
        raise not_a_table(file_name)
    return Table(headings, kept, notes, (body.first + int(rows[0]), body.first + int(rows[-1])))


def _has_known_category(body: Body, row: int, header: Header, expected: Expected) -> bool:
    return any(
        category_key(cells.text_at(row)) in expected.categories.get(category_key(name), ())
        for name, cells in zip(header.names, body.columns, strict=False)
    )


def not_a_table(file_name: str) -> FileError:
    return FileError(
        f"'{file_name}' is not a table: its lines do not divide into columns. "
        "Open a table with a row for each patient and a column for each measure."
    )


def filled_rows(body: Body) -> Integers:
    """Each column is asked only about the rows that are still in doubt."""
    if not body.columns:
        return np.arange(0)
    is_filled = body.columns[0].filled()
    doubtful = np.flatnonzero(~is_filled)
    for cells in body.columns[1:]:
        if not len(doubtful):
            break
        found = cells.filled(doubtful)
        is_filled[doubtful[found]] = True
        doubtful = doubtful[~found]
    return np.flatnonzero(is_filled)


def _repeats(header: Header, body: Body) -> Integers:
    """The rows that say again what a row of headings said, as where files were put end to end."""
    found: list[int] = []
    for heading in (*header.rows, *header.remarks):
        texts = [cell.strip() for cell in heading.cells[: heading.extent]]
        pairs = [(cells, text) for cells, text in zip(body.columns, texts, strict=False) if text]
        if pairs and len(pairs[0][0].texts):
            cells, text = min(pairs[:20], key=lambda pair: len(pair[0].texts) or np.inf)
            codes = [code for code, each in enumerate(cells.texts) if each.strip() == text]
            suspects = np.flatnonzero(np.isin(cells.codes, codes)).tolist() if codes else []
            whole = list(zip(body.columns, texts + [""] * len(body.columns), strict=False))
            found += [i for i in suspects if all(c.text_at(i).strip() == t for c, t in whole)]
    return np.unique(np.array(found, dtype=np.intp))


def _check_lengths(
    names: list[str],
    columns: list[Cells],
    lengths: Integers,
    numbers: Integers,
    notes: list[str],
    file_name: str,
) -> list[str]:
    """Returns the names, with one more where R has left its row names without a heading."""
    usual, width = int(np.bincount(lengths).argmax()), len(names)
    if usual == 1 or ((lengths != usual).mean() > 0.5 and (lengths == 1).mean() > 0.2):
        raise not_a_table(file_name)
    counts_rows = [columns[0].text_at(i) for i in range(min(len(lengths), 3))] == ["1", "2", "3"]
    if counts_rows and (lengths == width + 1).all() and columns[width].filled().any():
        return ["", *names]
    # A spare separator in a few rows may be a decimal comma that pushed every later cell along.
    spills = np.any([cells.filled() for cells in columns[width:]], axis=0)
    if (is_long := (lengths > width) & (spills | (lengths > usual))).any():
        at = int(is_long.argmax())
        raise UnsettledError(
            f"Row {numbers[at]} of '{file_name}' has {lengths[at]} cells, but the table has {width} columns. "
            "Name every column, and put quotation marks around text that holds the separator.",
            "separator",
        )
    if short := int(np.sum(lengths < Row(0, names).extent)):
        notes.append(f"{counted(short, 'row')} ended early; the last cells were read as missing.")
    return names


def _headings(
    names: list[str], remarks: tuple[Row, ...], columns: list[Cells], notes: list[str]
) -> tuple[list[Heading], list[Cells]]:
    """An empty column is kept if it has a name. A name that is taken gets a number."""
    headings: dict[str, Heading] = {}
    names = [" ".join(name.translate(INVISIBLE).split()) for name in names]
    kept, written = [], set(names)
    for j, cells in enumerate(columns):
        given = names[j] if j < len(names) else ""
        if not given and not cells.filled().any():
            continue
        name, copy = given or f"Column {j + 1}", 1
        while name in headings or (copy > 1 and name in written):
            name = f"{given or f'Column {j + 1}'} ({(copy := copy + 1)})"
        if copy > 1:
            notes.append(f"A further column named '{given}' is called '{name}'.")
        headings[name] = _heading(name, [row.cells[j] for row in remarks if j < len(row.cells)])
        kept.append(cells)
    return list(headings.values()), kept


def _heading(name: str, remarks: list[str]) -> Heading:
    texts = [" ".join(text.split()) for text in remarks if not is_gap_among_numbers(text)]
    units = [text for text in texts if len(text) <= LONGEST_UNIT and text.count(" ") < 2]
    unit = next(iter(units), "")
    is_bracketed = unit[:1] + unit[-1:] in ("()", "[]")
    return Heading(name, unit[1:-1] if is_bracketed else unit, next((t for t in texts if t not in units), ""))
