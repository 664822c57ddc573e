"""Real files, against the readings and the outcomes that their indexes give."""

import json
from dataclasses import replace

import pytest

from skt_desktop.core.errors import FileError
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.planning import plan_of

FILES = [
    *("electric.sav", "sample_missing.sav", "sample.sas7bdat", "messy_bp.xlsx", "deaths.xlsx", "CTG.xls"),
    *("redcap_longitudinal.csv", "pyradiomics_batch.csv", "stage3_semicolon_decimal_comma.csv"),
    *("carvalho_detection_limits.csv", "utf16_ex.txt", "processed.cleveland.data"),
    "lydata_three_row_header.csv",
]
# The index counts this file's last lines, which hold only tabs, among its rows.
EMPTY_ROWS = {"utf16_ex.txt": 7}


def index_of(folder):
    return json.loads((folder / "index.json").read_text("utf-8"))


@pytest.mark.parametrize("name", FILES)
def test_a_real_file_reads_as_its_index_says(name, reference_folder):
    entry = next(each for each in index_of(reference_folder / "files") if each["file"] == name)
    dataset, wanted = read_dataset(reference_folder / "files" / name), entry["reading"]
    columns, found = dataset.columns, dataset.reading.found
    assert (dataset.row_count + EMPTY_ROWS.get(name, 0), len(columns)) == (entry["rows"], entry["columns"])
    assert name not in EMPTY_ROWS or f"Skipped {EMPTY_ROWS[name]} empty rows." in dataset.notes
    assert list(columns)[:8] == entry["first_columns"]
    for cell in entry["cells"]:
        column, row, value = columns[cell["column"]], cell["row"], cell["value"]
        if column.is_numeric and value is not None:
            assert column.array[row] == float(str(value).lstrip("<"))
        else:
            assert column.text_at(row) == cell_text(value)

    for key, ours in [("sheet", found.sheet), ("delimiter", found.separator), ("decimal", found.decimal)]:
        assert wanted.get(key, ours) == ours
    assert wanted.get("encoding", found.encoding) == found.encoding
    assert "header_rows" not in wanted or list(found.header) == wanted["header_rows"]
    assert "data_rows" not in wanted or [dataset.reading.first_row, found.last_row] == wanted["data_rows"]
    assert all(columns[key].gaps == count for key, count in entry.get("missing_counts", {}).items())
    assert "missing_cells" not in entry or sum(c.gaps for c in columns.values()) == entry["missing_cells"]
    for key, count in entry.get("less_than_cells", {}).items():
        assert any(note.startswith(f"'{key.strip()}': {count} cell") for note in dataset.notes)


def test_a_dose_volume_export_is_not_a_table(reference_folder):
    with pytest.raises(FileError, match=r"'eclipse_john_doe.dvh' is not a table"):
        read_dataset(reference_folder / "files" / "eclipse_john_doe.dvh")


def test_an_export_of_events_and_one_of_radiomics_start_with_safe_roles(reference_folder):
    redcap = open_source(str(reference_folder / "files" / "redcap_longitudinal.csv"))
    assert redcap.dataset.columns[redcap.roles.patient].distinct == 3
    radiomics = open_source(str(reference_folder / "files" / "pyradiomics_batch.csv"))
    roles = replace(radiomics.roles, outcome="original_shape_Sphericity", continuous=True)
    cohort = plan_of(
        replace(radiomics, roles=roles, validation=replace(radiomics.validation, folds=2))
    ).cohort
    assert cohort.predictors
    assert not [column for column in cohort.predictors if column.name.startswith("diagnostics_")]


@pytest.mark.slow
def test_every_real_table_opens_and_fits_with_the_defaults(reference_folder):
    entries = index_of(reference_folder / "tables")
    external = [e | {"file": e[key], "rows": 49} for e in entries if (key := "external_validation_file") in e]
    for entry in entries + external:
        request = open_source(str(reference_folder / "tables" / entry["file"]))
        assert (request.dataset.row_count, len(request.dataset.columns)) == (entry["rows"], entry["columns"])
        roles = replace(request.roles, outcome=entry["target"], event=entry["positive_class"])
        run = run_fit(replace(request, roles=roles, validation=replace(request.validation, folds=2)))
        assert len(run.findings.cohort.y) == entry["rows"] - entry["missing_target"]
