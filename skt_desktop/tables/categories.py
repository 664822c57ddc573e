"""Texts into categories: spellings that differ in letter case, spaces or a final full stop are one."""

import re

import numpy as np
import pandas as pd

from skt_desktop.core.text import category_key
from skt_desktop.tables.cells import Cells, Texts

MOST_SORTED = 10_000


def category_keys(texts: Texts) -> Texts:
    """`category_key` of each, in one pass over them all."""
    joined = category_key("\0".join(texts)).replace(" \0", "\0").replace("\0 ", "\0")
    keys = joined.split("\0")
    return np.array(keys if len(keys) == len(texts) else [category_key(text) for text in texts], dtype=object)


def as_categorical(cells: Cells, *, is_prose: bool) -> tuple[pd.Categorical, int]:
    """Each category under its commonest spelling, and the count of cells that were spelled otherwise.

    Up to MOST_SORTED categories are sorted, unless the cells have an order of their own. More than that
    are merged only if they are labels: in prose it would gain nothing.
    """
    cells = cells.spelled()
    labels, places, respelled = cells.texts, np.arange(len(cells.texts)), 0
    if not (is_prose and len(labels) > MOST_SORTED) and not _are_plainly_distinct(cells.joined):
        keys = category_keys(labels)
        if len(keys) <= MOST_SORTED:
            keys = np.array([key.rstrip(".") or key for key in keys], dtype=object)
        places, keys = pd.factorize(keys)
        labels = np.array([text.strip() for text in labels], dtype=object)
        if len(keys) < len(labels):
            counts = cells.counts
            by_use = np.argsort(-counts, kind="stable")
            commonest = labels[by_use[np.unique(places[by_use], return_index=True)[1]]]
            labels, respelled = commonest, int(counts[labels != commonest[places]].sum())
    if not cells.is_ordered and len(labels) <= MOST_SORTED:
        order = sorted(range(len(labels)), key=list(map(natural_order, labels)).__getitem__)
        labels, places = labels[order], np.argsort(order)[places]
    codes = cells.by_row(places, -1).astype(np.intp, copy=False)
    return pd.Categorical.from_codes(codes, pd.Index(labels, dtype=str), validate=False), respelled


def natural_order(text: str) -> str:
    """A sort key under which 'T2' comes before 't10'."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


def _are_plainly_distinct(joined: str) -> bool:
    """Codes in one letter case and without spaces, as a million identifiers often are, need no comparing."""
    has_no_space = not any(mark in joined for mark in (" ", "\t", "\n", "\r", ".\0"))
    return joined.isascii() and has_no_space and joined in (joined.upper(), joined.lower())
