"""Settings declared once, as `Annotated` fields of a dataclass.

The declaration makes the form, the `--set` option, the check and the report's line.
"""

import csv
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, make_dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any, get_type_hints

import numpy as np

from skt_desktop.core.errors import SettingError
from skt_desktop.core.outcomes import OutcomeKind


@dataclass(frozen=True)
class _Rule:
    """With `only_if`, a setting matters only while the earlier one named has one of the values after it.

    In a form, one that is `beside` shares the first setting's row.
    """

    label: str
    help: str
    _: KW_ONLY
    advanced: bool = False
    beside: bool = False
    only_if: tuple[Any, ...] = ()
    only_for: OutcomeKind | None = None


@dataclass(frozen=True)
class Choice(_Rule):
    """One of a few words. `captions` are for those that would not read well with just a capital."""

    options: tuple[str, ...]
    captions: Mapping[str, str] = field(default_factory=dict)

    @property
    def allowed(self) -> str:
        return " or ".join(self.options)

    def accepts(self, value: object) -> bool:
        return value in self.options

    def parse(self, text: str) -> object:
        return text.lower()

    def show(self, value: Any) -> str:
        return self.captions.get(value, value)


@dataclass(frozen=True)
class WholeNumber(_Rule):
    """A whole number from `low` to `high`, shown with `suffix` after it.

    With `automatic`, None is allowed too: it is shown as that text, and typed as "auto".
    """

    low: int
    high: int
    suffix: str = ""
    automatic: str = ""

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}" + (", or auto" if self.automatic else "")

    def accepts(self, value: object) -> bool:
        if value is None:
            return bool(self.automatic)
        return isinstance(value, Integral) and self.low <= int(value) <= self.high

    def parse(self, text: str) -> object:
        if self.automatic and text.lower() in ("", "auto", self.automatic.lower()):
            return None
        return int(text) if text.isdecimal() else text

    def show(self, value: object) -> str:
        return self.automatic if value is None else f"{value}{self.suffix}"


@dataclass(frozen=True)
class Amount(_Rule):
    """Any number from `low` to `high`. `automatic` is as for a whole number."""

    low: float
    high: float
    automatic: str = ""

    @property
    def allowed(self) -> str:
        low, high = (np.format_float_positional(end, trim="-") for end in (self.low, self.high))
        return f"a number from {low} to {high}" + (", or auto" if self.automatic else "")

    def accepts(self, value: Any) -> bool:
        if value is None:
            return bool(self.automatic)
        return isinstance(value, Real) and self.low <= float(value) <= self.high

    def parse(self, text: str) -> object:
        if self.automatic and text.lower() in ("", "auto", self.automatic.lower()):
            return None
        try:
            # A comma is a decimal mark, unless it could also mark thousands.
            number = float(text if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text) else text.replace(",", "."))
        except ValueError:
            return text
        return number if math.isfinite(number) else text

    def show(self, value: object) -> str:
        return self.automatic if value is None else f"{value:.10g}"


@dataclass(frozen=True)
class Predictors(_Rule):
    """Any number of predictors, by name or, from Python, by position. They are typed as a line of CSV."""

    @property
    def allowed(self) -> str:
        return "a list of column names or positions"

    def accepts(self, value: object) -> bool:
        if not isinstance(value, Collection) or isinstance(value, str | bytes | Mapping):
            return False
        return all(isinstance(each, str | Integral) and not isinstance(each, bool) for each in value)

    def parse(self, text: str) -> object:
        lines = csv.reader(text.splitlines(keepends=True), skipinitialspace=True)
        return tuple(name.strip() for line in lines for name in line if name.strip())

    def show(self, value: Any) -> str:
        return ", ".join(f'"{each}"' if "," in str(each) else str(each) for each in value) or "none"


@dataclass(frozen=True)
class ColumnName(_Rule):
    """One of the table's columns, or empty until it is chosen."""

    @property
    def allowed(self) -> str:
        return "a column's name"

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)

    def parse(self, text: str) -> object:
        return text

    def show(self, value: Any) -> str:
        return value


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    rule: Choice | WholeNumber | Amount | Predictors | ColumnName

    def checked(self, value: object) -> Any:
        if not self.rule.accepts(value):
            raise SettingError(
                f"{self.rule.label}: the setting '{self.name}' must be {self.rule.allowed}, not {value!r}."
            )
        return value


@cache
def declared_settings(owner: type) -> tuple[Setting, ...]:
    hints = get_type_hints(owner, include_extras=True)
    return tuple(Setting(each.name, each.default, hints[each.name].__metadata__[0]) for each in fields(owner))


@cache
def joined(*owners: type) -> type:
    """Declares the settings of each of them in turn."""
    return make_dataclass("Settings", [], bases=owners[::-1], eq=False, repr=False)


def own_values(owner: type, values: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: values[each.name] for each in declared_settings(owner) if each.name in values}


def settings_in_force(
    owner: type, values: Mapping[str, Any], kind: OutcomeKind | None = None
) -> list[Setting]:
    """Those that matter, given the others' values and the kind of outcome, where it is known."""
    in_force: dict[str, Setting] = {}
    for setting in declared_settings(owner):
        other, *allowed = setting.rule.only_if or ("",)
        suits = kind is None or setting.rule.only_for in (None, kind)
        if suits and (not other or (other in in_force and values[other] in allowed)):
            in_force[setting.name] = setting
    return list(in_force.values())


def named_predictors(owner: type, values: Mapping[str, Any]) -> list[tuple[Setting, Any]]:
    """Each predictor that a setting in force names, with that setting."""
    naming = [each for each in settings_in_force(owner, values) if isinstance(each.rule, Predictors)]
    return [(setting, name) for setting in naming for name in values[setting.name]]


def predictor_settings(owner: type) -> list[Setting]:
    return [setting for setting in declared_settings(owner) if isinstance(setting.rule, Predictors)]


def default_values(owner: type) -> dict[str, Any]:
    return {setting.name: setting.default for setting in declared_settings(owner)}


def check_settings(instance: object) -> None:
    owner: type = type(instance)
    for setting in declared_settings(owner):
        setting.checked(getattr(instance, setting.name))


def checked_in_force(owner: type, values: Mapping[str, Any], kind: OutcomeKind | None) -> dict[str, Any]:
    return {each.name: each.checked(values[each.name]) for each in settings_in_force(owner, values, kind)}


def parse_settings(owner: type, texts: Mapping[str, str]) -> dict[str, Any]:
    """Every setting of `owner`, with those in `texts` replacing the defaults."""
    settings = {setting.name: setting for setting in declared_settings(owner)}
    values = default_values(owner)
    for name, text in texts.items():
        if name not in settings:
            raise SettingError(f"There is no setting '{name}'. Choose from: {', '.join(settings)}.")
        values[name] = settings[name].checked(settings[name].rule.parse(text.strip()))
    return values
