"""The checks of the learners. Each is a validated run, as Run or `skt fit` makes it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from skt_desktop.learners.registry import LEARNERS
from skt_desktop.selftest import known
from skt_desktop.selftest.bench import (
    GRADE,
    GRNN,
    KINDS,
    LINEAR,
    LOGISTIC,
    SCORE,
    SUPANOVA,
    TOXICITY,
    Bench,
    Trial,
    digest,
    rms,
)
from skt_desktop.selftest.check import Check, Value
from skt_desktop.workflows.fit import run_fit

ROUNDING = 1e-6
ITERATED = 1e-4
"""For a fit that stops near its optimum."""
SUPPORT_VECTORS = 0.01
"""LIBSVM stops when the margins are right to about 0.001 standard deviations."""
TRUTHS = {TOXICITY: "true_risk", SCORE: "true_score"}
BY_FORMULA = "The Nadaraya–Watson formula, in R"


def _check(
    name: str,
    trial: Trial,
    source: str,
    expected: Value,
    find: Callable[[Trial, Bench], Any],
    tolerance: float,
) -> Check:
    learner = LEARNERS[trial.learner]
    estimator = learner.estimators[KINDS[trial.outcome]]
    return Check(
        f"{learner.label}: {name}", source, expected, partial(find, trial), tolerance, covers=estimator
    )


def _like_r(trial: Trial, source: str, expected: Value, tolerance: float = ROUNDING, form: str = "") -> Check:
    noun = "risks" if trial.outcome == TOXICITY else "amounts"
    return _check(f"{noun} {form}".strip(), trial, source, expected, _predictions, tolerance)


def _near_truth(trial: Trial, tolerance: float, form: str = "") -> Check:
    noun = "risks" if trial.outcome == TOXICITY else "amounts"
    return _check(
        f"{form}distance from the true {noun}", trial, "The simulated truth", (0,), _distance, tolerance
    )


def _predictions(trial: Trial, bench: Bench) -> list[float]:
    return digest(bench.held_out(trial), bench.column(trial.outcome))


def _distance(trial: Trial, bench: Bench) -> float:
    return rms(bench.held_out(trial) - bench.column(TRUTHS[trial.outcome]))


def _summary(column: str, trial: Trial, bench: Bench) -> Any:
    return bench.run(trial).findings.model.summary()[column]


def _first_risks(trial: Trial, bench: Bench) -> Any:
    findings = bench.run(trial).findings
    return findings.model.predict_proba(findings.frame)[0]


def _margins(trial: Trial, bench: Bench) -> Any:
    """In standard deviations, which undoes the calibration that SKT adds."""
    findings = bench.run(trial).findings
    scores = findings.model.decision_function(findings.frame)
    return ((scores - scores.mean()) / scores.std())[:4]


def _strongest_terms(trial: Trial, bench: Bench) -> str:
    return ", ".join(" × ".join(term) for term in bench.run(trial).findings.model.terms_[:3])


def _iris_discriminants(bench: Bench) -> Any:
    request = bench.open("example:iris").using("lda")
    request = replace(request, settings={**request.settings, "shrinkage": 0.0})
    return run_fit(request, bench.monitor).findings.model.axis_shares_


def _linear(**settings: Any) -> Trial:
    return replace(LINEAR, settings=settings)


FIRST_TRIALS = {
    trial.learner: trial
    for trial in [
        SUPANOVA,
        Trial("supanova-2006", TOXICITY),
        LOGISTIC,
        LINEAR,
        Trial("lda", TOXICITY, {"shrinkage": 0.0}),
        Trial("ffnn", TOXICITY),
        GRNN,
        Trial("svm", TOXICITY, {"cost": 1.0, "width": 2.0}),
        # A map gives an idle predictor as much weight as any other.
        Trial("som", TOXICITY, predictors=("dose", "age")),
    ]
}
_AMOUNTS = {name: replace(trial, outcome=SCORE) for name, trial in FIRST_TRIALS.items()}
_ON_COMPONENTS = Trial("logistic", TOXICITY, {"inputs": "pca", "n_components": 2}, ("dose", "age", "volume"))

CHECKS = (
    _near_truth(SUPANOVA, 0.12),
    _near_truth(_AMOUNTS["supanova"], 0.6),
    _check(
        "strongest terms", _AMOUNTS["supanova"], "The simulated truth", "dose, age, sex", _strongest_terms, 0
    ),
    _near_truth(FIRST_TRIALS["supanova-2006"], 0.16),
    _near_truth(_AMOUNTS["supanova-2006"], 1),
    _like_r(LOGISTIC, "R’s glm", known.LOGISTIC),
    _check(
        "coefficients",
        LOGISTIC,
        "R’s glm",
        known.LOGISTIC_COEFFICIENTS,
        partial(_summary, "estimate"),
        ROUNDING,
    ),
    _check("standard errors", LOGISTIC, "R’s glm", known.LOGISTIC_ERRORS, partial(_summary, "se"), ROUNDING),
    _check(
        "risks of three classes",
        Trial("logistic", GRADE),
        "R’s nnet::multinom",
        known.MULTINOMIAL,
        _first_risks,
        ITERATED,
    ),
    _like_r(_ON_COMPONENTS, "R’s prcomp and glm", known.ON_COMPONENTS, form="from two components"),
    _like_r(LINEAR, "R’s lm", known.LINEAR),
    _like_r(_linear(penalty="ridge", strength=20.0), "The ridge formula, in R", known.RIDGE, form="by ridge"),
    _like_r(_linear(penalty="lasso", strength=20.0), "R’s glmnet", known.LASSO, ITERATED, "by the lasso"),
    _check(
        "stepwise coefficients",
        _linear(stepwise="backward", criterion="bic"),
        "R’s step",
        known.STEPWISE,
        partial(_summary, "estimate"),
        ROUNDING,
    ),
    _like_r(FIRST_TRIALS["lda"], "R’s MASS::lda", known.LDA),
    Check("LDA: the iris axes’ shares", "R’s MASS::lda", known.LDA_SHARES, _iris_discriminants, ROUNDING),
    _near_truth(FIRST_TRIALS["ffnn"], 0.16),
    _near_truth(_AMOUNTS["ffnn"], 1),
    _like_r(GRNN, BY_FORMULA, known.GRNN_RISKS),
    _like_r(_AMOUNTS["grnn"], BY_FORMULA, known.GRNN_AMOUNTS),
    _check("margins", FIRST_TRIALS["svm"], "R’s kernlab::ksvm", known.SVM_MARGINS, _margins, SUPPORT_VECTORS),
    _like_r(_AMOUNTS["svm"], "R’s kernlab::ksvm", known.SVM_AMOUNTS, 3 * SUPPORT_VECTORS),
    _near_truth(Trial("svm", SCORE, {"cost": 3.0}), 1.5, "with a tuned width, "),
    _near_truth(FIRST_TRIALS["som"], 0.16),
    _near_truth(_AMOUNTS["som"], 2.5),
)
