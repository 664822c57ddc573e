"""A comparison in words, tables and figures: the same for the window's tab and for the report."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from skt_desktop.core.report import Block, Bullets, Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed
from skt_desktop.learners.records import HasAccount
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.learners.regression.fitting import PLAIN
from skt_desktop.reporting.comparison_calibration import calibration_of, calibration_sections
from skt_desktop.reporting.comparison_cautions import method_cautions, shared_cautions
from skt_desktop.reporting.document import wary_of
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.overlays import overlays
from skt_desktop.reporting.pairs import pairs_sections
from skt_desktop.reporting.performance import TRAINING_GUIDE, TRAINING_HEADER, training_rows
from skt_desktop.reporting.scheme_words import intervals_text, scheme_name, summary_rule, threshold_rule
from skt_desktop.reporting.shown import population, shown_stacked
from skt_desktop.reporting.standings import Standings
from skt_desktop.reporting.verdict import verdict
from skt_desktop.validation.differences import ranked
from skt_desktop.validation.estimates import find_estimate
from skt_desktop.validation.measures import Measure


@dataclass(frozen=True)
class ComparisonView:
    """`headline` stands alone, and is there while the learners run. It ends with the `figures`."""

    headline: Section
    figures: Figures
    details: tuple[Section, ...] = ()

    def updated(self, standings: Standings) -> ComparisonView:
        """After a check of one of the models, which may add a caution but changes no plot."""
        return replace(self, headline=_headline(standings, self.figures))


def setting_of(standings: Standings) -> str:
    """Where patients were set apart, it leads with those, since the figures are theirs."""
    plan, label = standings.plan, standings.target.label
    if not plan.is_separate:
        return f"Predicting {label} in {population(plan.cohort)}, by {scheme_name(plan)}, the same for all."
    tested = standings.shared.scored_cohort() if standings.scored else plan.tested
    refused = (
        f" That leaves out {counted(rest, 'row')} that a model refused."
        if (rest := len(plan.tested.y) - len(tested.y))
        else ""
    )
    scheme = scheme_name(plan)
    return (
        f"{scheme[0].upper()}{scheme[1:]}: {population(tested)}, whom no model had seen.{refused} Each "
        f"method learned to predict {label} from {population(plan.cohort)}."
    )


def present_standings(standings: Standings) -> ComparisonView:
    held_outs = {name: each.held_out for name, each in standings.scored.items()}
    styles = {name: (standings.label(name), LEARNERS[name].colour) for name in held_outs}
    figures = Figures(overlays(standings.plan.tested, held_outs, styles))
    details = (
        ()
        if standings.waiting
        else (
            *pairs_sections(standings),
            *_training_sections(standings),
            *calibration_sections(standings),
            _reading_section(standings),
        )
    )
    return ComparisonView(_headline(standings, figures), figures, details)


def _headline(standings: Standings, figures: Figures) -> Section:
    waiting, total = standings.waiting, len(standings.names)
    words = f"{total - len(waiting)} of {total} methods have run." if waiting else verdict(standings)
    blocks: tuple[Block, ...] = (
        Paragraph(setting_of(standings)),
        Paragraph(words),
        _measures_table(standings),
        *([Bullets(notes)] if (notes := remarks(standings)) else []),
        *([] if waiting else _wary_blocks(standings.findings.values())),
        figures,
    )
    return Section("Comparison", blocks)


def _wary_blocks(every: Collection[Findings]) -> list[Block]:
    shared, own = shared_cautions(every), method_cautions(every)
    if not (shared or own):
        return []
    blocks: list[Block] = [Paragraph(wary_of(shared), is_warning=True)]
    return [*blocks, Bullets(own)] if own else blocks


def remarks(standings: Standings) -> tuple[str, ...]:
    """What a method's name alone would not tell: a changed setting, the kind of fit, and any failure."""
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
    return (*notes, *(f"{LEARNERS[name].label} failed. {why}" for name, why in standings.failures.items()))


def _measures_table(standings: Standings) -> Table:
    """In the order of running until all have run, so that no line moves while it is being read."""
    waiting, measures = standings.waiting, standings.measures
    order = standings.names if waiting else (*ranked(standings.scored, measures[0]), *standings.failures)
    if has_training := standings.plan.tests_another_cohort:
        # The page has room for six columns, and the training section gives the log loss.
        measures = tuple(each for each in measures if each.key != "log_loss")
    headings = [
        f"{each.label}\n{'higher' if each.is_higher_better else 'lower'} is better" for each in measures
    ]
    if has_training:
        short = measures[0].short or measures[0].label
        headings[:1] = (
            f"{short} in training\ncross-validated",
            f"{short} on test\n{headings[0].splitlines()[1]}",
        )
    rows = []
    for name in order:
        if name in standings.scored:
            cells = [_in_training(standings.findings[name], measures[0])] if has_training else []
            cells += (shown_stacked(standings.scored[name].estimate(each)) for each in measures)
        else:
            state = (
                "failed" if name in standings.failures else "running…" if name == waiting[0] else "waiting"
            )
            cells = [f"{state}\n ", *[""] * (len(headings) - 1)]
        rows.append((standings.label(name).replace(" (", "\n(", 1), *cells))
    header = ("Method\n95% CI under each figure", *headings)
    return Table(header, tuple(rows), tuple(range(1, len(header))))


def _in_training(findings: Findings, measure: Measure) -> str:
    if not findings.internal:
        return "too few patients"
    return shown_stacked(find_estimate(findings.internal, measure.key))


def _training_sections(standings: Standings) -> list[Section]:
    rows = tuple(
        (standings.label(name), *row)
        for name in ranked(standings.scored, standings.measures[0])
        if (internal := standings.findings[name].internal)
        for row in training_rows(
            internal, (*standings.scored[name].estimates, *calibration_of(standings, name))
        )
    )
    table = Table(("Method", *TRAINING_HEADER), rows, numeric=(2, 3))
    ideal = " A calibration slope of 1 and an intercept of 0 are ideal." * (not standings.target.classes)
    return [Section("Training and test patients", (Paragraph(TRAINING_GUIDE + ideal), table))] if rows else []


def _reading_section(standings: Standings) -> Section:
    plan = standings.plan
    text = f"{summary_rule(plan)} {threshold_rule(standings.shared)} {intervals_text(plan)}"
    table = Table(("Measure", "Meaning"), tuple((each.label, each.meaning) for each in standings.measures))
    return Section("The measures", (Paragraph(" ".join(text.split())), table))
