"""How often the 95% intervals hold the truth, on simulated cohorts.

The truth is the final model's own performance on 100,000 further patients.
"""

import numpy as np
import pandas as pd

from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.cross_validation import predict
from skt_desktop.validation.estimates import is_guessing
from skt_desktop.validation.predictions import Predictions
from skt_desktop.validation.schemes import Validation
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.project import Request

COHORTS = 200
PREDICTORS = [f"x{p}" for p in range(6)]
SCHEMES = {
    "5-fold": ({}, 1),
    "5-fold, 3 rows a patient": ({}, 3),
    "Repeated 5 times": ({"scheme": "repeated", "repeats": 5}, 1),
    "40 bootstraps": ({"scheme": "bootstrap", "bootstraps": 40}, 1),
    "A third held out": ({"scheme": "share", "share": 1 / 3}, 1),
    "5 sites": ({"scheme": "sites", "column": "site"}, 1),
}


def cohort(random: np.random.Generator, patients: int, rows: int, *, is_binary: bool) -> pd.DataFrame:
    """A patient's rows share half of their predictors' variance, and their luck."""
    patient = np.arange(patients).repeat(rows)
    X = (random.normal(size=(patients, 6))[patient] + random.normal(size=(len(patient), 6))) / 2**0.5
    score = X[:, 0] + 0.7 * np.tanh(2 * X[:, 1]) + 0.4 * X[:, 2] - 1 + random.logistic(size=patients)[patient]
    return pd.DataFrame(X, columns=PREDICTORS).assign(
        patient=1.0 * patient, site=1.0 * (patient % 5), y=1.0 * (score > 0) if is_binary else score
    )


def request_for(table: pd.DataFrame, settings: dict) -> Request:
    columns = {name: Column(name, ColumnKind.NUMBER, values.to_numpy()) for name, values in table.items()}
    dataset = Dataset("simulated", columns, np.arange(len(table)), is_simulated=True)
    roles = Roles("y", patient="patient", left_out=frozenset(["site"]))
    return Request(dataset, roles, validation=Validation(**settings))


def covered(seed: int, settings: dict, rows: int, new: pd.DataFrame, *, is_binary: bool) -> dict[str, bool]:
    table = cohort(np.random.default_rng(seed), 300, rows, is_binary=is_binary)
    findings = run_fit(request_for(table, settings)).findings
    predicted = predict(findings.model, new[PREDICTORS], findings.cohort.target.kind)
    truth = Predictions(new["y"].to_numpy(), predicted, findings.held_out.threshold)
    return {
        each.measure.short or each.measure.label: bool(each.interval)
        and each.interval[0] <= each.measure.compute(truth) <= each.interval[1]
        for each in findings.estimates
    }


def false_alarms() -> np.ndarray:
    """For logistic regression, which unlike SUPANOVA always fits the noise."""
    alarms = []
    for seed in range(2 * COHORTS):
        random = np.random.default_rng(seed)
        table = cohort(random, 300, 1, is_binary=True)
        request = request_for(table.assign(y=random.permutation(table["y"])), {}).using("logistic")
        estimates = run_fit(request).findings.estimates
        alarms.append([not is_guessing(estimates, is_crossed=each) for each in (False, True)])
    return np.mean(alarms, axis=0)


def main() -> None:
    above, unwarned = false_alarms()
    print(f"On pure noise the interval lies above 0.5 in {above:.1%}, and with no caution in {unwarned:.1%}.")
    for is_binary in (True, False):
        new = cohort(np.random.default_rng(10**6), 100_000, 1, is_binary=is_binary)
        shares = {
            name: pd.DataFrame(
                covered(seed, *scheme, new, is_binary=is_binary) for seed in range(COHORTS)
            ).mean()
            for name, scheme in SCHEMES.items()
        }
        print(f"\n| Coverage (%) | {' | '.join(shares)} |\n|{'---|' * (len(shares) + 1)}")
        for measure, own in pd.DataFrame(shares).iterrows():
            print(f"| {measure} | {' | '.join(f'{100 * share:.0f}' for share in own)} |", flush=True)


if __name__ == "__main__":
    main()
