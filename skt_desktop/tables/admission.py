"""Which new patients a model must not score, because they are unlike any that it learned from."""

from collections.abc import Iterable

import pandas as pd

from skt_desktop.core.arrays import Booleans
from skt_desktop.core.text import category_key

WIDTHS_OUTSIDE = 2


def refusals(training: pd.DataFrame, new: pd.DataFrame, used: Iterable[str]) -> dict[str, Booleans]:
    """The rows of `new` that each reason applies to. A reason names the column, and none of its values."""
    found: dict[str, Booleans] = {}
    for name in used:
        known, values = training[name], new[name]
        reasons = {"is missing, which it never was in training": values.isna() & (not known.hasnans)}
        if known.dtype.kind == "f":
            reach = WIDTHS_OUTSIDE * (known.max() - known.min())
            is_far = (values < known.min() - reach) | (values > known.max() + reach)
            reasons["lies far outside its range in training"] = is_far
        else:
            keys = {category_key(each) for each in known.dropna().unique()}
            unknown = [each for each in values.dropna().unique() if category_key(each) not in keys]
            reasons["has a category that training lacked"] = values.isin(unknown)
        found |= {f"'{name}' {why}": rows.to_numpy() for why, rows in reasons.items() if rows.any()}
    return found
