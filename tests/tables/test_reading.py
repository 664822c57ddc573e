import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skt_desktop.core.errors import FileError
from skt_desktop.tables import limits
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.numbers import Notation, parse_numbers
from skt_desktop.tables.reading import Options
from skt_desktop.tables.roles import default_roles


def lines(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options).splitlines()


AS_SAVED = {
    "semicolons and decimal commas": lambda t: lines(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: lines(t, decimal=","),
    "tabs": lambda t: lines(t, sep="\t"),
    "bars": lambda t: lines(t, sep="|"),
    "title": lambda t: ["Toxicity study, exported in May", "", *lines(t)],
    "padded title": lambda t: ["Toxicity study,,,,,", ",,,,,", *lines(t)],
    "title in several cells": lambda t: ["Study,HN-01,Exported by,the registry,,", *lines(t)],
    "separator hint": lambda t: ["sep=;", *lines(t, sep=";")],
    "units": lambda t: [lines(t)[0], ",Gy,years,,,points", *lines(t)[1:]],
    "sparse units": lambda t: [lines(t)[0], ",Gy,-,,,-", *lines(t)[1:]],
    "blank rows": lambda t: [*lines(t)[:9], "", ",,,,,", *lines(t)[9:], ""],
    "repeated header": lambda t: [*lines(t)[:9], lines(t)[0], *lines(t)[9:]],
    "footer": lambda t: [*lines(t), "Mean,40,60,,,20", "Std dev,17,14,,,5", "Source: the registry"],
    "trailing separators": lambda t: [line + ",," for line in lines(t)],
    "spaces": lambda t: [line.replace(",", " , ") for line in lines(t)],
    "runs of spaces": lambda t: t.to_string(index=False, na_rep="NA").splitlines(),
    "total with no label": lambda t: [
        *lines(t),
        f",{t['dose'].sum():.1f},{t['age'].sum()},,,{t['score'].sum():.2f}",
    ],
    "remarks apart": lambda t: [*lines(t), "", "Exported on,2024", ",see the protocol"],
    "comments": lambda t: ["# Toxicity study", "# version 2, May", *lines(t)],
    "gap codes": lambda t: lines(t, na_rep="n/a"),
    "dots for gaps": lambda t: lines(t, na_rep="."),
    "letter case": lambda t: [
        *lines(t)[:5],
        *(x.replace("male", "MALE") for x in lines(t)[5:9]),
        *lines(t)[9:],
    ],
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(way, clinic, save):
    clean = read_dataset(save(clinic))
    messy = read_dataset(save("\r\n".join(AS_SAVED[way](clinic)), "messy.csv"))
    pd.testing.assert_frame_equal(messy.frame(), clean.frame())


def test_a_clean_file_reads_as_pandas_reads_it_with_no_notes(clinic, save):
    dataset = read_dataset(save(clinic))
    pd.testing.assert_frame_equal(dataset.frame().astype(clinic.dtypes), clinic)
    assert dataset.notes == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, save):
    text = "Größe,Ort\n" + "170,Zürich\n180,Düsseldorf\n165,Köln\n" * 8
    dataset = read_dataset(save(text, encoding=encoding))
    assert list(dataset.columns) == ["Größe", "Ort"]
    assert dataset.columns["Ort"].values[0] == "Zürich"


def test_a_comma_inside_a_tab_separated_cell_stays(save):
    dataset = read_dataset(save("lobe\ttox\nleft, upper\t1\nright, lower\t0\n"))
    assert list(dataset.columns["lobe"].values) == ["left, upper", "right, lower"]


def test_decimal_commas_in_a_tiny_file(save):
    assert list(read_dataset(save("dose;tox\n28,7;1\n29,08;0")).columns["dose"].values) == [28.7, 29.08]


def test_another_column_settles_what_a_mark_means(save):
    dataset = read_dataset(save("volume;dose\n1.234;2,5\n2.500;3,5\n"))
    assert list(dataset.columns["volume"].values) == [1234, 2500]


@given(st.lists(st.floats(-1e8, 1e8), min_size=1), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_written_numbers_read_back(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(".,", marks)) for value in values]
    assert parse_numbers(cells, Notation(point_is_likely=False)).values.tolist() == [
        float(f"{value:.2f}") for value in values
    ]


def test_stray_cells_in_a_number_column_are_counted(save):
    cells = [*(str(value / 2) for value in range(5, 25)), "<2", "haemolysed", "inf", "-Infinity"]
    dataset = read_dataset(save(pd.DataFrame({"crp": cells, "y": [0, 1] * 12})))
    np.testing.assert_array_equal(dataset.columns["crp"].values[-4:], [2, np.nan, np.nan, np.nan])
    assert [note.split(": ")[1][:14] for note in dataset.notes] == [
        "1 cell of text",
        "1 cell beyond ",
        "2 cells with a",
    ]


@pytest.mark.parametrize("cells", [["None", "mild"], ["<50", ">50"], ["+", "-"], ["1_1", "1_2"], ["4", "4a"]])
def test_categories_that_resemble_gaps_or_numbers_stay_categories(cells, save):
    column = read_dataset(save(pd.DataFrame({"x": cells * 3, "y": range(6)}))).columns["x"]
    assert (column.kind, list(column.values[:2])) == (ColumnKind.CATEGORY, cells)


def test_headings_on_two_lines_are_joined_and_repeated_names_told_apart(save):
    dataset = read_dataset(save("lung,lung,heart,heart\nmean,max,mean,mean\n1,2,3,4\n5,6,7,8\n3,1,4,1\n"))
    assert list(dataset.columns) == ["lung mean", "lung max", "heart mean", "heart mean (2)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("age,sex\n", "no rows"),
        ("age\n1\n2\n", "is not a table"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "Row 4 .* has 3 cells"),
        ('a,b\n1,2\n"3,4\n5,6\n', "quotation mark in or after row 3"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n", "Row 2 .* has 3 cells"),
        ("dose,y,note\n1,0,\n28,7,1,\n3,0,x\n", "Row 3 .* has 4 cells"),
        ('a,b,note\n1,2,x\n3,4,"\n5,6,y\n7,8,"\n9,0,z\n', "quotation mark in or after row 3"),
        ("a;b\n1,234;1\n2,500;0\n", "'1,234' could be 1.234 or 1234"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(text, message, save):
    with pytest.raises(FileError, match=message):
        read_dataset(save(text))


def test_files_that_are_not_text_tables_are_refused(tmp_path, save, monkeypatch):
    (tmp_path / "noise.csv").write_bytes(np.random.default_rng(0).bytes(4000))
    for name, message in [
        ("noise.csv", "is not a table"),
        ("gone.csv", "Cannot open"),
    ]:
        with pytest.raises(FileError, match=message):
            read_dataset(tmp_path / name)
    monkeypatch.setattr(limits, "MOST_GIGABYTES", 0)
    with pytest.raises(FileError, match="over 0 GB"):
        read_dataset(save("a,b\n1,2\n"))


@given(text=st.text(alphabet='ab1,;."\n\r\t -%<\0é', max_size=60))
def test_any_text_is_read_or_refused_and_never_crashes(text, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        dataset = read_dataset(path)
    except FileError:
        return
    assert {len(column.values) for column in dataset.columns.values()} == {dataset.row_count}


@pytest.mark.parametrize("name", ["dose µg", "Temp °C", "kg/m²"])
def test_a_lone_symbol_in_a_windows_file(name, clinic, save):
    dataset = read_dataset(save(clinic.rename(columns={"dose": name}), encoding="cp1252"))
    assert name in dataset.columns
    assert "encoding is a guess" in dataset.notes[0]


@pytest.mark.parametrize(
    "first", ["P1,.,.,male,Sick,1", "P1,unknown,unknown,,,", "P1,refused,refused,male,Well,"]
)
def test_a_first_patient_with_no_numbers_is_not_a_heading(first, clinic, save):
    header, *rows = lines(clinic)
    dataset = read_dataset(save("\n".join([header, first, *rows])))
    assert (dataset.row_count, list(dataset.columns)) == (161, list(clinic))


def test_last_patients_with_stable_disease_are_not_a_footer(save):
    assert read_dataset(save("response,age\nPR,50\nPR,61\nSD,47\nSD,72\n")).row_count == 4


def test_numbers_may_name_columns(save):
    rows = [f"P{i},{'yes' if i % 2 else 'no'},{90 - i},{70 - i}" for i in range(20)]
    assert list(read_dataset(save("\n".join(["id,toxicity,5,10", *rows]))).columns)[1:] == [
        "toxicity",
        "5",
        "10",
    ]


def test_a_remark_may_span_lines(save):
    dataset = read_dataset(save('a,b,note\n1,2,"well, mostly\nseen again"\n3,4,x\n'))
    assert dataset.row_count == 2


@pytest.mark.parametrize(
    ("cells", "last", "note"),
    [
        ([*["<0.1"] * 40, *(str(i / 4) for i in range(1, 21))], 5, "40 cells beyond a limit"),
        ([*["haemolysed"] * 40, *map(str, range(1, 21))], 20, "40 cells of text"),
        (["unknown", "50", "60", "70"], 70, "1 cell of text"),
        (["40 Gy", "50.4 Gy", "60", "66 Gy"], 66, "the unit 'Gy'"),
    ],
)
def test_laboratory_and_dose_columns_stay_numbers(cells, last, note, save):
    dataset = read_dataset(save(pd.DataFrame({"y": 1, "value": cells})))
    assert dataset.columns["value"].values.iloc[-1] == last
    assert note in dataset.notes[0]


def column_of(cells, save, name="x", **options):
    dataset = read_dataset(save(pd.DataFrame({name: cells, "y": 1.5})), Options(**options))
    return [dataset.columns[name].text_at(row) for row in range(len(cells))], dataset


@pytest.mark.parametrize("text", ["63,1,male\n54,0,male\n", "63,,male\n54,0,male\n41,1,female\n"])
def test_a_table_without_names_keeps_its_first_patient(text, save):
    dataset = read_dataset(save(text))
    assert (list(dataset.columns), dataset.row_count) == (["0", "1", "2"], text.count("\n"))
    assert dataset.reading.needs_a_look


def test_a_row_of_units_gives_the_units(clinic, save):
    dataset = read_dataset(save("\n".join(AS_SAVED["units"](clinic))))
    assert [column.unit for column in dataset.columns.values()] == ["", "Gy", "years", "", "", "points"]


def test_an_empty_column_is_kept_only_if_it_has_a_name(save):
    assert list(read_dataset(save(" a ,,b,c\n1,,,2\n3,,,4\n")).columns) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (["007", "012", "100"], None),
        (["12345678901234567", "12345678901234568"], None),
        (["45%", "7.5 %"], ["45", "7.5"]),
        (["<0.5", "1.2", "3.4"], ["0.5", "1.2", "3.4"]),
        (["None", "NA", "mild", "#REF!"], ["None", "", "mild", ""]),
        (["Male", "male ", "MALE", "Male", "male."], ["Male"] * 5),
        (["Jan-20", "15MAR2021:10:30:00"], ["2020-01-01", "2021-03-15 10:30:00"]),
        (["< 2 mg/L", "47 mg/L", "3.5 mg/L"], ["2", "47", "3.5"]),
        (["0", "1", "2", ">2"], None),
        (["13/01/45", "01/02/07"], ["1945-01-13", "2007-02-01"]),
        (
            ["01/13/2020", "1 Feb 2020", "2020-03-04T10:30:00Z"],
            ["2020-01-13", "2020-02-01", "2020-03-04 10:30:00"],
        ),
    ],
)
def test_cells(cells, read, save):
    assert column_of(cells, save)[0] == (read or cells)


def test_the_order_of_a_date_is_never_guessed(save):
    cells = ["01/02/2024", "03/04/2024"]
    read, dataset = column_of(cells, save)
    assert (read, dataset.reading.needs_a_look) == (cells, True)
    assert column_of(cells, save, day_first=False)[0] == ["2024-01-02", "2024-03-04"]


def test_missing_codes_can_be_taken_away_and_a_number_spares_identifiers(save):
    assert column_of(["NA", "EU"], save, missing=())[0] == ["NA", "EU"]
    assert column_of([998, 999, 1000], save, name="id", missing=("999",))[0] == ["998", "999", "1000"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "płeć mężczyzna"),
        ("cp1251", "возраст"),
        ("cp932", "年齢と性別"),
        ("mac-roman", "Größe männlich"),
    ],
)
def test_other_code_pages(encoding, name, clinic, save):
    assert name in read_dataset(save(clinic.rename(columns={"dose": name}), encoding=encoding)).columns


def test_oddities_far_down_a_long_file_are_met_as_in_a_short_one(save):
    """It is long enough for pandas to read in pieces, on several threads."""
    rows = [f"{i / 8},{i % 3},{'ab'[i % 2]},{'x' * 40}" for i in range(120_000)]
    odd = [*rows, "<0.5,3a,Ä,x"]
    frame = read_dataset(save("\n".join(["crp,grade,arm,z", *odd]), encoding="cp1252")).frame()
    np.testing.assert_array_equal(frame["crp"], [*np.arange(120_000) / 8, 0.5])
    assert [list(frame[name].cat.categories) for name in ("grade", "arm")] == [
        ["0", "1", "2", "3a"],
        ["a", "b", "Ä"],
    ]
    with pytest.raises(FileError, match=r"Row 120002 .* has 5 cells"):
        read_dataset(save("\n".join(["crp,grade,arm,z", *rows, "1,5,1,a,x", "2,1,a"])))


@pytest.mark.parametrize("last", ["70001", "00123", "unknown"])
def test_a_long_tables_identifiers_keep_their_spelling_and_their_role(last, save):
    ids = [*map(str, range(40_000, 70_000)), last]
    read, dataset = column_of(ids, save, name="patient_id")
    assert read == [*ids[:-1], last.replace("unknown", "")]
    assert default_roles(dataset).patient == "patient_id"


def test_gap_codes_and_other_spellings_are_found_among_many_labels(save):
    ids = [f"p{number}" for number in range(12_000)]
    read, _ = column_of([*ids, "P7 ", "N/A", "#DIV/0!"], save, name="patient_id")
    assert read == [*ids, "p7", "", ""]
