from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from skt_desktop import (
    LinearRegressor,
    LogisticClassifier,
    SupanovaClassifier,
    SupanovaRegressor,
    SvmClassifier,
)
from skt_desktop.core.errors import DataError
from skt_desktop.learners import estimator
from skt_desktop.tables.admission import Input, objections
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.prepared import Prepared
from skt_desktop.tables.reading import Options
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.project import Request

CLEAN = "dose,age,sex,site\n40.5,60,male,A\n22,71,female,B\n"


def after(request, *steps):
    prepared = Prepared(request.dataset, request.roles)
    for step in steps:
        prepared = prepared.with_step(step)
    return Request(*prepared)


@pytest.mark.parametrize(
    "text",
    [
        "SITE;Sex ;Age;DOSE;note\nA;Male;60;40,5;1.234\nb;FEMALE.;71;22;x\n",
        "New patients\n\ndose\tage\tsex\tsite\n\n40.5\t60\tmale\tA\n22\t71\tfemale\tB\n\n",
        'dose,age,sex,site,count\n40.5 Gy,60,male,A,"1,234"\n22 Gy,71,female,B,"5,678"\n',
    ],
)
def test_a_table_as_people_save_it_gives_the_same_risks(logistic, save, text):
    pd.testing.assert_frame_equal(logistic.predict(save(text)), logistic.predict(save(CLEAN)))


def test_one_bad_row_does_not_stop_the_others(logistic, save):
    rows = [
        "high,60,male,A",
        "40.5,60,male,A",
        "40,,male,A",
        "75,60,male,A",
        "n/a,-300,other,A",
        "x,old,female,B",
    ]
    found = logistic.predict(save("dose,age,sex,site\n" + "\n".join(rows)))
    assert found["row"].tolist() == [1, 2, 3, 4, 5, 6]
    assert found["predicted"].notna().tolist() == [False, True, False, True, False, False]
    assert found["predicted"][1] == logistic.predict(save(CLEAN))["predicted"][0]
    assert found["status"][:3].tolist() == [
        "refused: 'dose' is not a number",
        "ok",
        "refused: 'age' is missing, which it never was in training",
    ]
    assert found["status"][3].startswith("flagged: 'dose' lies outside its range in training (10.")
    assert found["status"][4].count("; ") == 2


def test_types_come_from_the_model(saved, request_for, using, save):
    random = np.random.default_rng(2)
    code, platelets = random.choice(["007", "010", "1.5", "X"], 200), random.integers(20_000, 400_000, 200)
    table = pd.DataFrame(
        {
            "code": code,
            "platelets": platelets,
            "y": platelets / 1e5 + (code == "010") + random.normal(size=200),
        }
    )
    model = saved(using(request_for(table, outcome="y"), "linear"))[1]
    new = pd.DataFrame({"code": ["007", "010", "1.5"] * 4, "platelets": 44_000 + 50 * np.arange(12)})
    expected = model.estimator.predict(new)
    for same in (
        save(new),
        save(new.assign(code=new["code"].astype(float)), "numbers.csv"),
        new.astype(str),
        new.astype("category"),
    ):
        np.testing.assert_allclose(model.predict(same)["predicted"], expected)


@pytest.mark.parametrize(
    "text", ["dose\n40\n55\n", "dose\n40\n", "id,dose\nP1,40\n", "Title\n\ndose\n40\n55\n"]
)
def test_a_model_of_one_predictor_takes_one_column_and_one_row(saved, request_for, clinic, save, text):
    model = saved(request_for(clinic[["dose", "status"]], outcome="status", event="Sick"))[1]
    found = model.predict(save(text))
    assert len(found) == 1 + ("55" in text)
    assert found["predicted"][0] == pytest.approx(
        model.estimator.predict_proba(pd.DataFrame({"dose": [40.0]}))[0, 1]
    )


def test_a_row_of_words_alone_is_a_patient(saved, request_for, sited, using, save):
    model = saved(
        using(request_for(sited[["sex", "site", "status"]], outcome="status", event="Sick"), "logistic")
    )[1]
    assert model.predict(save("sex,site\nmale,A\n"))["status"].tolist() == ["ok"]


