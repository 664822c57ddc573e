"""What a reader should be wary of, the gravest first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from skt_desktop.core.groups import count_groups
from skt_desktop.core.text import counted, listed, p_equals, percent
from skt_desktop.reporting.cancelling import cancelling_pairs
from skt_desktop.reporting.findings import Findings, Study
from skt_desktop.reporting.fit_account import convergence_notes
from skt_desktop.reporting.responses import Used, predictors_by_method, users_of
from skt_desktop.reporting.scores import are_cryptic
from skt_desktop.reporting.seldom import seldom_chosen
from skt_desktop.reporting.shown import shown_value, undefined_text
from skt_desktop.reporting.terms import term_name
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.estimates import Estimate, find_estimate, is_guessing
from skt_desktop.validation.held_out import HeldOut, Source
from skt_desktop.validation.predictions import ratio
from skt_desktop.validation.schemes import SITES

FEW_PATIENTS = 20
ENOUGH_TO_TEST = 100
NO_SKILL = 0.999
SUSPICIOUS_ERROR = 0.01
SLOPE_TOLERANCE = 0.1
LEVEL_TOLERANCE = 0.05
"""As a share of the events expected, or of the RMSE."""
LEVEL = 0.05


def cautions(findings: Findings) -> tuple[str, ...]:
    return (
        *_about_skill(findings),
        *_about_data(findings.study, predictors_by_method([findings])),
        *_about_model(findings),
        *_about_size(findings.study),
    )


def study_cautions(study: Study, used: Used) -> tuple[str, ...]:
    return (*_about_data(study, used), *_about_size(study))


def own_cautions(findings: Findings) -> tuple[str, ...]:
    """Those that another method, on the same study, might not have."""
    return (*_about_skill(findings), *_about_model(findings))


def limitations(study: Study) -> tuple[str, ...]:
    """What holds of any result from such a study."""
    plan, target = study.plan, study.plan.tested.target
    notes = ["The data are simulated, so nothing here is evidence about patients."] * target.is_simulated
    if plan.validation.scheme != SITES and not plan.external:
        notes.append(
            "This is internal validation: the patients scored come from the same table as those learned "
            "from. Performance at another hospital, or in later years, is often lower."
        )
    return (
        *notes,
        "The figures are fair only if this was the one analysis tried. Choosing among predictors, settings "
        "or seeds by their results flatters them.",
        "SKT cannot tell whether a predictor would be known when the prediction is made, nor whom the table "
        "represents. Effects are associations, not causes.",
    )


def _about_skill(findings: Findings) -> Iterator[str]:
    estimates, scored = findings.estimates, findings.held_out.scored_cohort()
    leading = estimates[0]
    if np.isnan(leading.value) or (leading.undefined_rounds and findings.sites):
        yield undefined_text(leading, findings.held_out, f"The {leading.measure.in_a_sentence}")
    if np.isnan(leading.value):
        return
    if levels := scored.target.levels:
        error = 1 - leading.value
        patients = min(count_groups(scored.patients[scored.y == value]) for value in range(len(levels)))
        few = f"{counted(patients, 'patient')} in the {'smallest' if len(levels) > 2 else 'smaller'} class"
    else:
        error, patients = find_estimate(estimates, "Q2").value, scored.patient_count
        few = counted(patients, "patient")
    if is_guessing(estimates):
        yield "It is not shown to be better than guessing."
    elif is_guessing(estimates, is_crossed=not findings.plan.is_separate):
        yield "It beats guessing so narrowly that this may be chance. Go by a permutation test."
    elif _is_no_better_than_average(estimates, scored):
        yield "It ranks the patients, but its risks are no more accurate than giving everyone the average."
    elif error < SUSPICIOUS_ERROR:
        yield "It is nearly perfect: check that no predictor gives the outcome away."
    if patients < (ENOUGH_TO_TEST if findings.plan.is_separate else FEW_PATIENTS):
        yield f"With only {few}{' to test on' * findings.plan.is_separate}, these figures are rough."


def _is_no_better_than_average(estimates: Sequence[Estimate], scored: Cohort) -> bool:
    if not scored.target.event:
        return False
    return find_estimate(estimates, "brier").value > NO_SKILL * float(scored.y.var())


def _about_data(study: Study, used: Used) -> Iterator[str]:
    if suspects := [name for each in study.concerns if each.topic is Topic.SUSPECT for name in each.columns]:
        yield f"{listed(suspects, most=3)} may give the outcome away."
    if study.miscoded:
        yield _about_coding(study.miscoded, used)
    if any(each.topic is Topic.FOLLOW_UP for each in study.concerns):
        yield "Follow-up differs between patients, so some who count as event-free may not be."


def _about_coding(names: Sequence[str], used: Used) -> str:
    text = f"The training and test patients seem to have {listed(names, most=3)} coded differently"
    if len(used) == 1:
        if not (own := [name for name in names if name in next(iter(used.values()))]):
            return f"{text}, which this model does not use."
        return f"{text}, and this model uses {listed(own, most=3)}."
    columns = defaultdict[str, list[str]](list)
    for name in names:
        columns[users_of(name, used)].append(name)
    if len(columns) == 1:
        return f"{text}, which {'is' if len(names) == 1 else 'are'} used by {next(iter(columns))}."
    uses = (
        f"{listed(own, most=3)} {'is' if len(own) == 1 else 'are'} used by {users}"
        for users, own in columns.items()
    )
    return f"{text}: {'; '.join(uses)}."


def _about_model(findings: Findings) -> Iterator[str]:
    yield from _about_refusals(findings.held_out)
    yield from _about_cancelling(findings)
    yield from _about_terms(findings)
    yield from _about_tests(findings)
    yield from convergence_notes(findings)


def _about_cancelling(findings: Findings) -> Iterator[str]:
    if not (findings.is_readable and (pairs := cancelling_pairs(findings.model, findings.frame))):
        return
    first, *rest = pairs
    others = listed([f"'{one}' with '{other}'" for one, other in rest], most=1, quote="") if rest else ""
    yield (
        f"{listed(first)} are so closely correlated that their effects largely cancel"
        f"{f' (so too {others})' * bool(rest)}. Their separate effects and shares mean little: leave one "
        f"{'of each pair ' * bool(rest)}out, or use a penalty."
    )


def _about_terms(findings: Findings) -> Iterator[str]:
    found = seldom_chosen(findings)
    names, among = list(map(term_name, found.chosen)), f"{found.count} {found.noun}"
    doubt = "may be chance, or stand in for a similar predictor"
    if len(names) == 1:
        (times,) = found.chosen.values()
        share = f"only {times} of" if times else "none of the"
        yield f"{listed(names)} was chosen in {share} {among}, so it {doubt}."
    elif names:
        yield f"Most of the {among} did without {listed(names, most=3)}, so each {doubt}."


def _about_refusals(held_out: HeldOut) -> Iterator[str]:
    if refused := len(held_out.cohort.y) - held_out.row_count if held_out.refused else 0:
        share = percent(refused / len(held_out.cohort.y))
        yield f"{counted(refused, 'test row')} ({share}) could not be scored, being unlike any in training."


def _excludes(estimate: Estimate, ideal: float) -> bool:
    return estimate.interval is not None and not estimate.interval[0] <= ideal <= estimate.interval[1]


def _about_tests(findings: Findings) -> Iterator[str]:
    if findings.held_out.source is Source.PICKED:
        yield "The threshold was picked on these results, so the figures at it are optimistic."
    if findings.permutation and findings.permutation.p > LEVEL:
        yield f"Shuffled outcomes often do as well ({p_equals(findings.permutation.p)})."
    yield from _about_calibration(findings)
    yield from _about_training(findings)
    for found in findings.groupings:
        if found.p < LEVEL:
            yield f"Its performance differs by '{found.column}' ({p_equals(found.p)})."


def _about_calibration(findings: Findings) -> Iterator[str]:
    corrected = [each.corrected for each in findings.optimism if each.measure.key == "calibration_slope"]
    return about_calibration(findings.cohort.target, findings.estimates, findings.class_estimates, corrected)


def about_calibration(
    target: Target,
    overall: Sequence[Estimate],
    by_class: Mapping[str, Sequence[Estimate]],
    corrected: Sequence[float] = (),
) -> Iterator[str]:
    """The slope of a model that only guesses is noise. `corrected` is the slope less its optimism."""
    what = "risks" if target.levels else "predictions"
    own = {
        f"The risks of {'class ' * are_cryptic(target.classes)}{name}": each
        for name, each in by_class.items()
    }
    for subject, estimates in (own or {f"Its {what}": overall}).items():
        slope, level = (find_estimate(estimates, f"calibration_{key}") for key in ("slope", "intercept"))
        if target.levels:
            miss = find_estimate(estimates, "observed_to_expected").value - 1
        else:
            miss = ratio(level.value, estimates[0].value)
        if _excludes(level, 0) and abs(miss) > LEVEL_TOLERANCE:
            yield f"{subject} are too {'low' if level.value > 0 else 'high'} on average."
        if fault := _slope_fault(slope, overall, corrected):
            yield f"{subject} are {fault}."


def _slope_fault(slope: Estimate, overall: Sequence[Estimate], corrected: Sequence[float] = ()) -> str:
    is_off = all(abs(value - 1) > SLOPE_TOLERANCE for value in (slope.value, *corrected))
    if is_off and _excludes(slope, 1) and not is_guessing(overall):
        return f"too {'extreme' if slope.value < 1 else 'cautious'} (slope {shown_value(slope)})"
    return ""


def _about_training(findings: Findings) -> Iterator[str]:
    """A small test cohort can hide what cross-validation within the training patients shows."""
    internal, target = findings.internal, findings.cohort.target
    if not internal or target.classes:
        return
    faults: list[str] = []
    if fault := _slope_fault(find_estimate(internal, "calibration_slope"), internal):
        faults.append(fault)
    if _is_no_better_than_average(internal, findings.cohort):
        faults.append("no more accurate than giving everyone the average")
    if faults:
        what = "risks" if target.levels else "predictions"
        yield f"In cross-validation within the training patients, its {what} are {' and '.join(faults)}."


def _about_size(study: Study) -> Iterator[str]:
    if not (size := study.sample_size).is_enough:
        yield (
            f"At an expected R² of {size.expected_r2:g}, Riley’s criteria ask for {size.needed:,} patients "
            f"to learn from, not {size.available:,}."
        )
