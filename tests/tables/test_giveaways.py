import numpy as np
import pandas as pd
import pytest

from skt_desktop.tables.checks import giveaways, suspicion
from skt_desktop.tables.checks.follow_up import (
    event_time_column,
    follow_up_columns,
    suggest_horizon,
    time_unit,
)
from skt_desktop.tables.checks.giveaways import find_giveaways, find_suspects
from skt_desktop.workflows.opening import open_source

ROWS = 400
LEAKS = {
    "asah": {"gos6"},
    "rt_hypothyroidism_dvh": {"g2_event", "g1_time", "g2_time"},
    "heart_failure": {"time"},
    "gbsg2": {"time"},
    "pbc": {"time"},
    "rt_nsclc_stage3": {"survmonth", "survyear"},
    "rt_lung1_clinical": {"Survival.time"},
    "rt_headneck_vallieres": {"Time - diagnosis to LR (days)", "Time - diagnosis to last follow-up(days)"},
    "rt_hnscc_feeding_tube": {"Feeding tube duration (months)", "Follow up duration (day)"},
    "support2": {"death", "d.time"},
    "framingham": {"STROKE", "TIMECVD", "TIMEAP", "TIMEDTH", "TIMEHYP"},
    "cardiotocography": {"CLASS", "A", "SUSP"},
    "parkinsons_updrs": {"motor_UPDRS"},
}
ORDINARY = [
    "iris",
    "breast_cancer_wdbc",
    "thyroid_sick",
    "cad_alizadeh",
    "hepatitis",
    "heart_cleveland",
    "pima_diabetes",
    "saheart",
    "boston_housing",
    "parkinsons_voice",
    "rt_nsclc_radiomics_harvard",
    "rt_nsclc_radiomics_wide",
]


@pytest.fixture
def table(save):
    return lambda columns: open_source(str(save(pd.DataFrame(columns)))).dataset


@pytest.fixture
def random():
    return np.random.default_rng(3)


@pytest.fixture
def event(random):
    return (random.random(ROWS) < 0.3).astype(int)


@pytest.mark.parametrize("name", LEAKS)
def test_real_leaks_are_left_out_and_real_predictors_are_not(reference, name):
    path, entry = reference(name)
    dataset = open_source(str(path)).dataset
    droppable = {" ".join(each.split()) for each in entry["drop"]}
    assert LEAKS[name] <= set(find_giveaways(dataset, entry["target"])) <= droppable
    assert set(find_suspects(dataset, entry["target"])) <= droppable


@pytest.mark.parametrize("name", ORDINARY)
def test_nothing_is_said_of_an_ordinary_table(reference, name):
    path, entry = reference(name)
    dataset = open_source(str(path)).dataset
    assert find_giveaways(dataset, entry["target"]) == find_suspects(dataset, entry["target"]) == {}


@pytest.mark.parametrize(
    ("name", "outcome", "first"),
    [
        ("rt_hypothyroidism_dvh", "g1_event", "g1_time"),
        ("rt_hypothyroidism_dvh", "g2_event", "g2_time"),
        ("framingham", "CVD", "TIMECVD"),
        ("framingham", "STROKE", "TIMESTRK"),
        ("framingham", "DEATH", "TIMEDTH"),
        ("heart_failure", "DEATH_EVENT", "time"),
        ("rt_nsclc_stage3", "deadstat", "survmonth"),
        ("rt_headneck_vallieres", "Locoregional", "Time - diagnosis to last follow-up(days)"),
    ],
)
def test_an_outcome_gets_its_own_follow_up_time_first(reference, name, outcome, first):
    assert follow_up_columns(open_source(str(reference(name)[0])).dataset, outcome)[0] == first


def test_recodings_are_found_despite_a_slip(table, random):
    score = random.normal(50, 10, ROWS).round(2)
    y = (score > 55).astype(int)
    columns = {"words": np.where(y, "bad", "good"), "score": score, "band": np.digitize(score, [40, 55, 65])}
    y[score.argmin()] = 1
    found = find_giveaways(table(columns | {"y": y, "noise": random.normal(size=ROWS)}), "y")
    assert found == dict.fromkeys(columns, giveaways.RECODING)


def test_a_value_outside_a_normal_range_is_a_recoding(table, random):
    sodium = random.normal(140, 5, ROWS).round(1)
    assert list(find_giveaways(table({"x": sodium, "y": abs(sodium - 140) > 5}), "y")) == ["x"]


def test_recodings_of_classes_and_of_amounts(table, random):
    score = random.uniform(1, 99, ROWS).round(2)
    grade = np.array(["mild", "moderate", "severe"])[np.digitize(score, [40, 80])]
    columns = {"score": score, "grade": grade, "high": score >= 80, "inverse": (100 / score).round(3)}
    dataset = table(columns | {"strong": score + random.normal(0, 7, ROWS)})
    for outcome in ("score", "grade"):
        assert set(find_giveaways(dataset, outcome)) == set(columns) - {outcome}


@pytest.mark.parametrize("flip", [False, True])
def test_siblings_and_gap_patterns_are_found_whichever_value_is_the_event(table, random, event, flip):
    columns = {
        "y": 1 - event if flip else event,
        "narrower": event * (random.random(ROWS) < 0.5),
        "broader": event | (random.random(ROWS) < 0.3),
        "tube": np.where(event * (random.random(ROWS) < 0.8), random.choice(["PEG", "NG"], ROWS), ""),
    }
    assert find_giveaways(table(columns), "y") == {
        "narrower": giveaways.SIBLING,
        "broader": giveaways.SIBLING,
        "tube": giveaways.GAPS,
    }


