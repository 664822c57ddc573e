"""Writes the files of the present format into a new folder beside this one. Run it once for each version.

The files of a released version are never written again.
"""

import json
import sys
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np

from skt_desktop.cardiac.layout import usual_layout
from skt_desktop.cardiac.measuring import measure
from skt_desktop.cardiac.records import Window
from skt_desktop.cardiac.simulator import example_patient
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.core.report import Paper
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.document import ReportOptions
from skt_desktop.storage.archive import VERSION
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.examples import load_example
from skt_desktop.tables.prepared import load
from skt_desktop.tables.reading import Pasted
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories, SetType
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.recordings.collection import Part, Recording, Recordings, Setup
from skt_desktop.tables.recordings.table import recordings_table, with_window
from skt_desktop.validation.schemes import Validation
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.explore import explore
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import (
    at_threshold,
    check_against_chance,
    check_stability,
    with_subgroups,
)
from skt_desktop.workflows.models import model_of, model_writer
from skt_desktop.workflows.predict import SavedModel
from skt_desktop.workflows.project import Exploring, Project, Request
from skt_desktop.workflows.project_file import save_project
from skt_desktop.workflows.writing import write_files

AGE, DOSE, OUTCOME = "Age (years)", "Parotid mean dose (Gy)", "Xerostomia"
TWO_FOLDS = Validation(folds=2)


def pasted(frame, name):
    table = load(Pasted(frame.to_csv(index=False), f"{name} (simulated)"))
    return table._replace(dataset=replace(table.dataset, is_simulated=True))


def patients():
    frame = load_example("radiotherapy")[0].frame()
    return frame[["Patient ID", AGE, "Sex", "Stage", "Haemoglobin (g/dL)", DOSE, OUTCOME]]


def with_recordings():
    """Three simulated recordings of one site, the first with a window set by hand."""
    items = []
    for number in range(3):
        take = example_patient(number)[0]
        found = measure([replace(take, sites=take.sites[:1], values=take.values[:1])])
        items.append(Recording(f"simulated-{number}", (Part("", Path(f"/recordings/{number}.edf")),), found))
    recordings = Recordings(tuple(items), ("A1",), usual_layout(["A1"]), Setup(rate_hz=500))
    table = replace(recordings_table("Recordings (simulated)", recordings, (), UNWATCHED), is_simulated=True)
    return with_window(table, 0, Window(200, 260, 320))


def using(request, learner, **settings):
    request = request.using(learner)
    return replace(request, settings={**request.settings, **settings})


def full_project():
    """Every kind of step, learner, check and grouping, on a few rows of the bundled examples."""
    frame = patients()
    table, other = pasted(frame[:50], "First site"), pasted(frame[50:90], "Second site").dataset
    months = pasted(frame[["Patient ID"]][:90].assign(Months=np.arange(90) % 30 + 1), "Follow-up").dataset
    for step in [
        Append.suggested(table.dataset, other, "Patient ID", "Patient ID"),
        Join(months, "Patient ID", "Patient ID"),
        DeclareMissing((AGE,), ("9999",)),
        SetType(("Stage",), ColumnKind.CATEGORY),
        MergeCategories("Stage", ("I", "II"), "I-II"),
        Describe((DOSE,), unit="Gy"),
        EventBy(OUTCOME, "yes", "Months", 12, "Early"),
        MakeBinary(Condition(OUTCOME, Comparison.IS, ("yes",)), "Dry"),
        Filter(Condition(AGE, Comparison.AT_LEAST, ("40",))),
    ]:
        table = table.with_step(step)
    binary = Request(table.dataset, table.roles.leaving_out(["Months", "Early"]), validation=TWO_FOLDS)
    limited = frame[:60].astype({AGE: object})
    limited.loc[0, AGE] = ">85"
    plain = pasted(limited, "First site")
    amount = Request(plain.dataset, plain.roles.with_outcome(DOSE), validation=Validation("share"))
    site = table.dataset.steps[0].site_column

    comparison = run_comparison(binary, [name for name in LEARNERS if not binary.objection_to(name)])
    first = check_against_chance(check_stability(comparison.runs["supanova"], count=20), count=19)
    tested = replace(
        amount,
        roles=plain.roles.with_outcome(OUTCOME),
        validation=Validation("file"),
        test=pasted(frame[100:140], "Test").dataset,
    )
    requests = [
        *(amount.using(name) for name in LEARNERS if not amount.objection_to(name)),
        using(amount, "linear", inputs="pca", n_components=2),
        using(tested, "logistic", stepwise="forward", squares="yes", interactions="pairs"),
        using(
            replace(binary, validation=Validation("sites", column=site)),
            "lda",
            inputs="kernel-pca",
            n_components=2,
        ),
        replace(binary.using("logistic"), validation=Validation("bootstrap", bootstraps=20)),
        replace(
            using(amount, "som", map_width=2, map_height=2), validation=Validation("bootstrap", bootstraps=21)
        ),
        Request(*load_example("iris"), validation=TWO_FOLDS),
    ]
    runs = [
        replace(at_threshold(with_subgroups(first, ["Sex"]), 0.3), name="Main model"),
        *list(comparison.runs.values())[1:],
        *map(run_fit, requests),
    ]
    iris = Request(*load_example("iris"))
    groupings = {name: explore(replace(iris, exploring=Exploring(name))) for name in ("kmeans", "som")}
    report = ReportOptions("Dry mouth", "", "Simulated data.", Paper.LETTER, frozenset({"repeat"}))
    request = replace(binary, test=with_recordings())
    return reduce(
        Project.keeping, runs, Project(request, comparison=comparison, report=report, explorations=groupings)
    )


def facts_of(run):
    """What a later release must still find in it."""
    findings = run.findings
    return {
        "label": run.label,
        "learner": findings.learner.name,
        "rows": findings.dataset.row_count,
        "steps": len(findings.dataset.recipe),
        "figures": [
            findings.held_out.threshold,
            *np.nan_to_num([each.value for each in findings.estimates]).tolist(),
        ],
        "scores": findings.model.predict_interval(findings.frame[:3]).predicted.ravel().tolist(),
    }


def write(folder):
    folder.mkdir()
    project = full_project()
    save_project(project, folder / "everything.sktproj")
    expected = {"runs": list(map(facts_of, project.history)), "models": {}}
    for run in [*project.history[:8], project.history[-1]]:
        model = model_of(run)
        name = f"{run.request.learner}{'-iris' * bool(model.target.classes)}.sktmodel"
        write_files({folder / name: model_writer(model)}, [])
        new = run.findings.frame[:3]
        lines = SavedModel(model).predict(new).select_dtypes("float")
        expected["models"][name] = {
            "patients": json.loads(new.to_json(double_precision=15)),
            "lines": lines.fillna(-1).to_dict("list"),
        }
    (folder / "expected.json").write_text(
        json.dumps(expected, separators=(",", ":")) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    sys.exit(write(Path(__file__).parent / f"version-{VERSION}"))
