"""Each compared method's calibration slope and intercept."""

from collections.abc import Sequence

from skt_desktop.core.report import Paragraph, Section, Table
from skt_desktop.reporting.shown import shown_with_interval, undefined_texts
from skt_desktop.reporting.standings import Standings
from skt_desktop.validation.differences import ranked
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.intervals import estimates_of

KEYS = ("calibration_slope", "calibration_intercept")


def calibration_of(standings: Standings, name: str, of_class: str | None = None) -> tuple[Estimate, ...]:
    """On the rows that were compared, which are fewer than its own where another method refused some."""
    findings, shared = standings.findings[name], standings.scored[name].held_out
    every = findings.estimates if of_class is None else findings.class_estimates[of_class]
    own = tuple(each for each in every if each.measure.key in KEYS)
    if len(shared.index) == len(findings.held_out.index):
        return own
    return estimates_of(shared, [each.measure for each in own])


def calibration_sections(standings: Standings) -> list[Section]:
    """None where the table of training and test patients has every method's."""
    classes = standings.target.classes
    if not classes and all(each.internal for each in standings.findings.values()):
        return []
    parts: Sequence[str | None] = classes or [None]
    lines = [
        (standings.label(name), part, calibration_of(standings, name, part))
        for name in ranked(standings.scored, standings.measures[0])
        for part in parts
    ]
    rows = tuple(
        (label, *([] if part is None else [part]), *map(shown_with_interval, own))
        for label, part, own in lines
    )
    measures = [each.measure for each in lines[0][2]]
    header = ("Method", *["Class"] * bool(classes), *(f"{each.label} (95% CI)" for each in measures))
    sentences = [
        *["Each class is set against the rest."] * bool(classes),
        *(f"{each.label}: {each.meaning}" for each in measures),
        *undefined_texts(each for _, _, own in lines for each in own),
    ]
    table = Table(header, rows, numeric=(len(header) - 2, len(header) - 1))
    return [Section("Calibration of each method", (Paragraph(" ".join(sentences)), table))]
