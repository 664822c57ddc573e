"""Settings declared once, as `Annotated` fields of a dataclass.

The declaration makes the form, the `--set` option, the check and the report's line.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from numbers import Integral
from typing import Any, get_type_hints

from skt_desktop.core.errors import SettingError


@dataclass(frozen=True)
class Choice:
    """One of a few words."""

    label: str
    help: str
    options: tuple[str, ...]
    advanced: bool = False

    @property
    def allowed(self) -> str:
        return " or ".join(self.options)

    def accepts(self, value: object) -> bool:
        return value in self.options

    def parse(self, text: str) -> object:
        return text.lower()

    def show(self, value: object) -> str:
        return str(value)


@dataclass(frozen=True)
class WholeNumber:
    """A whole number from `low` to `high`, shown with `suffix` after it."""

    label: str
    help: str
    low: int
    high: int
    suffix: str = ""
    advanced: bool = False

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def accepts(self, value: object) -> bool:
        return isinstance(value, Integral) and self.low <= int(value) <= self.high

    def parse(self, text: str) -> object:
        return int(text) if text.isdecimal() else text

    def show(self, value: object) -> str:
        return f"{value}{self.suffix}"


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    rule: Choice | WholeNumber

    def checked(self, value: object) -> Any:
        if not self.rule.accepts(value):
            raise SettingError(f"The setting '{self.name}' must be {self.rule.allowed}, not {value!r}.")
        return value


@cache
def declared_settings(owner: type) -> tuple[Setting, ...]:
    hints = get_type_hints(owner, include_extras=True)
    return tuple(Setting(each.name, each.default, hints[each.name].__metadata__[0]) for each in fields(owner))


def default_values(owner: type) -> dict[str, Any]:
    return {setting.name: setting.default for setting in declared_settings(owner)}


def check_settings(instance: object) -> None:
    owner: type = type(instance)
    for setting in declared_settings(owner):
        setting.checked(getattr(instance, setting.name))


def parse_settings(owner: type, texts: Mapping[str, str]) -> dict[str, Any]:
    """Every setting of `owner`, with those in `texts` replacing the defaults."""
    settings = {setting.name: setting for setting in declared_settings(owner)}
    values = default_values(owner)
    for name, text in texts.items():
        if name not in settings:
            raise SettingError(f"There is no setting '{name}'. Choose from: {', '.join(settings)}.")
        values[name] = settings[name].checked(settings[name].rule.parse(text.strip()))
    return values
