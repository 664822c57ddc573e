import numpy as np
import pandas as pd
import pytest

from skt_desktop.core.errors import DataError, EventNotNamedError, SettingError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.tables.names import names_identifier, names_person
from skt_desktop.tables.target import resolve_target
from skt_desktop.workflows.planning import plan_of

SICK = {"outcome": "status", "event": "Sick"}


@pytest.mark.parametrize(
    "name",
    [
        "id",
        "ID",
        "PatientID",
        "patient no.",
        "subject#",
        "MRN",
        "record_id",
        "StudyID",
        "Trial patient ID",
        "Patient MRN",
        "patient_study_id",
        "Patient ID (anon)",
        "Patient_ID_1",
        "Hosp No",
        "patient_nbr",
        "Patient hospital number",
        "患者ID",
        "USUBJID",
    ],
)
def test_names_that_identify_a_person(name):
    assert names_person(name) is not None


@pytest.mark.parametrize(
    "name",
    ["site_id", "Centre ID", "hospital id", "thyroid", "patient age", "num", "inpatient", "patient zip code"],
)
def test_names_that_do_not(name):
    assert not names_identifier(name)


def test_identifiers_text_and_dates_are_not_predictors_and_the_notes_say_so(clinic, request_for):
    table = clinic.assign(
        surname=["Ash", "Birch", "Cedar", "Elm"] * 40,
        scan_id=np.arange(160)[::-1],
        line=np.arange(1, 161),
        remark=[f"seen on ward {i}" for i in range(160)],
        treated=pd.date_range("2020-01-01", periods=160).strftime("%d.%m.%Y"),
        constant=1,
        blank=np.nan,
    )
    cohort = plan_of(request_for(table, **SICK)).cohort
    assert [column.name for column in cohort.predictors] == ["dose", "age", "sex", "score"]
    for note in [
        "Left out 3 columns (identifier): 'surname', 'scan_id' and 'line'.",
        "Left out 1 column (free text): 'remark'.",
        "Left out 1 column (date): 'treated'.",
        "Left out 1 column (one value only): 'constant'.",
        "Left out 1 column (no values): 'blank'.",
    ]:
        assert note in cohort.notes


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%d.%m.%Y %H:%M"])
def test_a_date_in_any_spelling_is_the_same_predictor(style, clinic, request_for):
    dates = pd.date_range("2021-01-01", periods=160, freq="2D")
    request = request_for(clinic.assign(treated=dates.strftime(style)), **SICK, used=frozenset({"treated"}))
    np.testing.assert_allclose(plan_of(request).cohort.frame()["treated"], 2021 + 2 * np.arange(160) / 365.25)


def test_a_date_that_could_be_read_two_ways_is_refused_as_a_predictor(clinic, request_for):
    request = request_for(
        clinic.assign(treated=["01/02/2024", "03/04/2024"] * 80), **SICK, used=frozenset({"treated"})
    )
    with pytest.raises(DataError, match="day or the month first"):
        plan_of(request).frame()


@pytest.mark.parametrize(
    ("values", "kind", "event"),
    [
        ([0, 1], OutcomeKind.BINARY, "1"),
        (["No", "YES"], OutcomeKind.BINARY, "YES"),
        ([True, False], OutcomeKind.BINARY, "True"),
        ([1, 2, 3, 4, 5], OutcomeKind.CLASSES, ""),
        (["a", "b", "c"], OutcomeKind.CLASSES, ""),
        ([1, 2, 3, 4, 5, 6], OutcomeKind.CONTINUOUS, ""),
        ([0, 1] * 20 + [0.5], OutcomeKind.CLASSES, ""),
        ([0.5, 1, 2], OutcomeKind.CONTINUOUS, ""),
    ],
)
def test_the_outcome_kind_and_event_follow_from_the_values(values, kind, event, request_for):
    request = request_for(pd.DataFrame({"x": 0.5, "y": values * 2}), outcome="y")
    target = resolve_target(request.dataset, request.roles)
    assert (target.kind, target.event) == (kind, event)


@pytest.mark.parametrize("values", [["Sick", "Well"], [1, 2]])
def test_other_labels_need_the_event_named(values, clinic, request_for):
    with pytest.raises(EventNotNamedError):
        plan_of(request_for(clinic.assign(status=values * 80), outcome="status"))


