"""The view of k-means: the clusters on the PCA plane, how many there are, and how distinct."""

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Colour, Line, Mark, Points, Rule
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Block, Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed, plain
from skt_desktop.learners.exploring.choosing import CRITERIA, Search
from skt_desktop.reporting.exploring.explored import Explored, Silhouettes, View, Viewing
from skt_desktop.reporting.exploring.plane import Frame, cloud_of, plane_figure
from skt_desktop.reporting.exploring.profiles import (
    column_groups_section,
    outcome_figure,
    outcome_text,
    profile_sections,
)
from skt_desktop.reporting.exploring.tints import cluster_tint, column_tint, group_colour

TITLE = "Clusters on the PCA plane"
VERDICTS = {0.5: "distinct", 0.25: "partly distinct", -1: "hardly distinct"}
"""By the mean silhouette, after Kaufman and Rousseeuw's bands."""
MOST_SIZES = 6
SCORES = {"bic": "BIC", "mdl": "Description length (bits)", "cv": "Held-out loss per patient"}


def clusters_view(explored: Explored, viewing: Viewing, monitor: Monitor) -> View:
    scene, model, components = explored.scene, explored.model, explored.components
    pair, tint = (viewing.across, viewing.up), cluster_tint(model.labels_, model.n_clusters_)
    shown = tint if viewing.colour is None or scene.by_columns else column_tint(scene, viewing.colour)
    plane = Frame(
        plane_figure(TITLE, scene, components, pair, shown), components.place(model.centres_)[:, pair]
    )
    figures = [plane.figure()]
    figures += (
        [outcome_figure(explored)] if scene.outcome and not scene.by_columns and model.n_clusters_ > 1 else []
    )
    figures += [_search_figure(explored, model.search_)] if model.search_ else []
    figures += [_silhouette_figure(explored, explored.silhouettes)] if explored.silhouettes else []
    sections = [column_groups_section(explored)] if scene.by_columns else profile_sections(explored)
    sections += _number_sections(explored, tuple(figures[2:]))
    return View(_text(explored), tuple(figures[:2]), tuple(sections))


def _text(explored: Explored) -> str:
    model, noun, found = explored.model, explored.scene.noun, explored.model.search_
    if found and len(found.scores) == 1:
        return f"There are too few {noun}s to choose K. Set it by hand."
    if found and model.n_clusters_ == 1:
        return (
            f"By {CRITERIA[found.criterion]}, no grouping describes the {noun}s better than a single cloud. "
            "To split them all the same, set K."
        )
    sizes = np.bincount(model.labels_).tolist()
    is_short = len(sizes) <= (MOST_SIZES if sizes[0] < 1000 else 2)
    each = listed([f"{size:,}" for size in sizes], quote="") if is_short else f"{sizes[-1]:,} to {sizes[0]:,}"
    clusters = f"{counted(len(sizes), 'cluster')}, of {each} {noun}s"
    sentences = [
        f"By {CRITERIA[found.criterion]} there are {clusters}."
        if found
        else f"There {'are' if len(sizes) > 1 else 'is'} {clusters}."
    ]
    if found and found.chosen == len(found.scores):
        sentences.append("That is the most that were tried, so it may be no natural number of groups.")
    if not found and model.n_clusters_ < model.n_clusters:
        sentences.append(f"There are too few different {noun}s for {model.n_clusters}.")
    if explored.silhouettes:
        mean = explored.silhouettes.values.mean()
        verdict = next(words for least, words in VERDICTS.items() if mean >= least)
        sentences.append(f"The mean silhouette is {mean:.2f}, so on the whole they are {verdict}.")
    sentences += ["The centres were still moving at the last round."] * (not model.has_converged_)
    return " ".join(filter(None, [*sentences, outcome_text(explored)]))


def _search_figure(explored: Explored, found: Search) -> Figure:
    counts, chosen = np.arange(1.0, len(found.scores) + 1), [found.chosen - 1]
    marks = (
        Line(key="curve", x=counts, y=found.scores),
        Points(key="scores", x=counts, y=found.scores, margins=found.errors, shape="whisker"),
        Points(
            key="chosen",
            label=f"Chosen: {found.chosen}",
            x=counts[chosen],
            y=found.scores[chosen],
            colour=Colour.INK,
            shape="marker",
        ),
    )
    subtitle = explored.scene.subtitle("Against one cluster; lower is better")
    return Figure(
        "Choosing K", subtitle, Axis("Clusters K", is_whole=True), Axis(SCORES[found.criterion]), marks
    )


def _silhouette_figure(explored: Explored, silhouettes: Silhouettes) -> Figure:
    scene, model = explored.scene, explored.model
    order = np.lexsort([-silhouettes.values, model.labels_[silhouettes.points]])
    points, values = silhouettes.points[order], silhouettes.values[order]
    ranks, labels = np.arange(1.0, len(order) + 1), model.labels_[points]
    marks: list[Mark] = [
        Band(
            key=f"Cluster {k + 1}",
            x=ranks[own],
            low=0 * values[own],
            high=values[own],
            colour=group_colour(k),
        )
        for k in range(model.n_clusters_)
        if (own := labels == k).any()
    ]
    cloud = cloud_of(
        scene, np.column_stack([ranks, values]), points, cluster_tint(model.labels_, model.n_clusters_)
    )
    marks += [cloud, Rule(key="mean", label=f"Mean {values.mean():.2f}", y=values.mean(), colour=Colour.INK)]
    some = f"{len(points):,} of the " * (len(points) < len(scene.points))
    across = Axis(f"{scene.noun.capitalize()}s, cluster by cluster", is_whole=True)
    subtitle = scene.subtitle(f"{some}{len(scene.points):,} {scene.noun}s")
    return Figure("Silhouettes", subtitle, across, Axis("Silhouette", covers=(0, 1)), tuple(marks))


def _number_sections(explored: Explored, figures: tuple[Figure, ...]) -> list[Section]:
    found, silhouettes = explored.model.search_, explored.silhouettes
    if not (found or silhouettes):
        return []
    text = (
        f"A silhouette is near 1 for a {explored.scene.noun} deep inside its cluster, near 0 between two "
        "clusters, and below 0 where another would suit it better. k-means always gives clusters, even of "
        "one smooth cloud, and skewed columns draw out more of them."
    )
    blocks: list[Block] = [Paragraph(text), *[Figures(figures)] * bool(figures)]
    if found:
        rows = tuple(
            (f"{k}{' (chosen)' * (k == found.chosen)}", plain(score), "" if np.isnan(mean) else f"{mean:.2f}")
            for k, (score, mean) in enumerate(
                zip(found.scores, explored.mean_silhouettes, strict=True), start=1
            )
        )
        blocks.append(
            Table(("K", f"{SCORES[found.criterion]}, against K = 1", "Mean silhouette"), rows, numeric=(1, 2))
        )
    return [Section("How many clusters, and how distinct", tuple(blocks))]
