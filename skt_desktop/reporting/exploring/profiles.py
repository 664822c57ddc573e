"""What each cluster is like: its columns' means and its outcome, or the columns that it holds."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Cells, ClassColour, Colour, Mark, Rule, Spans
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.core.text import listed, percent, plain
from skt_desktop.learners.exploring.minkowski import centres_of
from skt_desktop.reporting.document import rest_in
from skt_desktop.reporting.exploring.explored import Explored
from skt_desktop.reporting.exploring.scene import GAPS_WEAKEN, Scene
from skt_desktop.validation.group_means import GroupMeans, group_means

MOST_DRAWN = 12
MOST_LISTED = 30
OUTCOME_TITLE = "Outcome by cluster"
ROUNDING = 1e-12
FEWEST_TO_QUOTE = 10
MOST_INTERVALS = 30
FULL_COLOUR = 2.0
"""In standard deviations. An outlier’s own cluster would otherwise leave all the others pale."""
MOST_MARKS = 3
LEAST_MARK = 0.5
"""In standard deviations, for a column to be said to mark a cluster out."""


def mean_places(scene: Scene, labels: Integers, count: int) -> Floats:
    """Each group's mean in the space, as (groups, columns), over the rows that have a value of their own."""
    sizes = np.bincount(labels, minlength=count)
    places = centres_of(scene.X, labels, count, 2)
    for j, (p, level) in enumerate(zip(scene.space.owners, scene.space.levels, strict=True)):
        column = scene.predictors[p]
        if column.gaps or level:
            # The others stand at 0, and so have added nothing to the sum.
            has_own = np.abs(scene.X[:, j]) > ROUNDING if level else column.values.notna().to_numpy()
            seen = np.bincount(labels, has_own, count)
            places[:, j] *= sizes / np.where(seen > 0, seen, np.nan)
    return places


def outcome_means(scene: Scene, labels: Integers, count: int) -> dict[str, GroupMeans]:
    if scene.outcome is None or scene.by_columns:
        return {}
    is_share = bool(scene.outcome.target.levels)
    return {
        name: group_means(values, labels, count, scene.patients, is_share=is_share)
        for name, values in scene.outcome.measures()
    }


def _outcomes(explored: Explored) -> dict[str, GroupMeans]:
    return outcome_means(explored.scene, explored.model.labels_, explored.model.n_clusters_)


def _shown(value: float, *, is_share: bool) -> str:
    return percent(abs(round(value, 9))) if is_share and not np.isnan(value) else plain(value)


def _with_intervals(means: GroupMeans, *, is_share: bool) -> list[str]:
    texts = (
        [_shown(each, is_share=is_share) for each in own] for own in (means.values, means.low, means.high)
    )
    return [f"{value} ({low} to {high})" if low else value for value, low, high in zip(*texts, strict=True)]


def outcome_text(explored: Explored) -> str:
    outcomes, outcome = _outcomes(explored), explored.scene.outcome
    if len(outcomes) != 1 or outcome is None or explored.model.n_clusters_ == 1:
        return ""
    ((name, means),), is_share = outcomes.items(), bool(outcome.target.levels)
    is_sizeable = np.bincount(explored.model.labels_) >= FEWEST_TO_QUOTE
    values = np.where(is_sizeable, means.values, np.nan)
    if len(np.unique(values[~np.isnan(values)])) < 2:
        return ""
    low, high = (
        f"{_shown(values[k], is_share=is_share)} in cluster {k + 1}"
        for k in (np.nanargmin(values), np.nanargmax(values))
    )
    start = "The" if is_sizeable.all() else f"In clusters of {FEWEST_TO_QUOTE} or more, the"
    return f"{start} {'rate' if is_share else 'mean'} of {name} runs from {low} to {high}."


def outcome_figure(explored: Explored) -> Figure:
    scene, outcomes = explored.scene, _outcomes(explored)
    assert scene.outcome is not None
    target = scene.outcome.target
    is_share, is_alone = bool(target.levels), len(outcomes) == 1
    clusters = Axis("", categories=tuple(f"Cluster {k + 1}" for k in range(explored.model.n_clusters_)))
    if not is_alone and len(outcomes) * len(clusters.categories) > MOST_INTERVALS:
        rates = 100 * np.array([means.values for means in outcomes.values()])
        x, y = (np.arange(float(count)) for count in rates.shape)
        cells = Cells(key="rate", label="% of the cluster", x=x, y=y, values=rates, limit=100)
        return Figure(
            OUTCOME_TITLE, target.label, Axis(target.column, categories=target.classes), clusters, (cells,)
        )
    unit, own_colour = (100, Colour.EVENT) if is_share else (1, Colour.MODEL)
    marks: list[Mark] = [
        Spans(
            key=name,
            label="" if is_alone else target.classes[k],
            values=unit * means.values,
            low=unit * means.low,
            high=unit * means.high,
            texts=tuple(_with_intervals(means, is_share=is_share)) * is_alone,
            lane=k,
            lanes=len(outcomes),
            colour=own_colour if is_alone else ClassColour(k),
        )
        for k, (name, means) in enumerate(outcomes.items())
    ]
    if is_alone:
        marks.append(
            Rule(
                key="all",
                label=f"All {scene.noun}s",
                x=unit * np.nanmean(scene.outcome.y),
                colour=Colour.GUIDE,
            )
        )
    across = Axis(f"{'Rate (%)' if is_share else 'Mean'}, with its 95% interval", covers=(0,) * is_share)
    return Figure(OUTCOME_TITLE, target.label, across, clusters, tuple(marks))


