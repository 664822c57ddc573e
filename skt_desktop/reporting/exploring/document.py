"""An exploration's view, by its method, and its report."""

from collections.abc import Callable
from dataclasses import replace

from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Block, Bullets, Figures, Paragraph, Report, Section
from skt_desktop.core.text import listed
from skt_desktop.reporting.document import RESULTS, Command, ReportOptions, make_report, repeat_section
from skt_desktop.reporting.exploring.clusters import clusters_view
from skt_desktop.reporting.exploring.components import components_view
from skt_desktop.reporting.exploring.explored import Explored, View, Viewing
from skt_desktop.reporting.exploring.maps import map_view
from skt_desktop.reporting.preparation import recipe_sections
from skt_desktop.reporting.provenance import table_lines, version_lines

VIEWS: dict[str, Callable[[Explored, Viewing, Monitor], View]] = {
    "pca": components_view,
    "kernel-pca": components_view,
    "kmeans": clusters_view,
    "som": map_view,
}
OWN_PARTS = ("flow", "methods", "repeat")
"""Those of a report's parts that an exploration has."""


def view_of(explored: Explored, viewing: Viewing, monitor: Monitor) -> View:
    view, giveaways = VIEWS[explored.method.name](explored, viewing, monitor), explored.scene.giveaways
    if not giveaways:
        return view
    why = "as giving the outcome away or known only afterwards"
    return replace(view, text=f"{view.text} Left out, {why}: {listed(giveaways, most=3)}.")


def methods_section(explored: Explored) -> Section:
    scene = explored.scene
    data = f"The data were {scene.size}. " + (
        "Columns were centred, and kept their units."
        if explored.settings["scaling"] == "none"
        else "Numbers were z-scored, and a predictor’s categories together weigh as one number."
    )
    if scene.roles.outcome:
        but = ", but for leaving out the columns that give it away" * bool(scene.giveaways)
        data += f" The outcome had no part in the method{but}."
    data += " The columns were the points, so that correlated ones lie close together." * scene.by_columns
    settings = "; ".join(f"{label}: {value}" for label, value in explored.settings_lines())
    caution = (
        "This describes these patients. It is not a validated model, and what it suggests needs testing."
    )
    texts = data, f"{explored.method.method} The settings were as follows. {settings}.", caution
    return Section("Methods", tuple(map(Paragraph, texts)))


def notes_section(explored: Explored) -> Section:
    notes = explored.scene.notes
    return Section(
        "Notes on the data", (Bullets(notes) if notes else Paragraph("No row or column was left out."),)
    )


def settings_lines(explored: Explored) -> list[tuple[str, str]]:
    scene = explored.scene
    lines = [
        *table_lines(scene.dataset),
        ("Outcome", scene.outcome.target.label if scene.outcome else "none"),
        ("Patient column", scene.roles.patient or "none"),
        ("Predictors", f"{len(scene.predictors):,}"),
        ("Method", explored.method.label),
        *explored.settings_lines(),
        *version_lines(),
    ]
    return [(label, text) for label, text in lines if text]


def exploration_report(explored: Explored, view: View, command: Command, options: ReportOptions) -> Report:
    scene = explored.scene
    cover: list[Block] = [Paragraph(view.text), *(Figures((figure,)) for figure in view.figures)]
    parts = {
        RESULTS: view.sections,
        "flow": [notes_section(explored), *recipe_sections(scene.dataset, scene.roles.patient)],
        "methods": [methods_section(explored)],
        "repeat": [repeat_section(settings_lines(explored), command)],
    }
    return make_report(explored.title, scene.dataset.name, cover, parts, options)
