"""Every check, in its group, in the order that they run. Those that draw come last."""

from collections.abc import Mapping, Sequence

from skt_desktop.selftest import (
    exploring,
    files,
    installation,
    learning,
    measuring,
    pictures,
    recordings,
    reports,
    tables,
)
from skt_desktop.selftest.check import Check

Groups = Mapping[str, Sequence[Check]]

GROUPS: Groups = {
    "Installation": installation.CHECKS,
    "Tables": tables.CHECKS,
    "Recordings": recordings.CHECKS,
    "Learners": learning.CHECKS,
    "Validation": measuring.CHECKS,
    "Exploring": exploring.CHECKS,
    "Exported files": files.CHECKS,
    "Plots": pictures.CHECKS,
    "PDF reports": reports.CHECKS,
}
