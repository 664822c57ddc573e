import json
import os
from dataclasses import replace
from pathlib import Path

import edfio
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import settings
from pypdf import PdfReader

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import default_values
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.schemes import Validation
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        sweep = item.get_closest_marker("sweep")
        if sweep and not any(word in item.callspec.id for word in sweep.args):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def own_log(tmp_path_factory):
    """Commands that run in a child process leave the developer's own log alone."""
    folder = str(tmp_path_factory.mktemp("state"))
    os.environ.update(XDG_STATE_HOME=folder, WIN_PD_OVERRIDE_LOCAL_APPDATA=folder)


@pytest.fixture(scope="session")
def reference_folder():
    folder = os.environ.get("SKT_REFERENCE_DATA")
    if not folder:
        pytest.skip("SKT_REFERENCE_DATA does not name the folder of real tables, which is not distributed")
    return Path(folder)


@pytest.fixture(scope="session")
def reference(reference_folder):
    """Looks a real table up by name: its path, and its entry in index.json."""
    tables = reference_folder / "tables"
    index = {entry["name"]: entry for entry in json.loads((tables / "index.json").read_text("utf-8"))}
    return lambda name: (tables / index[name]["file"], index[name])


@pytest.fixture
def clinic():
    """A small simulated table, with a binary outcome 'status' and a continuous one, 'score'."""
    random = np.random.default_rng(1)
    dose, age = random.uniform(10, 70, 160).round(1), random.integers(35, 85, 160).astype(float)
    sex = random.choice(["female", "male"], 160)
    signal = (dose - 40) / 10 + 1.2 * (sex == "male") + (age - 60) / 15
    age[::20] = np.nan
    return pd.DataFrame(
        {
            "patient_id": [f"P{number:03d}" for number in range(160)],
            "dose": dose,
            "age": age,
            "sex": sex,
            "status": np.where(signal + random.logistic(size=160) > 0.8, "Sick", "Well"),
            "score": (20 + 3 * signal + random.normal(size=160)).round(2),
        }
    )


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv", encoding="utf-8"):
        text = content if isinstance(content, str) else content.to_csv(index=False, lineterminator="\n")
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def save_workbook(tmp_path):
    """Each keyword is a sheet's rows. `merged` lists ranges of the first sheet."""

    def write(merged=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append([None if pd.isna(cell) else cell for cell in row])
        for cells in merged:
            book.worksheets[0].merge_cells(cells)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.fixture
def followed():
    """A simulated cohort whose event 'died' is censored at 'followup_months'."""
    random = np.random.default_rng(4)
    age = random.integers(40, 85, 200)
    death, censoring = random.exponential(40 * np.exp((60 - age) / 20)), random.uniform(3, 90, 200)
    return pd.DataFrame(
        {
            "id": np.arange(200) + 101,
            "age": age,
            "stage": random.choice(["I", "II", "IIIa", "IIIb"], 200),
            "followup_months": np.minimum(death, censoring).round(1),
            "died": (death < censoring).astype(int),
        }
    )


@pytest.fixture
def request_for(save):
    def make(content, **roles):
        request = open_source(str(save(content)))
        return replace(request, roles=replace(request.roles, **roles))

    return make


@pytest.fixture
def binary_run(request_for, clinic):
    return run_fit(request_for(clinic.drop(columns="score"), outcome="status", event="Sick"))


@pytest.fixture
def continuous_run(request_for, clinic):
    return run_fit(request_for(clinic.drop(columns="status"), outcome="score"))


@pytest.fixture
def graded(clinic):
    """The clinic with an outcome of three classes of unequal size, 'grade'."""
    grade = pd.qcut(clinic["score"], [0, 0.55, 0.85, 1], ["mild", "moderate", "severe"]).astype(str)
    return clinic.drop(columns=["status", "score"]).assign(grade=grade)


@pytest.fixture(scope="session")
def using():
    """The request with another learner, and with its default settings but for those given."""

    def change(request, learner, **settings):
        return replace(
            request, learner=learner, settings=default_values(LEARNERS[learner].declaration) | settings
        )

    return change


@pytest.fixture(params=[name for name, each in LEARNERS.items() if OutcomeKind.CLASSES in each.estimators])
def learner(request):
    """Each that models classes."""
    return request.param


@pytest.fixture
def classes_run(request_for, graded, using, learner):
    return run_fit(using(request_for(graded, outcome="grade"), learner))


@pytest.fixture(scope="session")
def validated():
    """The request with other settings of its validation."""
    return lambda request, **settings: replace(request, validation=replace(request.validation, **settings))


@pytest.fixture(scope="session")
def held_out_of():
    """Given predictions, as a test set would have them. Outcomes of 0 and 1 alone are binary."""

    def make(y, predicted, patients=None, threshold=None, seed=0):
        y, predicted, rows = np.array(y, float), np.array(predicted, float), np.arange(len(y))
        target = Target("y", OutcomeKind.CONTINUOUS)
        if predicted.ndim > 1:
            target = Target("y", OutcomeKind.CLASSES, classes=tuple("abcdef"[: predicted.shape[1]]))
        elif set(y) <= {0, 1}:
            target = Target("y", OutcomeKind.BINARY, "1", "0")
        patients = rows if patients is None else patients
        cohort = Cohort(target, y, rows, rows, patients, patients, (), ())
        validation = Validation(scheme="share", threshold=threshold, seed=seed)
        plan = Plan(validation, cohort, replace(cohort), rows, 0 * rows, ("test",), np.zeros(1, int))
        return HeldOut(plan, rows, 0 * rows, predicted)

    return make


@pytest.fixture(scope="session")
def heartbeats():
    """Gaussian QRS and T waves, (channels, samples), that owe nothing to SKT's simulator."""

    def make(
        delays_ms=(0, 0, 0), *, rate=500, seconds=12, beats_s=None, t_ms=270, qrs_sd_ms=9, noise=0.004, seed=0
    ):
        random, times = np.random.default_rng(seed), np.arange(round(seconds * rate)) / rate
        if beats_s is None:
            beats_s = np.arange(0.5, seconds - 0.6, 0.86)
            beats_s += random.normal(0, 0.008, len(beats_s))
        since_ms = 1000 * (times - np.asarray(beats_s)[:, None])
        qrs = np.exp(-0.5 * (since_ms / qrs_sd_ms) ** 2).sum(axis=0)
        waves = [
            qrs + 0.3 * np.exp(-0.5 * ((since_ms - t_ms - each) / 40) ** 2).sum(axis=0) for each in delays_ms
        ]
        gains = np.resize([1, -0.8, 0.6, -1.1, 0.9], len(delays_ms))[:, None]
        return gains * np.array(waves) + random.normal(0, noise, (len(delays_ms), len(times)))

    return make


@pytest.fixture(scope="session")
def study(tmp_path_factory, heartbeats):
    """A folder of 32 simulated EDF recordings on the built-in grid, with 'diagnoses.csv'.

    The ill have a late T wave at B2. 'Lee-30' is noise, 'Lee-31' has a dead channel and 'Lee-32' is damaged.
    """
    folder, sites = tmp_path_factory.mktemp("study"), [row + column for row in "ABC" for column in "123"]
    for number in range(1, 32):
        delays = np.random.default_rng(number).normal(0, 2, 9) + 25 * (number % 2) * (np.arange(9) == 4)
        values = heartbeats(delays, rate=250, seconds=7, seed=number, noise=30 if number == 30 else 0.004)
        values[0] *= number != 31
        signals = [
            edfio.EdfSignal(
                row,
                250,
                label=site,
                physical_dimension="pT",
                physical_range=(-200, 200) if number == 30 else (-2, 2),
            )
            for site, row in zip(sites, values, strict=True)
        ]
        edfio.Edf(signals).write(folder / f"Lee-{number:02}.edf")
    (folder / "Lee-32.edf").write_bytes(b"0       not an EDF file")
    lines = [f"Lee-{number:02}.edf,{'yes' if number % 2 else 'no'}\n" for number in range(32, 0, -1)]
    (folder / "diagnoses.csv").write_text("".join(["file,ill\n", *lines]), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def pdf_text():
    return lambda source: " ".join(" ".join(page.extract_text() for page in PdfReader(source).pages).split())
