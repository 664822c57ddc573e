"""The Robustness tab: stability, the permutation test and subgroups, each on request."""

from PySide6.QtWidgets import QPushButton, QWidget

from skt_desktop.core.report import Bullets, Section
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of, frame, label, row_of
from skt_desktop.gui.predictor_picker import PredictorPicker
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.findings import Study
from skt_desktop.validation.permutation import USUAL_SHUFFLES
from skt_desktop.validation.stability import USUAL_BOOTSTRAPS
from skt_desktop.validation.subgroups import grouping_columns
from skt_desktop.workflows.follow_ups import LiveCheck

STABILITY = (
    f"Check stability rebuilds the whole model on {USUAL_BOOTSTRAPS} bootstraps. It shows how often each "
    "term is chosen, and how far each patient’s prediction moves."
)
CHANCE = (
    f"Test against chance shuffles the outcomes {USUAL_SHUFFLES} times and redoes the whole validation each "
    "time, which gives a p-value for the result."
)
SUBGROUPS = "Subgroups gives the performance by sex, site, age or any other column."
INVITATION = (
    Section(
        "How far can the result be trusted?",
        (Bullets((STABILITY, CHANCE, SUBGROUPS, "What you run here goes into the report.")),),
    ),
)


class RobustnessPage(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._study: Study | None = None
        self._columns: list[str] = []
        self._kept: tuple[Section, ...] | None = None
        self._order: list[str] = []
        self.stability, self.chance = QPushButton("Check stability"), QPushButton("Test against chance")
        self.subgroups = PredictorPicker("columns", "cannot make groups")
        self.subgroups.setAccessibleName("Subgroups")
        for control, meaning in [
            (self.stability, STABILITY),
            (self.chance, CHANCE),
            (self.subgroups, SUBGROUPS),
        ]:
            control.setToolTip(as_tooltip(meaning))
        self.sections = SectionsView("Robustness", controller, appearance)
        bar = frame("bar")
        row = row_of(
            bar, self.stability, self.chance, label("Subgroups"), self.subgroups, margins=(20, 8, 20, 8)
        )
        row.setStretchFactor(self.subgroups, 1)
        row.insertSpacing(2, 16)
        column_of(self, bar, self.sections, spacing=0).setStretch(1, 1)
        self.stability.clicked.connect(controller.follow_ups.check_stability)
        self.chance.clicked.connect(controller.follow_ups.check_against_chance)
        self.subgroups.picked.connect(self._group)
        controller.changed.connect(self._refresh)
        controller.progressed.connect(self._show_sections)

    def _group(self) -> None:
        self._controller.follow_ups.group_by(self.subgroups.chosen)

    def _refresh(self) -> None:
        controller, run = self._controller, self._controller.last_run
        can_ask, is_grouping = controller.follow_ups.can_ask, controller.is_doing("Grouping")
        self.stability.setEnabled(can_ask)
        self.chance.setEnabled(can_ask)
        self.subgroups.setEnabled(can_ask or is_grouping)
        if run and not is_grouping:
            findings = run.findings
            if self._study is not findings.study:
                self._study = findings.study
                self._columns = grouping_columns(findings.study.tested_table, findings.study.roles)
            self.subgroups.show_choice([each.column for each in findings.subgroups], self._columns)
        self._show_sections()

    def _show_sections(self) -> None:
        live, run = self._controller.live, self._controller.last_run
        kept = run.results.robustness if run else ()
        if isinstance(live, LiveCheck) and run and live.model is run.findings.model:
            kept = live.sections
        if kept is self._kept:
            return
        # What was asked for last stands first, where it was just being drawn.
        self._kept, titles = kept, [section.title for section in kept]
        fresh = [title for title in titles if title not in self._order or isinstance(live, LiveCheck)]
        if (order := list(dict.fromkeys([*fresh, *self._order])))[:1] != self._order[:1]:
            self.sections.verticalScrollBar().setValue(0)
        self._order = [title for title in order if title in titles or isinstance(live, LiveCheck)]
        self.sections.show_sections(
            sorted(kept, key=lambda section: order.index(section.title)) or INVITATION
        )
