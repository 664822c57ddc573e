"""The scale on which a model's terms add up. There is one score, or one for each of several classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.marks import ClassColour, Colour, Paint
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.explanation import SDS_FOR_95_PERCENT, Effect, HasTerms
from skt_desktop.tables.target import Target


@dataclass(frozen=True)
class Score:
    """`name` is the class as a legend has it, and is empty for an only score."""

    name: str
    colour: Paint


def scores_of(target: Target) -> list[Score]:
    if not target.classes:
        return [Score("", Colour.MODEL)]
    prefix = "class " if are_cryptic(target.classes) else ""
    return [Score(prefix + name, ClassColour(k)) for k, name in enumerate(target.classes)]


def are_cryptic(labels: Sequence[str]) -> bool:
    """Labels such as 0 and 1 mean nothing in a legend without a word before them."""
    return max(map(len, labels)) <= 3


def scale_name(target: Target) -> str:
    if target.kind is OutcomeKind.CONTINUOUS:
        return target.column
    return "class score" if target.classes else "log-odds"


def by_score(effect: Effect) -> Effect:
    """The effect with a last axis for the score, even where there is only one."""
    if np.ndim(effect.values) > len(effect.grids):
        return effect
    missing = effect.missing and (np.atleast_1d(effect.missing[0]), np.atleast_1d(effect.missing[1]))
    return replace(effect, values=effect.values[..., None], sd=effect.sd[..., None], missing=missing)


def contributions_by_score(model: HasTerms, frame: pd.DataFrame) -> Floats:
    """Shape (rows, terms, scores)."""
    return np.atleast_3d(model.contributions(frame))


def margins_of(sd: Floats) -> Floats | None:
    """Half the width of a 95% interval, where the model knows it."""
    return None if np.isnan(sd).any() else SDS_FOR_95_PERCENT * sd
