"""The examples that open with one click, or as `example:NAME` on the command line."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables import radiotherapy
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.kinds import read_column
from skt_desktop.tables.numbers import Notation
from skt_desktop.tables.roles import Roles, default_roles

PREFIX = "example:"


@dataclass(frozen=True)
class Example:
    """`split` is the column that sets its test patients apart, if it has one."""

    title: str
    summary: str
    credit: str
    make: Callable[[Monitor], Dataset]
    outcome: str
    event: str | None = None
    other_outcomes: tuple[str, ...] = ()
    is_simulated: bool = False
    split: str = ""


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
    # Importing it takes longer than reading most tables.
    from sklearn import datasets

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


EXAMPLES = {
    "radiotherapy": Example(
        "Radiotherapy toxicity (simulated)",
        "Xerostomia, oesophagitis and pneumonitis from dose-volume and clinical factors.",
        "Simulated by SKT; no real patients",
        partial(_typed, radiotherapy.simulate_cohort),
        outcome="Xerostomia",
        other_outcomes=radiotherapy.OUTCOMES,
        is_simulated=True,
    ),
    "mcg": Example(
        "Magnetocardiograms (simulated)",
        "Ischaemia from the T wave at 36 sites, in 241 training and 84 test recordings.",
        "Simulated by SKT; no real patients",
        _magnetocardiograms,
        outcome="Ischaemia",
        is_simulated=True,
        split="Set",
    ),
    "breast-cancer": Example(
        "Breast cancer diagnosis",
        "Malignant or benign, from 30 measures of cell nuclei in a needle biopsy.",
        "Wolberg, Mangasarian, Street and Street (1993), CC BY 4.0, as bundled with scikit-learn",
        partial(_typed, _breast_cancer),
        outcome="Diagnosis",
        event="malignant",
    ),
    "diabetes": Example(
        "Diabetes progression",
        "A continuous outcome: progression after a year, from ten baseline measures.",
        "Efron, Hastie, Johnstone and Tibshirani (2004), as bundled with scikit-learn",
        partial(_typed, _diabetes),
        outcome="Progression",
    ),
    "iris": Example(
        "Iris flowers",
        "An outcome with three classes: the species, from four measures of a flower.",
        "Fisher (1936), from Anderson’s measurements, as bundled with scikit-learn",
        partial(_typed, _iris),
        outcome="Species",
    ),
}


def example_named(source: object) -> Example | None:
    return (
        EXAMPLES.get(source.removeprefix(PREFIX))
        if isinstance(source, str) and source.startswith(PREFIX)
        else None
    )


def load_example(name: str, monitor: Monitor = UNWATCHED) -> tuple[Dataset, Roles]:
    if name not in EXAMPLES:
        raise FileError(f"There is no example '{name}'. Choose {', '.join(PREFIX + n for n in EXAMPLES)}.")
    example = EXAMPLES[name]
    dataset = replace(
        example.make(monitor), name=example.title, credit=example.credit, is_simulated=example.is_simulated
    )
    roles = default_roles(dataset)
    left_out = roles.left_out.union(example.other_outcomes)
    return dataset, replace(roles, outcome=example.outcome, event=example.event, left_out=left_out)
