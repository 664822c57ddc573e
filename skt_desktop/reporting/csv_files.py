"""Results as the tables that are exported as CSV."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.explanation import MISSING, SDS_FOR_95_PERCENT, Grid
from skt_desktop.reporting.cautions import cautions
from skt_desktop.reporting.coefficients import coefficients_table
from skt_desktop.reporting.cohort_tables import cohort_table, differences_table
from skt_desktop.reporting.contributions import contributions_table
from skt_desktop.reporting.effects import drawable_effects
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import account_notes
from skt_desktop.reporting.flow import flow_table, refused_table
from skt_desktop.reporting.importance import importance_table
from skt_desktop.reporting.methods import size_text
from skt_desktop.reporting.missing_data import missing_table
from skt_desktop.reporting.performance import folds_table, optimism_table
from skt_desktop.reporting.permutation import permutation_table
from skt_desktop.reporting.preparation import data_notes, labels_of, open_concerns
from skt_desktop.reporting.provenance import settings_lines
from skt_desktop.reporting.responses import responses_table
from skt_desktop.reporting.selection import selection_table
from skt_desktop.reporting.shown import metric_name
from skt_desktop.reporting.stability import chosen_table, stability_table
from skt_desktop.reporting.subgroups import subgroups_table
from skt_desktop.reporting.term_tests import steps_table, tests_table
from skt_desktop.reporting.terms import forced_terms, term_name, times_chosen
from skt_desktop.reporting.tuning import tuning_table
from skt_desktop.tables.recipe.privacy import reported_recipe
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.schemes import REPEATED

PLACES = ("first", "second", "third")


def _metrics(findings: Findings) -> pd.DataFrame:
    named = [(metric_name(e.measure, findings.held_out), e) for e in findings.estimates]
    named += [(f"{e.measure.key} in training", e) for e in findings.internal]
    return metrics_table(findings.learner.name, named, findings.class_estimates)


def metrics_table(
    learner: str, named: Sequence[tuple[str, Estimate]], by_class: Mapping[str, Sequence[Estimate]]
) -> pd.DataFrame:
    named = [*named, *((f"{e.measure.key}: {label}", e) for label, own in by_class.items() for e in own)]
    rows = [(learner, key, e.value, *(e.interval or (None, None))) for key, e in named]
    return pd.DataFrame(rows, columns=["learner", "metric", "value", "low", "high"])


def _predictions(findings: Findings) -> pd.DataFrame:
    held_out, plan, target = findings.held_out, findings.plan, findings.held_out.target
    rows, folds = held_out.cohort.rows[held_out.index] + 1, np.array(plan.names, dtype=object)[held_out.fold]
    table = pd.DataFrame(
        {"row": rows, "learner": findings.learner.name, "fold": 1 if plan.is_separate else folds}
    )
    if plan.validation.scheme == REPEATED:
        table["repeat"] = plan.rounds[held_out.fold] + 1
    predictions = held_out.predictions()
    if target.classes:
        labels = np.array(target.classes, dtype=object)
        table = table.assign(
            observed=labels[predictions.observed.astype(np.intp)],
            predicted=labels[predictions.predicted_class],
            **{f"risk: {label}": predictions.predicted[:, k] for k, label in enumerate(labels)},
            **{f"share: {label}": predictions.shares[k] for k, label in enumerate(labels)},
        )
    else:
        table = table.assign(observed=predictions.observed, predicted=predictions.predicted)
    if target.event:
        table = table.astype({"observed": int}).assign(
            threshold=predictions.threshold,
            observed_class=np.where(predictions.observed == 1, target.event, target.non_event),
            predicted_class=np.where(predictions.predicts_event, target.event, target.non_event),
        )
    return table.assign(outcome=target.label).sort_values("row", kind="stable")


def _terms(findings: Findings) -> pd.DataFrame:
    rows = []
    if findings.is_readable:
        chosen, forced = times_chosen(findings.rebuilt_models), forced_terms(findings.model)
        ranked = enumerate(zip(findings.model.terms_, findings.model.term_shares_, strict=True), start=1)
        rows = [
            (
                rank,
                term_name(term),
                share,
                chosen[term] if findings.rebuilt_models else None,
                "yes" if term in forced else "no",
            )
            for rank, (term, share) in ranked
        ]
    columns = ["rank", "term", "share", "chosen_in_folds", "always_included"]
    return _labelled(pd.DataFrame(rows, columns=columns), findings)


def _effects(findings: Findings) -> pd.DataFrame:
    classes, parts = findings.cohort.target.classes, []
    for effect in drawable_effects(findings).values():
        name = term_name(effect.predictors)
        parts.append(_effect_lines(name, effect.grids, effect.values, effect.sd, classes))
        if effect.missing is not None:
            value, sd = effect.missing
            parts.append(_effect_lines(name, [(MISSING,)], value[None], sd[None], classes))
    columns = ["term", *PLACES, *(["class"] if classes else []), "effect", "sd", "low", "high"]
    return _labelled((pd.concat(parts) if parts else pd.DataFrame()).reindex(columns=columns), findings)


def _effect_lines(
    term: str, grids: Sequence[Grid], values: Floats, sd: Floats, classes: tuple[str, ...]
) -> pd.DataFrame:
    *places, score = np.indices(values.shape).reshape(values.ndim, -1)
    columns = {
        name: np.array(grid, dtype=object)[place]
        for name, grid, place in zip(PLACES, grids, places, strict=False)
    }
    if classes:
        columns["class"] = np.array(classes, dtype=object)[score]
    values, sd = values.ravel(), sd.ravel()
    margins = SDS_FOR_95_PERCENT * sd
    return pd.DataFrame(columns).assign(
        term=term, effect=values, sd=sd, low=values - margins, high=values + margins
    )


def _labelling(make_table: Callable[[Findings], pd.DataFrame]) -> Callable[[Findings], pd.DataFrame]:
    return lambda findings: _labelled(make_table(findings), findings)


def _of_outcome(make_table: Callable[[Findings], pd.DataFrame]) -> Callable[[Findings], pd.DataFrame]:
    return lambda findings: make_table(findings).assign(outcome=findings.cohort.target.label)


def _labelled(table: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    table.insert(0, "learner", findings.learner.name)
    return table.assign(outcome=findings.cohort.target.label)


def _run(findings: Findings) -> pd.DataFrame:
    study = findings.study
    notes = [("Note", note) for note in data_notes(study)]
    notes += [("Recipe", text) for text in reported_recipe(study.dataset, study.roles.patient)]
    notes += [("Label", ": ".join(each)) for each in labels_of(study.dataset, study.dataset.columns)]
    notes += [("Check", concern.text) for concern in open_concerns(study)]
    notes += [("Sample size", size_text(study))]
    notes += [("Fit", note) for note in account_notes(findings)]
    notes += [("Warning", text) for text in cautions(findings)]
    return pd.DataFrame([*settings_lines(findings), *notes], columns=["item", "value"])


CSV_FILES: dict[str, Callable[[Findings], pd.DataFrame]] = {
    "metrics.csv": _metrics,
    "predictions.csv": _predictions,
    "terms.csv": _terms,
    "effects.csv": _effects,
    "contributions.csv": _labelling(contributions_table),
    "selection.csv": _labelling(lambda findings: selection_table(findings.model)),
    "run.csv": _run,
}
METHOD_FILES: dict[str, Callable[[Findings], pd.DataFrame]] = {
    "coefficients.csv": _labelling(coefficients_table),
    "importance.csv": _labelling(importance_table),
    "responses.csv": _labelling(responses_table),
    "tuning.csv": _labelling(tuning_table),
    "term_tests.csv": _labelling(tests_table),
    "steps.csv": _labelling(steps_table),
    "flow.csv": _labelling(flow_table),
    "refused.csv": _labelling(refused_table),
    "folds.csv": _labelling(folds_table),
    "optimism.csv": _labelling(optimism_table),
    "subgroups.csv": _labelling(subgroups_table),
    "stability.csv": _labelling(stability_table),
    "stability_terms.csv": _labelling(chosen_table),
    "permutations.csv": _labelling(permutation_table),
}
"""These have rows only for some methods, schemes or checks."""
STUDY_FILES: dict[str, Callable[[Findings], pd.DataFrame]] = {
    "cohort.csv": _of_outcome(cohort_table),
    "cohort_differences.csv": _of_outcome(differences_table),
    "missing.csv": _of_outcome(missing_table),
}
"""These are the same for every learner."""
