"""The checks of CSV, model and project files. The CSV files are read back by the standard library."""

import csv
from functools import partial
from pathlib import Path

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.predicting.table import ScoredTable
from skt_desktop.selftest import known, learning
from skt_desktop.selftest.bench import LOGISTIC, TOXICITY, Bench, digest
from skt_desktop.selftest.check import Check, Mismatch
from skt_desktop.selftest.exploring import IRIS_SDS, PUBLISHED_PCA, explored
from skt_desktop.selftest.learning import ITERATED, ROUNDING
from skt_desktop.selftest.samples import FOLDER, NEW_PATIENTS
from skt_desktop.selftest.tables import ALL_CELLS, compare_cells
from skt_desktop.workflows.export import REPORT_NAME, export_folder, model_name
from skt_desktop.workflows.models import model_of, model_writer, open_model
from skt_desktop.workflows.predict import predict_table, read_for
from skt_desktop.workflows.project import Project, Result, Run
from skt_desktop.workflows.project_file import open_project, save_project
from skt_desktop.workflows.writing import export_table, write_files

STAND_IN_PDF = bytes(range(256))
"""The reports have checks of their own, since drawing belongs to the window's thread."""


def _numbers(path: Path, *columns: str, has_semicolons: bool = False) -> list[Floats]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=";" if has_semicolons else ","))
    # The two marks change places, so that the wrong one is no number.
    marks = str.maketrans(",.", ".,") if has_semicolons else {}
    return [np.array([float(row[name].translate(marks)) for row in rows]) for name in columns]


def _exported(result: Result, name: str, bench: Bench, *, has_semicolons: bool = False) -> Path:
    folder = bench.folder / name
    export_folder(result, STAND_IN_PDF, folder, bench.monitor, has_semicolons=has_semicolons)
    if (folder / REPORT_NAME).read_bytes() != STAND_IN_PDF:
        raise Mismatch(f"{REPORT_NAME} changed as it was written.")
    return folder


def _results(bench: Bench, *, has_semicolons: bool) -> list[float]:
    """The AUC as it was written, and the AUC and Brier score that the written predictions give."""
    name = "semicolons" if has_semicolons else "commas"
    folder = _exported(bench.run(LOGISTIC), name, bench, has_semicolons=has_semicolons)
    read = partial(_numbers, has_semicolons=has_semicolons)
    observed, risks = read(folder / "predictions.csv", "observed", "predicted")
    pairs = np.sign(risks[observed == 1, None] - risks[observed == 0])
    return [
        read(folder / "metrics.csv", "value")[0][0],
        (pairs.mean() + 1) / 2,
        np.mean((risks - observed) ** 2),
    ]


def _scores(bench: Bench) -> Floats:
    folder = _exported(explored(bench, bench.open("example:iris"), "pca"), "explored", bench)
    return np.std(_numbers(folder / "scores.csv", "PC1", "PC2", "PC3", "PC4"), axis=1, ddof=1)


def _prepared_table(bench: Bench) -> str:
    path = bench.folder / "prepared.csv"
    export_table(bench.open(FOLDER / "semicolons.csv").dataset, path, (), bench.monitor)
    return compare_cells(path, bench)


def _reopened_model(run: Run, bench: Bench) -> OutcomeModel:
    path = bench.folder / model_name(run.request.learner)
    write_files({path: model_writer(model_of(run, bench.monitor), bench.monitor)}, (), bench.monitor)
    return open_model(path, bench.monitor)


def scored_patients(bench: Bench) -> ScoredTable:
    model = _reopened_model(bench.run(LOGISTIC), bench)
    return predict_table(model, read_for(model, str(NEW_PATIENTS), monitor=bench.monitor), bench.monitor)


def _new_table(bench: Bench) -> list[float]:
    path = bench.folder / "scored.csv"
    write_files({path: csv_bytes(scored_patients(bench).predictions(), bench.monitor)}, (), bench.monitor)
    return digest(_numbers(path, "predicted")[0], _numbers(NEW_PATIENTS, TOXICITY)[0])


def _first_interval(bench: Bench) -> list[float]:
    scores = scored_patients(bench).scores
    return [scores.predicted[0], scores.low[0], scores.high[0]]


def _model_change(learner: str, bench: Bench) -> float:
    run = bench.run(learning.FIRST_TRIALS[learner])
    model, findings = _reopened_model(run, bench), run.findings
    after = predict_table(model, findings.dataset, bench.monitor, validates=False).scores.predicted
    return float(np.abs(after - findings.model.predict_interval(findings.frame).predicted).max())


def _project(bench: Bench) -> list[float]:
    run, path = bench.run(LOGISTIC), bench.folder / "project.skt"
    save_project(Project(run.request, comparison=bench.comparison).keeping(run), path, bench.monitor)
    findings = open_project(path, bench.monitor).history[0].findings
    return digest(findings.model.predict_proba(findings.frame)[:, 1], findings.cohort.y)


CHECKS = (
    *(
        Check(
            f"CSV with {form}: AUC as written, AUC and Brier recomputed",
            "R’s glm and pROC",
            (known.AUC[0], known.AUC[0], known.LOSSES[0]),
            partial(_results, has_semicolons=form == "semicolons"),
            ROUNDING,
        )
        for form in ("commas", "semicolons")
    ),
    Check("CSV of components: standard deviations recomputed", PUBLISHED_PCA, IRIS_SDS, _scores, ITERATED),
    Check("CSV of the prepared table", "The sample table", ALL_CELLS, _prepared_table),
    *(
        Check(
            f"Model file of {LEARNERS[name].label}: largest change on reopening",
            "The predictions before it was saved",
            (0,),
            partial(_model_change, name),
            ROUNDING,
        )
        for name in learning.FIRST_TRIALS
    ),
    Check("New patients scored by a saved model: risks", "R’s glm", known.NEW_RISKS, _new_table, ROUNDING),
    Check("A patient’s risk, with its interval", "R’s glm", known.FIRST_PATIENT, _first_interval, ROUNDING),
    Check("Project file: risks on reopening", "R’s glm", known.FINAL_RISKS, _project, ROUNDING),
)
