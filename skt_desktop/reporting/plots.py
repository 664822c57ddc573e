"""Which plots of the held-out patients each kind of outcome gets, and where they go."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.reporting.amount_plots import (
    errors_figure,
    residuals_figure,
    scatter_figure,
    sorted_values_figure,
)
from skt_desktop.reporting.calibration_plots import calibration_figure
from skt_desktop.reporting.class_plots import own_risk_figure
from skt_desktop.reporting.risk_plots import decision_figure, distribution_figure, sorted_risk_figure
from skt_desktop.reporting.roc_plots import roc_figure
from skt_desktop.reporting.threshold_plots import (
    confusion_figure,
    marked_distribution,
    marked_risks,
    marked_roc,
)
from skt_desktop.validation.held_out import HeldOut

Plots = Mapping[str, Figure]
OWN = "own"
"""Stands for the model's own figure: its terms, or its predictors' importance."""

_MAKERS: dict[str, Callable[[HeldOut], Figure]] = {
    "roc": roc_figure,
    "distribution": distribution_figure,
    "confusion": confusion_figure,
    "calibration": calibration_figure,
    "decision": decision_figure,
    "risks": sorted_risk_figure,
    "own risks": own_risk_figure,
    "scatter": scatter_figure,
    "sorted": sorted_values_figure,
    "residuals": residuals_figure,
    "errors": errors_figure,
}
_MARKERS = {"roc": marked_roc, "distribution": marked_distribution, "risks": marked_risks}


@dataclass(frozen=True)
class Layout:
    summary: tuple[str, ...]
    cover: tuple[str, ...]
    performance: tuple[str, ...]


LAYOUTS = {
    OutcomeKind.BINARY: Layout(
        ("roc", "distribution", OWN, "confusion", "calibration", "risks"),
        ("roc", "calibration", OWN, "confusion"),
        ("roc", "distribution", "confusion", "decision", "calibration", "risks"),
    ),
    OutcomeKind.CLASSES: Layout(
        ("roc", "own risks", OWN, "confusion"),
        ("roc", "calibration", OWN, "confusion"),
        ("roc", "confusion", "calibration", "own risks"),
    ),
    OutcomeKind.CONTINUOUS: Layout(
        ("scatter", OWN, "sorted", "residuals"),
        ("scatter", "calibration", OWN, "residuals"),
        ("scatter", "calibration", "residuals", "errors", "sorted"),
    ),
}


def draw(held_out: HeldOut, names: Iterable[str], monitor: Monitor = UNWATCHED) -> dict[str, Figure]:
    """Without the threshold, which can be moved at little cost once these are made."""
    plots = {}
    for name in names:
        monitor.check()
        if name != OWN:
            plots[name] = _MAKERS[name](held_out)
    return plots


def at_threshold(plots: Plots, held_out: HeldOut) -> Plots:
    if not held_out.target.event:
        return plots
    marked = {name: mark(plots[name], held_out) for name, mark in _MARKERS.items() if name in plots}
    return {**plots, **marked, "confusion": confusion_figure(held_out)}


def arranged(plots: Plots, names: Iterable[str]) -> tuple[Figure, ...]:
    return tuple(plots[name] for name in names if name in plots)
