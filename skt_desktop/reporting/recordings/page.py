"""One recording in words and figures. Its name, which may be a patient's, is in none of them."""

from datetime import date

from skt_desktop import __version__
from skt_desktop.cardiac.records import Grade
from skt_desktop.core.figures import Figure
from skt_desktop.core.report import Block, Figures, Paper, Paragraph, Report, Tile, Tiles
from skt_desktop.core.text import DISCLAIMER
from skt_desktop.reporting.recordings.beat import BeatView
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recordings.collection import BY_HAND, Recording

SIMULATED = "This recording is simulated, so nothing here is evidence about patients."
RECONSTRUCTED = "The features are SKT’s reconstruction of an unpublished method, and are no diagnosis."


def title_of(dataset: Dataset, place: int) -> str:
    return f"Row {place + 1:,}" + " (simulated)" * dataset.is_simulated


def verdict(recording: Recording) -> str:
    found = recording.measurement
    if found.grade is Grade.FAILED:
        return found.flags[0]
    reasons = [*found.flags, *found.remarks, *[BY_HAND] * bool(recording.manual)]
    start = {Grade.GOOD: "Good.", Grade.FLAGGED: "Flagged.", Grade.NOISE: "No numbers."}[found.grade]
    return " ".join([start, *(f"{text[0].upper()}{text[1:]}." for text in reasons)])


def tiles_of(recording: Recording) -> tuple[Tile, ...]:
    found, window = recording.measurement, recording.window
    tiles = []
    if found.found:
        rate = f", at {found.heart_rate_bpm:.0f} a minute" * bool(window)
        tiles.append(
            Tile("Beats", f"{found.beats}", f"of {found.found}{rate}", "The beats that were averaged.")
        )
    if found.quality is not None:
        meaning = "The correlation of the odd beats’ average with the even ones’."
        tiles.append(Tile("Quality", f"{max(found.quality, 0):.2f}", "good from 0.80", meaning))
    if window and found.average:
        ends = f"from {window.t3_ms:.0f} to {window.t4_ms:.0f} ms"
        tiles += [
            Tile(
                "QRS",
                f"{found.average.qrs_width_ms:.0f} ms",
                "wide from 120",
                "The width of the averaged QRS.",
            ),
            Tile(
                "R to T peak",
                f"{window.peak_ms:.0f} ms",
                "set by hand" if recording.manual else "as found",
                "",
            ),
            Tile(
                "T3 to T4",
                f"{window.t4_ms - window.t3_ms:.0f} ms",
                ends,
                "The length of the T wave’s window.",
            ),
        ]
    return tuple(tiles)


def recording_report(
    dataset: Dataset, place: int, traces: Figure, map_ms: float | None, paper: Paper
) -> Report:
    """Of a recording that could be read."""
    assert dataset.recordings is not None
    recording, title = dataset.recordings.items[place], title_of(dataset, place)
    found, window = recording.measurement, recording.window
    cover: list[Block] = [Paragraph(SIMULATED, is_warning=True)] * dataset.is_simulated
    cover.append(Paragraph(verdict(recording), is_warning=found.grade is not Grade.GOOD))
    cover += [Tiles(tiles)] if (tiles := tiles_of(recording)) else []
    cover.append(Figures((traces,)))
    if found.average:
        view = BeatView(found.average, dataset.recordings.layout, title)
        map_ms = (window.peak_ms if window else 0) if map_ms is None else map_ms
        delays = view.delays(window)
        figures = (view.field(map_ms), view.on_grid, delays) if view.mapper else (delays, view.on_grid)
        cover.append(Figures((view.overlaid(window, map_ms), *figures)))
    cover.append(Paragraph(f"{RECONSTRUCTED} {DISCLAIMER}"))
    count = len(dataset.recordings.items)
    byline = f"One of {count:,} in its table · {date.today():%Y-%m-%d} · SKT {__version__}"
    heading = f"The recording in {title.lower()}"
    return Report(heading, byline, heading, tuple(cover), (), paper=paper, is_one_page=True)