def profile_sections(explored: Explored) -> list[Section]:
    scene, labels, count = explored.scene, explored.model.labels_, explored.model.n_clusters_
    if count == 1:
        return []
    places, sizes, space = mean_places(scene, labels, count), np.bincount(labels), scene.space
    scores = places * space.scales / space.spreads
    order = np.argsort(-(sizes @ np.nan_to_num(scores) ** 2).round(9), kind="stable")
    numbers, drawn = tuple(str(k + 1) for k in range(count)), order[:MOST_DRAWN]
    cells = Cells(
        key="profile",
        label="standard deviations from the mean of all",
        x=np.arange(float(count)),
        y=np.arange(float(len(drawn))),
        values=scores[:, drawn],
        signed=True,
        limit=min(float(np.nanmax(np.abs(scores))), FULL_COLOUR),
        blank="no values",
    )
    figure = Figure(
        "Cluster profiles",
        scene.subtitle("The columns that differ most"),
        Axis("Cluster", categories=numbers),
        Axis("", categories=tuple(scene.names[j] for j in drawn)),
        (cells,),
    )
    means = np.vstack([space.in_units(places), space.means])
    rows = tuple(
        (
            scene.captions[j],
            *(_shown(v, is_share=bool(space.levels[j])) for v in means[:, j]),
        )
        for j in order[:MOST_LISTED]
    )
    table = Table(
        ("Mean or share", *(f"Cluster {k}" for k in numbers), "All"), rows, tuple(range(1, count + 2))
    )
    text = (
        "Each column’s mean in each cluster, over the values that are known, with those that differ most "
        "at the top."
    )
    text += f" The table has {MOST_LISTED}. {rest_in('profiles.csv')}" * (len(order) > MOST_LISTED)
    return [
        Section("The clusters", (_summary(explored, scores),)),
        Section("Profiles", (Paragraph(text), Figures((figure,)), table)),
    ]


def _summary(explored: Explored, scores: Floats) -> Table:
    scene, sizes = explored.scene, np.bincount(explored.model.labels_)
    is_share = bool(scene.outcome and scene.outcome.target.levels)
    outcomes = {
        f"{name} (95% CI)": _with_intervals(m, is_share=is_share) for name, m in _outcomes(explored).items()
    }
    rows = []
    for k, own in enumerate(scores):
        marked = [j for j in np.argsort(-np.abs(own))[:MOST_MARKS] if abs(own[j]) >= LEAST_MARK]
        words = [
            f"{(('low', 'high'), ('seldom', 'often'))[bool(scene.space.levels[j])][int(own[j] > 0)]} "
            f"{scene.names[j]}"
            for j in marked
        ]
        size = f"{sizes[k]:,} ({percent(sizes[k] / sizes.sum())})"
        rows.append(
            (
                str(k + 1),
                size,
                *(texts[k] for texts in outcomes.values()),
                "; ".join(words) or "near the average",
            )
        )
    header = ("Cluster", f"{scene.noun.capitalize()}s", *outcomes, "Marked by")
    return Table(header, tuple(rows), numeric=tuple(range(1, len(header) - 1)))


def column_groups_section(explored: Explored) -> Section:
    scene, model, rows = explored.scene, explored.model, []
    for k in range(model.n_clusters_):
        own = np.flatnonzero(model.labels_ == k)
        own = own[np.argsort(model.distances_[own].round(9), kind="stable")]
        total = (scene.X[:, own] / np.linalg.norm(scene.X[:, own], axis=0)).sum(axis=1)
        alike = f"{(total @ total - len(own)) / (len(own) ** 2 - len(own)):z.2f}" if len(own) > 1 else ""
        rows.append(
            (str(k + 1), f"{len(own):,}", alike, listed([scene.names[j] for j in own], MOST_LISTED, ""))
        )
    text = (
        "Columns in a cluster rise and fall together, so one can often stand for the rest. The most typical "
        "comes first. Columns that run opposite ways count as far apart."
    )
    text += GAPS_WEAKEN * scene.has_gaps
    table = Table(("Cluster", "Columns", "Mean correlation", "Members"), tuple(rows), numeric=(1, 2))
    return Section("The clusters", (Paragraph(text), table))
