"""A value as JSON, with its arrays gathered into a pool for each type of number."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from skt_desktop.core.monitor import Monitor
from skt_desktop.storage.archive import NUMBER_TYPES
from skt_desktop.storage.vocabulary import Choices, Vocabulary

TEXTS_AT_ONCE = 50_000


def fitted_attributes(estimator: BaseEstimator) -> dict[str, Any]:
    return {name: value for name, value in vars(estimator).items() if is_fitted_name(name)}


def is_fitted_name(name: str) -> bool:
    return name.endswith("_") and name[0] != "_"


class Encoder:
    """A value that is met twice is written once, since results know their table by its identity.

    Afterwards, `records` are all the dataclasses and estimators that were met.
    """

    def __init__(self, vocabulary: Vocabulary, monitor: Monitor) -> None:
        self._vocabulary, self._monitor = vocabulary, monitor
        self.pools: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self.records: list[Any] = []
        self._sizes: Counter[str] = Counter()
        # Each value is kept, or a later one could be given its id.
        self._written: dict[int, tuple[Any, dict[str, Any]]] = {}
        self._shared = 0

    def encode(self, value: Any, choices: Choices) -> Any:
        match value:
            case np.generic() if value.dtype.name in NUMBER_TYPES:
                return {"$": value.dtype.name, "value": _finite(value.item())}
            case None | int() | str():
                return value
            case float():
                return value if math.isfinite(value) else {"$": "float", "value": _finite(value)}
            case tuple():
                return [self.encode(each, choices) for each in value]
            case list():
                return {"$": "list", "items": self.encode(tuple(value), choices)}
            case frozenset():
                return {"$": "set", "items": self.encode(tuple(sorted(value)), choices)}
            case Mapping():
                return {"$": "map", "items": self.encode(tuple(value.items()), choices)}
            case Path():
                return {"$": "path", "value": str(value.absolute())}
        if id(value) not in self._written:
            self._written[id(value)] = value, self._encode_once(value, choices)
            return self._written[id(value)][1]
        first = self._written[id(value)][1]
        if "$id" not in first:
            first["$id"] = self._shared = self._shared + 1
        return {"$": "same", "as": first["$id"]}

    def _encode_once(self, value: Any, choices: Choices) -> dict[str, Any]:
        if isinstance(value, pd.Categorical):
            labels = self._texts(value.categories.to_numpy(dtype=object))
            return {"$": "categories", "labels": labels, "codes": self._array(value.codes)}
        if isinstance(value, np.ndarray):
            return self._texts(value) if value.dtype == object else self._array(value)
        owner = type(value)
        if choices.get(name := owner.__name__) is not owner:
            raise TypeError(
                f"A {owner.__qualname__} could not be read back where {sorted(choices)} are expected."
            )
        if isinstance(value, Enum):
            return {"$": name, "name": value.name}
        if catalogue := self._vocabulary.catalogues.get(owner):
            return {"$": name, "name": self.encode(catalogue.identify(value), {})}
        self._monitor.check()
        self.records.append(value)
        if isinstance(value, BaseEstimator):
            parts = self._vocabulary.parts_of(owner)
            own = value.get_params(deep=False) | fitted_attributes(value)
            return {"$": name} | {key: self.encode(each, parts) for key, each in own.items()}
        fields = self._vocabulary.fields_of(owner).items()
        return {"$": name} | {key: self.encode(getattr(value, key), allowed) for key, allowed in fields}

    def _array(self, array: NDArray[Any]) -> dict[str, Any]:
        if (pool := array.dtype.name) not in NUMBER_TYPES:
            raise TypeError(f"An array of {pool} could not be read back.")
        start = self._sizes[pool]
        self._sizes[pool] += array.size
        self.pools[pool].append(array)
        return {"$": "array", "in": pool, "start": start, "shape": list(array.shape)}

    def _texts(self, texts: NDArray[np.object_]) -> dict[str, Any]:
        """Not in the JSON, which is parsed in one call that a million identifiers would make long."""
        lengths, parts = np.empty(len(texts), dtype=np.int32), []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            self._monitor.check()
            some = texts[start : start + TEXTS_AT_ONCE].tolist()
            lengths[start : start + len(some)] = list(map(len, some))
            parts.append("".join(some).encode(errors="surrogatepass"))
        letters = np.frombuffer(b"".join(parts), dtype=np.uint8)
        return {"$": "texts", "utf8": self._array(letters), "lengths": self._array(lengths)}


def _finite(number: float) -> float | str:
    return number if math.isfinite(number) else str(number)
