"""The Results panel: which result is shown, and its tabs."""

from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.check_page import CheckPage
from skt_desktop.gui.compare_page import ComparePage
from skt_desktop.gui.controller import Controller, Subject
from skt_desktop.gui.controls import Chooser, column_of, describe, label, row_of
from skt_desktop.gui.data_page import DataPage
from skt_desktop.gui.effects_page import EffectsPage
from skt_desktop.gui.explore_page import ExplorePage
from skt_desktop.gui.predicting.calculator import PredictPage
from skt_desktop.gui.recordings.page import RecordingsPage
from skt_desktop.gui.report_page import ReportPage
from skt_desktop.gui.robustness_page import RobustnessPage
from skt_desktop.gui.runs_page import RunsPage
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.gui.state_line import StateLine
from skt_desktop.gui.summary_page import SummaryPage
from skt_desktop.reporting.overview import Overview
from skt_desktop.reporting.results import Groundwork
from skt_desktop.tables.checks.concerns import Concern, Topic

LEAST_WIDTH = 560
CHOOSER_WIDTH = 248
THRESHOLD_HINT = "Drag the threshold on a plot to try another."
EXPLORING_HINT = "Drag to zoom, Shift+drag to select, Ctrl+drag to pan."
TABS = (
    "Summary",
    "Performance",
    "Robustness",
    "Model",
    "Effects",
    "Predict",
    "Compare",
    "Runs",
    "Cohort",
    "Explore",
    "Recordings",
    "Data",
    "Check",
    "Report",
)
HELP_TOPICS = {
    "Robustness": "checks.md",
    "Predict": "predicting.md",
    "Compare": "comparing.md",
    "Runs": "projects.md",
    "Recordings": "recordings.md",
    "Report": "report.md",
}


