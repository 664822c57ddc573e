"""Spreadsheets, statistical files and pasted tables."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from skt_desktop import read_table
from skt_desktop.core.errors import FileError, SettingError
from skt_desktop.tables import limits
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.reading import Options, Pasted, UnsettledReading

WRITERS = {
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "ods": lambda table, path: table.to_excel(path, index=False, engine="odf"),
    "sav": pyreadstat.write_sav,
    "zsav": lambda table, path: pyreadstat.write_sav(table, path, compress=True),
    "dta": lambda table, path: table.to_stata(path, write_index=False),
    "xpt": pyreadstat.write_xport,
}


def rows_of(table):
    return [list(table), *table.to_numpy().tolist()]


def texts(column):
    return [column.text_at(row) for row in range(len(column.array))]


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_reads_like_the_csv_with_no_question(suffix, clinic, save, tmp_path):
    WRITERS[suffix](clinic, tmp_path / f"Größe.{suffix}")
    dataset = read_dataset(tmp_path / f"Größe.{suffix}")
    pd.testing.assert_frame_equal(dataset.frame(), read_dataset(save(clinic)).frame())
    assert not dataset.reading.needs_a_look


def test_a_pasted_table_reads_like_the_csv(clinic, save):
    pasted = read_dataset(Pasted(clinic.to_csv(sep="\t", decimal=",", index=False, lineterminator="\r\n")))
    pd.testing.assert_frame_equal(pasted.frame(), read_dataset(save(clinic)).frame())


def test_the_content_and_not_the_name_tells_the_format(clinic, save, save_workbook, tmp_path):
    assert read_dataset(save(clinic.to_csv(sep="\t", index=False), "export.xls")).row_count == 160
    assert read_dataset(save_workbook(a=rows_of(clinic)).rename(tmp_path / "a.xls")).row_count == 160


def test_the_sheet_of_patients_is_found_and_another_can_be_chosen(clinic, save_workbook):
    path = save_workbook(Key=[["code", "meaning"], [1, "yes"], [0, "no"]], Empty=[], Patients=rows_of(clinic))
    dataset = read_dataset(path)
    assert (dataset.row_count, dataset.notes) == (160, ("Read the sheet 'Patients', and not 'Key'.",))
    assert [read_dataset(path, Options(sheet=name)).row_count for name in ("key", "3")] == [2, 160]
    with pytest.raises(UnsettledReading, match=r"no sheet 'Labs'.*'Key', 'Empty' and 'Patients'"):
        read_dataset(path, Options(sheet="Labs"))


def test_merged_headings_and_merged_identifiers(save_workbook):
    rows = [
        [None, "Blood pressure study"],
        [None, "patient", "Visit 1", None, "Visit 2", None, "fell"],
        [None, None, "BP", "HR", "BP", "HR", None],
        *([None, f"P{i}" if i % 2 else None, 120 + i, 70, 125, 60 + i, i % 2] for i in range(1, 9)),
    ]
    merged = ["B2:B3", "C2:D2", "E2:F2", "B4:B5", "B6:B7", "B8:B9", "B10:B11"]
    dataset = read_dataset(save_workbook(merged, a=rows))
    assert list(dataset.columns) == [
        "patient",
        "Visit 1 BP",
        "Visit 1 HR",
        "Visit 2 BP",
        "Visit 2 HR",
        "fell",
    ]
    assert texts(dataset.columns["patient"]) == ["P1", "P1", "P3", "P3", "P5", "P5", "P7", "P7"]
    assert "4 cells merged with one above took its value." in dataset.notes


def test_typed_cells_beside_text(save_workbook):
    day = datetime.date(2021, 7, 2)
    rows = [
        ["dose", "share", "seen", "flag", "grade"],
        [1.234, 0.3, day, True, 1],
        ["2,5", "45%", "25.12.2020", False, "1"],
        ["#REF!", 0.125, day, 1, "3a"],
    ]
    columns = read_dataset(save_workbook(a=rows)).columns
    assert texts(columns["dose"]) == ["1.234", "2.5", ""]
    assert texts(columns["share"]) == ["30", "45", "12.5"]
    assert texts(columns["seen"]) == ["2021-07-02", "2020-12-25", "2021-07-02"]
    assert texts(columns["flag"]) == ["TRUE", "FALSE", "1"]
    assert texts(columns["grade"]) == ["1", "1", "3a"]


def test_spss_labels_and_missing_codes(tmp_path):
    table = pd.DataFrame({"v1": [60, 70, 888888, 2500], "v2": [3, 1, 2, 9], "v3": [0, 4, 6, 10]}, dtype=float)
    pyreadstat.write_sav(
        table,
        tmp_path / "a.sav",
        column_labels=["Age at entry", None, None],
        variable_value_labels={
            "v2": {1: "none", 2: "mild", 3: "bad", 9: "refused"},
            "v3": {0: "no", 10: "worst"},
        },
        missing_ranges={"v1": [888888, {"lo": 2000, "hi": 3000}], "v2": [9]},
    )
    dataset = read_dataset(tmp_path / "a.sav")
    age, grade, pain = dataset.columns.values()
    assert (texts(age), age.caption) == (["60", "70", "", ""], "Age at entry")
    assert "'v1': 2 cells with the file's own missing code." in dataset.notes
    assert (texts(grade), list(grade.array.categories)) == (
        ["bad", "none", "mild", ""],
        ["none", "mild", "bad"],
    )
    assert (pain.kind, texts(pain)) == (ColumnKind.NUMBER, ["0", "4", "6", "10"])


def test_stata_labels_and_lettered_missing_values(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"age": [60.5, "a", 70.0], "sex": [1, 2, "b"]}),
        tmp_path / "a.dta",
        variable_value_labels={"sex": {1: "male", 2: "female", "b": "refused"}},
        missing_user_values={"age": ["a"], "sex": ["b"]},
    )
    dataset = read_dataset(tmp_path / "a.dta")
    assert [texts(column) for column in dataset.columns.values()] == [
        ["60.5", "", "70"],
        ["male", "female", ""],
    ]
    assert len(dataset.notes) == 2


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "sav", "dta", "xpt"])
def test_a_file_cut_short_is_refused_by_name(suffix, clinic, tmp_path):
    path = tmp_path / f"cut.{suffix}"
    WRITERS[suffix](clinic, path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 | 1])
    with pytest.raises(FileError, match=f"'cut.{suffix}' is damaged"):
        read_dataset(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7\n1,2\n", "a PDF document, not a table"),
        (b"<html><table><tr><td>a, b</td></tr></table>", "a web page"),
        (b'{"a": 1,\n"b": 2}', "JSON"),
        (b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV", "protected by a password"),
        (b"Dear colleague\nhere is the table that I promised, at last.\nYours\nA. Sender\n", "not a table"),
    ],
)
def test_other_files_are_refused_as_what_they_are(data, message, tmp_path):
    (tmp_path / "a.xls").write_bytes(data)
    with pytest.raises(FileError, match=f"'a.xls' is .*{message}"):
        read_dataset(tmp_path / "a.xls")


def test_a_spreadsheet_with_a_password_is_refused(clinic, tmp_path):
    WRITERS["ods"](clinic.head(), tmp_path / "open.ods")
    with zipfile.ZipFile(tmp_path / "open.ods") as plain, zipfile.ZipFile(tmp_path / "a.ods", "w") as locked:
        for name in plain.namelist():
            entry = b"<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
            end = b"</manifest:manifest>"
            locked.writestr(name, plain.read(name).replace(end, entry + end))
    with pytest.raises(FileError, match="protected by a password"):
        read_dataset(tmp_path / "a.ods")


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_COLUMNS", "MOST_CELLS"])
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sav"])
def test_a_table_past_a_limit_is_refused(limit, suffix, clinic, save, tmp_path, monkeypatch):
    WRITERS.get(suffix, lambda table, _: save(table, "a.csv"))(clinic, tmp_path / f"a.{suffix}")
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(FileError, match=r"has over 5 \w+, which is past SKT's limit"):
        read_dataset(tmp_path / f"a.{suffix}")


def test_a_stray_cell_in_a_sheets_far_corner_is_refused(save_workbook):
    book = openpyxl.load_workbook(path := save_workbook(a=[["a", "b"], [1, 2]]))
    book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(FileError, match="empty ones included"):
        read_dataset(path)


def test_an_option_that_the_format_lacks_is_refused(clinic, save):
    with pytest.raises(SettingError, match="no sheet to choose"):
        read_dataset(save(clinic), Options(sheet="a"))


def test_python_reads_the_same_table(save):
    frame = read_table(save("Ages\nage;sex\n60;m\n70;M\n9999;f\n"), missing=("9999",))
    assert (frame["age"].count(), np.mean(frame["age"]), frame["sex"].nunique()) == (2, 65, 2)
    assert "'age': 1 cell with one of your missing codes." in frame.attrs["notes"]


def test_a_crash_of_the_library_is_a_refusal(clinic, tmp_path, monkeypatch):
    """The reading process finds this stand-in before the real library."""
    pyreadstat.write_sav(clinic, tmp_path / "a.sav")
    (tmp_path / "pyreadstat.py").write_text("import os\nos._exit(139)")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(FileError, match=r"'a.sav' is damaged"):
        read_dataset(tmp_path / "a.sav")