@pytest.mark.parametrize("at_reading", [False, True])
def test_a_declared_missing_code_is_missing_in_the_saved_model(saved, clinic, save, using, at_reading):
    path = save(clinic.drop(columns="status").fillna({"age": 9999}))
    request = (
        open_source(str(path), Options(missing=("9999",)))
        if at_reading
        else after(open_source(str(path)), DeclareMissing(("age",), ("9999",)))
    )
    model = saved(using(Request(request.dataset, request.roles.with_outcome("score")), "linear"))[1]
    new = pd.DataFrame({"dose": 40, "sex": "male", "age": [9999, np.nan]}, index=["x", "y"])
    for found in (model.predict(new), model.predict(save(new, "new.csv"))):
        assert found["predicted"].nunique(dropna=False) == 1
        assert set(found["status"]) == {"flagged: 'age' is missing"}
    assert model.predict(new).index.tolist() == ["x", "y"]


def test_another_unit_is_refused(saved, request_for, clinic, save):
    request = request_for(clinic[["dose", "status"]], outcome="status", event="Sick")
    model = saved(after(request, Describe(("dose",), unit="Gy")))[1]
    assert (
        model.predict(save("id,dose\n1,45 cGy\n"))["status"][0]
        == "refused: 'dose' is in cGy, and the model expects Gy"
    )
    assert model.predict(save("id,dose\n1,45 gy\n"))["status"][0] == "ok"


def test_a_date_is_scored_in_any_spelling(saved, request_for, clinic, using, save):
    days = pd.Timestamp("2015-01-01") + pd.to_timedelta(clinic["dose"] * 40, "D")
    table = clinic[["sex", "score"]].assign(seen=days.dt.strftime("%Y-%m-%d"))
    model = saved(using(request_for(table, outcome="score", used=frozenset({"seen"})), "linear"))[1]
    iso = model.predict(save("sex,seen\nmale,2019-03-25\n"))["predicted"][0]
    assert model.predict(save("sex,seen\nmale,25/03/2019\n"))["predicted"][0] == iso
    assert (
        model.predict(pd.DataFrame({"sex": ["male"], "seen": pd.to_datetime(["2019-03-25"])}))["predicted"][0]
        == iso
    )
    assert "not a date in a known order" in model.predict(save("sex,seen\nmale,02/03/2019\n"))["status"][0]


@given(
    st.floats(-1e6, 1e6),
    st.floats(1e-3, 1e6),
    st.floats(-4, 5).filter(lambda x: min(abs(x - k) for k in (-2, 0, 1, 3)) > 1e-6),
)
def test_a_value_is_refused_beyond_twice_the_width_of_its_range(low, width, place):
    values = np.linspace(low, low + width, 5)
    known = Input.of(Column("x", ColumnKind.NUMBER, values), pd.Series(values))
    found = [each.refuses for each in objections(known, pd.Series([low + place * width]))]
    assert found == ([] if 0 < place < 1 else [not -2 < place < 3])


