"""The libraries that are slow to import and often not needed. Each is loaded when it is first used."""

import threading
from importlib import import_module
from typing import Any

LATE: list[str] = []
"""Their names, from which the frozen build learns of them."""
_LOADING = threading.RLock()


class _Late:
    def __init__(self, module: str) -> None:
        self._module = module
        LATE.append(module)

    def __getattr__(self, name: str) -> Any:
        # scikit-learn's packages import each other, so two threads at once can each meet one half made.
        with _LOADING:
            return getattr(import_module(self._module), name)


clevercsv = _Late("clevercsv")
signal = _Late("scipy.signal")
stats = _Late("scipy.stats")
cluster = _Late("sklearn.cluster")
covariance = _Late("sklearn.covariance")
datasets = _Late("sklearn.datasets")
linear_model = _Late("sklearn.linear_model")
metrics = _Late("sklearn.metrics")
neighbors = _Late("sklearn.neighbors")
svm = _Late("sklearn.svm")
