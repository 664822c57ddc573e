"""Everything that a way of exploring found, and how the user has asked to see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Figure
from skt_desktop.core.report import Section
from skt_desktop.core.settings import settings_in_force
from skt_desktop.learners.exploring.registry import Method
from skt_desktop.reporting.exploring.scene import Components, Scene
from skt_desktop.validation.separation import Separation

NO_COLOUR = ""


@dataclass(frozen=True, eq=False)
class Silhouettes:
    points: Integers
    values: Floats


@dataclass(frozen=True, eq=False)
class Explored:
    """`components` are the method's own or, for one that groups, those of the PCA on which it is drawn.

    `discriminants` is LDA's attempt to part the classes, for comparison. `mean_silhouettes` are at each K
    that was tried.
    """

    scene: Scene
    method: Method
    settings: Mapping[str, Any]
    model: Any
    components: Components
    discriminants: Separation | None = None
    silhouettes: Silhouettes | None = None
    mean_silhouettes: tuple[float, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.method.label} of the {'columns' if self.scene.by_columns else 'patients'}"

    def settings_lines(self) -> list[tuple[str, str]]:
        in_force = settings_in_force(self.method.declaration, self.settings)
        return [(each.rule.label, each.rule.show(self.settings[each.name])) for each in in_force]


@dataclass(frozen=True)
class Viewing:
    """`across` and `up` are components, from 0. `colour` names a column, and `map` one of a map's views.

    None stands for the usual one.
    """

    across: int = 0
    up: int = 1
    colour: str | None = None
    map: str | None = None


@dataclass(frozen=True, eq=False)
class View:
    """The first of the `figures` shows the points. `maps` are those that a Viewing may name."""

    text: str
    figures: tuple[Figure, ...]
    sections: tuple[Section, ...]
    maps: tuple[str, ...] = ()
