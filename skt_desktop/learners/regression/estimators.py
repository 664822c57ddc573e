"""Logistic and linear regression as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import Amount, Choice, Predictors
from skt_desktop.learners.encoding import learn_encoding
from skt_desktop.learners.estimator import Classifier, Regressor, Training
from skt_desktop.learners.inputs import find_columns
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.regression import fitting
from skt_desktop.learners.regression.coefficients import coefficients_of
from skt_desktop.learners.regression.design import Block, candidate_blocks, spans_of
from skt_desktop.learners.regression.inference import ratio_tests, wald_test
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.learners.regression.model import Model
from skt_desktop.learners.regression.stepwise import Rule
from skt_desktop.learners.repeats import row_weights

DIRECTIONS = ("forward", "backward", "both")
_PENALTY_HELP = (
    "A penalty shrinks the coefficients, so that a model of few patients predicts better. Ridge keeps every "
    "predictor, and lasso drops some; neither gives p-values. Automatic is none after stepwise selection or "
    f"with {fitting.EVENTS_PER_COEFFICIENT} {{}} for each coefficient, and otherwise ridge."
)


@dataclass(eq=False, repr=False)
class Regression(LinearPredictor):
    records = (fitting.Step,)

    stepwise: Annotated[
        str,
        Choice(
            "Stepwise",
            "Forward adds the best term, one at a time, while that helps. Backward starts with all, and "
            "removes the weakest. Both adds as forward does, and may remove a term that no longer helps.",
            options=("none", *DIRECTIONS),
        ),
    ] = "none"
    criterion: Annotated[
        str,
        Choice(
            "Select by",
            "What a term must improve. AIC admits one at about p < 0.16; BIC is stricter, and gives a "
            "shorter model.",
            options=("aic", "bic", "p-value"),
            captions={"aic": "AIC", "bic": "BIC"},
            only_if=("stepwise", *DIRECTIONS),
        ),
    ] = "aic"
    p_enter: Annotated[
        float,
        Amount(
            "p to enter",
            "A term enters with a p-value below this.",
            1e-9,
            1,
            advanced=True,
            only_if=("criterion", "p-value"),
        ),
    ] = 0.05
    p_remove: Annotated[
        float,
        Amount(
            "p to remove",
            "A term leaves with a p-value above this.",
            1e-9,
            1,
            advanced=True,
            only_if=("criterion", "p-value"),
        ),
    ] = 0.1
    always_include: Annotated[
        Sequence[str | int],
        Predictors(
            "Always include",
            "Predictors that stay in the model whether or not they help, such as the dose or a known "
            "confounder.",
            advanced=True,
            only_if=("stepwise", *DIRECTIONS),
        ),
    ] = ()
    squares: Annotated[
        str,
        Choice(
            "Squares", "With its square, a number’s effect may bend.", options=("no", "yes"), advanced=True
        ),
    ] = "no"
    interactions: Annotated[
        str,
        Choice(
            "Interactions",
            "With pairs, each two predictors get a cross term, so that the effect of one may depend on the "
            "other.",
            options=("none", "pairs"),
            advanced=True,
        ),
    ] = "none"
    penalty: Annotated[
        str,
        Choice(
            "Penalty",
            _PENALTY_HELP.format("patients"),
            options=("auto", "none", "ridge", "lasso"),
            captions={"auto": "automatic"},
        ),
    ] = "auto"
    strength: Annotated[
        float | None,
        Amount(
            "Strength",
            "The higher, the more the coefficients shrink. Tuned, it is what best predicts patients who "
            "were set aside.",
            low=1e-4,
            high=1e12,
            automatic="Tuned",
            advanced=True,
            only_if=("penalty", "ridge", "lasso"),
        ),
    ] = None

    def term_tests(self, X: Any, y: Any, monitor: Monitor = UNWATCHED) -> pd.DataFrame:
        """A test of each whole term, given the rows that the model was fitted to.

        It is the likelihood ratio's chi-squared, or F for a continuous outcome. Where patients have several
        rows it is Wald's F, from the robust covariance. A ridge or lasso fit has no tests, and gives NaN.
        """
        frame, model = self._checked(X), self.model_
        spans, variant = spans_of(model.blocks), self.account_.variant
        if variant not in (fitting.PLAIN, fitting.FIRTH):
            tests = [(np.nan, np.nan)] * len(spans)
        elif model.uncertainty.is_robust:
            tests = [wald_test(model.beta, span, model.uncertainty) for span in spans]
        else:
            design = model.design(frame)
            problem = Problem.of(Training(frame, (), *self._coded(y), None), design.T)
            tests = ratio_tests(design, spans, problem, is_firth=variant == fitting.FIRTH, monitor=monitor)
        table = pd.DataFrame(tests, index=pd.Index(self.blocks_, name="term"), columns=["statistic", "p"])
        table.insert(1, "df", [len(span) * max(model.beta.shape[1] - 1, 1) for span in spans])
        return table

    def _fit_terms(self, training: Training, monitor: Monitor) -> Model:
        monitor.report(0, "preparing")
        encoding = learn_encoding(training.frame, with_references=True, monitor=monitor)
        problem = Problem.of(training, encoding.transform(training.frame))
        blocks = candidate_blocks(
            encoding, problem.X, squares=self.squares == "yes", pairs=self.interactions == "pairs"
        )
        self.steps_: list[fitting.Step] = []
        self.settled_: dict[str, object] = {}
        if self.stepwise != "none":
            forced = find_columns(self.always_include, training.names)
            if forced and self.penalty == "lasso":
                raise SettingError(
                    "The lasso could drop a predictor that is always included. Choose another penalty."
                )
            blocks, self.steps_ = fitting.select(
                problem, blocks, training.names, forced, self._rule(problem), monitor.part(0.02, 0.8)
            )
        fit = self._fit_blocks(problem, blocks, training.names, monitor.part(0.8 if self.steps_ else 0.03, 1))
        model = Model.of(encoding, problem.X, fit.blocks, fit.beta, fit.uncertainty)
        self.account_ = fit.account
        self.blocks_ = [block.name(training.names) for block in fit.blocks]
        has_tests = fit.account.variant in (fitting.PLAIN, fitting.FIRTH)
        self.coefficients_ = coefficients_of(model, training.names, with_p=has_tests)
        return model

    def _rule(self, problem: Problem) -> Rule:
        if (self.stepwise, self.criterion) == ("both", "p-value") and self.p_enter > self.p_remove:
            raise SettingError(
                "'p_enter' is above 'p_remove', so a term would enter and leave by turns. Lower it."
            )
        rows = float(row_weights(problem.y, problem.patients).sum())
        return Rule(self.stepwise, self.criterion, self.p_enter, self.p_remove, rows, most=int(rows / 2))

    def _fit_blocks(
        self, problem: Problem, blocks: list[Block], names: Sequence[str], monitor: Monitor
    ) -> fitting.Fit:
        penalty, notes, strength = self.penalty, [], self.strength
        if not blocks or (penalty == "auto" and self.stepwise != "none"):
            penalty = "none"
        elif penalty == "auto":
            penalty, why = fitting.automatic_penalty(problem, blocks)
            notes, strength = [why], None
            self.settled_ = {"penalty": penalty, "strength": None}
        if penalty in ("none", "firth"):
            fit = fitting.fit_unshrunk(problem, blocks, names, is_firth=penalty == "firth", monitor=monitor)
        else:
            fit = (fitting.fit_ridge if penalty == "ridge" else fitting.fit_lasso)(
                problem, blocks, strength, monitor
            )
        return fitting.noting(fit, *notes)


@dataclass(eq=False, repr=False)
class LogisticClassifier(Classifier, Regression):
    """Logistic regression, which is multinomial for three or more classes.

    `X` may hold numbers, text categories and gaps. After `fit`, `summary()` is the coefficient table,
    `steps_` lists what stepwise selection did, and `account_` says which penalty was used, and why.
    """

    penalty: Annotated[
        str,
        Choice(
            "Penalty",
            _PENALTY_HELP.format("events")
            + " Firth’s is slight and gives p-values. It replaces none where the classes are separated.",
            options=("auto", "none", "firth", "ridge", "lasso"),
            captions={"auto": "automatic", "firth": "Firth"},
        ),
    ] = "auto"


class LinearRegressor(Regressor, Regression):
    """Linear regression. It takes the same inputs, and has the same attributes, as `LogisticClassifier`."""