def test_rows_without_an_outcome_are_counted_and_the_rest_keep_their_numbers(clinic, request_for):
    clinic.loc[[0, 5], "status"] = None
    cohort = plan_of(request_for(clinic, outcome="status", event=" sick")).cohort
    assert cohort.rows[:5].tolist() == [1, 2, 3, 4, 6]
    assert cohort.y.tolist() == (clinic["status"].dropna() == "Sick").tolist()
    assert "Left out 2 rows with no value for the outcome 'status'." in cohort.notes


@pytest.mark.parametrize(
    ("values", "roles", "error", "message"),
    [
        (["Sick"] * 160, {}, DataError, "same value in every row"),
        ([None] * 160, {}, DataError, "has no values"),
        (["Sick"] * 3 + ["Well"] * 157, {}, SettingError, "3 patients with status = Sick.*at most 3 folds"),
        (["Sick", "Well"] * 80, {"event": "Ill"}, DataError, "no value 'Ill'"),
        (["Sick", "Well"] * 80, {"continuous": True}, DataError, "holds text"),
        (["Sick", "Well"] * 80, {"patient": "status"}, DataError, "both the outcome and the patient"),
        ([1, 2, 3, 4] * 39 + [1, 2, 3, 33], {"event": None}, DataError, "single row for '33'.*to continuous"),
        (["Sick", "Well"] * 79 + ["Sick", "Wel"], {"event": None}, DataError, "single row for 'Wel'"),
        (
            [f"note {i // 2}" for i in range(160)],
            {"event": None},
            DataError,
            "80 different values.*at most 10",
        ),
        (
            ["Sick", "Well"] * 80,
            {"left_out": frozenset({"dose", "age", "sex", "score"})},
            DataError,
            "No column",
        ),
    ],
)
def test_what_cannot_be_modelled_is_refused_by_name(values, roles, error, message, clinic, request_for):
    with pytest.raises(error, match=message):
        plan_of(request_for(clinic.assign(status=values), **SICK | roles))


@pytest.mark.parametrize(
    ("columns", "patient"),
    [
        ({"patient_id": range(160), "pT": ["T1a", "T1b", "T2", "T3", "T4"] * 32}, "patient_id"),
        ({"PT": np.random.default_rng(0).integers(60, 130, 160)}, None),
        ({"Pt": np.arange(40).repeat(4)}, "Pt"),
        ({"ID": range(160), "Patient Name": [f"Name {i}" for i in range(20)] * 8}, "Patient Name"),
        ({"study_id": [1, 2, 3, 4] * 40, "subject": range(160)}, "subject"),
        ({"id": range(160), "case": ["Yes", "No", "No", "yes"] * 40}, "id"),
        ({"patient_visit_id": range(160), "MRN": np.arange(40).repeat(4)}, "MRN"),
    ],
)
def test_the_right_column_becomes_the_patient(columns, patient, clinic, request_for):
    roles = request_for(clinic.drop(columns="patient_id").assign(**columns)).roles
    assert roles.patient == patient
    assert not roles.left_out & {"pT", "PT", "case"}


def test_a_numeric_event_may_be_written_as_in_the_file(clinic, request_for):
    request = request_for(clinic.assign(status=[1.0, 2.0] * 80), outcome="status", event="2.0")
    assert plan_of(request).cohort.target.event == "2"


@pytest.mark.parametrize("dimensions", [1, 2, 6])
def test_independent_patients_are_not_taken_for_repeats(dimensions, request_for):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(300, dimensions)) @ random.normal(size=(dimensions, 6)))
    assert request_for(table.add_prefix("x")).dataset.repeats is None


def test_patients_who_share_coarse_values_are_not_taken_for_repeats(request_for):
    table = pd.DataFrame(np.random.default_rng(0).integers(12, size=(3000, 3))).add_prefix("x")
    assert request_for(table).dataset.repeats is None


def test_rows_with_an_unknown_identifier_are_each_a_patient(clinic, request_for):
    clinic.loc[:49, "patient_id"] = "unknown"
    cohort = plan_of(request_for(clinic, **SICK)).cohort
    assert cohort.patient_count == 160
    assert "50 rows with no 'patient_id', each taken as one patient." in cohort.notes
