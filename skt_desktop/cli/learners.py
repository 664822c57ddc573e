"""The learners and their settings, from `--learner` and `--set`."""

from collections.abc import Mapping, Sequence
from typing import Any

from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import declared_settings, parse_settings, predictor_settings, settings_in_force
from skt_desktop.learners.registry import DEFAULT_LEARNER, LEARNERS
from skt_desktop.tables.dataset import Dataset

Settings = dict[str, dict[str, Any]]


def parse_learners(names: Sequence[str], assignments: Sequence[str]) -> Settings:
    """NAME=VALUE is for all the learners that have such a setting, and LEARNER.NAME=VALUE for one."""
    texts: dict[str, dict[str, str]] = {name.lower(): {} for name in names or [DEFAULT_LEARNER]}
    for name in texts:
        if name not in LEARNERS:
            raise SettingError(f"There is no learner '{name}'. Choose from: {', '.join(LEARNERS)}.")
    given = split_assignments(assignments)
    # A learner's own setting comes last, and so overrides a shared one.
    for key in sorted(given, key=lambda key: "." in key):
        learner, _, setting = key.rpartition(".")
        if learner and learner not in texts:
            raise SettingError(f"'--set {key}' is for a learner that is not run. Add '--learner {learner}'.")
        for owner in [learner] if learner else _owners(setting, list(texts)):
            texts[owner][setting] = given[key]
    return {name: _parsed(name, own, is_alone=len(texts) == 1) for name, own in texts.items()}


def split_assignments(assignments: Sequence[str]) -> dict[str, str]:
    if malformed := [text for text in assignments if "=" not in text]:
        raise SettingError(f"Write '--set {malformed[0]}' as NAME=VALUE.")
    given = dict(text.split("=", 1) for text in assignments)
    if len(given) < len(assignments):
        raise SettingError("Give each setting once. To name several predictors, put commas between them.")
    return given


def parsed_in_force(declaration: type, texts: Mapping[str, str]) -> dict[str, Any]:
    """A setting that would do nothing is refused, since the user expects something of it."""
    values = parse_settings(declaration, texts)
    in_force = settings_in_force(declaration, values)
    for setting in declared_settings(declaration):
        if setting.name in texts and setting not in in_force:
            other, *allowed = setting.rule.only_if
            raise SettingError(
                f"The setting '{setting.name}' applies only where '{other}' is in use and is "
                f"{' or '.join(each or 'auto' for each in allowed)}."
            )
    return values


def with_column_names(settings: Settings, dataset: Dataset) -> Settings:
    """With each typed predictor spelt as the table spells it."""
    return {
        learner: values
        | {
            s.name: _column_names(s.name, values[s.name], dataset)
            for s in predictor_settings(LEARNERS[learner].declaration)
        }
        for learner, values in settings.items()
    }


def check_for_outcome(settings: Settings, kind: OutcomeKind | None) -> None:
    for learner, values in settings.items():
        for setting in declared_settings(LEARNERS[learner].declaration):
            if setting.rule.only_for not in (None, kind) and values[setting.name] != setting.default:
                raise SettingError(
                    f"The setting '{setting.name}' does not apply to this kind of outcome. Leave it out."
                )


def _owners(setting: str, learners: list[str]) -> list[str]:
    offered = {
        name: [each.name for each in declared_settings(LEARNERS[name].declaration)] for name in learners
    }
    if owners := [name for name in learners if setting in offered[name]]:
        return owners
    choices = dict.fromkeys(each for own in offered.values() for each in own)
    raise SettingError(f"There is no setting '{setting}'. Choose from: {', '.join(choices)}.")


def _parsed(learner: str, texts: Mapping[str, str], *, is_alone: bool) -> dict[str, Any]:
    try:
        return parsed_in_force(LEARNERS[learner].declaration, texts)
    except SettingError as error:
        if is_alone:
            raise
        raise SettingError(
            f"For {learner}: {error} To set one learner alone, write LEARNER.NAME=VALUE."
        ) from None


def _column_names(setting: str, typed: Sequence[str], dataset: Dataset) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(dataset.column(name).name for name in typed))
    except DataError as error:
        has_commas = any("," in name for name in dataset.columns)
        advice = f""" Quote a name with a comma, as in --set '{setting}=age,"dose, mean"'."""
        raise SettingError(f"In '{setting}': {error}{advice if has_commas else ''}") from None
