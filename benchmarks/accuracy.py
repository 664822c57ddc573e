"""Cross-validated accuracy on three real tables, with the default settings, over ten seeds.

It needs the tables in the folder that SKT_REFERENCE_DATA names.
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from skt_desktop.validation.folds import Validation
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.project import open_source

TABLES = ["heart_cleveland", "boston_housing", "rt_hypothyroidism_dvh"]
SEEDS = 10


def main() -> None:
    if "SKT_REFERENCE_DATA" not in os.environ:
        sys.exit("Set SKT_REFERENCE_DATA to the folder of reference data.")
    folder = Path(os.environ["SKT_REFERENCE_DATA"]) / "tables"
    index = {entry["name"]: entry for entry in json.loads((folder / "index.json").read_text("utf-8"))}
    print(f"| Table | Measure | Default seed | Range over {SEEDS} seeds | Terms |\n|---|---|---|---|---|")
    for name in TABLES:
        entry = index[name]
        request = open_source(str(folder / entry["file"]))
        left_out = request.roles.left_out.union(entry["drop"])
        roles = replace(
            request.roles, outcome=entry["target"], event=entry["positive_class"], left_out=left_out
        )
        runs = [
            run_fit(replace(request, roles=roles, validation=Validation(seed=seed))) for seed in range(SEEDS)
        ]
        first, values = runs[0].findings, [run.findings.estimates[0].value for run in runs]
        figures = f"{values[0]:.3f} | {min(values):.3f}–{max(values):.3f} | {len(first.model.terms_)}"
        print(f"| {name} | {first.estimates[0].measure.label} | {figures} |")


if __name__ == "__main__":
    main()
