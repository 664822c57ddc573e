"""A project's file. It holds what was found; the words and plots are made again from that, with no fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.reporting.comparison import present_standings
from skt_desktop.reporting.document import ReportOptions
from skt_desktop.reporting.exploring.document import view_of
from skt_desktop.reporting.exploring.explored import Explored, Viewing
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.results import present
from skt_desktop.reporting.standings import Standings
from skt_desktop.storage.archive import PROJECT, refusing_damage
from skt_desktop.storage.files import read_value, write_value
from skt_desktop.workflows.project import Comparison, Exploration, Project, Request, Run
from skt_desktop.workflows.vocabulary import VOCABULARY
from skt_desktop.workflows.writing import write_files


@dataclass(frozen=True, eq=False)
class SavedRun:
    request: Request
    findings: Findings
    number: int
    name: str
    made_at: str


@dataclass(frozen=True, eq=False)
class SavedComparison:
    request: Request
    runs: Mapping[str, SavedRun]
    standings: Standings


@dataclass(frozen=True, eq=False)
class SavedExploration:
    request: Request
    explored: Explored
    viewing: Viewing


@dataclass(frozen=True, eq=False)
class ProjectFile:
    request: Request
    runs: tuple[SavedRun, ...]
    chosen: int | None
    last_number: int
    comparison: SavedComparison | None
    explorations: tuple[SavedExploration, ...]
    ticked: frozenset[str]
    report: ReportOptions


def save_project(
    project: Project, path: Path, monitor: Monitor = UNWATCHED, *, is_private: bool = False
) -> None:
    def saved(run: Run) -> SavedRun:
        return SavedRun(run.request, run.findings, run.number, run.name, run.made_at)

    comparison = None
    if compared := project.comparison:
        runs = {name: saved(run) for name, run in compared.runs.items()}
        comparison = SavedComparison(compared.request, runs, compared.standings)
    content = ProjectFile(
        project.request,
        tuple(map(saved, project.history)),
        project.chosen,
        project.last_number,
        comparison,
        tuple(SavedExploration(each.request, each.explored, each.viewing) for each in project.groupings),
        project.ticked,
        project.report,
    )
    writer = partial(write_value, value=content, kind=PROJECT, vocabulary=VOCABULARY, monitor=monitor)
    write_files({path: writer}, project.paths, monitor, is_private=is_private)


def open_project(path: Path, monitor: Monitor = UNWATCHED) -> Project:
    content = read_value(path, ProjectFile, PROJECT, VOCABULARY, monitor.part(0, 0.4))
    with refusing_damage(path, PROJECT):
        return _project(content, monitor.part(0.4, 1))


def _project(content: ProjectFile, monitor: Monitor) -> Project:
    for table in filter(None, [content.request.dataset, content.request.test]):
        for column in table.columns.values():
            monitor.check()
            if column.summary.gaps > table.row_count or len(column.array) != table.row_count:
                raise ValueError
        if table.recordings:
            table.recordings.check((table.origin or table).row_count)
    compared = content.comparison
    runs = _runs([*content.runs, *(compared.runs.values() if compared else ())], monitor)
    comparison = None
    if compared:
        own = dict(zip(compared.runs, runs[len(content.runs) :], strict=True))
        comparison = Comparison(
            compared.request, own, compared.standings, present_standings(compared.standings)
        )
    explorations = {
        each.explored.method.name: Exploration(
            each.request, each.explored, each.viewing, view_of(each.explored, each.viewing, monitor)
        )
        for each in content.explorations
    }
    history = tuple(runs[: len(content.runs)])
    return Project(
        content.request,
        history,
        comparison,
        content.ticked,
        content.report,
        explorations,
        content.chosen,
        content.last_number,
    )


def _runs(saved: Sequence[SavedRun], monitor: Monitor) -> list[Run]:
    results = {}
    for done, findings in enumerate(distinct := dict.fromkeys(each.findings for each in saved)):
        monitor.report(done / len(distinct), f"Drawing run {done + 1} of {len(distinct)}")
        results[findings] = present(findings, monitor.part(done / len(distinct), done / len(distinct)))
        results[findings].overview  # noqa: B018 - worked out here, off the window's thread
    return [Run(each.request, results[each.findings], each.number, each.name, each.made_at) for each in saved]
