"""A finished self-test in words, and as a report for an acceptance file."""

import platform
from importlib import import_module

from skt_desktop import __version__
from skt_desktop.core.report import Block, Bullets, Paper, Paragraph, Report, Section, Table, Tile, Tiles
from skt_desktop.core.text import DISCLAIMER, listed
from skt_desktop.reporting.provenance import version_lines
from skt_desktop.selftest.check import Outcome
from skt_desktop.selftest.known import MADE_WITH
from skt_desktop.selftest.sitting import Sitting

REMEDY = (
    "Do not rely on this copy of SKT. Install it again and repeat the self-test. If it still fails, send the "
    "record to whoever supplied SKT: it holds no patient data."
)
SCOPE = (
    "The self-test runs SKT’s readers, learners and exporters on built-in data, and compares what they give "
    "with values that are known without SKT. A pass shows that they work on this computer. It does "
    "not show that a model of your own patients is valid."
)
KEY = (
    "Each number that was found must lie within the tolerance of the one expected. The small print under a "
    "check says where that comes from.",
    "A learner’s risks or amounts are three patients’ predictions, then the root mean squared error of all.",
    "SUPANOVA, the neural network and the SOM have no other implementation here. They are held to the truth "
    "behind simulated patients, by a root mean squared distance that a straight line would fail.",
    "A PDF report must also embed its font, number every page, and have its title and every heading.",
    f"R’s values were worked out with {MADE_WITH}.",
)
COLUMNS = ("Check", "Expected", "Found", "Tolerance", "Result")
MOST_ON_COVER = 6


def verdict(sitting: Sitting) -> str:
    if sitting.has_passed:
        return f"Passed. All {len(sitting.checks)} checks gave the known values."
    return (
        f"Failed. {len(sitting.failures)} of the {len(sitting.checks)} checks did not give the known values."
    )


def circumstances(sitting: Sitting) -> list[tuple[str, str]]:
    return [
        ("Date", f"{sitting.started:%Y-%m-%d %H:%M} (UTC{sitting.started:%:z})"),
        *version_lines(),
        (
            "Drawing",
            ", ".join(f"{name} {import_module(name).__version__}" for name in ("PySide6", "pyqtgraph")),
        ),
        ("System", f"{platform.platform()}, {platform.machine()}"),
        ("Computer", platform.node()),
    ]


def record_of(sitting: Sitting, paper: Paper) -> Report:
    outcomes = {outcome.check: outcome for outcome in sitting.outcomes}
    groups = {name: [outcomes[check] for check in checks] for name, checks in sitting.groups.items()}
    failures, count = sitting.failures, len(sitting.checks)
    tiles = (
        Tile("Verdict", "Passed" if sitting.has_passed else "Failed", "every check must pass", ""),
        Tile("Checks passed", f"{count - len(failures)}", f"of {count}", ""),
        Tile("Checks failed", f"{len(failures)}", f"of {count}", ""),
    )
    cover: list[Block] = [Tiles(tiles), Paragraph(SCOPE)]
    if failures:
        names = listed([each.check.name for each in failures], MOST_ON_COVER)
        cover.append(Paragraph(f"{verdict(sitting)} They are {names}. {REMEDY}", is_warning=True))
    cover += [
        Table(("Group", "Checks", "Passed", "Result"), tuple(map(_tally, groups.items())), numeric=(1, 2, 3)),
        Table(("Installation", ""), tuple(circumstances(sitting)), unbroken=(0,)),
        Table(("Acceptance", ""), tuple((each, "") for each in ("Checked by", "Signature", "Date signed"))),
        Paragraph(DISCLAIMER),
    ]
    sections = [Section(name, (Table(COLUMNS, tuple(map(_line, own))),)) for name, own in groups.items()]
    byline = f"{sitting.started:%Y-%m-%d %H:%M} · SKT {__version__}"
    return Report(
        "Record of SKT’s self-test",
        byline,
        f"Self-test · {byline} · {tiles[0].value}",
        tuple(cover),
        (Section("Reading this record", (Bullets(KEY),)), *sections),
        paper=paper,
    )


def _tally(group: tuple[str, list[Outcome]]) -> tuple[str, ...]:
    name, outcomes = group
    worst = min(outcomes, key=lambda each: each.has_passed)
    return name, str(len(outcomes)), str(sum(each.has_passed for each in outcomes)), worst.result


def _line(outcome: Outcome) -> tuple[str, ...]:
    check = outcome.check
    return (
        f"{check.name}\n{check.source}",
        check.expected_text,
        outcome.found_text,
        check.tolerance_text,
        outcome.result,
    )
