"""How the model changed when it was rebuilt on bootstraps, in words, plots and files."""

import math

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Bars, Colour, Line, Points
from skt_desktop.core.report import Block, Figures, Paragraph, Section
from skt_desktop.core.text import counted, listed, percent, significant
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.seldom import seldom_chosen
from skt_desktop.reporting.shown import unit_of
from skt_desktop.reporting.terms import forced_terms, term_name
from skt_desktop.validation.stability import Stability

MOST_BARS = 16
MOST_RIVALS = 6


def _final_terms(findings: Findings) -> list[tuple[str, ...]]:
    return findings.model.terms_ if findings.is_readable else []


def fragile_terms(findings: Findings) -> list[str]:
    """The final model's terms that most bootstraps did without."""
    return list(map(term_name, seldom_chosen(findings).chosen)) if findings.stability else []


def stability_section(findings: Findings) -> Section:
    found, target = findings.stability, findings.cohort.target
    assert found is not None
    is_done = found.count + found.failed == found.wanted
    drawn = (
        counted(found.wanted, "bootstrap")
        if is_done
        else f"{found.count} of {found.wanted} bootstraps so far"
    )
    what = "risk of their likeliest class" if target.classes else "risk" if target.event else "prediction"
    usual, large = float(found.moves.mean()), float(np.quantile(found.moves, 0.9))
    amounts = [
        f"{significant(100 * v, 2)} percentage points" if target.levels else significant(v, 2)
        for v in (usual, large)
    ]
    sentences = [
        f"The whole model was rebuilt on {drawn}, as if the study had recruited other patients of the same "
        "kind.",
        f"A patient’s {what} moved by {amounts[0]} on average, and by over {amounts[1]} for the tenth of "
        f"{unit_of(findings.cohort)}s that moved most.",
    ]
    if found.failed:
        sentences.append(f"{found.failed} of them could not be fitted, so this may understate the changes.")
    if len(found.rows) < len(findings.frame):
        sentences.append(f"This follows {len(found.rows):,} of the rows, drawn at random.")
    blocks: list[Block] = [Figures((_moves_figure(findings, found),))]
    if any(times < found.count for times in found.chosen.values()) or fragile_terms(findings):
        blocks.insert(0, Figures((_terms_figure(findings, found),)))
        if fragile := fragile_terms(findings):
            sentences.append(
                f"Most bootstraps did without {listed(fragile)}: such a term may be chance, or one of "
                "several that tell the same story."
            )
        elif _final_terms(findings):
            least = min(found.chosen[term] for term in _final_terms(findings)) / found.count
            share = "all" if least == 1 else f"at least {math.floor(100 * least)}%"
            sentences.append(f"Each of the final model’s terms was chosen in {share} of the bootstraps.")
    elif findings.is_readable:
        sentences.append("Every bootstrap had the same terms.")
    return Section("Stability", (Paragraph(" ".join(sentences)), *blocks))


def _subtitle(findings: Findings, found: Stability) -> str:
    return f"{counted(found.count, 'bootstrap')} · {findings.cohort.target.label}"


def _terms_figure(findings: Findings, found: Stability) -> Figure:
    """The final model's strongest terms, and then their commonest rivals."""
    final = _final_terms(findings)
    rivals = sorted(found.chosen.keys() - {*final}, key=lambda term: (-found.chosen[term], term))[
        :MOST_RIVALS
    ]
    terms = [*final[:MOST_BARS], *rivals]
    shares = np.array([found.chosen.get(term, 0) / found.count for term in terms])
    is_final = np.arange(len(terms)) < len(terms) - len(rivals)
    marks = tuple(
        Bars(
            key=label,
            label=label,
            values=100 * shares * own,
            texts=tuple(percent(share) * bool(shown) for share, shown in zip(shares, own, strict=True)),
            colour=colour,
        )
        for label, own, colour in [
            ("In the final model", is_final, Colour.MODEL),
            ("Not in it", ~is_final, Colour.GUIDE),
        ]
        if own.any()
    )
    notes = [f"The strongest {MOST_BARS} of its {len(final):,} terms."] * (len(final) > MOST_BARS)
    notes += (
        [f"Always included: {listed(sorted(map(term_name, forced)), most=3)}."]
        if (forced := forced_terms(findings.model))
        else []
    )
    axes = (
        Axis("Bootstraps that chose it (%)", covers=(0, 105)),
        Axis("", categories=tuple(map(term_name, terms))),
    )
    return Figure(
        "How often each term is chosen", _subtitle(findings, found), *axes, marks, note=" ".join(notes)
    )


def _moves_figure(findings: Findings, found: Stability) -> Figure:
    target, order = findings.cohort.target, np.argsort(found.final, kind="stable")
    x, rows = found.final[order], findings.cohort.rows[found.rows[order]]
    low, high = found.limits[:, order]
    marks = (
        Points(key="high", label="97.5th percentile", x=x, y=high, rows=rows, colour=2),
        Points(key="low", label="2.5th percentile", x=x, y=low, rows=rows, colour=3),
        Line(key="same", label="No change", x=x[[0, -1]], y=x[[0, -1]], colour=Colour.GUIDE, dashed=True),
    )
    what = "risk" if target.levels else "prediction"
    axes = (
        Axis(f"The final model’s {what}" + " of the likeliest class" * bool(target.classes)),
        Axis(f"The bootstraps’ {what}s"),
    )
    return Figure(f"How far each patient’s {what} moves", _subtitle(findings, found), *axes, marks)


def stability_table(findings: Findings) -> pd.DataFrame:
    if (found := findings.stability) is None:
        return pd.DataFrame(columns=["row", "prediction", "low", "high", "mean_move"])
    rows, (low, high) = findings.cohort.rows[found.rows] + 1, found.limits
    return pd.DataFrame(
        {"row": rows, "prediction": found.final, "low": low, "high": high, "mean_move": found.moves}
    )


def chosen_table(findings: Findings) -> pd.DataFrame:
    rows = []
    if found := findings.stability:
        final = dict.fromkeys(_final_terms(findings), 0)
        ranked = sorted({**final, **found.chosen}.items(), key=lambda item: (-item[1], item[0]))
        rows = [
            (term_name(term), times, found.count, "yes" if term in final else "no") for term, times in ranked
        ]
    return pd.DataFrame(rows, columns=["term", "chosen", "bootstraps", "in_final_model"])
