"""A report put together from its parts, in the order of TRIPOD+AI, as the user has asked for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from skt_desktop import __version__
from skt_desktop.core.report import Block, Bullets, Code, Paper, Paragraph, Report, Section, Table
from skt_desktop.core.text import DISCLAIMER, listed

PARTS = {
    "flow": "Flow of patients",
    "cohort": "Cohort table",
    "missing": "Missing data",
    "methods": "Methods",
    "performance": "Performance",
    "robustness": "Stability and tests",
    "model": "The model",
    "warnings": "Warnings",
    "repeat": "How to repeat it",
}
RESULTS = "results"
"""A part that follows page one, and cannot be left out."""
LONGEST = {"title": 200, "authors": 400, "notes": 20_000}
MOST_ON_COVER = 6

Parts = Mapping[str, Sequence[Section]]


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    authors: str = ""
    notes: str = ""
    paper: Paper = Paper.A4
    omitted: frozenset[str] = frozenset()


AS_USUAL = ReportOptions()


@dataclass(frozen=True)
class Command:
    """An `skt` command as its options, each with its values. `caveats` say what it cannot spell out."""

    options: tuple[str, ...]
    caveats: tuple[str, ...] = ()


def make_report(
    title: str, source: str, cover: Sequence[Block], parts: Parts, options: ReportOptions
) -> Report:
    """Under the user's own title, SKT's stays in the line below it and at the foot of every page."""
    own_title = " ".join(options.title.split())
    subtitle = " · ".join(
        [*[title] * bool(own_title), source, f"{date.today():%Y-%m-%d}", f"SKT {__version__}"]
    )
    closing = DISCLAIMER
    if omitted := [label for key, label in PARTS.items() if key in options.omitted and parts.get(key)]:
        closing = f"Left out of this report by choice: {listed(omitted, most=len(PARTS))}. {closing}"
    notes = tuple(Paragraph(line.strip()) for line in options.notes.splitlines() if line.strip())
    sections = [Section("Authors’ notes", notes)] * bool(notes)
    sections += [
        section for key in (RESULTS, *PARTS) if key not in options.omitted for section in parts.get(key, ())
    ]
    return Report(
        own_title or title,
        subtitle,
        f"{title} · {source}",
        (*cover, Paragraph(closing)),
        tuple(sections),
        " ".join(options.authors.split()),
        options.paper,
    )


def rest_in(file: str) -> str:
    """For a list that was cut short. Whoever reads the PDF may not have the CSV files."""
    return f"The rest are not in this report, but SKT can export them all as {file}."


def wary_of(cautions: tuple[str, ...], most: int = MOST_ON_COVER) -> str:
    if len(cautions) > most + 1:
        cautions = (*cautions[:most], f"There are {len(cautions) - most} more under the report’s Warnings.")
    return " ".join(["Be wary:", *cautions])


def warnings_sections(cautions: tuple[str, ...], limitations: tuple[str, ...]) -> list[Section]:
    return [Section("Warnings and limitations", (Bullets((*cautions, *limitations)),))]


def repeat_section(settings: Sequence[tuple[str, str]], command: Command) -> Section:
    files = "files, which the SHA-256 hashes identify," if "SHA-256" in dict(settings) else "data"
    text = f"With the same {files} and the same versions, this command gives the same figures."
    blocks = (
        Paragraph(" ".join([text, *command.caveats])),
        Code(command.options),
        Table(("Setting", "Value"), tuple(settings), unbroken=(0,)),
    )
    return Section("How to repeat this analysis", blocks)
