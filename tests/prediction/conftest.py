import zipfile

import pytest

from skt_desktop import load_model
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.models import model_of, model_writer
from skt_desktop.workflows.writing import write_files


@pytest.fixture
def sited(clinic):
    """The clinic with a site that matters, and an age that is never missing."""
    site = clinic["score"].gt(clinic["score"].median()).ne(clinic.index % 4 == 0).map({True: "A", False: "B"})
    return clinic.drop(columns="score").assign(site=site, age=clinic["age"].fillna(60))


@pytest.fixture
def saved(tmp_path):
    """A request's run, and its model as it is after a trip through a file."""

    def make(request, change=lambda run: run):
        run, path = change(run_fit(request)), tmp_path / "model.sktmodel"
        write_files({path: model_writer(model_of(run))}, [])
        return run, load_model(path)

    return make


@pytest.fixture
def logistic(saved, request_for, sited, using):
    return saved(using(request_for(sited, outcome="status", event="Sick"), "logistic"))[1]


@pytest.fixture
def unpacked(tmp_path):
    def read():
        with zipfile.ZipFile(tmp_path / "model.sktmodel") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return read
