"""A fitted linear predictor: its terms, and its response along one predictor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.encoding import Encoding
from skt_desktop.learners.estimator import interval_of, rivals
from skt_desktop.learners.regression.design import Block, design_of, spans_of
from skt_desktop.learners.regression.inference import Uncertainty


@dataclass(frozen=True)
class Term:
    """A predictor with its square, or a pair. `means` are those of its `columns` in the design."""

    predictors: tuple[int, ...]
    columns: Integers
    means: Floats
    variance: float


@dataclass(frozen=True)
class Model:
    """`beta` is (the design's columns, scores). `typical` is the mean of the encoded training rows."""

    encoding: Encoding
    blocks: tuple[Block, ...]
    beta: Floats
    uncertainty: Uncertainty | None
    typical: Floats
    intercept: Floats
    terms: tuple[Term, ...]

    @classmethod
    def of(
        cls, encoding: Encoding, X: Floats, blocks: Sequence[Block], beta: Floats, known: Uncertainty | None
    ) -> Model:
        design = design_of(X, blocks)
        means = design.mean(axis=1)
        own: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for block, span in zip(blocks, spans_of(blocks), strict=True):
            own[tuple(sorted(set(block.predictors)))] += span.tolist()
        terms = [
            Term(
                predictors,
                np.array(span),
                means[span],
                float((design[span].T @ beta[span]).var(axis=0).sum()),
            )
            for predictors, span in own.items()
        ]
        terms.sort(key=lambda term: -term.variance)
        return cls(encoding, tuple(blocks), beta, known, X.mean(axis=0), means @ beta, tuple(terms))

    def design(self, frame: pd.DataFrame) -> Floats:
        return design_of(self.encoding.transform(frame), self.blocks)

    def contributions(self, frame: pd.DataFrame) -> Floats:
        design = self.design(frame)
        parts = np.empty((len(frame), len(self.terms), self.beta.shape[1]))
        for j, term in enumerate(self.terms):
            parts[:, j] = (design[term.columns].T - term.means) @ self.beta[term.columns]
        return parts

    def margins(self, design: Floats, scores: Floats) -> Floats:
        """A row has none if it draws on a coefficient that rests on too few patients."""
        margins = self._margins(design, scores)
        if self.uncertainty:
            margins[design[self.uncertainty.rests_on_few].any(axis=0)] = np.nan
        return margins

    def _margins(self, design: Floats, scores: Floats) -> Floats:
        """Half of each 95% interval, by the delta method where there are several classes."""
        if (known := self.uncertainty) is None:
            return np.full_like(scores, np.nan)
        slopes = np.eye(scores.shape[1]) - (softmax(rivals(scores), axis=2) if scores.shape[1] > 1 else 0)
        variances = np.sum(slopes @ known.of_scores(design) * slopes, axis=-1)
        return known.margin * np.sqrt(variances.clip(0))

    def response(self, probes: Floats, predictor: int, *, as_risks: bool) -> tuple[Floats, Floats, Floats]:
        """The predictions and their 95% limits, with every other predictor at its training mean."""
        design = design_of(np.where(self.encoding.owners == predictor, probes, self.typical), self.blocks)
        scores = design.T @ self.beta
        own = [j for term in self.terms if predictor in term.predictors for j in term.columns]
        is_shaky = self.uncertainty is not None and self.uncertainty.rests_on_few[own].any()
        margins = np.full_like(scores, np.nan) if is_shaky else self._margins(design, scores)
        return interval_of(scores, margins, as_risks=as_risks)
