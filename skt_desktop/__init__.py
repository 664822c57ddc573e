"""SKT: validated outcome models that a person can read."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skt_desktop.learners.exploring.kernel_pca import KernelPca
    from skt_desktop.learners.exploring.kmeans import KMeans
    from skt_desktop.learners.exploring.pca import Pca
    from skt_desktop.learners.exploring.som import Som
    from skt_desktop.learners.ffnn.estimators import FfnnClassifier, FfnnRegressor
    from skt_desktop.learners.grnn.estimators import GrnnClassifier, GrnnRegressor
    from skt_desktop.learners.lda import LdaClassifier
    from skt_desktop.learners.reduction import ComponentsClassifier, ComponentsRegressor
    from skt_desktop.learners.regression.estimators import LinearRegressor, LogisticClassifier
    from skt_desktop.learners.som import SomClassifier, SomRegressor
    from skt_desktop.learners.supanova.estimators import SupanovaClassifier, SupanovaRegressor
    from skt_desktop.learners.supanova2006.estimators import Supanova2006Classifier, Supanova2006Regressor
    from skt_desktop.learners.svm.estimators import SvmClassifier, SvmRegressor
    from skt_desktop.tables.files.reader import read_table
    from skt_desktop.tables.recordings.batch import measure_recordings
    from skt_desktop.workflows.predict import load_model

__version__ = "0.1.0"
__all__ = [
    "ComponentsClassifier",
    "ComponentsRegressor",
    "FfnnClassifier",
    "FfnnRegressor",
    "GrnnClassifier",
    "GrnnRegressor",
    "KMeans",
    "KernelPca",
    "LdaClassifier",
    "LinearRegressor",
    "LogisticClassifier",
    "Pca",
    "Som",
    "SomClassifier",
    "SomRegressor",
    "Supanova2006Classifier",
    "Supanova2006Regressor",
    "SupanovaClassifier",
    "SupanovaRegressor",
    "SvmClassifier",
    "SvmRegressor",
    "load_model",
    "measure_recordings",
    "read_table",
]
_HOMES = {
    "read_table": "tables.files.reader",
    "load_model": "workflows.predict",
    "measure_recordings": "tables.recordings.batch",
} | dict.fromkeys(["KernelPca", "KMeans", "Pca", "Som"], "learners.exploring.registry")


def __getattr__(name: str) -> Any:
    # Loaded on first use: `skt --help` and the set-up script must work without scikit-learn.
    if name in __all__:
        return getattr(import_module(f"skt_desktop.{_HOMES.get(name, 'learners.registry')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
