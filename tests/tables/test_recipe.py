from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skt_desktop.core.errors import DataError
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.data_check import check_data
from skt_desktop.tables.prepared import load
from skt_desktop.tables.reading import Pasted
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories, SetType
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.editing import column_changes, for_new_patients, without_step
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.recipe.privacy import reported_recipe
from skt_desktop.tables.timed_outcome import propose_event_by, typed_time
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.planning import plan_of
from skt_desktop.workflows.project import Request


def prepared(content, *steps):
    table = load(Pasted(content if isinstance(content, str) else content.to_csv(index=False)))
    for step in steps:
        table = table.with_step(step)
    return table


def texts(table, name):
    return [table.dataset.columns[name].text_at(row) for row in range(table.dataset.row_count)]


def said(table):
    return table.dataset.recipe[-1].text


def topics(table):
    return [concern.topic for concern in check_data(table.dataset, assign(*table)).concerns]


def at_least(column, value):
    return Condition(column, Comparison.AT_LEAST, (value,))


def test_a_declared_code_is_missing_in_every_column_named():
    table = prepared("age,sbp\n60,0\n70,120\n9999,9999\n", DeclareMissing(("age", "sbp"), ("9999", "0")))
    age = table.dataset.columns["age"].values
    assert (age.count(), age.mean(), texts(table, "sbp")) == (2, 65, ["", "120", ""])
    assert said(table) == "Treated '9999' and '0' as missing in 'age' and 'sbp': 3 cells."
    assert table.dataset.origin.columns["age"].values.max() == 9999


def test_categories_become_numbers_once_their_word_for_unknown_is_missing():
    table = prepared("grade,y\n1,0\n2,1\nNot Rated,0\n", DeclareMissing(("grade",), ("not rated",)))
    assert (table.dataset.columns["grade"].kind, texts(table, "grade")) == (ColumnKind.NUMBER, ["1", "2", ""])


def test_a_change_of_type_counts_what_it_loses_and_can_bring_it_back():
    as_number = prepared("stage,y\n1,0\n3a,1\n10,0\n2,1\n", SetType(("stage",), ColumnKind.NUMBER))
    assert texts(as_number, "stage") == ["1", "", "10", "2"]
    assert "1 cell of text" in said(as_number)
    back = as_number.with_step(SetType(("stage",), ColumnKind.CATEGORY))
    assert list(back.dataset.columns["stage"].array.categories) == ["1", "2", "3a", "10"]
    with pytest.raises(DataError, match="No cell of 'sex' is a number"):
        prepared("sex,y\nm,0\nf,1\n", SetType(("sex",), ColumnKind.NUMBER))


def test_a_spreadsheets_day_numbers_become_dates():
    table = prepared("seen,y\n44379,0\n36526,1\n", SetType(("seen",), ColumnKind.DATE))
    assert texts(table, "seen") == ["2021-07-02", "2000-01-01"]


def test_dates_that_lost_their_format_are_dates_and_can_be_numbers_again():
    table = prepared(pd.DataFrame({"seen": 44379 + 3 * np.arange(12), "y": 0.5}))
    assert (table.dataset.columns["seen"].kind, texts(table, "seen")[0]) == (ColumnKind.DATE, "2021-07-02")
    assert texts(table.with_step(SetType(("seen",), ColumnKind.NUMBER)), "seen")[:2] == ["44379", "44382"]


def test_merging_categories_and_numbers():
    table = prepared(
        "stage,n\nI,0\nIIIa,1\nIIIB,2\nIII,3\n",
        MergeCategories("stage", ("iiia", "IIIb"), "III"),
        MergeCategories("n", ("2", "3"), "2+"),
    )
    assert (texts(table, "stage"), texts(table, "n")) == (["I", "III", "III", "III"], ["0", "1", "2+", "2+"])


def test_a_binary_outcome_keeps_gaps_and_its_source_stays_out(clinic):
    clinic["grade"] = np.where(np.arange(160) == 1, np.nan, pd.qcut(clinic["score"], 4, labels=False))
    table = prepared(clinic.drop(columns=["score", "status"]), MakeBinary(at_least("grade", "2"), "bad"))
    cohort = plan_of(Request(*table)).cohort
    assert cohort.y.tolist() == (clinic["grade"].dropna() >= 2).tolist()
    assert [column.name for column in cohort.predictors] == ["dose", "age", "sex"]
    undone = without_step(table.dataset, table.dataset.steps[0])
    assert Request(*table).with_dataset(undone).roles.outcome == "grade"
    of_grade = plan_of(Request(table.dataset, table.roles.with_outcome("grade"))).cohort
    assert "bad" not in [column.name for column in of_grade.predictors]


