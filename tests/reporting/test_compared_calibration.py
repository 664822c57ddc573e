"""A comparison gives each method's calibration, and keeps the training patients' cautions."""

from dataclasses import replace

import numpy as np

from skt_desktop.reporting.cautions import own_cautions
from skt_desktop.reporting.comparison import present_standings
from skt_desktop.reporting.comparison_calibration import calibration_of
from skt_desktop.reporting.shown import shown_with_interval
from skt_desktop.validation.differences import Scored
from skt_desktop.validation.estimates import find_estimate
from skt_desktop.workflows.compare import run_comparison


def tables_of(standings):
    return {each.title: each.blocks[-1] for each in present_standings(standings).details}


def test_calibration_is_given_with_or_without_training_figures(request_for, clinic):
    request = request_for(clinic.drop(columns="score"), outcome="status", event="Sick")
    standings = run_comparison(request, ["lda"]).standings
    findings = standings.findings["lda"]
    slope, level = (find_estimate(findings.estimates, f"calibration_{key}") for key in ("slope", "intercept"))
    shown = shown_with_interval(slope), shown_with_interval(level)
    assert tables_of(standings)["Calibration of each method"].rows == ((findings.label, *shown),)
    assert not any("training patients" in each for each in own_cautions(replace(findings, internal=())))

    poor = {"brier": {"value": 0.3}, "calibration_slope": {"value": 0.2, "interval": (0.1, 0.3)}}
    internal = tuple(replace(each, **poor.get(each.measure.key, {})) for each in findings.estimates)
    findings = replace(findings, internal=internal)
    tables = tables_of(replace(standings, findings={"lda": findings}))
    rows = {row[1]: row[2:] for row in tables["Training and test patients"].rows}
    assert rows["Calibration slope"] == ("0.200 (0.100–0.300)", shown[0])
    assert "Calibration of each method" not in tables
    assert (
        "In cross-validation within the training patients, its risks are too extreme (slope 0.200) and no "
        "more accurate than giving everyone the average."
    ) in own_cautions(findings)

    fewer = findings.held_out.among(np.arange(160) < 100)
    shared = calibration_of(replace(standings, scored={"lda": Scored.of(fewer)}), "lda")
    assert shared[0].value == fewer.value(slope.measure) != slope.value


def test_several_classes_are_calibrated_one_by_one(request_for, graded):
    standings = run_comparison(request_for(graded, outcome="grade"), ["lda"]).standings
    rows = tables_of(standings)["Calibration of each method"].rows
    assert tuple(row[1] for row in rows) == standings.target.classes
