"""A stretch of one channel, raw and filtered, with its beats."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skt_desktop.cardiac.averaging import Examined, channels_of
from skt_desktop.cardiac.takes import RATE_HZ
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Mark, Points, Traces

STRETCH_S = 10
TITLE = "Traces and beats"
ECG = "ECG"


def with_unit(text: str, unit: str) -> str:
    return f"{text} ({unit})" if unit else text


def channel_names(examined: Examined) -> tuple[str, ...]:
    return (*examined.take.sites, *[ECG] * (examined.take.ecg is not None))


def first_shown(examined: Sequence[Examined], flags: Sequence[str]) -> tuple[int, int]:
    """The position and the channel that a flag names, or else the first position's strongest."""
    words = {word.strip(",") for flag in flags if "channel" in flag for word in flag.split()}
    named = (
        (place, row)
        for place, each in enumerate(examined)
        for row, site in enumerate(each.take.sites)
        if site in words
    )
    first = examined[0]
    return next(named, None) or (0, int(first.filtered[: len(first.take.sites), ::4].std(axis=1).argmax()))


def no_traces(subtitle: str, why: str) -> Figure:
    return Figure(TITLE, subtitle, Axis(""), Axis(""), (), empty_text=why)


def traces_figure(examined: Examined, channel: int, start_s: float, subtitle: str) -> Figure:
    """The raw trace is moved to the filtered one's level."""
    first = round(start_s * RATE_HZ)
    part, take = slice(first, first + STRETCH_S * RATE_HZ), examined.take
    raw, filtered = channels_of(take, part)[channel], examined.filtered[channel, part]
    is_known, times = ~np.isnan(raw), (first + np.arange(len(raw))) / RATE_HZ
    level = np.mean((raw - filtered)[is_known]) if is_known.any() else 0
    marks: list[Mark] = [
        Traces(key="raw", label="Raw", colour=Colour.BLANK, x=times, y=raw[None] - level, names=("Raw",))
    ]
    if not take.is_averaged:
        label = "Filtered" + f", with a notch at {examined.mains_hz or 0:.0f} Hz" * bool(examined.mains_hz)
        shown = np.where(is_known, filtered, np.nan)[None]
        marks.append(Traces(key="filtered", label=label, x=times, y=shown, names=("Filtered",)))
    room: tuple[float, ...] = ()
    if beats := examined.beats:
        heights = np.nan_to_num([raw - level, filtered])
        top, room = heights.max() + 0.08 * np.ptp(heights), (heights.max() + 0.16 * np.ptp(heights),)
        is_here = (beats.times >= first) & (beats.times < first + len(raw))
        for label, own, colour in [("Kept", beats.kept, Colour.INK), ("Rejected", ~beats.kept, Colour.EVENT)]:
            x = beats.times[is_here & own] / RATE_HZ
            mark = Points(key=label, label=f"{label} beat", colour=colour, x=x, y=np.full(len(x), top))
            marks.append(replace(mark, shape="tick" if own is beats.kept else "marker"))
    name = channel_names(examined)[channel]
    unit = take.unit if channel < len(take.sites) else ""
    return Figure(TITLE, subtitle, Axis("Time (s)"), Axis(with_unit(name, unit), covers=room), tuple(marks))
