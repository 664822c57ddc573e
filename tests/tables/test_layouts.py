"""Patients who resemble headings or totals, and headings and totals that resemble patients."""

import pytest

from skt_desktop.core.errors import FileError
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.reading import Pasted, UnsettledReading

NAMES = [f"{first}{last}" for first in "ABCD" for last in ("sh", "lm", "ir", "ak", "ew")]
AGES = [47 + 7 * i % 23 for i in range(20)]


def rows(pattern):
    return [pattern.format(i=i + 1, name=NAMES[i], age=AGES[i], sex="FM"[i % 2]) for i in range(20)]


def read(*lines):
    return read_dataset(Pasted("\n".join(lines)))


@pytest.mark.parametrize(
    "lines",
    [
        ["sex,smoker", *["F,no"] * 30, *["M,yes"] * 45],
        ["id,centre,arm", *(f"P{i},{'Leeds,ctl' if i < 30 else 'York,rt'}" for i in range(100))],
        ["id,histology,site", "P0,Sarcoma,Sinus", *rows("P{i},SCC,Lung")],
        ["days,stage", ",IVA", *rows("{age},II")],
        ["name,age,psa,grade,dose", *rows("{name},{age},{i}.5,7,74"), "Price,41,,,"],
        ["patient,age,psa,outcome", *rows("Patient {i},{age},{i}.5,1"), "Patient 21,41,,"],
        ["name,age", *rows("{name},{age}"), f"Young,{sum(AGES) / 20}"],
        ["name,age,weight", *rows("{name},{age},{i}.5"), "Max,55,3.5"],
        ["response,age,weight", *rows("PR,{age},{i}.5"), "SD,55,3.5"],
        ["stage,days", *["T1,5", "T2,"] * 10, "Tx,", "Tx,"],
        ["age,died", *["60,1", "70,1", "65,0"] * 20, ",1"],
        ["Patient,0,5,10", *rows("P{i},100,{age},{i}")],
        ["patient,5 Gy,10 Gy", *rows("P{i},{age},{i}")],
        ["id,age,drugs", *rows("{i},{age},aspirin; statin")],
        ["id,age,codes", *rows('{i},{age},"C01; C02"')],
    ],
    ids=lambda lines: lines[0],
)
def test_every_patient_is_kept_under_the_first_row(lines):
    dataset = read(*lines)
    assert (list(dataset.columns), dataset.row_count) == (lines[0].split(","), len(lines) - 1)


@pytest.mark.parametrize(
    ("above", "inside", "below"),
    [
        (["Cohort A, Leeds, final, May"], [], []),
        ([",1,2,3"], [], []),
        ([], ["Arm B,,,"], []),
        ([], ["Subtotal,57,,67"], ["Subtotal,57,,67", "Total,57,,67"]),
        ([], [], ["Mean,58,,11", "SEM,2.3,,1.1"]),
        ([], [], ["Mean ± SD,58 ± 7,,11 ± 6"]),
        ([], [], [f",{sum(AGES)},,220", f",{sum(AGES) / 20},,11"]),
        ([], [], ["", "Key,,,", "1,male,,", "0,female,,"]),
        ([], [], ["", "(20 rows affected)"]),
    ],
)
def test_what_is_no_patient_is_skipped_and_counted(above, inside, below):
    patients = rows("{i},{age},{sex},{i}.5")
    dataset = read(*above, "id,age,sex,weight", *patients[:10], *inside, *patients[10:], *below)
    assert (list(dataset.columns), dataset.columns["age"].array.tolist()) == (
        ["id", "age", "sex", "weight"],
        AGES,
    )
    assert dataset.reading.needs_a_look


def test_one_stray_comma_makes_no_thousands_of_another_column():
    dataset = read("id,ph,weight", *rows("{i},7.3{age},{age}"), '21,7.401,"70,5"')
    assert (dataset.columns["ph"].array[-1], dataset.columns["weight"].array[-1]) == (7.401, 70.5)


@pytest.mark.parametrize("lines", [rows('{i},1.0{age},"1,2"'), [*rows("{i},7.3{age},1"), '21,"7,3",1']])
def test_a_point_that_might_mark_thousands_is_asked_about(lines):
    with pytest.raises(UnsettledReading, match="could be"):
        read("id,x,y", *lines)


def test_ditto_marks_in_a_narrow_table_are_refused():
    with pytest.raises(FileError, match="stray quotation mark in or after row 3"):
        read("id,drug", "1,cis", '2,"', '3,"', "4,carbo")


def test_a_key_to_the_columns_is_not_taken_for_the_patients(save_workbook):
    key = [["variable", "meaning"], ["id", "number"], ["age", "years"], ["sex", "F or M"]]
    data = [["id", "age", None, "sex"], *([i, age, None, "F"] for i, age in enumerate(AGES))]
    assert read_dataset(save_workbook(First=key, Second=data)).row_count == 20


def test_a_merged_heading_is_joined_though_the_names_under_it_differ(save_workbook):
    data = [
        [None, "Parotid", None, "Cord", None],
        ["id", "left", "right", "max", "mean"],
        *([[1, 2, 3, 4, 5]] * 3),
    ]
    names = list(read_dataset(save_workbook(["B1:C1", "D1:E1"], a=data)).columns)
    assert names == ["id", "Parotid left", "Parotid right", "Cord max", "Cord mean"]
