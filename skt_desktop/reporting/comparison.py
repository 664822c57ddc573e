"""A comparison in words, tables and figures: the same for the window's tab and for the report."""

from dataclasses import dataclass

from skt_desktop.core.report import Block, Bullets, Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed
from skt_desktop.learners.records import HasAccount
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.learners.regression.fitting import PLAIN
from skt_desktop.reporting.fit_account import convergence_notes
from skt_desktop.reporting.overlays import overlays
from skt_desktop.reporting.pairs import pairs_sections
from skt_desktop.reporting.scheme_words import intervals_text, scheme_name, summary_rule, threshold_rule
from skt_desktop.reporting.shown import population, shown_stacked
from skt_desktop.reporting.standings import Standings
from skt_desktop.reporting.verdict import verdict
from skt_desktop.validation.differences import ranked


@dataclass(frozen=True)
class ComparisonView:
    """`headline` stands alone, and is there while the learners run."""

    headline: Section
    details: tuple[Section, ...] = ()


def setting_of(standings: Standings) -> str:
    plan = standings.plan
    text = (
        f"Predicting {standings.target.label} in {population(plan.cohort)}, by {scheme_name(plan)}, the "
        "same for all."
    )
    if not (plan.is_separate and standings.scored):
        return text
    tested = standings.shared.scored_cohort()
    refused = (
        f" That leaves out {counted(rest, 'row')} that a model refused."
        if (rest := len(plan.tested.y) - len(tested.y))
        else ""
    )
    return f"{text} They were tested on {population(tested)}.{refused}"


def present_standings(standings: Standings) -> ComparisonView:
    waiting, total = standings.waiting, len(standings.names)
    words = f"{total - len(waiting)} of {total} methods have run." if waiting else verdict(standings)
    figures = overlays(
        standings.plan.tested, {name: each.held_out for name, each in standings.scored.items()}
    )
    blocks: tuple[Block, ...] = (
        Paragraph(words),
        _measures_table(standings),
        *([Bullets(notes)] if (notes := remarks(standings)) else []),
        Figures(figures),
        Paragraph(setting_of(standings)),
    )
    details = () if waiting else (*pairs_sections(standings), _reading_section(standings))
    return ComparisonView(Section("Comparison", blocks), details)


def remarks(standings: Standings) -> tuple[str, ...]:
    """What a method's name alone would not tell: a changed setting, the kind of fit, and any trouble."""
    notes = []
    for name, findings in standings.findings.items():
        model, sentences = findings.model, []
        if changed := findings.settings_of(model, only_changed=True):
            sentences.append(
                f"ran with {listed([f'{label} = {value}' for label, value in changed], quote='')}"
            )
        if isinstance(model, HasAccount) and model.account_.variant not in ("", PLAIN):
            sentences.append(f"used {model.account_.variant}")
        label = LEARNERS[name].label
        notes += [f"{label} {', and '.join(sentences)}."] * bool(sentences)
        notes += [f"{label}: {note}" for note in convergence_notes(findings)]
    return (*notes, *(f"{LEARNERS[name].label} failed. {why}" for name, why in standings.failures.items()))


def _measures_table(standings: Standings) -> Table:
    """In the order of running until all have run, so that no line moves while it is being read."""
    waiting, measures = standings.waiting, standings.measures
    order = standings.names if waiting else (*ranked(standings.scored, measures[0]), *standings.failures)
    rows = []
    for name in order:
        if name in standings.scored:
            cells = list(map(shown_stacked, standings.scored[name].estimates))
        else:
            state = (
                "failed" if name in standings.failures else "running…" if name == waiting[0] else "waiting"
            )
            cells = [f"{state}\n ", *[""] * (len(measures) - 1)]
        rows.append((LEARNERS[name].label, *cells))
    header = (
        "Method\n95% CI under each figure",
        *(f"{each.label}\n{'higher' if each.is_higher_better else 'lower'} is better" for each in measures),
    )
    return Table(header, tuple(rows), tuple(range(1, len(header))))


def _reading_section(standings: Standings) -> Section:
    plan = standings.plan
    text = f"{summary_rule(plan)} {threshold_rule(standings.shared)} {intervals_text(plan)}"
    table = Table(("Measure", "Meaning"), tuple((each.label, each.meaning) for each in standings.measures))
    return Section("The measures", (Paragraph(" ".join(text.split())), table))
