import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.special import expit, logit

from skt_desktop.core.report import Paper
from skt_desktop.prediction.model import Distribution
from skt_desktop.prediction.scoring import score
from skt_desktop.render.application import start_qt
from skt_desktop.render.images import PICTURE_FORMATS
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.nomogram import can_be_drawn, nomogram_of
from skt_desktop.reporting.nomogram_plot import nomogram_figure
from skt_desktop.reporting.predicting.patient import assess, patient_nomogram, patient_report
from skt_desktop.tables.admission import Input
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.models import model_of


def scored(run, row=1, **values):
    model = model_of(run)
    patient = run.findings.frame.iloc[[row]].assign(**values)[[each.name for each in model.inputs]]
    return model, score(model, patient.reset_index(drop=True), {})


def read_off(figure, patient):
    """As a person would with a ruler: only from the ticks, their labels and the scales' names."""
    (ticks,) = (mark for mark in figure.marks if mark.key == "values")
    scales = {
        name: {text: x for x, y, text in zip(ticks.x, ticks.y, ticks.texts, strict=True) if y == row}
        for row, name in enumerate(figure.y.categories)
    }

    def along(scale, value, read=float):
        return np.interp(value, *zip(*sorted((read(text), x) for text, x in scale.items()), strict=True))

    total = 0
    for name, value in patient.items():
        own = [
            scale
            for label, scale in scales.items()
            if label.split(",")[0] == name and "not known" not in scale
        ]
        if pd.isna(value):
            total += scales[f"{name}, not known"]["not known"]
        elif isinstance(value, str):
            total += next(scale[value] for scale in own if value in scale)
        else:
            total += next(
                along(s, value)
                for s in own
                if min(map(float, s)) - 0.01 <= value <= max(map(float, s)) + 0.01
            )
    places, risks = zip(
        *sorted((x, logit(float(text[:-1]) / 100)) for text, x in scales["Risk"].items()), strict=True
    )
    return expit(np.interp(along(scales["Total points"], total), places, risks))


@pytest.mark.parametrize(
    ("name", "settings", "error"),
    [
        ("logistic", {}, 0.02),
        ("logistic", {"squares": "yes"}, 0.03),
        ("supanova", {"interactions": "none"}, 0.05),
    ],
)
def test_a_risk_read_off_the_nomogram_is_the_models(request_for, using, name, settings, error):
    random = np.random.default_rng(8)
    table = pd.DataFrame(
        {
            "dose": random.uniform(0, 70, 900).round(1),
            "age": random.integers(30, 90, 900),
            "sex": random.choice(["f", "m"], 900),
        }
    )
    risks = expit((table["dose"] - 35) / 20 + ((table["age"] - 60) / 20) ** 2 - 1 + (table["sex"] == "m"))
    table = table.assign(y=1 * (random.random(900) < risks), dose=table["dose"].mask(table.index % 20 == 0))
    run = run_fit(using(request_for(table, outcome="y"), name, **settings))
    (figure,) = (each for each in run.report().figures() if each.title == "Nomogram")
    frame = run.findings.frame[:60]
    found = [read_off(figure, patient) for _, patient in frame.iterrows()]
    risks = run.findings.model.predict_proba(frame)[:, 1]
    np.testing.assert_allclose(np.clip(found, 0.15, 0.9), risks.clip(0.15, 0.9), atol=error)
    assert (sum(label.startswith("age") for label in figure.y.categories) > 1) == bool(settings)


def test_the_patients_marks_on_the_nomogram_lead_to_their_risk(binary_run):
    model, scores = scored(binary_run)
    drawn = nomogram_of(model.estimator, model.inputs, model.target)
    marks = patient_nomogram(model, drawn, scores).marks[-1]
    assert expit(drawn.base + drawn.unit * marks.x[:-2].sum()) == pytest.approx(scores.predicted[0])
    assert nomogram_figure(drawn).marks[-1].key == "values"


def test_a_model_with_a_pair_or_several_classes_has_no_nomogram(request_for, clinic, graded, using):
    crossed = using(
        request_for(clinic.drop(columns="score"), outcome="status", event="Sick"),
        "logistic",
        interactions="pairs",
    )
    for request in (crossed, request_for(graded, outcome="grade")):
        findings = run_fit(request).findings
        assert not can_be_drawn(findings.model, findings.cohort.target)


def test_the_bars_add_up_to_the_risk_shown(binary_run):
    model, scores = scored(binary_run)
    found = assess(model, scores)
    risk = expit(model.estimator.intercept_ + found.figures[0].marks[0].values.sum())
    assert found.tiles[0].value == f"{risk:.1%}"
    assert scores.low[0] < risk < scores.high[0]
    assert found.tiles[1].value == ("Sick" if risk >= model.threshold else "Well")


