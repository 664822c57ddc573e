"""A regression's tests of whole terms, and the steps by which it selected them."""

from collections import Counter

import numpy as np
import pandas as pd

from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Block, Paragraph, Section, Table
from skt_desktop.core.text import counted, p_value, plain
from skt_desktop.learners.regression.estimators import Regression
from skt_desktop.learners.regression.fitting import FIRTH, LASSO
from skt_desktop.reporting.coefficient_lines import is_stepwise
from skt_desktop.reporting.coefficients import MOST_LINES, OPTIMISTIC
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.terms import CHOSEN, FORCED, chosen_guide, forced_terms

MOST_STEPS = 80


def tests_section(findings: Findings, monitor: Monitor) -> list[Section]:
    """Empty where there is neither a test nor a selection to tell of."""
    model, cohort = findings.model, findings.cohort
    if not isinstance(model, Regression) or not 0 < len(model.blocks_) <= MOST_LINES:
        return []
    tests = model.term_tests(findings.frame, cohort.y, monitor=monitor)
    columns, sentences = {"Term": list(tests.index)}, []
    if tests["p"].notna().any():
        if is_robust := model.model_.uncertainty.is_robust:
            name = "Wald’s F test, which allows for repeated rows"
        elif cohort.target.levels:
            name = f"the {'penalised ' * (model.account_.variant == FIRTH)}likelihood ratio"
        else:
            name = "the F test"
        sentences += [
            f"Each term as a whole, with all its categories, is tested by {name}, against the model without "
            "it."
        ]
        sentences += [OPTIMISTIC] * is_stepwise(model)
        columns["χ²" if cohort.target.levels and not is_robust else "F"] = [
            "" if np.isnan(s) else f"{s:,.2f}" for s in tests["statistic"]
        ]
        columns["df"] = list(map(str, tests["df"]))
        columns["p (optimistic)" if is_stepwise(model) else "p"] = list(map(p_value, tests["p"]))
    if (folds := findings.rebuilt_models) and (is_stepwise(model) or model.account_.variant == LASSO):
        chosen, forced = Counter(name for each in folds for name in each.blocks_), forced_terms(model)
        columns[CHOSEN] = [
            FORCED if (name,) in forced else f"{chosen[name]} of {len(folds)}" for name in tests.index
        ]
        sentences.append(chosen_guide(findings.plan))
    if not sentences:
        return []
    table = Table(tuple(columns), tuple(zip(*columns.values(), strict=True)), tuple(range(1, len(columns))))
    return [Section("Terms", (Paragraph(" ".join(sentences)), table))]


def steps_section(model: object) -> list[Section]:
    if not isinstance(model, Regression) or not is_stepwise(model):
        return []
    criterion = "BIC" if model.criterion == "bic" else "AIC"
    start = (
        "every term"
        if model.stepwise == "backward"
        else "the terms always included"
        if model.always_include
        else "no terms"
    )
    text = (
        f"Selection started with {start}, and took {counted(len(model.steps_), 'step')}. No held-out "
        "patient had any say in the terms of the model that scored them."
    )
    rows = tuple(
        (
            f"{place}. {'Added' if step.is_added else 'Removed'} {step.term}",
            plain(-step.gain),
            p_value(step.p),
        )
        for place, step in enumerate(model.steps_, start=1)
    )
    if len(rows) > MOST_STEPS:
        text += f" These are the last {MOST_STEPS}."
    blocks: list[Block] = [Paragraph(text)]
    if rows:
        blocks.append(Table(("Step", f"Change in {criterion}", "p (optimistic)"), rows[-MOST_STEPS:], (1, 2)))
    return [Section("Stepwise selection", tuple(blocks))]


def tests_table(findings: Findings) -> pd.DataFrame:
    columns, model = ["term", "statistic", "df", "p"], findings.model
    if not isinstance(model, Regression) or not 0 < len(model.blocks_) <= MOST_LINES:
        return pd.DataFrame(columns=columns)
    tests = model.term_tests(findings.frame, findings.cohort.y).rename_axis("term").reset_index()
    return tests.loc[tests["p"].notna(), columns]


def steps_table(findings: Findings) -> pd.DataFrame:
    steps = findings.model.steps_ if isinstance(findings.model, Regression) else []
    rows = [
        (k, "added" if s.is_added else "removed", s.term, -s.gain, s.p) for k, s in enumerate(steps, start=1)
    ]
    return pd.DataFrame(rows, columns=["step", "action", "term", "change", "p"])
