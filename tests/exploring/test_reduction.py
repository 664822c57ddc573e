"""Components as a step inside the folds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skt_desktop import ComponentsClassifier, LogisticClassifier
from skt_desktop.cli import main
from skt_desktop.core.errors import SettingError
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import check_against_chance, check_stability


def test_the_components_are_found_afresh_in_each_fold(request_for, using):
    random = np.random.default_rng(0)
    X = random.normal(size=(90, 8)) @ random.normal(size=(8, 8))
    y = X[:, 0] + random.normal(size=90) * 3
    request = request_for(pd.DataFrame(X).add_prefix("x").assign(y=y), outcome="y")
    held_out = run_fit(
        using(request, "linear", inputs="pca", n_components=3, penalty="none")
    ).findings.held_out
    rows, peer = held_out.index, make_pipeline(StandardScaler(), PCA(3), LinearRegression())
    expected = cross_val_predict(peer, X[rows], y[rows], cv=PredefinedSplit(held_out.fold))
    np.testing.assert_allclose(held_out.predicted, expected, atol=1e-6)


def test_kernel_components_let_a_straight_model_part_rings():
    X, y = make_circles(400, factor=0.4, noise=0.08, random_state=0)
    model = ComponentsClassifier(LogisticClassifier(), inputs="kernel-pca").fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.97


def test_every_learner_takes_them_and_its_report_says_so(request_for, graded, using, learner):
    run = run_fit(using(request_for(graded, outcome="grade"), learner, inputs="pca", n_components=3))
    assert run.findings.estimates[0].value > 0.7
    assert run.findings.importance.predictors[0] == "dose"
    assert "--set inputs=pca --set n_components=3" in " ".join(run.command().options)
    assert "Learn from: PCA components; Components: 3" in str(run.results.model[-1])


def test_the_further_checks_and_the_bootstrap_work_on_them(binary_run, using, validated):
    request = validated(
        using(binary_run.request, "logistic", inputs="kernel-pca"), scheme="bootstrap", bootstraps=25
    )
    run = check_stability(run_fit(request), count=20)
    assert (run.findings.stability.failed, run.findings.optimism) == (0, ())
    run = check_against_chance(run_fit(replace(request, validation=binary_run.request.validation)), count=19)
    assert run.findings.permutation.p == 0.05


def test_a_predictor_cannot_be_forced_in_beside_them(binary_run, using):
    with pytest.raises(SettingError, match="learn from components"):
        run_fit(using(binary_run.request, "supanova", inputs="pca", always_include=("age",)))


def test_one_learner_of_a_comparison_can_take_them(tmp_path, capsys):
    options = "example:iris --learner lda --learner som --set lda.inputs=pca --set lda.n_components=1 --out"
    assert main(["fit", *options.split(), str(tmp_path)]) == 0
    settings = pd.read_csv(tmp_path / "run.csv")
    assert settings[settings.iloc[:, 1] == "PCA components"]["learner"].tolist() == ["lda"]
