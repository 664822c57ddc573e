"""A linear predictor's coefficient table, for the report and as a file."""

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Integers
from skt_desktop.core.report import Block, Figures, Paragraph, Section, Table
from skt_desktop.core.text import p_value, plain
from skt_desktop.learners.regression.fitting import FIRTH, LASSO, RIDGE
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.coefficient_lines import (
    equations_of,
    is_stepwise,
    line_name,
    per_step,
    round_step,
    strongest_lines,
    with_limits,
)
from skt_desktop.reporting.document import rest_in
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.forest import forest_figure
from skt_desktop.reporting.scheme_words import fitted_to

MOST_LINES = 60
OPTIMISTIC = (
    "The terms were selected on these same patients, so the p-values are optimistic: too small, with "
    "intervals that are too narrow and coefficients that are too large."
)


def coefficient_sections(findings: Findings) -> list[Section]:
    target, found = findings.cohort.target, findings.model.coefficients_
    sections: list[Section] = []
    for equation in equations_of(target):
        blocks: list[Block] = [] if sections else [Paragraph(_guide(findings))]
        lines = strongest_lines(found, equation.column, MOST_LINES // (2 if target.classes else 1))
        if len(lines) < len(found.factors) - 1:
            blocks.append(
                Paragraph(
                    f"These are the strongest {len(lines)} of {len(found.factors) - 1:,}. "
                    + rest_in("coefficients.csv")
                )
            )
        blocks.append(_table(findings, np.append(0, lines), equation.column))
        if len(lines):
            blocks.append(Figures((forest_figure(found, equation, findings),)))
        sections.append(
            Section(f"Coefficients: {equation.subject}" if target.classes else "Coefficients", tuple(blocks))
        )
    return sections


def coefficients_table(findings: Findings) -> pd.DataFrame:
    """Unrounded, and for each unit of a number."""
    columns = [
        "term",
        "reference",
        "estimate",
        "se",
        "low",
        "high",
        "p",
        "odds_ratio",
        "odds_low",
        "odds_high",
    ]
    if not isinstance(findings.model, LinearPredictor):
        return pd.DataFrame(columns=columns)
    target, found = findings.cohort.target, findings.model.coefficients_
    table, equations = findings.model.summary().reset_index(), equations_of(target)
    table["reference"] = [
        ", ".join(f.reference for f in line if f.reference) for line in found.factors
    ] * len(equations)
    if target.levels:
        with np.errstate(over="ignore"):
            table[columns[-3:]] = np.exp(table[["estimate", "low", "high"]].to_numpy())
    table = table.reindex(columns=columns)
    if target.classes:
        table.insert(0, "class", np.repeat([each.subject for each in equations], len(found.factors)))
    return table.assign(note="optimistic: after selection" if is_stepwise(findings.model) else "")


def _guide(findings: Findings) -> str:
    model, target = findings.model, findings.cohort.target
    sentences = [f"The final model of {target.label}, fitted to {fitted_to(findings.plan)}."]
    if target.levels:
        sentences.append(
            "A coefficient is the change in log-odds for one unit of a number, or for a category against its "
            "reference, with the other predictors held. An odds ratio above 1 raises the risk."
        )
    else:
        sentences.append(
            f"A coefficient is the change in {target.column} for one unit of a number, or for a category "
            "against its reference, with the other predictors held."
        )
    if any(len(line) > 1 for line in model.coefficients_.factors):
        sentences.append(
            "Where a predictor is in a square or a product too, its own line is not its whole effect: see "
            "Effects."
        )
    variant, known = model.account_.variant, model.model_.uncertainty
    if variant in (RIDGE, LASSO):
        limits = (
            "The intervals are Bayesian, with the penalty as the prior, and there are no"
            if known
            else "There are no intervals or"
        )
        sentences.append(
            f"The coefficients are shrunk towards zero by {variant}. {limits} p-values; for those, set the "
            "penalty to none, with fewer predictors or stepwise selection if there are many."
        )
    elif known:
        fit = " They come from Firth’s fit, and are rough for a predictor that separates the classes." * (
            variant == FIRTH
        )
        sentences.append(
            f"Intervals and p-values are {'Wald’s' if target.levels else 'from Student’s t'}.{fit}"
        )
    else:
        sentences.append("This method gives no intervals or p-values.")
    if known and known.is_robust:
        sentences.append("The standard errors allow for each patient’s repeated rows.")
    if known and known.rests_on_few[1:].any():
        sentences.append(
            "A coefficient that rests on very few patients has none, since it would be far too small."
        )
    if is_stepwise(model):
        has_p = not np.isnan(model.coefficients_.p).all()
        sentences.append(
            OPTIMISTIC if has_p else "The terms were selected on these same patients, which flatters them."
        )
    return " ".join(sentences)


def _table(findings: Findings, lines: Integers, column: int) -> Table:
    found, target, is_selected = (
        findings.model.coefficients_,
        findings.cohort.target,
        is_stepwise(findings.model),
    )
    has_errors, has_p = (not np.isnan(each).all() for each in (found.errors, found.p))
    limits = " (95% CI)" * has_errors
    rows = []
    for j in lines:
        values = np.array([each[j, column] for each in (found.estimates, found.low, found.high)])
        row = [
            line_name(found.factors[j]),
            plain(values[0], 4),
            *[plain(found.errors[j, column])] * has_errors,
        ]
        if target.levels:
            step = round_step(found.factors[j], findings.frame, prefers_one=True)
            row.append(f"{with_limits(step * values, as_odds=True)} {per_step(step)}".strip() if j else "")
        elif has_errors:
            row.append("" if np.isnan(values[1]) else f"{plain(values[1])} to {plain(values[2])}")
        rows.append((*row, *[p_value(found.p[j, column])] * has_p))
    interval = [f"Odds ratio{limits}"] if target.levels else ["95% CI"] * has_errors
    header = (
        "Term",
        "Coefficient",
        *["SE"] * has_errors,
        *interval,
        *["p (optimistic)" if is_selected else "p"] * has_p,
    )
    return Table(header, tuple(rows), numeric=tuple(range(1, len(header))))