@given(st.lists(st.tuples(st.sampled_from([0, 1, None]), st.sampled_from([1, 2, 3, None])), min_size=1))
def test_event_by_a_time_follows_its_definition(patients):
    rows = [(1, 1), (0, 3), *patients]
    frame = pd.DataFrame(rows, columns=["died", "t"]).assign(x=1.5)
    table = prepared(frame, EventBy("died", "1", "t", 2, "new"))

    def by_hand(died, time):
        if died is None or time is None:
            return ""
        return ("yes" if time <= 2 else "no") if died else ("no" if time >= 2 else "")

    assert texts(table, "new") == [by_hand(*row) for row in rows]
    assert (f"leaves out {rows.count((0, 1))} row" in said(table)) == ((0, 1) in rows)


def test_an_event_is_timed_by_its_own_column_where_follow_up_runs_on():
    content = "relapse,last_seen,relapse_day\n1,805,571\n1,900,800\n0,805,\n0,100,\n"
    table = prepared(content, EventBy("relapse", "1", "last_seen", 730, "new", "relapse_day"))
    assert texts(table, "new") == ["yes", "no", "no", ""]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        (at_least("age", "50,5"), [1, 3]),
        (Condition("age", Comparison.BELOW, ("60",)), [0]),
        (Condition("age", Comparison.IS_MISSING), [2]),
        (Condition("site", Comparison.IS, ("a", "C")), [0, 2]),
        (Condition("site", Comparison.IS_NOT, ("A",)), [1, 2, 3]),
        (at_least("seen", "2021-01-01"), [2, 3]),
    ],
)
def test_a_filter_keeps_its_rows_under_their_numbers(condition, kept):
    content = "age,site,seen\n40,A,13/01/2020\n60,B,31/12/2020\n,C,01/01/2021\n70,,05/06/2022\n"
    assert prepared(content, Filter(condition)).dataset.rows.tolist() == kept


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Filter(at_least("age", "200")), "no row where age ≥ 200"),
        (Filter(at_least("age", "old")), "'old' is not a number"),
        (Filter(at_least("age", "1,234")), "could be 1.234 or 1234"),
        (Filter(at_least("sex", "m")), "has no order"),
        (MakeBinary(at_least("age", "60"), "Dose"), "already a column"),
        (EventBy("status", "Sick", "sex", 2, "new"), "does not hold numbers"),
        (EventBy("status", "Sick", "age", 0, "new"), "above zero"),
    ],
)
def test_a_step_that_cannot_work_says_why(step, message, clinic):
    with pytest.raises(DataError, match=message):
        prepared(clinic, step)


def test_an_appended_table_is_matched_by_name_and_gets_the_earlier_steps():
    other = prepared("AGE;sex;id;crp\n9999;F;1;2,5\n15;m;7;3,5\n55;m;8;1\n").dataset
    table = prepared(
        "id,age,sex\n1,60,f\n2,17,m\n3,70,m\n",
        DeclareMissing(("age",), ("9999",)),
        Filter(Condition("age", Comparison.IS_NOT, ("15", "17"))),
        Append(other, "Site", "A", "B"),
    )
    assert table.dataset.rows.tolist() == [0, 2, 3, 5]
    assert [texts(table, name) for name in ("age", "Site", "crp")] == [
        ["60", "70", "", "55"],
        ["A", "A", "B", "B"],
        ["", "", "2.5", "1"],
    ]
    assert table.dataset.columns["sex"].distinct == 2
    assert "Both tables have 1 value of 'id'" in table.dataset.recipe[0].text


def test_sites_that_number_their_own_patients(clinic):
    other = prepared(clinic).dataset
    for differ, patients in [(False, 160), (True, 320)]:
        dataset, roles = prepared(clinic, Append(other, "Site", "A", "B", patients_differ=differ))
        assert plan_of(Request(dataset, roles.with_outcome("score"))).cohort.patient_count == patients


