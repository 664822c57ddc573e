"""The reverse of `encoding`. Anything that is out of place raises an error."""

import math
from enum import Enum
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from skt_desktop.core.monitor import Monitor
from skt_desktop.storage.archive import NUMBER_TYPES
from skt_desktop.storage.encoding import TEXTS_AT_ONCE, is_fitted_name
from skt_desktop.storage.vocabulary import Choices, Vocabulary


class Decoder:
    """Each stretch of a pool is handed out once, in order, so what is made is no larger than the file."""

    def __init__(self, vocabulary: Vocabulary, pools: dict[str, NDArray[Any]], monitor: Monitor) -> None:
        self._vocabulary, self._pools, self._monitor = vocabulary, pools, monitor
        self._used = dict.fromkeys(pools, 0)
        self._shared: dict[int, Any] = {}

    def decode(self, node: Any, choices: Choices) -> Any:
        if isinstance(node, list):
            return tuple(self.decode(each, choices) for each in node)
        if not isinstance(node, dict):
            return node
        value = self._tagged(node, choices)
        if "$id" in node:
            self._shared[node["$id"]] = value
        return value

    def _tagged(self, node: dict[str, Any], choices: Choices) -> Any:
        match tag := node["$"]:
            case "array":
                return self._array(node)
            case "same":
                return self._shared[node["as"]]
            case "float":
                return float(node["value"])
            case "list" | "set" | "map":
                return {"list": list, "set": frozenset, "map": dict}[tag](self.decode(node["items"], choices))
            case "path":
                return Path(node["value"])
            case "texts":
                return self._texts(node)
            case "categories":
                labels = pd.Index(self._texts(node["labels"]), dtype=str)
                return pd.Categorical.from_codes(self._array(node["codes"]), labels)
        if tag in NUMBER_TYPES:
            return np.dtype(tag).type(node["value"])
        return self._record(choices[tag], {key: each for key, each in node.items() if key[0] != "$"})

    def _record(self, owner: type, entries: dict[str, Any]) -> Any:
        self._monitor.check()
        if issubclass(owner, Enum):
            return owner[entries["name"]]
        if catalogue := self._vocabulary.catalogues.get(owner):
            return catalogue.find(self.decode(entries["name"], {}))
        if not issubclass(owner, BaseEstimator):
            fields = self._vocabulary.fields_of(owner)
            return owner(**{key: self.decode(each, fields[key]) for key, each in entries.items()})
        parts = self._vocabulary.parts_of(owner)
        values = {key: self.decode(each, parts) for key, each in entries.items()}
        estimator = owner(**{key: each for key, each in values.items() if not is_fitted_name(key)})
        vars(estimator).update({key: each for key, each in values.items() if is_fitted_name(key)})
        return estimator

    def _array(self, node: dict[str, Any]) -> NDArray[Any]:
        pool, start, shape = node["in"], node["start"], node["shape"]
        if start < self._used[pool] or not all(type(each) is int and each >= 0 for each in shape):
            raise ValueError
        self._used[pool] = start + math.prod(shape)
        return self._pools[pool][start : self._used[pool]].reshape(shape)

    def _texts(self, node: dict[str, Any]) -> NDArray[np.object_]:
        letters = self._array(node["utf8"]).tobytes().decode(errors="surrogatepass")
        lengths = self._array(node["lengths"])
        if lengths.min(initial=0) < 0 or lengths.sum() != len(letters):
            raise ValueError
        ends, texts = np.append(0, lengths.cumsum()), np.empty(len(lengths), dtype=object)
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            self._monitor.check()
            pairs = pairwise(ends[start : start + TEXTS_AT_ONCE + 1].tolist())
            texts[start : start + TEXTS_AT_ONCE] = [letters[a:b] for a, b in pairs]
        return texts
