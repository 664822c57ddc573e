"""What a validation did, in words."""

from skt_desktop.core.text import listed, percent
from skt_desktop.reporting.shown import population, shown_threshold, unit_of
from skt_desktop.validation.folds import most_folds
from skt_desktop.validation.held_out import HeldOut, Source
from skt_desktop.validation.intervals import FEWEST_FOR_AUC, FEWEST_SITES
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.resampling import RESAMPLES
from skt_desktop.validation.schemes import BOOTSTRAP, K_FOLD, REPEATED, SHARE, SITES


def scheme_name(plan: Plan) -> str:
    """It follows "by"."""
    validation, count = plan.validation, len(plan.names)
    if plan.external:
        return f"external validation on '{plan.external.dataset.name}'"
    if plan.is_separate:
        source = "at random" if validation.scheme == SHARE else f"by the column '{validation.column}'"
        return f"a test set held out {source}"
    return {
        K_FOLD: f"{count}-fold cross-validation",
        REPEATED: f"{validation.folds}-fold cross-validation, repeated {validation.repeats} times",
        BOOTSTRAP: f"{count} bootstraps",
        SITES: f"leaving out each of the {count} sites in '{validation.column}' in turn",
    }.get(validation.scheme, f"cross-validation on the {count} folds of the column '{validation.column}'")


def scored_on(held_out: HeldOut) -> str:
    if (external := held_out.plan.external) and not external.is_checked:
        return (
            f"Performance is by {scheme_name(held_out.plan)}, on {population(held_out.cohort)}. A model "
            "keeps no identifiers, so it is for you to be sure that it did not learn from any of them."
        )
    whom = f"{population(held_out.scored_cohort())}, whom" if held_out.plan.is_separate else "patients that"
    return f"Performance is by {scheme_name(held_out.plan)}, on {whom} the model had not seen."


def fitted_to(plan: Plan) -> str:
    return "the training rows alone" if plan.is_separate and not plan.external else "all rows of the table"


def scheme_text(plan: Plan) -> str:
    validation, count = plan.validation, len(plan.names)
    whole = "the whole model, with its imputation, scaling, selection and tuning,"
    together = " A patient’s rows always stayed together." * plan.cohort.has_repeats
    if plan.is_separate:
        if plan.external:
            start = f"The test patients came from a separate file, '{plan.external.dataset.name}'."
        elif validation.scheme == SHARE:
            start = (
                f"{percent(validation.share)} of the patients were set aside at random, balanced on the "
                "outcome."
            )
        else:
            start = f"The column '{validation.column}' said which patients were for testing."
        return (
            f"{start}{together} {whole.capitalize()} was built from the training patients alone. That very "
            "model was scored on the test patients, and is the one reported."
        )
    dealt = f"Patients were dealt at random into {validation.folds} folds, balanced on the outcome"
    rebuilt = f"For each {plan.noun}, {whole} was rebuilt from the other {plan.noun}s alone."
    steps = {
        K_FOLD: f"{dealt}. {rebuilt}",
        REPEATED: f"{dealt}, and this was done afresh {validation.repeats} times. {rebuilt}",
        BOOTSTRAP: f"Each of {count} bootstraps drew {plan.cohort.patient_count:,} patients with "
        f"replacement. Each time {whole} was rebuilt from those drawn, and scored on those not drawn. "
        "Copies of a row counted as one patient.",
        SITES: f"The column '{validation.column}' named {count} sites. {rebuilt}",
    }.get(validation.scheme, f"The column '{validation.column}' gave {count} folds. {rebuilt}")
    return f"{steps}{together} The model reported was then fitted to all rows."


def summary_rule(plan: Plan) -> str:
    """How the predictions became one figure."""
    pooled = (
        " Predicted classes, the calibration intercept and observed ÷ expected are counted over all at once."
    ) * bool(plan.cohort.target.levels)
    weights = " Calibration slopes are weighted by their precision."
    return {
        REPEATED: f"A measure is its mean over the repeats.{weights}{pooled}",
        BOOTSTRAP: f"A measure is its mean over the bootstraps, on the patients not drawn.{weights}{pooled}",
        SITES: f"A measure is taken within each site, and averaged by the sites’ sizes.{weights}{pooled}",
    }.get(
        plan.validation.scheme,
        "The measures are taken over the test patients."
        if plan.is_separate
        else "The measures are taken over all held-out predictions, pooled.",
    )


def intervals_text(plan: Plan) -> str:
    target, is_repeated = plan.cohort.target, plan.tested.has_repeats
    own = []
    if target.levels:
        own += ["DeLong’s for an AUC", "Wald’s for a calibration slope"] * (
            not plan.rounds.any() and not is_repeated
        )
        own += [
            f"Wilson’s for shares of {unit_of(plan.tested)}s (alone or averaged)"
            + ", widened for repeated rows" * is_repeated
        ]
    drawn = f"{'otherwise ' * bool(own)}percentiles of {RESAMPLES:,} resamples of whole patients"
    text = f"The 95% intervals are {listed([*own, drawn], quote='')}."
    if target.levels and most_folds(plan.tested)[0] < FEWEST_FOR_AUC:
        text += " The AUC’s is widened, as a class has very few patients."
    if not plan.scores_rows_once:
        text += " Each patient counts once in them, however often they were scored."
    if plan.validation.scheme == SITES:
        return text + (
            " They are widened to Student’s interval over the sites, where three or more have the measure."
            if len(plan.names) >= FEWEST_SITES
            else " Two sites are too few to show how sites vary, so they hold for these two only."
        )
    approximate = " They are approximate, since the models that were scored share their training rows."
    return text + approximate * (not plan.is_separate)


def threshold_rule(held_out: HeldOut) -> str:
    """How a class follows from the risks. A continuous outcome has no such rule."""
    cohort = held_out.plan.cohort
    data = "training data" if held_out.plan.is_separate else "data"
    if cohort.target.classes:
        return (
            "A patient’s predicted class is the one whose risk is the greatest multiple of its share of the "
            f"{data}, so that a rare class can be predicted too. The shares are not tuned."
        )
    origin = {
        Source.SHARE: f"That is the share of events in the {data} "
        f"({cohort.y.sum():,.0f} of {len(cohort.y):,}), and is not tuned.",
        Source.SET: "It was set by the user, and is fair only if it was chosen before any result was seen.",
        Source.PICKED: "It was picked after seeing these results, so the figures at it are optimistic.",
    }[held_out.source]
    rule = f"A risk at or above the threshold, {shown_threshold(held_out)}, predicts the event. {origin}"
    return rule if cohort.target.event else ""
