"""A fitted linear predictor: its terms, and its response along one predictor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.encoding import Encoding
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

    def response(self, probes: Floats, predictor: int, *, as_risks: bool) -> tuple[Floats, Floats, Floats]:
        """The predictions and their 95% limits, with every other predictor at its training mean.

        A risk's limits are worked out on its log-odds, by the delta method where there are several classes.
        """
        X = np.where(self.encoding.owners == predictor, probes, self.typical)
        design = design_of(X, self.blocks)
        scores, count = design.T @ self.beta, self.beta.shape[1]
        slopes = np.broadcast_to(np.eye(count), (len(X), count, count))
        if count > 1:
            others = np.where(slopes == 1, -np.inf, scores[:, None])
            rest = logsumexp(others, axis=2)
            scores, slopes = scores - rest, slopes - np.exp(others - rest[..., None])
        margins = np.full_like(scores, np.nan)
        own = [j for term in self.terms if predictor in term.predictors for j in term.columns]
        if (known := self.uncertainty) and not known.rests_on_few[own].any():
            variances = np.einsum("iks,ist,ikt->ik", slopes, known.of_scores(design), slopes)
            margins = known.margin * np.sqrt(variances.clip(0))
        values, low, high = scores, scores - margins, scores + margins
        return (expit(values), expit(low), expit(high)) if as_risks else (values, low, high)