def test_other_units_are_refused_and_other_codes_named():
    first = "dose,sex\n10 Gy,m\n20 Gy,f\n30 Gy,f\n"
    with pytest.raises(DataError, match="'dose' is in Gy here and in cGy"):
        prepared(first, Append(prepared(first.replace("Gy", "cGy")).dataset, "Site", "A", "B"))
    table = prepared(first, Append(prepared("dose,sex\n15,1\n25,2\n").dataset, "Site", "A", "B"))
    assert "code 'sex' differently" in said(table)
    assert topics(table) == [Topic.SITES]
    for code, word in [("1", "m"), ("2", "f")]:
        table = table.with_step(MergeCategories("sex", (code,), word))
    assert topics(table) == []


@given(st.lists(st.integers(1, 12), min_size=3), st.permutations(range(1, 10)))
def test_a_join_agrees_with_pandas(ids, other_ids):
    left = pd.DataFrame({"id": [1, 2, 3, *ids], "x": 0.5})
    right = pd.DataFrame({"id": other_ids, "x": np.array(other_ids) + 0.25})
    padded = right.assign(id=right["id"].map("{:04d}".format))
    table = prepared(left, Join(prepared(padded).dataset, "id", "id"))
    np.testing.assert_array_equal(
        table.dataset.columns["x (2)"].array, left.merge(right, "left", "id")["x_y"]
    )


@pytest.mark.parametrize(
    ("other", "message"), [("1,5\n1,6\n2,7", "repeats in 1 row"), ("8,1\n9,2", "No value")]
)
def test_a_join_that_would_multiply_or_match_nothing_is_refused(other, message):
    with pytest.raises(DataError, match=message):
        prepared("id,x\n1,0\n2,0\n3,1\n", Join(prepared(f"id,z\n{other}\n").dataset, "id", "id"))


def test_a_step_that_another_needs_is_not_removed(clinic):
    first = MakeBinary(at_least("age", "60"), "old")
    table = prepared(clinic, first, Filter(Condition("old", Comparison.IS, ("yes",))))
    with pytest.raises(DataError, match="Step 2 of the recipe needs this one"):
        without_step(table.dataset, first)


def test_new_patients_get_the_column_changes_and_no_filter_or_join(followed):
    followed.loc[::9, "age"] = 9999
    extra = prepared(followed[["id"]].assign(z=0.5)).dataset
    table = prepared(
        followed,
        DeclareMissing(("age",), ("9999",)),
        MergeCategories("stage", ("IIIa", "IIIb"), "III"),
        Filter(Condition("stage", Comparison.IS_NOT, ("I",))),
        Join(extra, "id", "id"),
        EventBy("died", "1", "followup_months", 24, "new"),
    )
    findings, changes = (
        run_fit(Request(*table)).findings,
        column_changes(table.dataset, ["stage", "age", "new"]),
    )
    assert [type(step) for step in changes] == [DeclareMissing, MergeCategories, EventBy]
    new = for_new_patients(prepared(followed[["stage", "age"]]).dataset, changes)
    assert (new.row_count, list(new.columns)) == (200, ["stage", "age"])
    risks = findings.model.predict_proba(new.frame()[list(findings.frame)])
    np.testing.assert_array_equal(risks[findings.cohort.rows], findings.model.predict_proba(findings.frame))


def test_the_report_lists_the_recipe_and_names_no_patient(clinic):
    dataset, roles = prepared(
        clinic.drop(columns="score"),
        Describe(("dose",), "Gy", "Mean dose"),
        Filter(Condition("patient_id", Comparison.IS_NOT, ("P000", "P002"))),
        DeclareMissing(("patient_id",), ("P007",)),
    )
    run = run_fit(Request(dataset, replace(roles, outcome="status", event="Sick")))
    (table,) = next(section for section in run.results.cohort if section.title == "Recipe").blocks
    assert table.rows[2][1] == "A filter kept 158 of 160 rows and left out 2."
    assert "P00" not in repr(run.report()) + CSV_FILES["run.csv"](run.findings).to_csv()
    assert run.results.effects[0].x.label == "Mean dose (Gy)"
    assert CSV_FILES["predictions.csv"](run.findings)["row"].tolist()[:3] == [2, 4, 5]


def test_a_code_declared_late_still_reaches_the_outcome_and_the_filter(clinic):
    clinic["grade"] = [99 if row % 8 == 0 else row % 3 for row in range(160)]
    table = prepared(clinic, MakeBinary(at_least("grade", "2"), "bad"), Filter(at_least("grade", "1")))
    assert Topic.MISSING_CODE in topics(table)
    table = table.with_step(DeclareMissing(("grade",), ("99",)))
    assert texts(table, "bad") == ["yes" if g == 2 else "no" for g in clinic["grade"] if g in (1, 2)]


