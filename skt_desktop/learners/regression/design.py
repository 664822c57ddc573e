"""A regression's columns: the intercept, the encoded predictors, and their squares and products."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import SettingError
from skt_desktop.core.text import TIMES
from skt_desktop.learners.encoding import Encoding, check_cells
from skt_desktop.learners.explanation import MISSING

ONE = -1
"""Stands for the constant 1 among a column's two factors."""
MOST_PRODUCTS = 20_000
ALIASED = 1e-10
"""The share of a column's sum of squares that the earlier columns must leave unexplained."""


@dataclass(frozen=True)
class Block:
    """Columns that enter a model together. A square names its predictor twice.

    Each column is the product of two `factors`, which are the encoding's columns.
    """

    predictors: tuple[int, ...]
    factors: tuple[tuple[int, int], ...]

    def name(self, names: Sequence[str]) -> str:
        if len(set(self.predictors)) < len(self.predictors):
            return f"{names[self.predictors[0]]}²"
        return TIMES.join(names[p] for p in self.predictors)


def candidate_blocks(encoding: Encoding, X: Floats, *, squares: bool, pairs: bool) -> list[Block]:
    """Being missing enters with its number, and is in no product."""
    own: dict[int, list[int]] = defaultdict(list)
    for column, owner in enumerate(encoding.owners.tolist()):
        own[owner].append(column)
    blocks = [Block((p,), tuple((j, ONE) for j in columns)) for p, columns in own.items()]
    plain = {p: [j for j in columns if encoding.levels[j] != MISSING] for p, columns in own.items()}
    if squares:
        numbers = [j for j, level in enumerate(encoding.levels) if not level and len(np.unique(X[:, j])) > 2]
        blocks += [Block((int(encoding.owners[j]),) * 2, ((j, j),)) for j in numbers]
    if pairs:
        sizes = np.array([len(columns) for columns in plain.values()])
        if (count := (sizes.sum() ** 2 - sizes @ sizes) // 2) > MOST_PRODUCTS:
            raise SettingError(
                f"{len(own):,} predictors make {count:,} cross terms, and a regression takes at most "
                f"{MOST_PRODUCTS:,}. Leave predictors out, switch interactions off, or use 'supanova'."
            )
        check_cells(len(X), X.shape[1] + count)
        for p, q in combinations(plain, 2):
            if factors := tuple((i, j) for i, j in product(plain[p], plain[q]) if np.ptp(X[:, i] * X[:, j])):
                blocks.append(Block((p, q), factors))
    return blocks


def factors_of(blocks: Sequence[Block]) -> Integers:
    """Shape (columns, 2), with the intercept first."""
    return np.array([(ONE, ONE), *(pair for block in blocks for pair in block.factors)])


def spans_of(blocks: Sequence[Block]) -> list[Integers]:
    """Where each block's columns stand in the design."""
    ends = np.cumsum([1, *(len(block.factors) for block in blocks)])
    return [np.arange(start, end) for start, end in pairwise(ends)]


def design_of(X: Floats, blocks: Sequence[Block]) -> Floats:
    """Shape (columns, rows), from the encoded (rows, columns)."""
    padded, (first, second) = np.vstack([X.T, np.ones(len(X))]), factors_of(blocks).T
    design = padded[first]
    design[second != ONE] *= padded[second[second != ONE]]
    return design


def independent_columns(design: Floats) -> list[int]:
    """Those that are no combination of earlier ones, by a Cholesky factorisation that skips the others."""
    gram = design @ design.T
    factor, kept = np.zeros_like(gram), []
    for j in range(len(gram)):
        left = gram[j:, j] - factor[j:, :j] @ factor[j, :j]
        if left[0] > ALIASED * gram[j, j]:
            factor[j:, j] = left / np.sqrt(left[0])
            kept.append(j)
    return kept


def keeping(blocks: Sequence[Block], columns: Sequence[int]) -> list[Block]:
    """The blocks with only these columns of their design."""
    kept = set(columns)
    trimmed = [
        Block(block.predictors, tuple(pair for j, pair in zip(span, block.factors, strict=True) if j in kept))
        for block, span in zip(blocks, spans_of(blocks), strict=True)
    ]
    return [block for block in trimmed if block.factors]
