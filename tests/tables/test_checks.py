import numpy as np
import pandas as pd
import pytest

from skt_desktop.tables.checks.columns import column_concerns
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.tables.checks.rows import row_concerns
from skt_desktop.workflows.opening import open_source

RANDOM = np.random.default_rng(5)
AGES = RANDOM.integers(35, 86, 200).tolist()
FLAGS = RANDOM.integers(0, 2, 200).tolist()
HEIGHTS = RANDOM.normal(170, 9, 200).round().tolist()


@pytest.fixture
def concerns_of(save):
    def check(name, values):
        frame = pd.DataFrame({name: values, "other": 1})
        return column_concerns(open_source(str(save(frame))).dataset.columns[name])

    return check


@pytest.fixture
def about_rows(save):
    return lambda frame, patient: row_concerns(open_source(str(save(frame))).dataset, patient)


@pytest.mark.parametrize(
    ("name", "values", "topic", "codes"),
    [
        ("x", [*AGES, 999], Topic.MISSING_CODE, ("999",)),
        ("x", [*AGES, -1, 888, 999], Topic.MISSING_CODE, ("-1", "888", "999")),
        ("x", [*AGES, *[99] * 25], Topic.MISSING_CODE, ("99",)),
        ("x", [*FLAGS, 9], Topic.MISSING_CODE, ("9",)),
        ("x", [*FLAGS, 98, 99], Topic.MISSING_CODE, ("98", "99")),
        ("x", [*RANDOM.normal(size=99), -99], Topic.MISSING_CODE, ("-99",)),
        ("x", [*RANDOM.integers(0, 3000, 200), *[999] * 12], Topic.MISSING_CODE, ("999",)),
        ("x", [*HEIGHTS, 0, 0], Topic.MISSING_CODE, ("0",)),
        ("x", ["1", "2a", "2b", "99"] * 10, Topic.MISSING_CODE, ("99",)),
        ("age", [*AGES, 150, -4], Topic.OUTLIER, ("-4", "150")),
        ("V20 (%)", [*RANDOM.uniform(0, 100, 99), 450], Topic.OUTLIER, ("450",)),
        ("x", [*HEIGHTS, 1.75], Topic.OUTLIER, ("1.75",)),
        ("x", [*AGES, 640], Topic.OUTLIER, ("640",)),
        ("x", RANDOM.permutation(200) + 5000, Topic.IDENTIFIER, ()),
        ("x", RANDOM.integers(10**7, 10**8, 200), Topic.IDENTIFIER, ()),
        ("x", [f"note {j}" for j in range(50)], Topic.IDENTIFIER, ()),
        ("x", [3] * 40, Topic.CONSTANT, ()),
        ("x", [3], Topic.CONSTANT, ()),
        ("x", [None] * 40, Topic.CONSTANT, ()),
        ("x", [*AGES, *[None] * 300], Topic.MOSTLY_EMPTY, ()),
        ("x", ["male", "female"] * 30 + ["femal"], Topic.RARE_CATEGORY, ()),
        ("x", [0] * 60 + [1], Topic.RARE_CATEGORY, ()),
    ],
)
def test_a_column_gets_the_concern_that_fits(concerns_of, name, values, topic, codes):
    (concern,) = concerns_of(name, values)
    assert (concern.topic, concern.columns, concern.codes) == (topic, (name,), codes)
    if topic is Topic.OUTLIER:
        assert not any(code in concern.text for code in codes)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("age", [*AGES, 92, 99]),
        ("age (days)", [age * 365 for age in AGES]),
        ("saturation", RANDOM.integers(85, 100, 200)),
        ("trend", [-1, 0, 1] * 40),
        ("sign", [-1, 1] * 40),
        ("nodes", RANDOM.negative_binomial(1, 0.2, 200)),
        ("boost dose", [0] * 50 + AGES),
        ("crp", RANDOM.lognormal(2, 1.5, 500).round(1)),
        ("platelets", RANDOM.integers(150, 450, 40) * 1000),
    ],
)
def test_ordinary_columns_raise_no_concern(concerns_of, name, values):
    assert concerns_of(name, values) == ()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pima_diabetes", dict.fromkeys(["plas", "pres", "skin", "insu", "mass"], ("0",))),
        ("thyroid_sick", {"age": ("455",)}),
        ("framingham", {}),
        ("gbsg2", {}),
        ("pbc", {}),
        ("heart_failure", {}),
        ("rt_hypothyroidism_dvh", {}),
        ("rt_nsclc_radiomics_harvard", {}),
    ],
)
def test_codes_and_outliers_in_real_tables(reference, name, expected):
    columns = open_source(str(reference(name)[0])).dataset.columns.values()
    assert {c.name: each.codes for c in columns for each in column_concerns(c) if each.codes} == expected


def test_distinct_patients_raise_no_concern(about_rows, clinic):
    assert about_rows(clinic, "patient_id") == about_rows(clinic, None) == about_rows(clinic[:1], None) == ()


@pytest.mark.parametrize("has_patient", [False, True])
def test_exact_copies_are_counted(about_rows, clinic, has_patient):
    frame = pd.concat([clinic, clinic[1:4]])
    found = about_rows(frame, "patient_id") if has_patient else about_rows(frame.iloc[:, 1:], None)
    assert [each.topic for each in found] == [Topic.REPEATED_PATIENTS] * has_patient + [Topic.DUPLICATE_ROWS]
    assert "3 exact copies" in found[-1].text


def test_a_patient_entered_under_two_identifiers(about_rows, clinic):
    frame = clinic.assign(weight=np.random.default_rng(0).normal(80, 12, 160).round(1))
    (concern,) = about_rows(pd.concat([frame, frame[1:2].assign(patient_id="P900")]), "patient_id")
    assert "1 row the same as an earlier one in everything but 'patient_id'" in concern.text


def test_chance_explains_alike_rows_in_a_coarse_table(about_rows, clinic):
    assert about_rows(clinic[["patient_id", "age", "sex", "status"]], "patient_id") == ()
    assert about_rows(clinic[["age", "sex", "status"]], None) == ()


def test_a_mistyped_identifier_is_suspected_where_sex_differs(about_rows, clinic):
    other = clinic.index[clinic["sex"] != clinic["sex"][0]][0]
    clinic.loc[other, "patient_id"] = "P000"
    repeated, mistyped = about_rows(clinic, "patient_id")
    assert "1 of 159 patients has more than one row" in repeated.text
    assert mistyped.columns == ("patient_id", "sex")
    assert "P000" not in repeated.text + mistyped.text