@pytest.mark.parametrize(("rows", "rate"), [(30, 0.3), (100, 0.1), (100, 0.5), (400, 0.05), (2000, 0.3)])
def test_noise_and_strong_predictors_stay_in(table, random, rows, rate):
    left_out, repeats = [], 20
    for _ in range(repeats):
        y = random.permutation(rows) < rate * rows
        z, u = random.normal(size=(4, rows)), random.random((5, rows))
        columns = {
            "y": y,
            "auc_95": z[0] + 2.33 * y,
            "agrees_90": y ^ (u[0] < 0.1),
            "scale": np.clip(np.round(z[1] + 2 * y + 1), 0, 4),
            "needed": y | (u[1] < 0.9),
            "rare": (u[2] < 0.03) & ~y,
            "noise": z[2],
            "flag": u[3] < 0.3,
            "patchy": np.where(u[4] < 0.3, np.nan, z[3]),
        }
        left_out += find_giveaways(table(columns), "y")
    assert len(left_out) <= 2, left_out


def test_a_leak_is_found_among_thousands_of_noise_columns(table, random):
    y = np.arange(120) < 50
    noise = {
        f"gene{j}": random.integers(0, 3, 120) if j % 2 else random.normal(size=120) for j in range(2000)
    }
    leaks = {"a": y + random.random(120), "b": ~y, "c": np.where(y, random.normal(size=120), np.nan)}
    dataset = table(noise | leaks | {"y": y})
    assert set(find_giveaways(dataset, "y")) == set(leaks)
    assert find_suspects(dataset, "y") == {}


def test_one_patients_rows_count_once(table, random):
    patient = np.repeat(np.arange(14), 40)
    columns = {
        "patient": patient + 100,
        "y": patient < 7,
        "smoker": patient < 4,
        "time": random.random(560) * 90,
    }
    assert find_giveaways(table(columns), "y") == {}


@pytest.mark.parametrize(
    "name",
    ["time", "futime", "OS_months", "fu_days", "PFS", "Time to relapse", "survtime", "daystodeath"],
)
def test_a_follow_up_time_is_known_by_its_name(table, random, event, name):
    dataset = table({"status": event, name: random.integers(1, 900, ROWS)})
    assert find_giveaways(dataset, "status") == {name: giveaways.FOLLOW_UP}
    assert follow_up_columns(dataset, "status") == [name]


def test_other_times_stay_in(table, random, event):
    names = [
        *("protime", "prothrombin time", "overall treatment time", "test_time", "time since diagnosis"),
        *("age (years)", "pack years", "symptom duration", "time to surgery", "DM duration", "5-FU dose"),
        *("time since recurrence", "smoking_years", "time to first treatment"),
    ]
    columns = {name: random.integers(1, 60, ROWS) + 15 * event for name in names}
    flags = {name: random.integers(0, 2, ROWS) for name in ("surv2yr", "smoking_status")}
    assert find_giveaways(table(columns | flags | {"death": event}), "death") == {}


def test_a_time_filled_for_events_only_is_the_time_of_the_event(table, random, event):
    last = random.integers(400, 900, ROWS)
    dataset = table(
        {"relapse": event, "fu_days": last, "days to relapse": np.where(event, last // 2, np.nan)}
    )
    assert follow_up_columns(dataset, "relapse") == ["fu_days"]
    assert event_time_column(dataset, "relapse") == "days to relapse"


def test_suspects_stay_in_with_a_word(table, random, event):
    columns = {
        "y": event,
        "marker": random.normal(size=ROWS) + 3.7 * event,
        "death": event ^ (random.random(ROWS) < 0.2),
        "prior event": event ^ (random.random(ROWS) < 0.2),
    }
    assert find_suspects(table(columns), "y") == {"marker": suspicion.NEAR_PERFECT, "death": suspicion.NAMED}


def test_the_unit_is_read_from_the_name(table):
    units = {
        "survmonth": "months",
        "Follow up (day)": "days",
        "OS_yrs": "years",
        "fu_w": "weeks",
        "d.time": "",
    }
    dataset = table({name: [1, 2] for name in units})
    assert {name: time_unit(column) for name, column in dataset.columns.items()} == units


@pytest.mark.parametrize(
    ("unit", "per_year", "expected"), [("years", 1, 2), ("months", 12, 24), ("", 365, 730)]
)
def test_the_horizon_is_round_and_keeps_most_patients(random, unit, per_year, expected):
    happens, leaves = random.exponential(5, ROWS), random.uniform(1.5, 5, ROWS)
    assert suggest_horizon(np.minimum(happens, leaves) * per_year, happens < leaves, unit) == expected


@pytest.mark.parametrize("times", [[], [np.nan], [0.0, 0.0], [0.01, 0.02]])
def test_there_is_always_a_horizon(times):
    assert suggest_horizon(np.array(times), np.ones(len(times), dtype=bool), "days") > 0


@pytest.mark.parametrize("rows", [1, 2, 9, 60])
def test_any_column_can_be_the_outcome(table, random, rows):
    half = np.arange(rows) % 2
    dataset = table(
        {
            "constant": np.ones(rows),
            "empty": np.full(rows, np.nan),
            "flag": half,
            "time": np.where(half, random.integers(2, 900, rows), np.nan),
            "death": np.where(half, np.nan, random.integers(0, 2, rows)),
            "word": [f"w{j % 20}" for j in range(rows)],
        }
    )
    for outcome in dataset.columns:
        assert outcome not in find_giveaways(dataset, outcome) | find_suspects(dataset, outcome)
        assert outcome not in [*follow_up_columns(dataset, outcome), event_time_column(dataset, outcome)]