class ResultsPanel(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._was_running = False
        self._shown: Groundwork | None = None
        self.setMinimumWidth(LEAST_WIDTH)
        self.state = StateLine(controller)
        self.hint = label(style="small")
        self.reset_threshold = QPushButton("Reset the threshold")
        self.reset_threshold.setObjectName("quiet")
        self.summary = SummaryPage(controller, appearance)
        self.performance = SectionsView("Performance", controller, appearance)
        self.robustness = RobustnessPage(controller, appearance)
        self.model = SectionsView("Model", controller, appearance)
        self.effects = EffectsPage(controller, appearance)
        self.compare = ComparePage(controller, appearance)
        self.predict = PredictPage(controller, appearance)
        self.runs = RunsPage(controller, appearance)
        self.run_chooser = Chooser()
        self.run_chooser.setObjectName("slim")
        self.run_chooser.setFixedWidth(CHOOSER_WIDTH)
        describe(self.run_chooser, "Run on show", "Which of the project’s runs these tabs show.")
        self.cohort = SectionsView("Cohort", controller, appearance)
        self.explore = ExplorePage(controller, appearance)
        self.report = ReportPage(controller, appearance)
        self.data = DataPage(controller, appearance)
        self.recordings = RecordingsPage(controller, appearance)
        self.check = CheckPage(controller)
        self._flagged: set[Concern] = set()
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Result pages")
        for name in TABS:
            self.tabs.addTab(getattr(self, name.lower()), name)
        top = row_of(
            None, self.run_chooser, self.state, self.hint, self.reset_threshold, margins=(12, 0, 12, 0)
        )
        top.setStretch(1, 1)
        column_of(self, self.tabs, spacing=0).insertLayout(0, top)
        self.reset_threshold.clicked.connect(controller.follow_ups.reset_threshold)
        controller.robustness_wanted.connect(self._show_robustness)
        controller.changed.connect(self._refresh)
        controller.opened.connect(self._show_first_page)
        controller.summary_wanted.connect(self._show_first_page)
        self.run_chooser.activated.connect(self._choose_run)
        controller.explorer.started.connect(self._show_exploration)
        controller.reviewed.connect(self._count_concerns)
        controller.check_wanted.connect(self._show_check)
        controller.progressed.connect(self._show_overview)
        controller.comparison_wanted.connect(self._show_comparison)
        self.tabs.currentChanged.connect(self._note_page)

    @property
    def help_topic(self) -> str:
        return HELP_TOPICS.get(TABS[self.tabs.currentIndex()], "")

    def turn(self, step: int) -> None:
        """To the next tab that is on offer."""
        places = ((self.tabs.currentIndex() + step * each) % len(TABS) for each in range(1, len(TABS) + 1))
        self.tabs.setCurrentIndex(
            next(each for each in places if self.tabs.isTabEnabled(each) and self.tabs.isTabVisible(each))
        )

    def _refresh(self) -> None:
        controller = self._controller
        if controller.project is None:
            return
        results = controller.last_run.results if controller.last_run else None
        is_running = controller.is_doing("Running")
        if (groundwork := results.groundwork if results else None) is not self._shown:
            self._shown = groundwork
            for scrolled in (self.performance, self.model, self.effects, self.cohort):
                scrolled.verticalScrollBar().setValue(0)
        self._show_overview()
        self.performance.show_sections(results.performance if results else ())
        self.model.show_sections(results.model if results else ())
        self.cohort.show_sections(results.cohort if results else ())
        self.effects.show_run(controller.last_run)

        offered: dict[QWidget, object] = {
            self.summary: results or is_running,
            self.performance: results,
            self.model: results,
            self.effects: results,
            self.robustness: results,
            self.cohort: results,
            self.predict: results,
            self.runs: results,
            self.report: self.report.subjects,
            self.recordings: controller.request.dataset.recordings,
        }
        has_started, self._was_running = is_running and not self._was_running, is_running
        if has_started:
            self.tabs.setTabEnabled(0, True)
            self.tabs.setCurrentWidget(self.summary)
        elif not offered.get(self.tabs.currentWidget(), True):
            self.tabs.setCurrentWidget(self.summary if results else self.explore)
        for page, is_offered in offered.items():
            self.tabs.setTabEnabled(self.tabs.indexOf(page), bool(is_offered))
        self.tabs.setTabVisible(self.tabs.indexOf(self.recordings), bool(offered[self.recordings]))
        self._show_runs()
        self.state.refresh()
        self._show_threshold()

    def _show_runs(self) -> None:
        controller = self._controller
        runs = controller.project.history[::-1] if controller.project else ()
        self.run_chooser.offer(
            [f"{run.label}: {run.findings.label}" for run in runs], [run.number for run in runs]
        )
        self.run_chooser.show_value(controller.last_run and controller.last_run.number)
        self.run_chooser.setVisible(len(runs) > 1 and controller.subject is Subject.RUN)

    def _choose_run(self) -> None:
        self._controller.runs.show(self.run_chooser.value())

    def _show_first_page(self) -> None:
        self._refresh()
        first = self.recordings if self._controller.request.dataset.recordings else self.explore
        self.tabs.setCurrentWidget(self.summary if self._controller.last_run else first)

    def _show_threshold(self) -> None:
        run, is_free = self._controller.last_run, self._controller.follow_ups.can_ask
        is_picked = run is not None and run.findings.held_out.picked is not None
        is_draggable = run is not None and bool(run.findings.cohort.target.event) and is_free
        has_room = not self.state.is_out_of_date and self.tabs.currentWidget() in (
            self.summary,
            self.performance,
        )
        is_exploring = (
            self.tabs.currentWidget() is self.explore
            and bool(self._controller.shown_result)
            and not self.state.is_out_of_date
        )
        self.hint.setText(EXPLORING_HINT if is_exploring else THRESHOLD_HINT)
        self.hint.setVisible(
            is_exploring or (is_draggable and has_room and not is_picked and self.run_chooser.isHidden())
        )
        self.reset_threshold.setVisible(
            is_draggable and is_picked and self._controller.subject is Subject.RUN
        )

    def _note_page(self) -> None:
        """The Report tab keeps to the result that was last on show, if there is one."""
        page, subject = self.tabs.currentWidget(), self._controller.subject
        if page is not self.report:
            subject = (
                Subject.COMPARISON
                if page is self.compare
                else Subject.EXPLORATION
                if page is self.explore
                else Subject.RUN
            )
        elif subject not in self.report.subjects:
            subject = next(iter(self.report.subjects), subject)
        self._controller.show_subject(subject)
        self._show_threshold()

    def _show_robustness(self) -> None:
        self.tabs.setCurrentWidget(self.robustness)

    def _show_comparison(self) -> None:
        self.tabs.setCurrentWidget(self.compare)

    def _show_exploration(self) -> None:
        self.tabs.setCurrentWidget(self.explore)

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
        run, live = self._controller.last_run, self._controller.live
        self.summary.show_overview(
            live if isinstance(live, Overview) else run.results.overview if run else None
        )
