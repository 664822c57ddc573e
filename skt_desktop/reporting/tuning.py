"""A model's tuning curve or map, and a network's loss in training."""

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Cells, Colour, Line, Mark, Points
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.text import plain
from skt_desktop.learners.records import HasAccount, History, Tuning
from skt_desktop.reporting.findings import Findings
from skt_desktop.tables.target import Target


def error_name(target: Target) -> str:
    return "Log loss" if target.levels else "RMSE"


def tuning_sections(findings: Findings) -> list[Section]:
    if not isinstance(findings.model, HasAccount):
        return []
    account, target = findings.model.account_, findings.cohort.target
    sentences, figures = [], []
    if tuning := account.tuning:
        sentences.append(
            f"The final model’s candidates were scored {tuning.scheme}. The best of those scores is "
            "flattered by being picked, so it is not the performance reported: no held-out patient had any "
            "say in tuning the model that scored them."
        )
        figures.append(tuning_figure(tuning, target, "Final model"))
    if history := account.history:
        sentences.append(
            "The validation loss is on patients set aside from the training rows. Where it rises, a "
            "network is learning by heart."
        )
        figures.append(history_figure(history, target, "Final model"))
    return (
        [
            Section(
                "Tuning" if tuning else "Training",
                (Paragraph(" ".join(sentences)), *(Figures((each,)) for each in figures)),
            )
        ]
        if figures
        else []
    )


def tuning_figure(tuning: Tuning, target: Target, source: str) -> Figure:
    """A curve if one setting was tuned, and a map if two were."""
    subtitle, error = f"{source} · {target.label}", error_name(target)
    tuned = [k for k, grid in enumerate(tuning.grids) if len(grid) > 1] or [0]
    if len(tuned) == 1:
        (k,) = tuned
        places, errors, best = np.log10(tuning.grids[k]), tuning.errors.ravel(), [tuning.best[k]]
        marks: tuple[Mark, ...] = (
            Line(key="error", label=f"{error}, {tuning.scheme}", x=places, y=errors),
            Points(
                key="chosen",
                label=f"Chosen: {tuning.chosen[k]:.3g}",
                x=places[best],
                y=errors[best],
                colour=Colour.INK,
                shape="marker",
            ),
        )
        return Figure(
            "Tuning curve", subtitle, Axis(f"{tuning.names[k]} (log scale)", is_log=True), Axis(error), marks
        )
    orders = list(map(np.argsort, tuning.grids))
    up, across = (
        Axis(name, categories=tuple(f"{value:g}" for value in np.sort(grid)))
        for name, grid in zip(tuning.names, tuning.grids, strict=True)
    )
    errors = tuning.errors[np.ix_(*orders)].T
    is_chosen = np.outer(orders[1] == tuning.best[1], orders[0] == tuning.best[0]).ravel().tolist()
    texts = tuple(
        "✓ " * tick + plain(each) for tick, each in zip(is_chosen, errors.ravel().tolist(), strict=True)
    )
    cells = Cells(
        key=error,
        x=np.arange(float(len(across.categories))),
        y=np.arange(float(len(up.categories))),
        values=errors,
        texts=texts,
        limit=float(np.nanmin(errors)),
        pale_at=float(np.nanquantile(errors, 0.8)),
        blank="not tried",
    )
    blanks = " Blank: not tried, as the error had stopped falling." * bool(np.isnan(errors).any())
    return Figure(
        "Tuning map",
        subtitle,
        across,
        up,
        (cells,),
        note=f"{error}; a fuller colour is better. ✓ was chosen.{blanks}",
    )


def history_figure(history: History, target: Target, source: str) -> Figure:
    epochs = np.arange(1.0, len(history.training) + 1)
    marks = (
        Line(key="training", label="Training", x=epochs, y=history.training),
        Line(key="validation", label="Validation", x=epochs, y=history.validation, colour=2),
    )
    return Figure(
        "Loss in training",
        f"{source} · {target.label}",
        Axis(f"Epoch, with {history.label}", covers=(0, 10)),
        Axis(error_name(target)),
        marks,
    )


def tuning_table(findings: Findings) -> pd.DataFrame:
    """A line for each candidate of the final model that was tried."""
    rows = []
    if isinstance(findings.model, HasAccount) and (tuning := findings.model.account_.tuning):
        for place in zip(*np.nonzero(~np.isnan(tuning.errors)), strict=True):
            settings = [
                cell
                for name, grid, i in zip(tuning.names, tuning.grids, place, strict=True)
                for cell in (name, grid[i])
            ]
            padding = [None] * (4 - len(settings))
            rows.append([*settings, *padding, tuning.errors[place], "yes" if place == tuning.best else "no"])
    return pd.DataFrame(
        rows, columns=["setting", "value", "second_setting", "second_value", "error", "chosen"]
    )
