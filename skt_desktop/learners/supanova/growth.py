"""Step S1: fit all main effects, then add interactions and detail for as long as the evidence asks."""

from collections.abc import Collection

import numpy as np

from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.likelihood import Outcome
from skt_desktop.learners.supanova.basis import Basis, Curves, Part
from skt_desktop.learners.supanova.dense import DenseFit
from skt_desktop.learners.supanova.design import Design, summing_matrix
from skt_desktop.learners.supanova.detail import offer_detail
from skt_desktop.learners.supanova.evidence import Parts
from skt_desktop.learners.supanova.functions import Block
from skt_desktop.learners.supanova.interactions import offer_pairs, offer_triples
from skt_desktop.learners.supanova.offers import Accepted, Offers, appraise
from skt_desktop.learners.supanova.scales import WIDTH
from skt_desktop.learners.supanova.shapes import Shapes, learn_shapes

MAIN_STEPS = 25
ROUND_STEPS = 8
LEAST_SHARE_OF_BEST = 0.1
LEAST_PROFIT_PER_ROW = 5e-4


class Growth:
    """The design holds the intercept, then `curves`, then `blocks`."""

    def __init__(
        self,
        basis: Basis,
        outcome: Outcome,
        curves: Curves,
        most_cosines: int,
        forced: Collection[int],
        monitor: Monitor,
    ) -> None:
        self.basis, self.curves, self.most_cosines = basis, curves, most_cosines
        self.blocks: list[tuple[Block, slice]] = []
        design = Design.constant(basis.places, basis.rows, monitor)
        design.extend(lambda places: [places.read(curves.predictors, curves.tables[:, None])[:, 0]])
        self.dense = DenseFit(outcome, design, _first_parts(curves, basis.count, forced))
        self.dense.learn(MAIN_STEPS)

    def grow(self, order: int) -> bool:
        """Add the best blocks on offer and refit. False where they gained too little to look for more."""
        accepted = [each for offers in self._offers(order) for each in appraise(offers, self.dense)]
        if not (chosen := _without_rivals(accepted)):
            return False
        end = len(self.dense.design)
        self.dense.design.extend(lambda places: [each.block.values(places) for each in chosen])
        for each in chosen:
            self.blocks.append((each.block, slice(end, end := end + each.block.size)))
        self.dense.parts.add(
            [each.block.size for each in chosen],
            [each.variance for each in chosen],
            [each.price for each in chosen],
        )
        self.dense.learn(ROUND_STEPS)
        return sum(each.profit for each in chosen) > LEAST_PROFIT_PER_ROW * self.dense.outcome.rows

    def _offers(self, order: int) -> list[Offers]:
        shapes = self._shapes()
        terms = list(dict.fromkeys(block.predictors for block, _ in self.blocks))
        pairs = shapes.ranks_of(terms, 2)
        offers = []
        if order >= 2:
            offers.append(offer_pairs(self.dense, shapes, sum(len(term) > 1 for term in terms)))
        if order >= 3 and self.basis.count >= 3:
            offers.append(offer_triples(self.dense, shapes, pairs))
        if self.most_cosines:
            offers += offer_detail(
                self.dense, self.basis, shapes, pairs, self.curves.cosines, self.most_cosines
            )
        return offers

    def _shapes(self) -> Shapes:
        b, curves, count = self.dense.coefficients, self.curves, self.basis.count
        summing = summing_matrix(curves.predictors, b[1 : 1 + len(curves.tables)], count)
        effects = (summing @ curves.tables).reshape(count, -1, WIDTH)
        for block, functions in self.blocks:
            if len(block.predictors) == 1:
                effects[block.predictors] += b[functions].T @ block.tables[0]
        return learn_shapes(self.basis, effects, self.dense.ridge.row_weights, self.most_cosines)


def _first_parts(curves: Curves, count: int, forced: Collection[int]) -> Parts:
    """All predictors start with a variance of about 1 between them, and a tenth as much for their curves."""
    keys = curves.kinds * count + curves.predictors
    edges = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    kinds, predictors = curves.kinds[edges[:-1]], curves.predictors[edges[:-1]]
    is_forced = np.zeros(count, dtype=bool)
    is_forced[list(forced)] = True
    variances = np.where(kinds == Part.CURVED, 0.1, 1.0) / count
    return Parts(
        np.diff(edges), kinds, variances, np.flatnonzero(is_forced[predictors] & (kinds == Part.STRAIGHT))
    )


def _without_rivals(accepted: list[Accepted]) -> list[Accepted]:
    """Blocks were tested singly, so a term's second best, and any far behind the best, wait for a retest."""
    accepted = sorted(accepted, key=lambda each: -each.profit)
    chosen: dict[tuple[int, ...], Accepted] = {}
    for each in accepted:
        if each.profit >= LEAST_SHARE_OF_BEST * accepted[0].profit:
            chosen.setdefault(each.block.predictors, each)
    return list(chosen.values())
