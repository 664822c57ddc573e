"""Opening recordings as a table, and going back to one of them for its traces."""

import math
from dataclasses import dataclass

from skt_desktop.cardiac.averaging import Examined, examine
from skt_desktop.cardiac.layout import LEADS
from skt_desktop.cardiac.takes import RATE_HZ
from skt_desktop.core.errors import FileError, SktError
from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.report import Paper, Report
from skt_desktop.core.text import counted, listed
from skt_desktop.reporting.recordings.page import recording_report, title_of
from skt_desktop.reporting.recordings.traces import first_shown, no_traces, traces_figure
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recordings.batch import measured
from skt_desktop.tables.recordings.collection import Recordings
from skt_desktop.tables.recordings.loading import load_recording
from skt_desktop.tables.recordings.survey import Sought, Survey, survey
from skt_desktop.tables.roles import default_roles
from skt_desktop.workflows.project import Request

MOST_TRIED = 5
GONE = "Its files have been moved or changed, so there are no traces. The measurements are kept."


@dataclass(frozen=True, eq=False)
class Glance:
    """What the first readable recording looks like, or else the `problem` with the very first."""

    survey: Survey
    text: str
    problem: SktError | None

    @property
    def are_all_unreadable(self) -> bool:
        return self.problem is not None and len(self.survey.sources) <= MOST_TRIED


def glance_at(sought: Sought, monitor: Monitor = UNWATCHED) -> Glance:
    found, problems = survey(sought, monitor), []
    text = f"Found {counted(len(found.sources), 'recording')}"
    text += f", described by '{found.described_in.name}'." if found.described_in else "."
    for name, source in [*found.sources.items()][:MOST_TRIED]:
        try:
            loaded = load_recording(source, found.description.setup, monitor)
        except SktError as error:
            problems.append(error)
            continue
        takes = loaded.takes
        sites = [site for take in takes for site in take.sites]
        positions = f" in {len(takes)} positions" * (len(takes) > 1)
        length = (
            "one averaged beat" if takes[0].is_averaged else f"{takes[0].values.shape[1] / RATE_HZ:.0f} s"
        )
        timing = f"'{loaded.ecg_name}' to time the beats" if loaded.ecg_name else "no separate ECG"
        names = listed(sites, most=len(LEADS) if len(sites) <= len(LEADS) else 3, quote="")
        text += f" '{name}' has {counted(len(sites), 'site')}{positions} ({names}), "
        text += f"{length} of each at {loaded.rate_hz:,.0f} Hz, and {timing}."
        return Glance(found, text, None)
    return Glance(found, text, problems[0])


def open_recordings(found: Survey, monitor: Monitor = UNWATCHED) -> Request:
    """Diagnoses of a single column are the outcome."""
    dataset = measured(found, monitor)
    roles = default_roles(dataset)
    if found.diagnoses:
        given = [
            c
            for c in found.diagnoses.table.columns.values()
            if c.kind in (ColumnKind.NUMBER, ColumnKind.CATEGORY)
        ]
        if len(given) == 1 and (column := dataset.find(given[0].name)) and column.kind is given[0].kind:
            roles = roles.with_outcome(column.name)
    return Request(dataset, roles)


def read_traces(recordings: Recordings, place: int, monitor: Monitor = UNWATCHED) -> tuple[Examined, ...]:
    """Raises FileError unless they are still the samples that were measured."""
    recording = recordings.items[place]
    try:
        loaded = load_recording(recording.source, recordings.setup, monitor)
    except SktError:
        raise FileError(GONE) from None
    if not math.isclose(loaded.energy, recording.energy, rel_tol=1e-6):
        raise FileError(GONE)
    return tuple(map(examine, loaded.takes))


def page_of(dataset: Dataset, place: int, paper: Paper) -> Report:
    """With the traces that the window would show first."""
    assert dataset.recordings is not None
    traces: Figure
    try:
        examined = read_traces(dataset.recordings, place)
        position, row = first_shown(examined, dataset.recordings.items[place].measurement.flags)
        traces = traces_figure(examined[position], row, 0, title_of(dataset, place))
    except FileError as error:
        traces = no_traces(title_of(dataset, place), str(error))
    return recording_report(dataset, place, traces, None, paper)
