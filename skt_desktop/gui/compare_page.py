"""The Compare tab: the methods to tick, and their comparison as it fills in."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPushButton, QWidget

from skt_desktop.core.report import Paragraph, Section
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of, frame, row_of
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.comparison import ComparisonView

ACROSS, ACROSS_IF_NARROW = 5, 3
NARROW = 820
INVITATION = (
    Section(
        "Compare the methods",
        (
            Paragraph(
                "Tick two or more, and press Compare. They are scored on the same folds, and their "
                "differences are tested. Each uses the settings that it last had in the Model panel, so "
                "for stepwise regression, first choose that there."
            ),
        ),
    ),
)


class ComparePage(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._view: ComparisonView | None = None
        self._is_live = False
        self.ticks = {name: QCheckBox(learner.label) for name, learner in LEARNERS.items()}
        self.button = QPushButton("Compare")
        self.button.setObjectName("confirm")
        self.sections = SectionsView("Comparison", controller, appearance)
        self.sections.show_sections(INVITATION)
        self._grid, bar = QGridLayout(), frame("bar")
        self._grid.setVerticalSpacing(4)
        for name, tick in self.ticks.items():
            tick.setObjectName(name)
            tick.clicked.connect(self._tick)
        self._arrange(ACROSS)
        row_of(bar, self.button, margins=(20, 8, 8, 8), spacing=4).insertLayout(0, self._grid, stretch=1)
        column_of(self, bar, self.sections, spacing=0).setStretch(1, 1)
        self.button.clicked.connect(controller.compare)
        controller.changed.connect(self._refresh)
        controller.progressed.connect(self._show_comparison)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(ACROSS_IF_NARROW if self.width() < NARROW else ACROSS)

    def _arrange(self, across: int) -> None:
        for place, tick in enumerate(self.ticks.values()):
            self._grid.removeWidget(tick)
            self._grid.addWidget(tick, *divmod(place, across))

    def _tick(self, is_ticked: bool) -> None:
        self._controller.tick(self.sender().objectName(), is_ticked=is_ticked)

    def _refresh(self) -> None:
        controller = self._controller
        if controller.project is None:
            return
        for name, tick in self.ticks.items():
            objection = controller.request.objection_to(name)
            tick.setEnabled(not objection and not controller.is_doing("Comparing"))
            tick.setChecked(not objection and name in controller.project.ticked)
            tick.setToolTip(as_tooltip(objection or LEARNERS[name].summary))
        self.button.setEnabled(controller.can_run)
        self._show_comparison()

    def _show_comparison(self) -> None:
        live, project = self._controller.live, self._controller.project
        kept = project.comparison.view if project and project.comparison else None
        view = live if isinstance(live, ComparisonView) else kept
        if view is not self._view:
            # The reader keeps their place while the table fills in, and when a check adds a caution.
            is_live = view is not kept
            is_same = view and self._view and view.figures is self._view.figures
            is_new = not (is_same or (is_live and self._is_live))
            self._view, self._is_live = view, is_live
            self.sections.show_sections((view.headline, *view.details) if view else INVITATION)
            if is_new:
                self.sections.verticalScrollBar().setValue(0)
