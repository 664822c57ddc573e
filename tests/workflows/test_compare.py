"""The comparison, its words and its files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from skt_desktop import GrnnClassifier, LogisticClassifier
from skt_desktop.cli import main
from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Cancelled, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.naming import model_label
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.fit import run_fit


@pytest.fixture
def fit(clinic, save, tmp_path):
    start = ["fit", str(save(clinic.drop(columns="score"))), "--outcome", "status", "--event", "Sick"]
    return lambda options: main([*start, "--out", str(tmp_path / "out"), *options.split()])


def words_of(comparison):
    return comparison.view.headline.blocks[1].text


def test_each_learner_gets_the_folds_and_the_result_that_it_would_get_alone(binary_run):
    comparison = run_comparison(binary_run.request, ["grnn", "logistic", "supanova"])
    for name, run in comparison.runs.items():
        np.testing.assert_array_equal(run.findings.held_out.fold, binary_run.findings.held_out.fold)
        alone = run_fit(binary_run.request.using(name)).findings.held_out
        np.testing.assert_array_equal(run.findings.held_out.predicted, alone.predicted)
        assert all(
            e.interval[0] < e.value < e.interval[1] for e in comparison.standings.scored[name].estimates
        )
    assert [len(each.marks) for each in comparison.view.figures.figures] == [4, 4]


def test_it_says_which_methods_the_data_can_tell_apart(request_for):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(300, 2)), columns=["a", "b"])
    request = request_for(
        table.assign(y=(table["a"] * table["b"] + 0.3 * random.normal(size=300) > 0)), outcome="y"
    )
    words = words_of(run_comparison(request, ["supanova", "logistic", "lda", "ffnn"]))
    assert any(f"cannot tell it apart from {name}," in words for name in ("SUPANOVA", "Neural network"))
    assert any(
        f"better than {names}," in words
        for names in ("LDA and Logistic regression", "Logistic regression and LDA")
    )
    assert "flattered by being picked as the best of 4" in words
    noise = request_for(table.assign(y=np.arange(300) % 2), outcome="y")
    assert "not shown to be better than guessing" in words_of(run_comparison(noise, ["logistic", "grnn"]))


def test_the_table_fills_in_and_a_fault_in_one_learner_loses_no_other(binary_run, monkeypatch):
    monkeypatch.setattr(GrnnClassifier, "_fit_matrix", lambda *_: 1 / 0)
    views, steps = [], []
    comparison = run_comparison(
        binary_run.request, ["ffnn", "grnn", "lda"], Monitor(steps.append, views.append)
    )
    states = [[row[1].split("\n")[0] for row in view.headline.blocks[2].rows] for view in views]
    assert states[0] == ["running…", "waiting", "waiting"]
    assert states[2][1:] == ["failed", "running…"]
    assert list(comparison.runs) == ["ffnn", "lda"]
    assert "GRNN failed. SKT met a fault" in comparison.view.headline.blocks[3].items[0]
    assert np.diff([each.fraction for each in steps]).min() > -1e-12
    with pytest.raises(SktError, match="No method could be fitted"):
        run_comparison(binary_run.request, ["grnn", "linear"])


def test_a_wide_tables_report_leads_with_each_models_predictors_and_doubts_them(request_for, using):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 32)).round(2)).add_prefix("x")
    request = request_for(table.assign(y=np.arange(60) % 2), outcome="y")
    comparison = run_comparison(using(request, "logistic", stepwise="forward"), ["logistic", "lda"])
    report, findings = comparison.report(), comparison.runs["logistic"].findings
    rows = next(each for each in report.sections if each.title == "Cohort table").blocks[1].rows
    used = [name for (name,) in findings.model.terms_]
    assert {row[0].split("\n")[0] for row in rows[: len(used)]} == set(used)
    assert any(
        each.startswith(f"{findings.label}: ") and "stand in for a similar predictor" in each
        for each in report.cover[-3].items
    )


@pytest.mark.parametrize(
    ("settings", "traits"),
    [({}, ""), ({"penalty": "none"}, " (no penalty)"), ({"stepwise": "forward"}, " (forward)")],
)
def test_a_run_is_named_by_what_departs_from_the_defaults(settings, traits, clinic):
    X, y = clinic[["dose", "age"]], clinic["status"]
    model = LogisticClassifier(**settings).fit(X, y)
    assert model_label("Logistic", model, OutcomeKind.BINARY) == f"Logistic{traits}"
    assert model_label("Logistic", LogisticClassifier().fit(X[:30], y[:30]), OutcomeKind.BINARY).endswith(
        "(ridge)"
    )


def test_stop_is_no_learners_failure(binary_run):
    monitor = Monitor(lambda progress: "GRNN" in progress.stage and monitor.stop.set())
    with pytest.raises(Cancelled):
        run_comparison(binary_run.request, ["lda", "grnn"], monitor)


def test_only_a_current_run_is_reused_and_only_a_compared_setting_dates_it(binary_run):
    request, known = binary_run.request, {"supanova": binary_run}
    comparison = run_comparison(request, ["supanova", "lda"], known=known)
    assert comparison.runs["supanova"] is binary_run
    changed = replace(request, settings={**request.settings, "max_terms": 1}).using("lda")
    assert run_comparison(changed, ["supanova", "lda"], known=known).runs[
        "supanova"
    ].findings.model.terms_ == [("dose",)]
    assert not comparison.answers(changed)
    other = request.using("grnn")
    assert comparison.answers(replace(other, settings={**other.settings, "sigma": 2.0}))


@pytest.mark.parametrize("outcome", ["score", "grade"])
def test_other_outcomes_are_compared_too(outcome, clinic, graded, request_for):
    table = clinic.assign(grade=graded["grade"])[["dose", "age", "sex", outcome]]
    comparison = run_comparison(request_for(table, outcome=outcome), ["supanova", "grnn"])
    assert words_of(comparison).startswith(
        "SUPANOVA has the " + ("lowest RMSE" if outcome == "score" else "highest mean AUC")
    )
    if outcome == "grade":
        curve = comparison.view.figures.figures[0].marks[1]
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(
            comparison.standings.scored[curve.key].estimates[0].value, abs=0.002
        )


def test_the_command_line_compares_and_a_later_fit_leaves_none_of_it(fit, tmp_path, capsys, pdf_text):
    options = (
        "--learner supanova --learner logistic --learner linear --set interactions=none --set "
        "logistic.stepwise=both"
    )
    assert fit(options) == 0
    printed = capsys.readouterr().out
    assert "Linear regression failed. Linear regression needs" in printed
    assert "Logistic regression ran with Stepwise = both." in printed
    read = {path.stem: pd.read_csv(path) for path in (tmp_path / "out").glob("*.csv")}
    assert read["metrics"].groupby("learner")["low"].count().to_dict() == {"logistic": 11, "supanova": 11}
    assert read["predictions"].groupby("row")["fold"].agg(
        ["size", "nunique"]
    ).drop_duplicates().to_numpy().tolist() == [[2, 1]]
    assert read["comparison"]["test"].tolist() == ["DeLong", *["bootstrap"] * 5]
    run = read["run"].set_index(["learner", "item"])["value"].to_dict()
    assert (run["supanova", "Interactions"], run["logistic", "Stepwise"]) == ("none", "both")
    assert ("linear", "Failed") in run
    text = pdf_text(tmp_path / "out/report.pdf")
    for expected in [
        "status = Sick",
        "flattered",
        "DeLong",
        "Logistic regression (stepwise both ways) · Equation",
        "not a certified",
    ]:
        assert expected in text
    assert fit("--learner supanova") == 0
    assert pd.read_csv(tmp_path / "out/comparison.csv").empty
    assert pd.read_csv(tmp_path / "out/coefficients.csv").empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--learner logistic --set criterion=bic", "applies only where 'stepwise'"),
        ("--learner svm --set epsilon=1", "does not apply to this kind"),
        ("--learner logistic --set stepwise=both --set always_include=age --set penalty=lasso", "could drop"),
        ("--learner svm --set cost=nan", "must be a number from"),
        ("--learner svm --set lda.shrinkage=1", "Add '--learner lda'"),
        ("--learner svm --learner lda --set size=1", "no setting 'size'"),
        ("--learner supanova --learner logistic --set interactions=triples", "For logistic"),
        ("--learner linear", "needs an outcome that is continuous"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(options, message, fit, capsys):
    assert fit(options) == 2
    assert message in capsys.readouterr().err
