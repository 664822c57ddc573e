"""What is needed to repeat a run: the data's hashes, the settings and the versions."""

import platform
from functools import cache
from importlib import import_module

from skt_desktop import __version__
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.shown import shown_threshold
from skt_desktop.tables.dataset import Dataset, Scope

LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "pandas": "pandas", "scikit-learn": "sklearn"}


def settings_lines(findings: Findings, *, with_method: bool = True) -> list[tuple[str, str]]:
    dataset, target, held_out = findings.dataset, findings.cohort.target, findings.held_out
    test = findings.plan.external.dataset if findings.plan.external else None
    validation = [line for line in findings.settings_of(findings.plan.validation) if line[0] != "Threshold"]
    lines = [
        *table_lines(dataset),
        *([("Test file", test.name), ("SHA-256 of the test file", _digest(test))] if test else ()),
        ("Outcome", f"{target.column} ({target.kind.value})"),
        ("Event", target.event),
        ("Classes", ", ".join(target.classes)),
        ("Patient column", findings.study.roles.patient or "none"),
        ("Predictors offered", f"{len(findings.cohort.predictors):,}"),
        *([("Method", findings.learner.label), *findings.settings_of(findings.model)] if with_method else ()),
        *validation,
        ("Threshold", f"{shown_threshold(held_out)}, {held_out.source.value}" if target.event else ""),
        *version_lines(),
    ]
    return [(label, text) for label, text in lines if text]


def table_lines(dataset: Dataset) -> list[tuple[str, str]]:
    others = [vars(step)["other"] for step in dataset.steps if step.scope is Scope.OTHER_TABLE]
    return [
        ("Table", dataset.name),
        ("Source", dataset.credit),
        ("SHA-256", _digest(dataset)),
        *(dataset.reading.settings() if dataset.reading else ()),
        *((f"SHA-256 of table {place}", _digest(other)) for place, other in enumerate(others, start=2)),
    ]


def version_lines() -> list[tuple[str, str]]:
    return [("SKT version", __version__), ("Libraries", _versions())]


def _digest(dataset: Dataset) -> str:
    return dataset.reading.digest if dataset.reading else ""


@cache
def _versions() -> str:
    libraries = (f"{name} {import_module(module).__version__}" for name, module in LIBRARIES.items())
    return ", ".join([f"Python {platform.python_version()}", *libraries])
