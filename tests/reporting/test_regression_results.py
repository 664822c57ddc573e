"""What the reports show of a regression, of LDA, and of models that cannot be read."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.inspection import partial_dependence

from skt_desktop import GrnnClassifier
from skt_desktop.core.marks import Band, Spans
from skt_desktop.core.report import Figures, Paragraph, Table
from skt_desktop.reporting.csv_files import METHOD_FILES
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.halfway import halfway_points
from skt_desktop.reporting.plot_data import figure_table
from skt_desktop.workflows.fit import run_fit


@pytest.fixture
def run_of(request_for, clinic, graded, using):
    def run(learner, outcome="status", columns=("dose", "age", "sex"), **settings):
        table = clinic.assign(grade=graded["grade"])[[*columns, outcome]]
        roles = {"event": "Sick"} if outcome == "status" else {}
        return run_fit(using(request_for(table, outcome=outcome, **roles), learner, **settings))

    return run


def blocks(run, title, kind):
    found = [b for section in run.results.model if section.title.startswith(title) for b in section.blocks]
    return [block for block in found if isinstance(block, kind)]


def figure(run, title):
    return blocks(run, title, Figures)[0].figures[0]


def by_hand(text, frame):
    """Works a written sum out for each row, as a reader would."""
    formula = (
        text.split(" = ", 1)[1].replace("\u00a0", " ").replace("−", "-").replace("×", "*").replace("²", "**2")
    )
    formula = re.sub(r"\[(\w+) = (\w+)\]", r"(\1 == '\2')", formula).replace("[age is missing]", "gap")
    known = frame.assign(age=frame["age"].fillna(frame["age"].median()), gap=frame["age"].isna())
    return np.broadcast_to(eval(formula, dict(known.items())), len(frame))


@pytest.mark.parametrize("settings", [{}, {"squares": "yes", "interactions": "pairs"}, {"penalty": "lasso"}])
def test_the_written_equation_gives_the_models_predictions(settings, run_of):
    run = run_of("logistic", **settings)
    model, frame, (first, *_, conventions) = (
        run.findings.model,
        run.findings.frame,
        blocks(run, "Equation", Paragraph),
    )
    np.testing.assert_allclose(expit(by_hand(first.text, frame)), model.predict_proba(frame)[:, 1], atol=1e-3)
    assert f"{frame['age'].median():g} for age" in conventions.text
    run = run_of("linear", "score", **settings)
    np.testing.assert_allclose(
        by_hand(blocks(run, "Equation", Paragraph)[0].text, frame),
        run.findings.model.predict(frame),
        atol=0.01,
    )


@pytest.mark.parametrize("learner", ["logistic", "lda"])
def test_the_equations_of_several_classes_give_their_risks(learner, run_of):
    run = run_of(learner, "grade")
    scores = [by_hand(line.text, run.findings.frame) for line in blocks(run, "Equation", Paragraph)[:3]]
    np.testing.assert_allclose(
        softmax(scores, axis=0).T, run.findings.model.predict_proba(run.findings.frame), atol=2e-3
    )
    assert "severe against mild" in METHOD_FILES["coefficients.csv"](run.findings)["class"].tolist()


def test_the_equation_says_what_to_take_for_a_rare_gap_and_flags_move_by_one(clinic, request_for, using):
    table = clinic[["sex", "status"]].assign(
        high=1 * (clinic["dose"] > 40), side=1 + (clinic.index % 12 == 0)
    )
    table.loc[0, "sex"] = None
    run = run_fit(using(request_for(table, outcome="status", event="Sick"), "logistic", interactions="pairs"))
    assert (
        f"take {(table['sex'] == 'male').sum() / 159:.3f} for [sex = male]"
        in blocks(run, "Equation", Paragraph)[-1].text
    )
    assert "per" not in " ".join(figure(run, "Coefficients").y.categories)


def test_a_category_that_looks_like_a_formula_stays_text_among_the_numbers(clinic, request_for, using):
    table = clinic[["dose", "sex", "score"]].replace({"male": "=cmd"})
    run = run_fit(using(request_for(table, outcome="score"), "linear"))
    assert b",'=cmd," in csv_bytes(METHOD_FILES["responses.csv"](run.findings))


def test_risks_that_only_rank_the_patients_are_called_so(run_of):
    assert (
        "no more accurate than giving everyone the average"
        in run_of("grnn", sigma=1000).results.overview.cautions[0]
    )


def test_the_table_the_forest_plot_and_the_file_agree(run_of):
    run = run_of("logistic")
    saved = METHOD_FILES["coefficients.csv"](run.findings).set_index("term")
    line, (table,) = saved.loc["[sex = male]"], blocks(run, "Coefficients", Table)
    assert line["reference"] == "female"
    assert table.rows[-1][0] == "sex: male vs female"
    assert table.rows[-1][3] == "{odds_ratio:.2f} ({odds_low:.2f} to {odds_high:.2f})".format(**line)
    drawn = figure_table(figure(run, "Coefficients")).set_index("y: name")
    np.testing.assert_allclose(
        drawn.loc["dose, per 10", ["low", "high"]].astype(float),
        saved.loc["dose", ["odds_low", "odds_high"]].astype(float) ** 10,
    )


def test_p_values_are_called_optimistic_after_selection_alone(run_of):
    assert "optimistic" not in repr(run_of("logistic").results.model)
    run = run_of("logistic", stepwise="both", always_include=("age",))
    for title in ("Coefficients", "Terms", "Stepwise"):
        assert "p (optimistic)" in blocks(run, title, Table)[0].header
    assert {row[0]: row[-1] for row in blocks(run, "Terms", Table)[0].rows} == {
        "dose": "5 of 5",
        "age": "always included",
        "sex": "5 of 5",
    }


def test_the_50_percent_point_and_its_interval_are_fiellers(run_of):
    run = run_of("logistic", columns=["dose"])
    model, dose = run.findings.model, run.findings.frame["dose"].to_numpy()
    (a, b), risks = model.summary()["estimate"], model.predict_proba(run.findings.frame)[:, 1]
    design = np.array([np.ones(160), dose])
    v = 1.959964**2 * np.linalg.inv(design * (risks * (1 - risks)) @ design.T)
    low, high = np.sort(np.roots([b * b - v[1, 1], 2 * (a * b - v[0, 1]), a * a - v[0, 0]]))
    (point,) = halfway_points(model, run.findings.frame["dose"])
    assert (point.value, point.low, point.high) == pytest.approx((-a / b, low, high), abs=0.01)
    (curve,) = run.results.effects
    assert curve.note.startswith(f"50% at {-a / b:.1f} (95% CI {low:.1f} to {high:.1f}).")
    assert curve.note.endswith(f"γ50 is {-a / 4:#.3g}.")
    marks = {mark.key: mark for mark in curve.marks}
    np.testing.assert_allclose(marks["Risk"].y, expit(a + b * marks["Risk"].x))
    assert isinstance(marks["95% band"], Band)
    assert "rate" in marks
    (beyond,) = halfway_points(model, pd.Series([10.0, 20, 30], name="dose"))
    assert (beyond.is_extrapolated, beyond.value) == (True, pytest.approx(-a / b))


def test_the_s_shaped_response_shows_held_out_rates(run_of):
    run = run_of("logistic")
    curve, rates, events, _ = next(
        each for each in run.report().figures() if each.title == "S-shaped response"
    ).marks
    np.testing.assert_allclose(curve.y, expit(curve.x))
    held_out = run.findings.held_out
    np.testing.assert_allclose(expit(events.x), held_out.predicted[events.rows])
    np.testing.assert_allclose(
        rates.y, held_out.cohort.y[np.argsort(held_out.predicted)].reshape(5, 32).mean(axis=1)
    )
    assert (rates.limits[0] <= rates.y).all()


def test_a_selection_that_keeps_nothing_says_so(request_for, using):
    request = request_for(pd.DataFrame({"x": [1, 1, 2, 2] * 21, "y": [0, 1] * 42}), outcome="y")
    results = run_fit(using(request, "logistic", stepwise="forward")).results
    assert results.overview.text.startswith("No predictor helped")
    assert results.effects_guide.startswith("No predictor helped")


def test_the_projection_has_every_patient(run_of):
    for outcome, axis in [("status", "status"), ("grade", "Discriminant 2")]:
        drawn = figure(run_of("lda", outcome), "Projection")
        assert drawn.y.label.startswith(axis)
        assert sorted(np.concatenate([mark.rows for mark in drawn.marks])) == [*range(160)]


def test_partial_dependence_is_scikit_learns(clinic):
    X, y = clinic[["dose", "age", "sex"]], clinic["status"]
    model = GrnnClassifier().fit(X, y)
    for name in ("dose", "sex"):
        expected = partial_dependence(
            model, X, [name], categorical_features=["sex"], grid_resolution=5, response_method="predict_proba"
        )
        found = model.partial_dependence(X, name, expected["grid_values"][0])
        np.testing.assert_allclose(found.values.T, expected["average"])


@pytest.mark.parametrize(
    ("learner", "title"), [("grnn", "Tuning curve"), ("svm", "Tuning map"), ("ffnn", "Tuning map")]
)
def test_an_unreadable_model_shows_its_importance_dependence_and_tuning(learner, title, run_of):
    run = run_of(learner)
    assert run.results.overview.figures[2].y.categories[0] == run.results.effects[0].title == "dose"
    assert isinstance(next(each for each in run.results.effects if each.title == "sex").marks[0], Spans)
    assert figure(run, "Tuning").title == title
    tried = METHOD_FILES["tuning.csv"](run.findings)
    assert tried.query("chosen == 'yes'")["error"].tolist() == [tried["error"].min()]


def test_a_fit_that_was_cut_short_says_so_on_the_first_page(run_of):
    assert (
        "stopped before it converged in the final model and 5 folds. Allow more"
        in run_of("ffnn", epochs=3).report().cover[2].text
    )
