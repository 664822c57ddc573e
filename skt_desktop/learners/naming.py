"""A fitted model's name, which tells it from others of the same learner."""

from typing import Any

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import Choice, Predictors, Setting, settings_in_force
from skt_desktop.learners.reduction import OnComponents

MOST_TRAITS = 3


def model_label(label: str, model: Any, kind: OutcomeKind) -> str:
    """The learner's `label` with what departs from its defaults, as in 'Logistic regression (forward)'."""
    traits = _traits(model, kind)
    shown = traits if len(traits) <= MOST_TRAITS else [*traits[:MOST_TRAITS], "…"]
    return f"{label} ({', '.join(shown)})" if shown else label


def _traits(model: Any, kind: OutcomeKind) -> list[str]:
    """Choices come first. One left to the data counts too, unless they settled on none."""
    if isinstance(model, OnComponents):
        return [f"on {model.phrase}", *_traits(model.model_.learner, kind)]
    settled = {name: value for name, value in getattr(model, "settled_", {}).items() if value != "none"}
    values = vars(model) | settled
    changed = [
        each
        for each in settings_in_force(type(model), values, kind)
        if each.rule.show(values[each.name]) != each.rule.show(each.default)
    ]
    changed.sort(key=lambda each: not isinstance(each.rule, Choice))
    return [_trait(each, values[each.name]) for each in changed]


def _trait(setting: Setting, value: Any) -> str:
    """A choice stands alone, unless it is a word that says nothing without its setting."""
    rule = setting.rule
    noun = rule.label[0].lower() + rule.label[1:] if rule.label[1:2].islower() else rule.label
    if isinstance(rule, Predictors):
        return f"{noun} {value[0]}" + f" +{len(value) - 1}" * (len(value) > 1)
    if not isinstance(rule, Choice):
        return f"{noun} {rule.show(value)}"
    phrases = {"yes": noun, "no": f"no {noun}", "none": f"no {noun}", "both": f"{noun} both ways"}
    return phrases.get(value, rule.show(value))
