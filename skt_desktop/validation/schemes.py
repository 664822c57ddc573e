"""The ways to keep patients from the model that scores them, as settings."""

from dataclasses import dataclass
from typing import Annotated

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import Amount, Choice, ColumnName, WholeNumber

K_FOLD, REPEATED, BOOTSTRAP, SHARE = "k-fold", "repeated", "bootstrap", "share"
COLUMN, SITES, FILE = "column", "sites", "file"
SCHEMES = {
    K_FOLD: "cross-validation",
    REPEATED: "repeated",
    BOOTSTRAP: "bootstrap",
    SHARE: "a held-out share",
    COLUMN: "a fold or train/test column",
    SITES: "leave one site out",
    FILE: "a separate test file",
}
FLAGS = {
    "folds": (K_FOLD, "folds"),
    "repeats": (REPEATED, "repeats"),
    "bootstraps": (BOOTSTRAP, "bootstraps"),
    "test-share": (SHARE, "share"),
    "fold-column": (COLUMN, "column"),
    "site-column": (SITES, "column"),
}
"""The options of `skt fit` that choose a scheme, each with the setting that it gives."""
LEAST_THRESHOLD, MOST_THRESHOLD = 0.0001, 0.9999


@dataclass(frozen=True)
class Validation:
    scheme: Annotated[
        str,
        Choice(
            "Validation",
            "How patients are kept from the model that scores them. Cross-validation suits most tables. "
            "Repeating it, or the bootstrap, evens out the luck of one split. Other sites or a test file "
            "show whether the model travels.",
            tuple(SCHEMES),
            SCHEMES,
        ),
    ] = K_FOLD
    folds: Annotated[
        int,
        WholeNumber(
            "Folds",
            "The patients are dealt into this many groups. Each group is scored by a model built "
            "from the others alone.",
            low=2,
            high=20,
            suffix=" folds",
            beside=True,
            only_if=("scheme", K_FOLD, REPEATED),
        ),
    ] = 5
    repeats: Annotated[
        int,
        WholeNumber(
            "Repeats",
            "The patients are dealt afresh this many times, and the figures are averaged.",
            low=2,
            high=100,
            suffix=" times",
            beside=True,
            only_if=("scheme", REPEATED),
        ),
    ] = 10
    bootstraps: Annotated[
        int,
        WholeNumber(
            "Bootstraps",
            "Each model is built from patients drawn with replacement, and scored on those not drawn.",
            low=20,
            high=2000,
            suffix=" samples",
            beside=True,
            only_if=("scheme", BOOTSTRAP),
        ),
    ] = 200
    share: Annotated[
        float,
        Amount(
            "Share held out",
            "This share of the patients, such as 0.25, is set aside at random. The model is built from the "
            "rest alone.",
            low=0.05,
            high=0.9,
            only_if=("scheme", SHARE),
        ),
    ] = 0.25
    column: Annotated[
        str,
        ColumnName(
            "Split by",
            "The column that gives each row’s fold or site, or says train or test. It is no predictor.",
            only_if=("scheme", COLUMN, SITES),
        ),
    ] = ""
    numbering: Annotated[
        str,
        Choice(
            "Identifiers",
            "Whether an identifier that is in both files means one patient, who could then not be tested.",
            ("shared", "separate"),
            {"shared": "one identifier is one patient", "separate": "each file numbers its own patients"},
            only_if=("scheme", FILE),
        ),
    ] = "shared"
    threshold: Annotated[
        float | None,
        Amount(
            "Threshold",
            "A risk at or above this predicts the event. Choose it on clinical grounds, before you see the "
            "results.",
            low=LEAST_THRESHOLD,
            high=MOST_THRESHOLD,
            automatic="The share of events",
            advanced=True,
            only_for=OutcomeKind.BINARY,
        ),
    ] = None
    expected_r2: Annotated[
        float,
        Amount(
            "Expected R²",
            "For Riley’s sample size alone: how much of the outcome you expect a model to explain, as "
            "Nagelkerke’s R² for classes. Take it from earlier studies; 0.15 is the usual cautious guess.",
            low=0.01,
            high=0.85,
            advanced=True,
        ),
    ] = 0.15
    seed: Annotated[
        int,
        WholeNumber(
            "Random seed",
            "Decides how the patients are dealt and resampled. The same seed gives the same result.",
            low=0,
            high=999_999_999,
            advanced=True,
        ),
    ] = 0

    @property
    def split_column(self) -> str | None:
        return self.column if self.column and self.scheme in (COLUMN, SITES) else None
