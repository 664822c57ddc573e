import importlib
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def fixtures():
    """The module that writes a version's files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(HERE)
        return importlib.import_module("version_fixtures")


@pytest.fixture
def no_fitting(monkeypatch):
    def forbid():
        for name in ("estimator.Estimator._fit", "exploring.kmeans.KMeans.learn", "exploring.som.Som.learn"):
            monkeypatch.setattr(
                f"skt_desktop.learners.{name}", lambda *_: pytest.fail("It was fitted again.")
            )

    return forbid