def test_a_model_without_terms_is_explained_against_typical_values(request_for, clinic, using):
    run = run_fit(using(request_for(clinic.drop(columns="status"), outcome="score"), "grnn"))
    model, scores = scored(run, dose=65.0)
    figure = assess(model, scores).figures[0]
    typical = scored(run, dose=model.inputs[0].typical)[1]
    assert figure.y.categories[0] == "dose = 65"
    assert figure.marks[0].values[0] == pytest.approx(scores.predicted[0] - typical.predicted[0])


def test_a_patients_standing_is_their_rank_in_the_cohort():
    risks = np.random.default_rng(0).beta(2, 5, 3000)
    for risk in (0, 0.1, 0.3, 0.6, 1):
        assert Distribution.of(risks, are_risks=True).share_below(risk) == pytest.approx(
            np.mean(risks < risk), abs=0.011
        )


def test_of_several_classes_every_card_names_the_predicted_one(classes_run):
    model, scores = scored(classes_run)
    model = replace(model, provenance=replace(model.provenance, counts=np.array([80, 15, 5])))
    found = assess(model, replace(scores, predicted=np.array([[0.65, 0.33, 0.02]])))
    likeliest, name, _ = model.target.classes
    assert (found.tiles[0].label, found.tiles[0].value) == (f"Risk of {name}", "33.0%")
    assert (found.tiles[1].value, found.tiles[2].label) == (name, f"Rank for {name}")
    assert all(figure.title.endswith(name) for figure in found.figures)
    assert found.text.endswith(f"{name}, with 33.0% against 15.0%, although {likeliest} is likelier.")


def test_a_predictor_is_called_what_the_form_calls_it(binary_run):
    model, scores = scored(binary_run)
    model = replace(model, inputs=tuple(replace(e, caption=f"{e.name.title()} (x)") for e in model.inputs))
    found = assess(model, scores, ["age"])
    assert "'Age (x)'" in found.flags
    assert all(" (x) = " in bar for bar in found.figures[0].y.categories)


@pytest.mark.parametrize(
    ("spread", "curve"), [(0.1, np.negative), (1, np.log), (2.5, np.log1p), (1, np.sqrt)]
)
def test_a_nomograms_ticks_are_round_and_spread_along_the_scale(binary_run, spread, curve):
    column = Column("volume", ColumnKind.NUMBER, np.random.default_rng(0).lognormal(4, spread, 500))
    model = SimpleNamespace(
        terms_=[("volume",)],
        feature_names_in_=["volume"],
        intercept_=0,
        contributions=lambda x: curve(x.values),
    )
    known = Input.of(column, column.values)
    drawn = nomogram_of(model, [known], binary_run.findings.cohort.target)
    (scale,) = drawn.scales
    values = np.array(scale.texts, dtype=float)
    assert values[0] <= known.low < known.high <= values[1]
    assert all(len(text.replace(".", "").strip("0")) <= 3 for text in scale.texts)
    assert 3 < np.diff(np.sort(scale.points)).min() <= np.diff(np.sort(scale.points)).max() < 20
    np.testing.assert_allclose(scale.points, (curve(values) - drawn.floors["volume"]) / drawn.unit, atol=0.5)


@pytest.mark.parametrize("paper", Paper)
def test_a_patients_pdf_is_one_page_however_long_the_model(qapp, request_for, using, paper):
    start_qt()
    random = np.random.default_rng(0)
    names = [f"V20<b {k} of the long and much abbreviated structure on the left side (%)" for k in range(40)]
    table = pd.DataFrame(random.normal(size=(60, 40)), columns=names).assign(
        **{"late toxicity of grade 2 or more at two years": np.tile([0, 1], 30)}
    )
    run = run_fit(using(request_for(table, outcome=table.columns[-1]), "logistic"))
    model, scores = scored(run, **dict.fromkeys(names, 4.5))
    (page,) = PdfReader(io.BytesIO(report_pdf(patient_report(model, assess(model, scores), paper)))).pages
    text = " ".join(page.extract_text().split())
    assert all(
        part in text
        for part in ("V20<b", "Be wary", "not a certified medical device", "values that mattered less")
    )


def test_every_category_is_named_on_a_narrow_nomogram(qapp, request_for, clinic, using, pdf_text):
    start_qt()
    names = ["typical angina", "atypical angina", "non-anginal pain", "no symptoms at all", "other"]
    table = clinic[["dose", "score"]].assign(pain=np.resize(names, 160))
    (figure,) = (
        f
        for f in run_fit(using(request_for(table, outcome="score"), "linear")).report().figures()
        if f.title == "Nomogram"
    )
    text = pdf_text(io.BytesIO(PICTURE_FORMATS["pdf"](figure)))
    assert all(name in text for name in names)


def test_assumed_values_are_marked(binary_run):
    found = assess(*scored(binary_run), ["age"])
    assert [text.endswith("(assumed)") for text in found.values.values()] == [
        name == "age" for name in found.values
    ]
    assert found.flags == "Be wary: Typical values were assumed for 'age'."
