"""The methods paragraphs, written from what ran."""

from skt_desktop import __version__
from skt_desktop.core.report import Paragraph, Section
from skt_desktop.core.text import counted, listed
from skt_desktop.learners import reduction
from skt_desktop.learners.records import HasAccount
from skt_desktop.reporting.findings import Findings, Study
from skt_desktop.reporting.scheme_words import intervals_text, scheme_text, summary_rule, threshold_rule
from skt_desktop.reporting.shown import population
from skt_desktop.tables.features import flagged, holds_features
from skt_desktop.tables.target import Target
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.sample_size import SampleSize


def methods_section(findings: Findings) -> Section:
    study = findings.study
    paragraphs = [
        data_text(study),
        *([_features_text(study)] if holds_features(study.dataset) else []),
        learner_text(findings),
        validation_text(findings.held_out),
        size_text(study),
    ]
    checks = []
    if findings.stability:
        checks.append(
            f"stability was judged by rebuilding the model on {findings.stability.wanted} bootstraps"
        )
    if findings.permutation:
        checks.append(
            f"the whole procedure was tested against {findings.permutation.wanted} shuffles of the outcome"
        )
    if findings.subgroups:
        checks.append(f"performance was compared by {listed([each.column for each in findings.subgroups])}")
    paragraphs += [f"In addition, {listed(checks, quote='')}."] if checks else []
    return Section("Methods", tuple(map(Paragraph, paragraphs)))


def data_text(study: Study) -> str:
    cohort, target = study.plan.cohort, study.plan.cohort.target
    kind = (
        f"the event {target.label}, against {target.non_event}"
        if target.event
        else f"{target.label}, with the classes {listed(target.classes, most=10, quote='')}"
        if target.classes
        else f"{target.label}, as a continuous amount"
    )
    return (
        f"The outcome was {kind}. The model learned from {population(cohort)}, and was offered "
        f"{counted(len(cohort.predictors), 'predictor')}."
        f"{' Classes were not rebalanced.' * bool(target.levels)} "
        f"The analysis was made with SKT {__version__}."
    )


def _features_text(study: Study) -> str:
    doubtful = int(flagged(study.dataset)[study.plan.cohort.positions].sum())
    return (
        "The features were measured from heart recordings. Each was filtered, and its beats were averaged by "
        "their median, without the ectopic ones. T3 and T4 are where the T wave’s RMS over the sites is a "
        "third of its peak. A delay is a site’s own T peak after the median of all, and an amplitude its "
        "height over the RMS peak. These definitions are SKT’s reconstruction of an unpublished method, and "
        "the delays have been tested only on simulation. Of the recordings that the model learned from, "
        f"{doubtful:,} had a flag."
    )


def learner_text(findings: Findings) -> str:
    settings = "; ".join(f"{label}: {value}" for label, value in findings.settings_of(findings.model))
    variant = findings.model.account_.variant if isinstance(findings.model, HasAccount) else ""
    used = f" The final model used {variant}." * bool(variant)
    step = f" {reduction.METHOD}" * isinstance(findings.model, reduction.OnComponents)
    return f"{findings.learner.method}{step} The settings were as follows. {settings}.{used}"


def validation_text(held_out: HeldOut) -> str:
    plan = held_out.plan
    return " ".join(
        filter(None, [scheme_text(plan), summary_rule(plan), threshold_rule(held_out), intervals_text(plan)])
    )


def size_line(size: SampleSize, target: Target) -> str:
    """Short enough for the Model panel."""

    def patients(count: int) -> str:
        return (
            f"{count:,} ({count * size.share:,.0f} events)" if target.event and size.share else f"{count:,}"
        )

    return (
        f"{'Enough' if size.is_enough else 'Too few'} patients: {patients(size.available)}. For "
        f"{counted(size.parameters, 'parameter')}, Riley’s criteria ask for {patients(size.needed)}."
    )


def size_basis(size: SampleSize, target: Target) -> str:
    r2 = "a Nagelkerke R²" if target.levels else "an R²"
    return (
        f"That expects {r2} of {size.expected_r2:g}{', in each pair of classes' * bool(target.classes)}, "
        "and counts one parameter for a number and one for each category but the first. The criteria are "
        "for a plain regression. A stronger signal needs fewer patients, and curves and interactions need "
        "more."
    )


def size_text(study: Study) -> str:
    size = study.sample_size
    return (
        f"For {counted(size.parameters, 'candidate parameter')}, the sample-size criteria of Riley and "
        f"others (2019) ask for {counted(size.needed, 'patient')}, and there were {size.available:,}. "
        f"{size_basis(size, study.plan.cohort.target)}"
    )
