"""A linear predictor's coefficient table and forest plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Axis, Colour, Figure, Rule, Spans
from skt_desktop.core.report import Block, Figures, Paragraph, Section, Table
from skt_desktop.core.text import p_value, plain
from skt_desktop.learners.explanation import MISSING
from skt_desktop.learners.regression.coefficients import Coefficients, Factor, product_text
from skt_desktop.learners.regression.fitting import FIRTH, LASSO, RIDGE
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.scores import scores_of
from skt_desktop.tables.target import Target

MOST_LINES = 60
MOST_IN_FOREST = 24
EVERYDAY_SPREADS = (0.1, 100)
OPTIMISTIC = (
    "The terms were selected on these same patients, so the p-values are optimistic: too small, with "
    "intervals that are too narrow and coefficients that are too large."
)


@dataclass(frozen=True)
class Equation:
    """One of a model's equations: what it gives, and its place among the coefficients' columns."""

    subject: str
    column: int


def equations_of(target: Target) -> list[Equation]:
    if not target.classes:
        return [Equation(target.label, 0)]
    first, *others = (score.name for score in scores_of(target))
    return [Equation(f"{name} against {first}", k) for k, name in enumerate(others)]


def is_stepwise(model: object) -> bool:
    return getattr(model, "stepwise", "none") != "none"


def coefficient_sections(findings: Findings) -> list[Section]:
    target, found = findings.cohort.target, findings.model.coefficients_
    sections: list[Section] = []
    for equation in equations_of(target):
        blocks: list[Block] = [] if sections else [Paragraph(_guide(findings.model, target))]
        lines = _strongest(found, equation.column, MOST_LINES // (2 if target.classes else 1))
        if len(lines) < len(found.factors) - 1:
            blocks.append(
                Paragraph(
                    f"These are the strongest {len(lines)} of {len(found.factors) - 1:,}. The export’s "
                    "coefficients.csv has them all."
                )
            )
        blocks.append(_table(findings, np.append(0, lines), equation.column))
        if len(lines):
            blocks.append(Figures((_forest(found, equation, findings),)))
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


def _guide(model: LinearPredictor, target: Target) -> str:
    sentences = [f"The final model of {target.label}, fitted to all rows."]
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
            "penalty to none."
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


def _strongest(found: Coefficients, column: int, most: int) -> Integers:
    """Lines after the intercept, in the table's order."""
    spreads = np.array([np.prod([factor.spread for factor in line]) for line in found.factors[1:]])
    return 1 + np.sort(np.argsort(-np.abs(found.estimates[1:, column]) * spreads, kind="stable")[:most])


def _name(line: Sequence[Factor]) -> str:
    if len(line) != 1 or not line[0].level:
        return product_text(line)
    level = "missing" if line[0].level == MISSING else line[0].level
    reference = "missing" if line[0].reference == MISSING else line[0].reference
    return f"{line[0].predictor}: {level}" + (f" vs {reference}" if reference else "")


def _step(line: Sequence[Factor], frame: pd.DataFrame, *, prefers_one: bool) -> float:
    """The power of ten nearest to a number's spread, which for two values is their gap."""
    numbers = [(factor, frame[factor.predictor]) for factor in line if not factor.level]
    spread = float(np.prod([f.spread if x.nunique() > 2 else x.max() - x.min() for f, x in numbers]))
    if prefers_one and EVERYDAY_SPREADS[0] <= spread <= EVERYDAY_SPREADS[1]:
        return 1.0
    return 10.0 ** round(np.log10(spread))


def _per(step: float) -> str:
    return "" if step == 1 else f"per {step:,.0f}" if 1 < step < 1e9 else f"per {step:g}"


def _with_limits(values: Floats, *, as_odds: bool) -> str:
    """From an estimate and its limits. An odds ratio near 1 gets the digits that tell it from 1."""
    if as_odds:
        places = int(np.clip(1 - np.floor(np.log10(np.nanmax(np.abs(values)) or 1)), 2, 4))
        ratios = np.exp(values.clip(-700, 700))
        value, low, high = (f"{each:.{places}f}" if 0.1 <= each < 100 else plain(each, 2) for each in ratios)
    else:
        value, low, high = map(plain, values)
    return value if np.isnan(values[1]) else f"{value} ({low} to {high})"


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
        row = [_name(found.factors[j]), plain(values[0], 4), *[plain(found.errors[j, column])] * has_errors]
        if target.levels:
            step = _step(found.factors[j], findings.frame, prefers_one=True)
            row.append(f"{_with_limits(step * values, as_odds=True)} {_per(step)}".strip() if j else "")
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


def _forest(found: Coefficients, equation: Equation, findings: Findings) -> Figure:
    """Each number moves by a round step near its spread, so that the lines can be compared."""
    target, lines = findings.cohort.target, _strongest(found, equation.column, MOST_IN_FOREST)
    steps = np.array([_step(found.factors[j], findings.frame, prefers_one=False) for j in lines])
    values = np.array(
        [each[lines, equation.column] * steps for each in (found.estimates, found.low, found.high)]
    )
    names = tuple(
        ", ".join(filter(None, [_name(found.factors[j]), _per(step)]))
        for j, step in zip(lines, steps, strict=True)
    )
    as_odds, has_limits = bool(target.levels), not np.isnan(values[1]).all()
    texts = tuple(_with_limits(each, as_odds=as_odds) for each in values.T)
    middle, low, high = values / np.log(10) if as_odds else values
    what = "Odds ratio" if as_odds else f"Change in {target.column}"
    marks = (
        Rule(key="no effect", label="No effect", x=0.0, colour=Colour.GUIDE),
        Spans(
            key="estimate",
            label=what + ", with 95% interval" * has_limits,
            values=middle,
            low=low,
            high=high,
            texts=texts,
        ),
    )
    cut = (
        f", strongest {len(lines)} of {len(found.factors) - 1:,}"
        if len(lines) < len(found.factors) - 1
        else ""
    )
    notes = ["A number moves by the step named, so that the lines can be compared."] * bool(
        (steps != 1).any()
    )
    notes += ["After selection, the intervals are too narrow."] * (is_stepwise(findings.model) and has_limits)
    return Figure(
        f"Forest plot{cut}",
        f"Final model · {target.label}",
        Axis(what + " (log scale)" * as_odds, covers=(0,), is_log=as_odds),
        Axis("", categories=names),
        marks,
        caption=equation.subject if target.classes else "",
        note=" ".join(notes),
    )
