"""The checks of the table readers, and of the examples."""

from functools import partial
from pathlib import Path

import pandas as pd

from skt_desktop.selftest.bench import Bench
from skt_desktop.selftest.check import Check
from skt_desktop.selftest.samples import FOLDER, HEADER, ROWS
from skt_desktop.tables.example_list import EXAMPLES, PREFIX
from skt_desktop.tables.reading import Pasted

ALL_CELLS = f"{len(HEADER) * len(ROWS)} cells as written"
FILES = {
    "commas.csv": ("Text: commas, UTF-8", "pandas"),
    "semicolons.csv": ("Text: semicolons, decimal commas, Windows-1252", "pandas"),
    "tabs.txt": ("Text: tabs, UTF-16", "pandas"),
    "table.xlsx": ("Excel (xlsx)", "XlsxWriter"),
    "table.xlsb": ("Excel (xlsb)", "pyxlsbwriter"),
    "table.xls": ("Excel (xls)", "xlwt"),
    "table.ods": ("OpenDocument (ods)", "odfpy"),
    "table.sav": ("SPSS (sav, compressed)", "GNU PSPP"),
    "table.dta": ("Stata (dta)", "pandas"),
    "table.sas7bdat": ("SAS (sas7bdat)", "R’s haven"),
    "table.xpt": ("SAS transport (xpt)", "R’s haven"),
}
SIZES = {
    "radiotherapy": ((800, 16), "The simulation’s design"),
    "breast-cancer": ((569, 31), "The published size"),
    "diabetes": ((442, 11), "The published size"),
    "iris": ((150, 5), "The published size"),
}
_PASTED = "\n".join("\t".join("" if cell is None else str(cell) for cell in row) for row in (HEADER, *ROWS))


def compare_cells(source: Path | Pasted, bench: Bench) -> str:
    """The first that differs, if any does."""
    frame = bench.open(source).dataset.frame()
    if tuple(frame.columns) != HEADER or len(frame) != len(ROWS):
        return f"{len(frame)} rows of {', '.join(frame.columns)}"
    for place, (own, written) in enumerate(zip(frame.to_numpy(object), ROWS, strict=True), start=1):
        for name, cell, wanted in zip(HEADER, own, written, strict=True):
            if (None if pd.isna(cell) else cell) != wanted:
                return f"'{name}' in row {place} is {cell}, not {'missing' if wanted is None else wanted}"
    return ALL_CELLS


def _size(example: str, bench: Bench) -> tuple[int, int]:
    dataset = bench.open(PREFIX + example).dataset
    return dataset.row_count, len(dataset.columns)


CHECKS = (
    *(
        Check(
            name,
            f"A file written by {writer}",
            ALL_CELLS,
            partial(compare_cells, FOLDER / file),
            covers=FOLDER / file,
        )
        for file, (name, writer) in FILES.items()
    ),
    Check("Pasted cells", "The text that is pasted", ALL_CELLS, partial(compare_cells, Pasted(_PASTED))),
    *(
        Check(
            f"{EXAMPLES[name].title}: rows and columns",
            source,
            size,
            partial(_size, name),
            covers=PREFIX + name,
        )
        for name, (size, source) in SIZES.items()
    ),
)