def test_a_table_with_the_outcome_is_validated_as_a_test_file_is(
    saved, request_for, followed, using, save, validated
):
    steps = (
        MergeCategories("stage", ("IIIa", "IIIb"), "III"),
        EventBy("died", "1", "followup_months", 24, "early"),
    )
    request, other = (
        using(after(request_for(followed[:120]), *steps), "logistic"),
        save(followed[120:], "other.csv"),
    )
    model = saved(request)[1]
    tested = run_fit(
        validated(
            Request(
                request.dataset,
                request.roles,
                "logistic",
                request.settings,
                test=open_source(str(other)).dataset,
            ),
            scheme="file",
        )
    ).findings
    found = model.validate(other).set_index("metric")
    for each in tested.estimates:
        assert found.loc[each.measure.key, ["value", "low", "high"]].tolist() == pytest.approx(
            [each.value, *each.interval]
        )
    y, risks = tested.held_out.observed, model.predict(other)["predicted"][tested.held_out.cohort.rows]
    assert found["value"][["auc", "brier"]].tolist() == pytest.approx(
        [roc_auc_score(y, risks), brier_score_loss(y, risks)]
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t, "the patients that the model learned from"),
        (lambda t: t[:80].assign(status="Sick"), "Every scored row has the same"),
        (lambda t: t[:5], "Fewer than 10 patients"),
        (lambda t: t.drop(columns="status"), "'status' is not in the table"),
        (lambda t: t[:80].replace({"Well": "Healthy"}), "has 'Healthy', but the model knows"),
    ],
)
def test_a_table_that_would_mislead_is_scored_and_not_validated(logistic, sited, change, message):
    assert logistic.predict(change(sited))["predicted"].notna().all()
    with pytest.raises(DataError, match=message):
        logistic.validate(change(sited))


def test_a_regressions_interval_is_the_textbook_one():
    random = np.random.default_rng(3)
    X = random.normal(size=(300, 2))
    design, y = np.column_stack([np.ones(300), X]), 1 * (random.random(300) < expit(X @ [1, -0.5]))
    risk, low, high = LogisticClassifier(penalty="none").fit(X, y).predict_interval(X)
    sd = np.sqrt(np.sum(design @ np.linalg.inv(design.T * (risk * (1 - risk)) @ design) * design, axis=1))
    np.testing.assert_allclose(
        [low, high], expit(np.log(risk / (1 - risk)) + 1.959964 * np.outer([-1, 1], sd)), atol=1e-6
    )
    mean, _, high = LinearRegressor().fit(X, y + X[:, 0]).predict_interval(X)
    leverage = np.sum(design @ np.linalg.inv(design.T @ design) * design, axis=1)
    np.testing.assert_allclose(
        high - mean, 1.96798 * np.sqrt(np.sum((y + X[:, 0] - mean) ** 2) / 297 * leverage), rtol=1e-5
    )
    assert np.isnan(SvmClassifier().fit(X, y).predict_interval(X).low).all()


def test_a_curves_variance_read_from_its_table_is_that_of_its_functions():
    random = np.random.default_rng(0)
    x = random.uniform(size=(400, 1))
    (term,) = SupanovaRegressor().fit(x, np.sin(6 * x[:, 0]) + random.normal(0, 0.3, 400)).model_.terms
    places = np.append(random.uniform(0, 100, 50), [0, 100, 101])[None]
    functions = term.functions(places)
    values, variances = term.evaluate(places)
    np.testing.assert_allclose(values, term.coefficients.T @ functions, atol=1e-12)
    np.testing.assert_allclose(
        variances[0], np.diag(functions.T @ term.covariances[0] @ functions), atol=1e-12
    )


def test_scoring_in_blocks_changes_nothing(logistic, sited, monkeypatch):
    table = sited.assign(age=sited["age"].mask(sited.index % 9 == 0, 630))
    X = sited[["dose", "age", "sex"]]
    model = SupanovaClassifier().fit(X, sited["status"])
    whole, risks = logistic.predict(table), model.predict_proba(X)
    monkeypatch.setattr(estimator, "ROWS_AT_ONCE", 7)
    pd.testing.assert_frame_equal(logistic.predict(table), whole, rtol=1e-12)
    np.testing.assert_allclose(model.predict_proba(X), risks, rtol=1e-12)
    np.testing.assert_allclose(model.predict_interval(X).predicted, risks[:, 1], rtol=1e-12)