def test_a_limit_is_on_its_own_side_of_a_threshold():
    table = prepared("crp,y\n<2,0\n2,1\n2.5,0\n7.5,1\n", MakeBinary(at_least("crp", "2"), "high"))
    assert texts(table, "high") == ["no", "yes", "yes", "yes"]
    assert texts(table.with_step(DeclareMissing(("crp",), ("2",))), "crp") == ["2", "", "2.5", "7.5"]


@pytest.mark.parametrize(
    "step",
    [
        SetType(("followup_months",), ColumnKind.CATEGORY),
        Filter(at_least("age", "83")),
        MergeCategories("copy", ("a", "b"), "ab"),
    ],
)
def test_a_giveaway_stays_out_when_a_step_hides_the_evidence(step, followed):
    followed["copy"] = np.where(followed["died"], "a", np.where(followed["age"] % 9, "b", "c"))
    dataset, roles = prepared(followed, step)
    assert {"followup_months", "copy"} <= set(assign(dataset, roles.with_outcome("died")).giveaways)


def test_a_merge_that_an_outcome_needs_is_not_removed(followed):
    merge = MergeCategories("stage", ("IIIa", "IIIb", "IIIc"), "III")
    table = prepared(followed, merge, MakeBinary(Condition("stage", Comparison.IS, ("II", "III")), "late"))
    assert table.dataset.recipe[0].text.endswith("No row has 'IIIc'.")
    with pytest.raises(DataError, match="Step 2"):
        without_step(table.dataset, merge)


def test_patients_stay_whole_through_an_append(clinic):
    def patients(first, second):
        table, other = prepared(first), prepared(second)
        step = Append.suggested(table.dataset, other.dataset, table.roles.patient, other.roles.patient)
        dataset, roles = table.with_step(step)
        return plan_of(Request(dataset, roles.with_outcome("score"))).cohort.patient_count

    visits = clinic.assign(patient_id=np.arange(40).repeat(4))
    assert (
        patients(
            visits, visits.assign(patient_id=visits["patient_id"] + 40).rename(columns={"patient_id": "MRN"})
        )
        == 80
    )
    assert patients(visits, visits.assign(patient_id=visits["patient_id"].map("{:04d}".format))) == 40
    bare = clinic.drop(columns="patient_id")
    assert patients(bare[:100], bare[40:]) == 160
    close = pd.concat([bare[:20].dropna()] * 4)
    close[["dose", "age", "score"]] += np.random.default_rng(0).normal(0, 1e-3, (len(close), 3))
    assert patients(close, bare[20:]) == 19 + 140


def test_a_join_serves_a_site_that_is_appended_later(followed):
    labs, second = prepared(followed[["id"]].assign(crp=2.5)).dataset, prepared(followed[100:]).dataset
    table = prepared(followed[:100], Join(labs, "id", "id"), Append(second, "Site", "A", "B"))
    assert table.dataset.columns["crp"].gaps == 0


def test_a_report_holds_no_value_of_the_patient_column_and_no_outlier():
    steps = DeclareMissing(("code",), ("4410007",)), DeclareMissing(("age",), ("187",), are_outliers=True)
    dataset = prepared("code,age\n4410007,187\n4410008,60\n", *steps).dataset
    assert reported_recipe(dataset, "code") == [
        "Treated 1 value as missing in 'code': 1 cell.",
        "Treated 1 value as missing in 'age': 1 cell.",
    ]


def test_a_time_may_be_typed_in_another_unit(followed):
    columns = prepared(followed).dataset.columns
    assert [typed_time(text, columns["followup_months"]) for text in ("18", "2 years", "1,5y")] == [
        18,
        24,
        18,
    ]
    with pytest.raises(DataError, match="unit of 'age' is not known"):
        typed_time("2 years", columns["age"])


def test_a_last_contact_is_not_proposed_as_the_time_of_a_toxicity(followed):
    dataset, roles = prepared(followed.assign(feeding_tube=np.arange(200) % 2))
    assert propose_event_by(dataset, roles.with_outcome("died")).time == "followup_months"
    assert propose_event_by(dataset, roles.with_outcome("feeding_tube")) is None
