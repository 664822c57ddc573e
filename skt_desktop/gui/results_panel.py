"""The Results panel: which result is shown, whether it is current, and its tabs."""

from PySide6.QtWidgets import QTabWidget, QWidget

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.check_page import CheckPage
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, column_of, restyle, row_of
from skt_desktop.gui.data_page import DataPage
from skt_desktop.gui.result_views import EffectsView, SummaryView
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.tables.checks.concerns import Concern, Topic

LEAST_WIDTH = 620


class ResultsPanel(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._was_running = False
        self.setMinimumWidth(LEAST_WIDTH)
        self.state = OneLine("state")
        self.summary = SummaryView(controller, appearance)
        self.performance = SectionsView("Performance", controller, appearance)
        self.terms = SectionsView("Terms", controller, appearance)
        self.effects = EffectsView(controller, appearance)
        self.notes = SectionsView("Notes", controller, appearance)
        self.data = DataPage(controller, appearance)
        self.check = CheckPage(controller)
        self._flagged: set[Concern] = set()
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Result pages")
        for name in ("Summary", "Performance", "Terms", "Effects", "Notes", "Data", "Check"):
            self.tabs.addTab(getattr(self, name.lower()), name)
        column_of(self, self.tabs, spacing=0).insertLayout(
            0, row_of(None, self.state, margins=(12, 0, 12, 0))
        )
        controller.changed.connect(self._refresh)
        controller.opened.connect(self._show_data)
        controller.reviewed.connect(self._count_concerns)
        controller.check_wanted.connect(self._show_check)
        controller.progressed.connect(self._show_overview)

    def _refresh(self) -> None:
        controller = self._controller
        if controller.project is None:
            return
        results = controller.last_run.results if controller.last_run else None
        is_running = controller.is_doing("Running")
        self._show_overview()
        self.performance.show_sections(results.performance if results else ())
        self.terms.show_sections(results.terms if results else ())
        self.notes.show_sections(results.notes if results else ())
        self.effects.show_results(results)

        offered: dict[QWidget, object] = {
            self.summary: results or is_running,
            self.performance: results,
            self.terms: results and results.terms,
            self.effects: results and results.effects_guide,
            self.notes: results,
        }
        if is_running and not self._was_running:
            self.tabs.setTabEnabled(0, True)
            self.tabs.setCurrentWidget(self.summary)
        elif not offered.get(self.tabs.currentWidget(), True):
            self.tabs.setCurrentWidget(self.summary if results else self.data)
        for page, is_offered in offered.items():
            self.tabs.setTabEnabled(self.tabs.indexOf(page), bool(is_offered))
        self._was_running = is_running

        is_stale = controller.project.is_out_of_date and not is_running
        restyle(self.state, "stale", is_stale)
        step = "Press Run" if controller.problem is None else "Settle what is highlighted, then press Run"
        if is_running:
            self.state.setText(
                "Running." + (" Until it ends, the other tabs show the earlier result." if results else "")
            )
        elif is_stale and results:
            remedy = "The new run failed." if controller.has_run_failed else f"{step} to update it."
            self.state.setText(f"Out of date: {results.title} was made before your last change. {remedy}")
        elif results:
            self.state.setText(f"Current result: {results.title}")
        elif controller.has_run_failed:
            self.state.setText("The run failed, so there is no result.")
        else:
            self.state.setText(f"{step} to build and validate a model.")

    def _show_data(self) -> None:
        self.tabs.setCurrentWidget(self.data)

    def _show_check(self) -> None:
        self.tabs.setCurrentWidget(self.check)

    def _count_concerns(self) -> None:
        """Until there is a result, the check comes forward when it newly leaves a column out."""
        if (review := self._controller.review) is None:
            return
        concerns = review.check.concerns
        self.tabs.setTabText(
            self.tabs.indexOf(self.check), f"Check ({len(concerns)})" if concerns else "Check"
        )
        flagged = {concern for concern in concerns if concern.topic is Topic.GIVEAWAY}
        if flagged - self._flagged and not (self._controller.last_run or self._controller.activity):
            self._show_check()
        self._flagged = flagged

    def _show_overview(self) -> None:
        run = self._controller.last_run
        self.summary.show_overview(self._controller.live or (run.results.overview if run else None))
