"""The tables of the examples, which open with one click, or as `example:NAME` on the command line."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.errors import FileError
from skt_desktop.core.libraries import datasets
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables import radiotherapy
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.example_list import EXAMPLES, PREFIX
from skt_desktop.tables.kinds import read_column
from skt_desktop.tables.numbers import Notation
from skt_desktop.tables.roles import Roles, default_roles


def _typed(make_frame: Callable[[], pd.DataFrame], _: Monitor) -> Dataset:
    frame = make_frame()
    columns = {
        str(heading): read_column(str(heading), Cells.of(values.to_numpy()), Notation())[0]
        for heading, values in frame.items()
    }
    return Dataset("", columns, np.arange(len(frame)))


def _magnetocardiograms(monitor: Monitor) -> Dataset:
    # Importing SciPy's filters takes longer than reading most tables.
    from skt_desktop.tables.recordings.batch import simulated_study

    return simulated_study(EXAMPLES["mcg"].outcome, EXAMPLES["mcg"].split, monitor)


def _bundled(name: str, **options: bool) -> Any:
    return getattr(datasets, f"load_{name}")(as_frame=True, **options)


def _breast_cancer() -> pd.DataFrame:
    bundle = _bundled("breast_cancer")
    return bundle.data.rename(columns=str.capitalize).assign(Diagnosis=bundle.target_names[bundle.target])


def _diabetes() -> pd.DataFrame:
    names = {
        "age": "Age (years)",
        "sex": "Sex",
        "bmi": "Body mass index",
        "bp": "Mean blood pressure",
        "s1": "Total cholesterol",
        "s2": "LDL",
        "s3": "HDL",
        "s4": "Cholesterol / HDL",
        "s5": "Log triglycerides",
        "s6": "Blood sugar",
        "target": "Progression",
    }
    return _bundled("diabetes", scaled=False).frame.rename(columns=names)


def _iris() -> pd.DataFrame:
    bundle = _bundled("iris")
    return bundle.data.rename(columns=str.capitalize).assign(Species=bundle.target_names[bundle.target])


_MAKERS: dict[str, Callable[[Monitor], Dataset]] = {
    "radiotherapy": partial(_typed, radiotherapy.simulate_cohort),
    "mcg": _magnetocardiograms,
    "breast-cancer": partial(_typed, _breast_cancer),
    "diabetes": partial(_typed, _diabetes),
    "iris": partial(_typed, _iris),
}


def load_example(name: str, monitor: Monitor = UNWATCHED) -> tuple[Dataset, Roles]:
    if name not in EXAMPLES:
        raise FileError(f"There is no example '{name}'. Choose {', '.join(PREFIX + n for n in EXAMPLES)}.")
    example = EXAMPLES[name]
    dataset = replace(
        _MAKERS[name](monitor), name=example.title, credit=example.credit, is_simulated=example.is_simulated
    )
    roles = default_roles(dataset)
    left_out = roles.left_out.union(example.outcomes)
    return dataset, replace(roles, outcome=example.outcome, event=example.event, left_out=left_out)
