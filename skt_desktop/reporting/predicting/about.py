"""What a model says of itself, to someone who has never seen its table."""

from skt_desktop.core.report import Block, Bullets, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed, significant
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.shown import shown_with_interval
from skt_desktop.validation.estimates import Estimate, find_estimate
from skt_desktop.validation.held_out import Source
from skt_desktop.validation.measures import HEADLINE

SIMULATED = "It was made from simulated data, so it says nothing about a real patient."
MOST_NAMED = 100


def origin_of(model: OutcomeModel) -> str:
    return f"Made on {model.provenance.made_on} from '{model.provenance.table}'."


def summary_of(model: OutcomeModel) -> str:
    """Without its word on simulated data, which is the first of the cautions."""
    return model.provenance.summary.removesuffix(" Simulated data are no evidence about patients.")


def cautions_of(model: OutcomeModel) -> tuple[str, ...]:
    return (*[SIMULATED] * model.target.is_simulated, *model.provenance.cautions)


def own_figure(model: OutcomeModel, estimate: Estimate) -> str:
    is_optimistic = estimate.measure.at_threshold and model.threshold_source is Source.PICKED
    return shown_with_interval(estimate) + ", optimistic" * is_optimistic


def headline(model: OutcomeModel) -> str:
    found = [find_estimate(model.estimates, key) for key in HEADLINE[model.target.kind][:4]]
    return (
        "With 95% intervals: "
        + "; ".join(f"{e.measure.in_a_sentence} {own_figure(model, e)}" for e in found)
        + "."
    )


def about_section(model: OutcomeModel, *, with_figures: bool = True) -> Section:
    known = model.provenance
    threshold = []
    if model.threshold:
        # As the validation's own pages write it.
        is_share = model.threshold_source is Source.SHARE
        shown = significant(model.threshold) if is_share else f"{model.threshold:.10g}"
        threshold.append(("Threshold", f"{shown}, {model.threshold_source.value}"))
    figures = tuple(
        (each.measure.label, own_figure(model, each), each.measure.meaning) for each in model.estimates
    )
    blocks: list[Block] = [Paragraph(f"{model.title}. {origin_of(model)} {summary_of(model)}")]
    if names := [each.name for each in model.inputs]:
        blocks.append(Paragraph(f"It uses {counted(len(names), 'predictor')}: {listed(names, MOST_NAMED)}."))
    blocks += [Bullets(notes)] if (notes := (*cautions_of(model), *known.recipe)) else []
    blocks += [Table(("Measure", "Value (95% CI)", "Meaning"), figures, unbroken=(0, 1))] * with_figures
    blocks.append(Table(("Setting", "Value"), (*threshold, *known.settings), unbroken=(0,)))
    return Section("About the model, as it was made", tuple(blocks))
