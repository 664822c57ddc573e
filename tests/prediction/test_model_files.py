import io
import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from skt_desktop.core.errors import FileError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.prepared import Prepared
from skt_desktop.tables.recipe.column_changes import DeclareMissing, MergeCategories, SetType
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.outcomes import MakeBinary
from skt_desktop.validation.cross_validation import predict
from skt_desktop.workflows import models
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import at_threshold
from skt_desktop.workflows.models import model_of, model_writer
from skt_desktop.workflows.project import Request
from skt_desktop.workflows.writing import write_files

HOLDS_ROWS = {"grnn", "svm", "som", "supanova-2006"}
NEW_PROCESS = """
import sys
from pathlib import Path
from skt_desktop import load_model
from skt_desktop.learners.estimator import Estimator
del Estimator._fit
for path in Path(sys.argv[1]).glob("*.sktmodel"):
    load_model(path).predict(sys.argv[2]).to_csv(path.with_suffix(".out"), index=False)
assert not any(name.startswith("PySide6") for name in sys.modules)
"""


def every_request(request_for, clinic, graded, using, validated):
    tables = {
        OutcomeKind.BINARY: request_for(clinic.drop(columns="score"), outcome="status", event="Sick"),
        OutcomeKind.CLASSES: request_for(graded, outcome="grade"),
        OutcomeKind.CONTINUOUS: request_for(clinic.drop(columns="status"), outcome="score"),
    }
    for kind, request in tables.items():
        request = validated(request, folds=2)
        yield from (using(request, name) for name, each in LEARNERS.items() if kind in each.estimators)
        yield from (using(request, "supanova", inputs=step, n_components=2) for step in ("pca", "kernel-pca"))


def test_a_process_that_has_never_trained_gives_the_same_predictions(
    request_for, clinic, graded, using, validated, save, tmp_path
):
    runs = list(map(run_fit, every_request(request_for, clinic, graded, using, validated)))
    write_files({tmp_path / f"{k}.sktmodel": model_writer(model_of(run)) for k, run in enumerate(runs)}, [])
    table = save(clinic[["sex", "age", "dose"]], "new.csv")
    subprocess.run([sys.executable, "-c", NEW_PROCESS, tmp_path, table], check=True)
    assert {run.request.learner for run in runs} == set(LEARNERS)
    for k, run in enumerate(runs):
        findings, found = run.findings, pd.read_csv(tmp_path / f"{k}.out")
        expected = predict(findings.model, findings.frame, findings.cohort.target.kind)
        given = found.filter(like="risk: ") if expected.ndim > 1 else found["predicted"]
        np.testing.assert_allclose(given, expected, rtol=0, atol=1e-10, err_msg=run.title)
        holds = run.request.learner in HOLDS_ROWS or run.request.settings["inputs"] == "kernel-pca"
        assert bool(model_of(run).holdings) == holds, run.title


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_ignores_case_and_refuses_what_it_never_met(
    name, saved, request_for, sited, using, validated
):
    shift = 20 * (sited["site"] == "A") + 15 * (sited["sex"] == "male") + sited["age"] + sited["dose"]
    table = sited.drop(columns="status").assign(y=shift + np.random.default_rng(0).normal(0, 6, len(sited)))
    if OutcomeKind.CONTINUOUS not in LEARNERS[name].estimators:
        table["y"] = 1 * (table["y"] > table["y"].median())
    model = saved(validated(using(request_for(table, outcome="y"), name), folds=2))[1]
    new = pd.DataFrame(
        {
            "dose": 40,
            "age": [60, 60, 60, 630, 60],
            "sex": ["male", " Male ", "male", "male", None],
            "site": ["A", "a", "C", "A", "A"],
        }
    )
    found = model.predict(new)
    assert found["predicted"][0] == found["predicted"][1]
    assert found["predicted"].notna().tolist() == [True, True, False, False, False]
    assert [re.findall("^refused: '(.*?)'", text) for text in found["status"]] == [
        [],
        [],
        ["site"],
        ["age"],
        ["sex"],
    ]
    lacking = model.predict(new.drop(columns="dose"))
    assert lacking["predicted"].isna().all()
    assert lacking["status"].str.contains("'dose' is not in the table").all()


