"""Every way to keep patients from the model that scores them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, roc_auc_score

from skt_desktop import SupanovaClassifier
from skt_desktop.core.dealing import set_aside
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.estimator import Estimator
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.csv_files import CSV_FILES, METHOD_FILES
from skt_desktop.validation.column_splits import tested_values as sides
from skt_desktop.validation.cross_validation import cross_validated
from skt_desktop.validation.estimates import find_estimate
from skt_desktop.validation.measures import MEASURES
from skt_desktop.validation.schemes import SCHEMES
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.planning import plan_of

QUICK = {"folds": 3, "repeats": 2, "bootstraps": 20, "share": 0.5, "column": "part"}


def noise(seed, *, is_binary=True, patients=90, start=0):
    """Two near-identical rows for each patient, so that any leak would show."""
    random, patient = np.random.default_rng(seed), np.arange(patients).repeat(2)
    X = random.normal(size=(patients, 8))[patient] + 0.2 * random.normal(size=(2 * patients, 8))
    y = random.permutation(patients) % 2 if is_binary else random.normal(size=patients)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    return frame.assign(patient=start + patient, part=patient % 3, y=y[patient])


@pytest.fixture
def under(request_for, validated, save):
    def make(scheme, table, test=None, **settings):
        request = request_for(table, outcome="y", left_out=frozenset(["part"]))
        other = open_source(str(save(test, "test.csv"))).dataset if scheme == "file" else None
        return replace(validated(request, scheme=scheme, **QUICK | settings), test=other)

    return make


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.sweep("k-fold", "logistic")
def test_pure_noise_scores_near_chance(name, scheme, under):
    is_binary, scores = OutcomeKind.BINARY in LEARNERS[name].estimators, []
    for seed in range(2 if scheme == "bootstrap" else 4):
        table, test = (noise(seed + k, is_binary=is_binary, start=k) for k in (0, 100))
        plan = plan_of(under(scheme, table, test))
        kind = plan.cohort.target.kind
        held_out = cross_validated(LEARNERS[name].estimators[kind](), plan, UNWATCHED)
        scores.append(held_out.value(MEASURES[kind][0 if is_binary else 2]))
    assert np.mean(scores) == (pytest.approx(0.5, abs=0.1) if is_binary else pytest.approx(-0.1, abs=0.13))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_model_scores_a_patient_that_it_saw(scheme, under, using, monkeypatch):
    table, test, seen = noise(0), noise(1, start=100), []
    fit, owners = Estimator._fit, pd.concat([table, test]).set_index(["x0", "x1"])["patient"]

    def spy(model, X, y, kind, groups, monitor):
        patients = owners.loc[list(zip(X["x0"], X["x1"], strict=True))].to_numpy()
        # Inner splits go by the groups, which must tell copies of a patient from other patients.
        assert pd.crosstab(patients, groups).gt(0).sum(axis=1).max() == 1
        seen.append(set(patients))
        fit(model, X, y, kind, groups, monitor)

    monkeypatch.setattr(Estimator, "_fit", spy)
    findings = run_fit(using(under(scheme, table, test), "lda")).findings
    held_out, rows = findings.held_out, (test if scheme == "file" else table)["patient"].to_numpy()
    trained = seen[:1] if findings.plan.is_separate else seen[1:]
    assert len(trained) == len(np.unique(held_out.fold))
    for k, patients in enumerate(trained):
        assert patients.isdisjoint(rows[held_out.cohort.rows[held_out.index[held_out.fold == k]]])
    assert "part" not in findings.frame


@pytest.fixture
def sick(clinic):
    table = clinic.drop(columns="score").rename(columns={"status": "y"})
    return table.assign(y=table["y"] == "Sick", part=np.tile(["north", "south", "west", "west"], 40))


@pytest.mark.parametrize(("scheme", "by"), [("repeated", "repeat"), ("bootstrap", "fold"), ("sites", "fold")])
def test_the_auc_is_the_mean_over_the_rounds_and_the_area_that_is_drawn(scheme, by, under, sick):
    run = run_fit(under(scheme, sick))
    rounds = CSV_FILES["predictions.csv"](run.findings).groupby(by)
    areas = rounds.apply(lambda own: roc_auc_score(own["observed"], own["predicted"]))
    expected = np.average(areas, weights=rounds.size())
    assert run.findings.estimates[0].value == pytest.approx(expected)
    curve = run.results.plots["roc"].marks[1]
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(expected, abs=5e-4)
    assert METHOD_FILES["folds.csv"](run.findings)["auc"].mean() == pytest.approx(areas.mean())
    (true, _), (false, _) = run.results.plots["confusion"].marks[0].values
    assert find_estimate(run.findings.estimates, "sensitivity").value == pytest.approx(true / (true + false))


def test_more_repeats_do_not_narrow_the_intervals(under, sick):
    once, often = (run_fit(under(s, sick, repeats=12)).findings for s in ("k-fold", "repeated"))
    np.testing.assert_array_equal(once.held_out.predicted, often.held_out.predicted[:160])
    for key in ("auc", "brier", "sensitivity", "calibration_slope"):
        widths = [np.ptp(find_estimate(each.estimates, key).interval) for each in (once, often)]
        assert widths[1] == pytest.approx(widths[0], rel=0.2)


@pytest.mark.parametrize("scheme", ["share", "column"])
def test_the_model_reported_is_the_one_that_was_tested(scheme, under, sick):
    sick["part"] = np.tile(["Train", "TEST", "train", "Train"], 40)
    run = run_fit(under(scheme, sick, share=0.25))
    table = CSV_FILES["predictions.csv"](run.findings)
    X, is_test = sick[["dose", "age", "sex"]], sick.index.isin(table["row"] - 1)
    assert is_test.sum() == 40
    model = SupanovaClassifier().fit(X[~is_test], sick["y"][~is_test])
    np.testing.assert_allclose(table["predicted"], model.predict_proba(X[is_test])[:, 1])
    np.testing.assert_allclose(run.findings.model.predict_proba(X), model.predict_proba(X))
    assert (table["threshold"] == sick["y"][~is_test].mean()).all()
    assert "in 120 patients" in run.results.overview.text
    assert "on 40 patients" in run.results.overview.text


@given(st.floats(0.05, 0.9), st.integers(20, 200), st.integers(0, 99))
def test_a_share_is_taken_evenly_from_both_outcomes(share, count, seed):
    y = 1.0 * (np.random.default_rng(seed).random(count) < 0.3)
    is_test = set_aside(y, np.arange(count), OutcomeKind.BINARY, share, seed)
    assert abs(is_test.sum() - share * count) <= 0.5 + 1e-9
    assert abs(y[is_test].sum() - share * y.sum()) <= 1 + 1e-9


@pytest.mark.parametrize(
    ("column", "values", "tested"),
    [
        ("set", ("test", "train"), "test"),
        ("cohort", ("Development", "External validation"), "External validation"),
        ("group", ("other", "training"), "other"),
        ("is_test", ("0", "1"), "1"),
        ("Train", ("no", "yes"), "no"),
        ("fold", ("0", "1"), None),
        ("test_fold", ("0", "1"), None),
        ("half", ("A", "B"), None),
    ],
)
def test_which_rows_a_column_marks_for_testing(column, values, tested):
    found = sides(column, values)
    assert (None if found is None else np.array(values)[found].item()) == tested


def test_a_fold_column_keeps_its_own_labels(under, sick):
    sick["part"] = np.arange(160) % 4
    table = CSV_FILES["predictions.csv"](run_fit(under("column", sick)).findings)
    assert table["fold"].astype(int).tolist() == sick["part"].tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(patient_id=t.index // 2), "splits the rows of 40 patients"),
        (lambda t: t.assign(part=t["part"].mask(t.index < 3)), "empty in 3 rows"),
        (lambda t: t.assign(part="north"), "has 1 value"),
        (lambda t: t.assign(part=np.tile(["train", "test", "validation", "train"], 40)), "Merge them"),
        (
            lambda t: t.assign(part=t["part"].mask(t["y"], "east")),
            "Without part = east, no patient has y = TRUE",
        ),
        (lambda t: t.drop(columns="part"), "Choose the column"),
    ],
)
def test_a_column_that_cannot_split_is_refused(change, message, under, sick):
    with pytest.raises(SettingError, match="(?i)" + message):
        plan_of(under("column", change(sick)))


@pytest.mark.parametrize("labels", [("a", "b"), ("train", "test")])
def test_a_copy_of_a_row_is_kept_from_the_model_that_scores_its_twin(labels, under):
    table = noise(0, patients=200)[::2].drop(columns="patient").assign(part=np.repeat(labels, 100))
    plan = plan_of(under("column", pd.concat([table, table[:3].assign(part=labels[1])])))
    assert len(list(plan.training_rows())[-1]) == 97
    assert "3 rows repeating one" in plan.cohort.notes[-1]
    with pytest.raises(SettingError, match="30 rows repeating one that has another 'part'"):
        plan_of(under("column", pd.concat([table, table[:30].assign(part=labels[1])])))


def test_a_site_with_one_outcome_is_counted_and_named_as_left_out(under, sick):
    sick.loc[sick.index[~sick["y"]][:20], "part"] = "east"
    run = run_fit(under("sites", sick))
    assert "leaves out 1 of the 4 sites" in run.results.overview.cautions[0]
    assert [group.name for group in run.findings.sites.groups] == ["east", "north", "south", "west"]
    assert np.isnan(run.findings.sites.groups[0].estimates[0].value)
    predictions = run.findings.held_out
    ratio = predictions.observed.sum() / predictions.predicted.sum()
    assert find_estimate(run.findings.estimates, "observed_to_expected").value == pytest.approx(ratio)


def test_a_tiny_site_does_not_decide_the_summary(under, clinic):
    table = clinic.drop(columns="status").rename(columns={"score": "y"}).assign(part=np.arange(160) % 3)
    table.loc[:1, ["part", "y"]] = [[9, 20.0], [9, 20.01]]
    assert find_estimate(run_fit(under("sites", table)).findings.estimates, "r2").value > 0.85


def test_optimism_is_harrells_and_only_for_regressions(under, using):
    table = noise(0, is_binary=False, patients=120)[::2]
    findings = run_fit(using(under("bootstrap", table), "linear")).findings
    X, y, gaps = findings.frame.to_numpy(), findings.cohort.y, []
    for rows in findings.plan.training_rows():
        model = LinearRegression().fit(X[rows], y[rows])
        gaps.append(model.score(X[rows], y[rows]) - r2_score(y, model.predict(X)))
    (r2,) = (each for each in findings.optimism if each.measure.key == "r2")
    assert (r2.apparent, r2.optimism) == pytest.approx(
        (LinearRegression().fit(X, y).score(X, y), np.mean(gaps))
    )
    assert run_fit(using(under("bootstrap", table), "grnn")).findings.optimism == ()


def test_nearly_flat_bootstraps_do_not_decide_the_slope(reference, validated, using):
    request = open_source(str(reference("rt_lung1_clinical")[0]))
    request = replace(request, roles=request.roles.with_outcome("deadstatus.event"))
    run = run_fit(using(validated(request, scheme="bootstrap", bootstraps=40), "logistic"))
    assert 0 < find_estimate(run.findings.estimates, "calibration_slope").value < 1.5


@pytest.mark.parametrize("scheme", SCHEMES)
def test_methods_can_be_compared_under_it(scheme, under, sick):
    comparison = run_comparison(under(scheme, sick[:100], sick[100:]), ["lda", "grnn"])
    one, other = (each.held_out for each in comparison.standings.scored.values())
    np.testing.assert_array_equal([one.index, one.fold], [other.index, other.fold])
    assert "has the highest AUC" in comparison.report().cover[1].text


def test_too_many_predictions_are_refused_at_once(under, sick, monkeypatch):
    monkeypatch.setattr("skt_desktop.validation.plan.MOST_PREDICTIONS", 1000)
    with pytest.raises(SettingError, match="So many bootstraps"):
        plan_of(under("bootstrap", sick))
