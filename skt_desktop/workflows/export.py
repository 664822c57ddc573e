"""A result's report and CSV files, written to a folder."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.csv_files import CSV_FILES, METHOD_FILES, STUDY_FILES
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.exploring.csv_files import EXPLORING_FILES
from skt_desktop.reporting.exploring.document import settings_lines
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.pairs import pairs_table
from skt_desktop.reporting.plot_data import plots_table
from skt_desktop.storage.archive import MODEL
from skt_desktop.workflows.models import model_writer
from skt_desktop.workflows.project import Comparison, Exploration, Result, Run
from skt_desktop.workflows.writing import Writer, check_targets, write_files

REPORT_NAME = "report.pdf"
COMPARISON_NAME = "comparison.csv"
PLOTS_NAME = "plots.csv"
SETTINGS_NAME = "exploration.csv"
MODEL_OUTPUTS = (REPORT_NAME, *CSV_FILES, *METHOD_FILES, *STUDY_FILES, COMPARISON_NAME, PLOTS_NAME)
EXPLORING_OUTPUTS = (REPORT_NAME, *EXPLORING_FILES, SETTINGS_NAME, PLOTS_NAME)


def with_suffix(path: Path, suffix: str) -> Path:
    """'report' and 'report.pdf' both give 'report.pdf', and 'v1.2' gives 'v1.2.pdf'."""
    return path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)


def model_name(learner: str) -> str:
    return learner + MODEL.suffix


def runs_of(result: Result) -> list[Run]:
    return (
        []
        if isinstance(result, Exploration)
        else [result]
        if isinstance(result, Run)
        else [*result.runs.values()]
    )


def outputs_of(result: Result) -> tuple[str, ...]:
    return EXPLORING_OUTPUTS if isinstance(result, Exploration) else MODEL_OUTPUTS


def existing_outputs(folder: Path, names: Sequence[str]) -> list[str]:
    return [name for name in names if os.path.lexists(folder / name)]


def check_folder(folder: Path, names: Sequence[str], inputs: Sequence[Path]) -> None:
    """Refuse an unusable folder before the work is done, rather than after it."""
    check_targets([folder / name for name in names], inputs)
    nearest = next(each for each in [folder, *folder.absolute().parents] if os.path.lexists(each))
    if not os.access(nearest, os.W_OK | os.X_OK) or not nearest.is_dir():
        raise FileError(f"Cannot write to '{folder}': '{nearest}' is not a writable folder. Choose another.")


def export_folder(
    result: Result,
    pdf: bytes,
    folder: Path,
    monitor: Monitor = UNWATCHED,
    *,
    has_semicolons: bool = False,
    models: Sequence[OutcomeModel] = (),
) -> list[str]:
    """The names written. Another result's earlier table is emptied, lest it pass for this one's."""
    tables = _exploring_tables(result) if isinstance(result, Exploration) else _tables(result)
    tables[PLOTS_NAME] = lambda: plots_table(result.report().figures())
    contents: dict[Path, bytes | Writer] = {folder / REPORT_NAME: pdf}
    contents |= {folder / model_name(each.learner.name): model_writer(each, monitor) for each in models}
    for done, (name, make_table) in enumerate(tables.items()):
        part = monitor.part(done / len(tables), (done + 1) / len(tables), name)
        part.report(0, "preparing")
        table = make_table()
        if name in CSV_FILES or len(table) or os.path.lexists(folder / name):
            contents[folder / name] = csv_bytes(table, part, has_semicolons=has_semicolons)
    write_files(contents, result.request.paths, monitor)
    return [path.name for path in contents]


def _exploring_tables(result: Exploration) -> dict[str, Callable[[], pd.DataFrame]]:
    explored = result.explored
    lines = [
        *settings_lines(explored),
        ("Summary", result.view.text),
        *(("Note", note) for note in explored.scene.notes),
        ("Command", " ".join(result.command().options)),
    ]
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        name: partial(make, explored) for name, make in EXPLORING_FILES.items()
    }
    return tables | {SETTINGS_NAME: partial(pd.DataFrame, lines, columns=["item", "value"])}


def _tables(result: Run | Comparison) -> dict[str, Callable[[], pd.DataFrame]]:
    makers, standings = CSV_FILES | METHOD_FILES, result.standings if isinstance(result, Comparison) else None
    every = [run.findings for run in runs_of(result)]
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        **{name: partial(_stacked, make, every) for name, make in makers.items()},
        **{name: partial(make, every[0]) for name, make in STUDY_FILES.items()},
        COMPARISON_NAME: partial(pairs_table, standings),
    }
    return tables | {"run.csv": partial(_runs, result, every)}


def _stacked(make_table: Callable[[Findings], pd.DataFrame], every: Sequence[Findings]) -> pd.DataFrame:
    tables = list(map(make_table, every))
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)


def _runs(result: Run | Comparison, every: Sequence[Findings]) -> pd.DataFrame:
    table = _stacked(lambda each: CSV_FILES["run.csv"](each).assign(learner=each.learner.name), every)
    command = ["Command", " ".join(result.command().options), None]
    failures = (
        []
        if isinstance(result, Run)
        else [["Failed", why, name] for name, why in result.standings.failures.items()]
    )
    table = pd.concat([table, pd.DataFrame([*failures, command], columns=table.columns)])
    return table.drop(columns="learner") if isinstance(result, Run) else table