def test_a_made_column_is_judged_by_what_it_is_made_from(saved, request_for, followed, using, save):
    late = MakeBinary(Condition("stage", Comparison.IS, ("IIIa", "IIIb")), "late")
    request = after(request_for(followed[:120]), late, EventBy("died", "1", "followup_months", 24, "early"))
    model = saved(
        using(
            Request(request.dataset, replace(request.roles.leaving_out(["stage"]), used=frozenset({"late"}))),
            "logistic",
        )
    )[1]
    assert model.inputs == ["age", "late"]
    status = model.predict(save("age,stage\n60,IIIA\n60,IV\n"))["status"]
    assert (status[0], status[1][:50]) == ("ok", "refused: 'stage' has a category that training lack")
    other = followed[120:]
    for changed in (
        other.assign(died=other["died"] + 1),
        other.assign(followup_months=other["followup_months"] * 30),
    ):
        with pytest.raises(DataError, match="so the outcome cannot be made"):
            model.validate(changed)


def test_a_row_of_missing_codes_keeps_its_line(logistic, saved, request_for, clinic, save):
    found = logistic.predict(
        save("dose,age,sex,site\nunknown,n/a,?,x\n40,60,male,A\nNA,NA,NA,NA\n\n22,71,female,B\n")
    )
    assert found["predicted"].notna().tolist() == [False, True, False, True]
    lone = saved(request_for(clinic[["dose", "status"]], outcome="status", event="Sick"))[1]
    assert lone.predict(save("dose\n50\n\n60\nNA\n20\n"))["predicted"].notna().tolist() == [
        True,
        False,
        True,
        False,
        True,
    ]


def test_what_cannot_be_read_is_not_taken_for_a_gap(saved, request_for, clinic, using, save):
    seen = (pd.Timestamp("2015-01-01") + pd.to_timedelta(clinic["dose"] * 40, "D")).dt.strftime("%Y-%m-%d")
    table = clinic[["age", "score"]].assign(seen=seen.mask(clinic.index % 10 == 0))
    model = saved(using(request_for(table, outcome="score", used=frozenset({"seen"})), "linear"))[1]
    found = model.predict(
        save("age,seen\n60,25/03/2019\n60,31/02/2019\n60,soon\ninf,25/03/2019\n60,\nunknown,unknown\n")
    )
    assert [text.split(":")[0] for text in found["status"]] == ["ok", *["refused"] * 3, *["flagged"] * 2]


@pytest.mark.parametrize("twin", ["age", "AGE"])
def test_two_columns_of_one_name_are_refused_unless_they_agree(logistic, save, twin):
    def status(value):
        return logistic.predict(save(f"dose,age,sex,site,{twin}\n40,60,male,A,{value}\n"))["status"][0]

    assert (status(60), status(45)) == ("ok", "refused: 'age' is in the table twice")


def test_the_training_table_is_known_though_a_share_was_held_out(
    saved, request_for, sited, using, validated, save
):
    model = saved(
        validated(using(request_for(sited, outcome="status", event="Sick"), "logistic"), scheme="share")
    )[1]
    for same in (save(sited), sited[::-1]):
        with pytest.raises(DataError, match="the patients that the model learned from"):
            model.validate(same)


def test_merged_codes_match_however_they_are_written(saved, request_for, clinic, using):
    table = clinic[["score"]].assign(grade=(clinic["dose"] // 21).astype(int))
    model = saved(
        using(
            after(request_for(table, outcome="score"), MergeCategories("grade", ("1", "2"), "middle")),
            "linear",
        )
    )[1]
    assert (
        model.predict(pd.DataFrame({"grade": ["1.0", "2", "Middle"]}))["predicted"].nunique(dropna=False) == 1
    )


def test_a_table_that_has_grown_from_the_training_table_is_not_validated(saved, request_for, using):
    random = np.random.default_rng(6)
    table = pd.DataFrame(random.normal(200, 30, (600, 3)).round(), columns=list("abc")).assign(
        y=random.integers(0, 2, 600)
    )
    model = saved(using(request_for(table[:220], outcome="y"), "logistic"))[1]
    with pytest.raises(DataError, match="seems to hold the patients"):
        model.validate(table[:300])
    assert len(model.validate(table[220:]))


def test_a_table_with_the_outcome_and_without_a_predictor_is_refused_row_by_row(logistic, sited):
    with pytest.raises(DataError, match="Fewer than 10 patients have both"):
        logistic.validate(sited[:80].drop(columns="dose"))
