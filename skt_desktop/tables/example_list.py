"""The examples on offer. The window lists them before pandas loads; `examples.py` makes their tables."""

from dataclasses import dataclass

PREFIX = "example:"


@dataclass(frozen=True)
class Example:
    """`split` sets its test patients apart, if it has such a column. Its `outcomes` start left out."""

    title: str
    summary: str
    credit: str
    outcome: str
    event: str | None = None
    outcomes: tuple[str, ...] = ()
    is_simulated: bool = False
    split: str = ""


EXAMPLES = {
    "radiotherapy": Example(
        "Radiotherapy toxicity (simulated)",
        "Xerostomia, oesophagitis and pneumonitis from dose-volume and clinical factors.",
        "Simulated by SKT; no real patients",
        outcome="Xerostomia",
        outcomes=("Xerostomia", "Oesophagitis", "Pneumonitis"),
        is_simulated=True,
    ),
    "mcg": Example(
        "Magnetocardiograms (simulated)",
        "Ischaemia from the T wave at 36 sites, in 241 training and 84 test recordings.",
        "Simulated by SKT; no real patients",
        outcome="Ischaemia",
        is_simulated=True,
        split="Set",
    ),
    "breast-cancer": Example(
        "Breast cancer diagnosis",
        "Malignant or benign, from 30 measures of cell nuclei in a needle biopsy.",
        "Wolberg, Mangasarian, Street and Street (1993), CC BY 4.0, as bundled with scikit-learn",
        outcome="Diagnosis",
        event="malignant",
    ),
    "diabetes": Example(
        "Diabetes progression",
        "A continuous outcome: progression after a year, from ten baseline measures.",
        "Efron, Hastie, Johnstone and Tibshirani (2004), as bundled with scikit-learn",
        outcome="Progression",
    ),
    "iris": Example(
        "Iris flowers",
        "An outcome with three classes: the species, from four measures of a flower.",
        "Fisher (1936), from Anderson’s measurements, as bundled with scikit-learn",
        outcome="Species",
    ),
}


def example_named(source: object) -> Example | None:
    return (
        EXAMPLES.get(source.removeprefix(PREFIX))
        if isinstance(source, str) and source.startswith(PREFIX)
        else None
    )
