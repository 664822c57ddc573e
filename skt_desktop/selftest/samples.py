"""What the sample files hold. All of it is invented, and tests/selftest/make_sample_files.py writes it."""

from skt_desktop.core.resources import RESOURCES

FOLDER = RESOURCES / "self-test"
COHORT = FOLDER / "simulated-cohort.csv"
NEW_PATIENTS = FOLDER / "simulated-new-patients.csv"
"""R simulates these two, in make_known_values.R."""

HEADER = ("id", "site", "age", "change", "dose")
ROWS = (
    ("SIMULATED-1", "Hôpital général", 61, -1.5, 54.25),
    ("SIMULATED-2", "Clinique privée, Genève", 47, 0.125, 60.0),
    ("SIMULATED-3", "Hôpital général", 73, 12.75, None),
    ("SIMULATED-4", "Centre médical côtier", 58, -0.04, 66.6),
    ("SIMULATED-5", "Clinique privée, Genève", 80, 1250.5, 1.8),
    ("SIMULATED-6", "Centre médical côtier", 39, 0.0, 70.2),
)

HEART_RATE_BPM = 75
T_PEAK_MS = 280
WINDOW_MS = (210, 290, 360)
"""T3, the T peak and T4, as the description sets them."""
DELAYS_MS = {"A1": -12, "B2": 20}
"""The other sites have none."""
R_HEIGHTS_PT = {"A1": 30, "A2": 24, "A3": 18, "B1": 22, "B2": 14, "B3": -16, "C1": -12, "C2": -20, "C3": -28}
