"""Which predictors a model that cannot be read relies on."""

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Bars
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.text import counted
from skt_desktop.learners.explanation import SDS_FOR_95_PERCENT
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.shown import held_out_subtitle
from skt_desktop.tables.target import Target
from skt_desktop.validation.importance import MOST_PREDICTORS, Importance

FEW_BARS, MOST_BARS = 8, 24
TITLE = "Importance"


def _loss_name(target: Target) -> str:
    return "log loss" if target.levels else "mean squared error"


def importance_figure(importance: Importance, target: Target, most: int = FEW_BARS) -> Figure:
    names = importance.predictors[:most]
    cut = f", top {most} of {len(importance.predictors):,}" if most < len(importance.predictors) else ""
    bars = Bars(
        key="rise", values=importance.rises[:most], margins=SDS_FOR_95_PERCENT * importance.errors[:most]
    )
    across = Axis(f"Rise in {_loss_name(target)} if shuffled (95% CI)", covers=(0,))
    return Figure(TITLE + cut, held_out_subtitle(target), across, Axis("", categories=names), (bars,))


def importance_section(findings: Findings) -> Section:
    importance, target = findings.importance, findings.cohort.target
    if importance is None:
        text = (
            f"Shuffling each of more than {MOST_PREDICTORS:,} predictors would take too long, so they are "
            "not ranked."
        )
        return Section(TITLE, (Paragraph(text),))
    sample = f" It uses {importance.rows:,} of the rows, drawn at random." * (
        importance.rows < findings.held_out.row_count
    )
    text = (
        "This model cannot be read term by term. Instead, each predictor was shuffled among the held-out "
        f"rows ({counted(importance.shuffles, 'time')}), to see how far the {_loss_name(target)} "
        f"rose.{sample} A predictor whose interval includes 0 is not shown to help. Correlated predictors "
        "can stand in for each other, so each may look less important than they are together."
    )
    return Section(TITLE, (Paragraph(text), Figures((importance_figure(importance, target, MOST_BARS),))))


def importance_table(findings: Findings) -> pd.DataFrame:
    found = findings.importance or Importance((), np.empty(0), np.empty(0), 0, 0)
    margins = SDS_FOR_95_PERCENT * found.errors
    columns = {
        "predictor": found.predictors,
        "rise": found.rises,
        "low": found.rises - margins,
        "high": found.rises + margins,
    }
    return pd.DataFrame(columns).assign(loss=_loss_name(findings.cohort.target))