@pytest.mark.parametrize("name", ["supanova", "logistic"])
def test_a_default_model_holds_no_row_and_no_identifier(name, saved, request_for, using, unpacked):
    random = np.random.default_rng(5)
    table = pd.DataFrame(random.normal(50, 10, (317, 4)), columns=list("abcd"))
    table["y"] = 1 * (table.sum(axis=1) + random.normal(0, 10, 317) > 200)
    table["patient_id"], table["name"] = (
        [f"MRN{7000 + k}" for k in range(317)],
        [f"Zq{k}x Doe" for k in range(317)],
    )
    request = request_for(table, outcome="y")
    prepared = Prepared(request.dataset, request.roles)
    for step in [
        Filter(Condition("patient_id", Comparison.IS_NOT, ("MRN7003",))),
        MergeCategories("patient_id", ("MRN7010", "MRN7011"), "MRN7010"),
        DeclareMissing(("a", "patient_id"), ("9999",)),
        DeclareMissing(("b",), (repr(float(table["b"][20])),), are_outliers=True),
    ]:
        prepared = prepared.with_step(step)
    run, model = saved(using(Request(*prepared), name))
    members = unpacked()
    assert sorted(model.inputs) == list("abcd")
    assert not re.search(
        rb"(?i)mrn7|zq\d|" + re.escape(bytes(request.dataset.path.parent)), b"".join(members.values())
    )

    arrays = [np.load(io.BytesIO(data)) for member, data in members.items() if member.endswith(".npy")]
    written = map(float, re.findall(r"-?\d+\.\d+", members["content.json"].decode()))
    numbers = np.concatenate([*arrays, list(written)]).astype(float)
    frame = run.findings.frame
    for rows in (frame, (frame - frame.mean()) / frame.std(ddof=0)):
        is_held = np.isclose(rows.to_numpy()[..., None], numbers, rtol=1e-9, atol=0).any(axis=2)
        # A column's extremes, its median and the ends of its usual range are single values.
        assert is_held.sum(axis=0).max() <= 7
        assert is_held.sum(axis=1).max() <= 2
    assert repr(float(table["b"][20]))[:12].encode() not in members["content.json"]
    assert not {len(frame), len(table)} & set(
        map(int, re.findall(r"\d+", "".join(re.findall(r'"shape":\[.*?]', members["content.json"].decode()))))
    )
    assert model_of(run).holdings == ""


def test_an_outcome_made_from_identifiers_leaves_them_behind(saved, request_for, clinic, unpacked):
    request = request_for(clinic.drop(columns=["status", "score"]))
    cases = tuple(clinic["patient_id"][clinic["status"] == "Sick"])
    step = MakeBinary(Condition("patient_id", Comparison.IS, cases), "case")
    saved(Request(*Prepared(request.dataset, request.roles).with_step(step)))
    assert not re.search(rb"(?i)p\d\d\d", unpacked()["content.json"])


def test_names_that_the_user_made_a_predictor_count_as_patient_data(request_for, clinic, using):
    table = clinic.drop(columns=["score", "patient_id"]).assign(mrn=[f"M{k // 4}" for k in range(160)])
    request = request_for(table, outcome="status", event="Sick", patient=None, used=frozenset({"mrn"}))
    assert "'mrn', which may name patients" in model_of(run_fit(using(request, "logistic"))).holdings


@pytest.mark.parametrize("is_picked", [False, True])
def test_the_threshold_is_saved_with_the_model(is_picked, saved, request_for, sited, validated):
    request = request_for(sited, outcome="status", event="Sick")
    model = (
        saved(request, lambda run: at_threshold(run, 0.15))[1]
        if is_picked
        else saved(validated(request, threshold=0.15))[1]
    )
    found = model.predict(sited)
    assert (model.threshold, model.outcome, set(found["threshold"])) == (0.15, "status = Sick", {0.15})
    assert found["predicted_class"].eq("Sick").equals(found["predicted"] >= 0.15)


def test_the_file_is_strict_json_and_plain_arrays(logistic, unpacked):
    members = unpacked()
    assert json.loads(members.pop("header.json")).items() >= {"format": "SKT model", "version": 2}.items()
    assert json.loads(members.pop("content.json"), parse_constant=pytest.fail)["$"] == "ModelFile"
    assert all(np.load(io.BytesIO(data), allow_pickle=False).ndim == 1 for data in members.values())


def test_a_model_that_no_longer_gives_its_saved_answers_is_refused(binary_run, tmp_path, monkeypatch):
    path, answers = tmp_path / "m.sktmodel", models._answers
    with monkeypatch.context() as patch:
        patch.setattr(models, "_answers", lambda *given: answers(*given) + 1e-5)
        write_files({path: model_writer(model_of(binary_run))}, [])
    with pytest.raises(FileError, match="does not give the predictions that were saved"):
        models.open_model(path)


def test_a_model_with_no_terms_gives_everyone_the_average(saved, request_for, clinic):
    request = request_for(
        clinic[["patient_id", "age"]].assign(y=np.tile([0, 0, 0, 1], 40), age=np.arange(160) // 8),
        outcome="y",
    )
    model = saved(replace(request, settings={**request.settings, "curve_detail": 0}))[1]
    assert model.inputs == []
    assert model.predict(pd.DataFrame({"other": [1, 2]}))["predicted"].tolist() == pytest.approx(
        [0.25] * 2, abs=0.01
    )


def test_record_numbers_and_merged_notes_count_as_patient_data(request_for, clinic, using):
    notes = [
        f"Mr Name{k} {'died' if sick else 'is well'}" for k, sick in enumerate(clinic["status"] == "Sick")
    ]
    request = request_for(clinic[["dose"]].assign(MRN=np.arange(160) * 7 + 50_000, note=notes))
    table = Prepared(request.dataset, request.roles)
    for word in ("died", "well"):
        table = table.with_step(MergeCategories("note", tuple(each for each in notes if word in each), word))
    table = table.with_step(SetType(("MRN",), ColumnKind.NUMBER))
    roles = replace(table.roles, outcome="note", event="died", patient=None)
    assert "'MRN' and 'note'" in model_of(run_fit(using(Request(table.dataset, roles), "logistic"))).holdings
