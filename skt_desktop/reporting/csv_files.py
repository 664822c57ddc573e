"""Results and plots as the tables that are exported as CSV."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Columns, Figure, Mark
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.explanation import MISSING, Grid
from skt_desktop.reporting.coefficients import coefficients_table
from skt_desktop.reporting.contributions import contributions_table
from skt_desktop.reporting.effects import drawable_effects
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import account_notes
from skt_desktop.reporting.importance import importance_table
from skt_desktop.reporting.preparation import open_concerns
from skt_desktop.reporting.responses import responses_table
from skt_desktop.reporting.scores import SDS_FOR_95_PERCENT
from skt_desktop.reporting.selection import selection_table
from skt_desktop.reporting.terms import forced_terms, term_name, times_chosen
from skt_desktop.reporting.tuning import tuning_table
from skt_desktop.tables.recipe.privacy import reported_recipe

PLACES = ("first", "second", "third")


def figure_table(figure: Figure) -> pd.DataFrame:
    """A line for each point, bar or cell."""
    labels = Counter(mark.label for mark in figure.marks if mark.label)
    parts = [
        pd.DataFrame({"series": mark.label if labels[mark.label] == 1 else mark.key, **_values(figure, mark)})
        for mark in figure.marks
    ]
    table = pd.concat(parts).convert_dtypes() if parts else pd.DataFrame(columns=["series", "x", "y"])
    for key, axis in [("x", figure.x), ("y", figure.y)]:
        if axis.categories or axis.missing:
            table[key] = [each if pd.isna(each) else axis.name_at(each) or each for each in table[key]]
    names = {"x": f"x: {figure.x.label}", "y": f"y: {figure.y.label or 'name'}"}
    return table.rename(columns=names).assign(plot=f"{figure.full_title} ({figure.subtitle})")


def _values(figure: Figure, mark: Mark) -> Columns:
    return {
        name: axis.value_at(values) if (axis := figure.axis_of(mark, name)) else values
        for name, values in mark.columns().items()
    }


def _metrics(findings: Findings) -> pd.DataFrame:
    named = [(e.measure.key, e) for e in findings.estimates]
    named += [
        (f"{e.measure.key}: {label}", e) for label, own in findings.class_estimates.items() for e in own
    ]
    rows = [(findings.learner.name, key, e.value, *(e.interval or (None, None))) for key, e in named]
    return pd.DataFrame(rows, columns=["learner", "metric", "value", "low", "high"])


def _predictions(findings: Findings) -> pd.DataFrame:
    held_out, target = findings.held_out, findings.cohort.target
    table = pd.DataFrame(
        {"row": held_out.rows + 1, "learner": findings.learner.name, "fold": held_out.fold + 1}
    )
    if target.classes:
        risks, labels = held_out.class_predictions(), np.array(target.classes, dtype=object)
        return table.assign(
            observed=labels[risks.observed.astype(np.intp)],
            predicted=labels[risks.predicted_class],
            **{f"risk: {label}": risks.predicted[:, k] for k, label in enumerate(labels)},
            **{f"share: {label}": risks.shares[k] for k, label in enumerate(labels)},
            outcome=target.label,
        )
    predictions = held_out.predictions()
    table = table.assign(observed=predictions.observed, predicted=predictions.predicted)
    if target.kind is OutcomeKind.BINARY:
        table = table.astype({"observed": int}).assign(
            threshold=predictions.threshold,
            observed_class=np.where(predictions.observed == 1, target.event, target.non_event),
            predicted_class=np.where(predictions.predicts_event, target.event, target.non_event),
        )
    return table.assign(outcome=target.label)


def _terms(findings: Findings) -> pd.DataFrame:
    rows = []
    if findings.is_readable:
        chosen, forced = times_chosen(findings.held_out.models), forced_terms(findings.model)
        ranked = enumerate(zip(findings.model.terms_, findings.model.term_shares_, strict=True), start=1)
        rows = [
            (rank, term_name(term), share, chosen[term], "yes" if term in forced else "no")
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


def _labelled(table: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    table.insert(0, "learner", findings.learner.name)
    return table.assign(outcome=findings.cohort.target.label)


def _run(findings: Findings) -> pd.DataFrame:
    notes = [("Note", note) for note in findings.cohort.notes]
    notes += [("Recipe", text) for text in reported_recipe(findings.dataset, findings.patient_column)]
    notes += [("Check", concern.text) for concern in open_concerns(findings)]
    notes += [("Fit", note) for note in account_notes(findings)]
    return pd.DataFrame([*findings.settings(), *notes], columns=["item", "value"])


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
}
"""These have rows only for some methods."""
