"""A simulated radiotherapy cohort whose true effects are known. No real patient is in it."""

import numpy as np
import pandas as pd
from scipy.special import expit


def true_log_odds(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Each outcome has a curved dose effect. Chemotherapy steepens the oesophagus's."""
    age = table["Age (years)"]
    oesophagus = table["Oesophagus mean dose (Gy)"]
    concurrent = table["Chemotherapy"] == "concurrent"
    return {
        "Xerostomia": -2.9
        + 4.0 * expit((table["Parotid mean dose (Gy)"] - 28) / 4)
        + 0.05 * (table["Oral cavity mean dose (Gy)"] - 35)
        + 0.04 * (age - 63)
        + 1.1 * (table["Dry mouth before treatment"] == "yes"),
        "Oesophagitis": -2.0
        + 1.6 * expit((oesophagus - 24) / 5)
        + concurrent * (0.9 + 0.22 * (oesophagus - 24))
        + 0.6 * (table["Sex"] == "female"),
        "Pneumonitis": -2.2
        + 0.24 * (table["Lung V20 (%)"] - 24).clip(lower=0)
        + 0.07 * (age - 63)
        - 0.9 * (table["Smoking"] == "current"),
    }


def simulate_cohort(patients: int = 800, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)

    def spread(low: float, high: float) -> np.ndarray:
        return low + (high - low) * random.beta(2.2, 2.2, patients)

    def choose(shares: dict[str, float]) -> np.ndarray:
        return random.choice(list(shares), patients, p=list(shares.values()))

    lung_v20 = spread(5, 48)
    table = pd.DataFrame(
        {
            "Patient ID": [f"SIM-{number:04d}" for number in range(1, patients + 1)],
            "Age (years)": spread(36, 88).round(),
            "Sex": choose({"female": 0.4, "male": 0.6}),
            "Smoking": choose({"never": 0.25, "former": 0.45, "current": 0.3}),
            "Stage": choose({"II": 0.25, "III": 0.5, "IV": 0.25}),
            "Chemotherapy": choose({"none": 0.3, "sequential": 0.2, "concurrent": 0.5}),
            "Dry mouth before treatment": choose({"no": 0.75, "yes": 0.25}),
            "Haemoglobin (g/dL)": np.where(random.random(patients) < 0.06, np.nan, spread(9, 17)),
            "Parotid mean dose (Gy)": spread(4, 56),
            "Oral cavity mean dose (Gy)": spread(10, 60),
            "Oesophagus mean dose (Gy)": spread(3, 46),
            "Lung V20 (%)": lung_v20,
            "Lung mean dose (Gy)": 5 + 0.35 * lung_v20 + spread(-5, 5),
        }
    ).round(1)
    for outcome, log_odds in true_log_odds(table).items():
        table[outcome] = np.where(random.random(patients) < expit(log_odds), "yes", "no")
    return table
