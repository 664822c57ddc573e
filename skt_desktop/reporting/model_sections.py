"""What is shown of the final model, by what it has to offer."""

from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Paragraph, Section
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.coefficients import coefficient_sections
from skt_desktop.reporting.effects import Gallery, effect_gallery, empty_gallery
from skt_desktop.reporting.equation import equation_section
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.importance import importance_figure, importance_section
from skt_desktop.reporting.interactions import interactions_section
from skt_desktop.reporting.lookup import lookup_section
from skt_desktop.reporting.nomogram import can_be_drawn, readable_nomogram
from skt_desktop.reporting.nomogram_plot import nomogram_sections
from skt_desktop.reporting.plots import OWN
from skt_desktop.reporting.projection import projection_sections
from skt_desktop.reporting.rates import s_curve_section
from skt_desktop.reporting.response_plots import response_figure, responses_guide
from skt_desktop.reporting.scheme_words import fitted_to
from skt_desktop.reporting.selection import selection_section
from skt_desktop.reporting.term_tests import steps_section, tests_section
from skt_desktop.reporting.terms import (
    chosen_guide,
    forced_terms,
    is_at_limit,
    no_terms_text,
    terms_figure,
    terms_table,
)
from skt_desktop.reporting.tuning import tuning_sections


def own_figures(findings: Findings) -> dict[str, Figure]:
    target = findings.cohort.target
    if findings.is_readable:
        return {OWN: terms_figure([findings.model], target)}
    return {OWN: importance_figure(findings.importance, target)} if findings.importance else {}


def effects_of(findings: Findings, monitor: Monitor) -> Gallery:
    if findings.has_effects:
        return effect_gallery(findings, monitor)
    if not findings.responses:
        return empty_gallery(findings.cohort.target)
    return Gallery(
        responses_guide(findings), tuple(response_figure(findings, each) for each in findings.responses)
    )


def model_sections(findings: Findings, monitor: Monitor) -> tuple[Section, ...]:
    model = findings.model
    if isinstance(model, LinearPredictor):
        own = [
            *projection_sections(findings),
            *coefficient_sections(findings),
            equation_section(findings),
            *([s_curve_section(findings.held_out)] if findings.cohort.target.levels else []),
            *tests_section(findings, monitor),
            *steps_section(model),
        ]
    elif findings.is_readable:
        own = [*_terms(findings), *selection_section(model, findings.cohort.target)]
    else:
        own = [importance_section(findings)]
    if can_be_drawn(model, target := findings.cohort.target):
        own += nomogram_sections(readable_nomogram(model, findings.inputs, target, findings.estimates))
    return (*own, *tuning_sections(findings))


def _terms(findings: Findings) -> tuple[Section, ...]:
    model, target = findings.model, findings.cohort.target
    if not model.terms_:
        text = f"{no_terms_text(target)} An effect too weak to show in this many patients may still exist."
        return (Section("Terms", (Paragraph(text),)),)
    text = (
        f"The final model of {target.label}, fitted to {fitted_to(findings.plan)}. A term’s share is its "
        "variance over the patients, as a part of all the terms’ variances."
    )
    if findings.rebuilt_models:
        text += f" {chosen_guide(findings.plan)}"
    if forced_terms(model):
        text += " A term that is always included was your choice: being here is no sign that it helps."
    if is_at_limit(model):
        text += " The model reached the limit that you set on its terms, so others that help may be missing."
    return (
        Section("Terms", (Paragraph(text), terms_table(model, findings.rebuilt_models))),
        interactions_section(model, target),
        lookup_section(findings),
    )
