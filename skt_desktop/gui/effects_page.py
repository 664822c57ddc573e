"""The Effects tab: the report's plots or, where it leaves some predictors out, any one of them on request."""

from functools import partial

from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Chooser, Form, ScrollingPage, label
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.response_plots import response_figure
from skt_desktop.reporting.responses import responding_predictors, response_of
from skt_desktop.workflows.project import Run

EFFECT_HEIGHT = 288
CHOOSER_WIDTH = 340


def _figure_of(findings: Findings, predictor: str, monitor: Monitor) -> Figure:
    return response_figure(findings, response_of(findings, predictor))


class EffectsPage(ScrollingPage):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._run: Run | None = None
        self.guide = label(style="muted", wrap=True)
        self.chooser, self._form = Chooser(), Form()
        self.chooser.setMaximumWidth(CHOOSER_WIDTH)
        self._form.add("Show", self.chooser, "The strongest predictors, or any one that the model uses.")
        self.grid = FigureGrid(controller, appearance, EFFECT_HEIGHT)
        self.drawer = Background(self)
        self.body.addWidget(self.guide)
        self.body.addLayout(self._form)
        self.body.addWidget(self.grid)
        self.body.addStretch(1)
        self.chooser.activated.connect(self._choose)
        self.drawer.done.connect(self._show_one)
        self.drawer.failed.connect(controller.show_failure)

    def show_run(self, run: Run | None) -> None:
        if (run and run.results.groundwork) is (self._run and self._run.results.groundwork):
            return
        self._run = run
        names = (
            sorted(responding_predictors(run.findings), key=str.casefold)
            if run and run.findings.responses
            else []
        )
        self.guide.setText(run.results.effects_guide if run else "")
        self.chooser.offer(["The strongest predictors", *names], [None, *names])
        self.chooser.show_value(None)
        self._form.setRowVisible(0, len(names) > 1)
        self._choose()

    def _choose(self) -> None:
        self.drawer.stop()
        if self._run and (name := self.chooser.value()):
            self.drawer.start(partial(_figure_of, self._run.findings, name))
        else:
            self.grid.show_figures(self._run.results.effects if self._run else ())

    def _show_one(self, figure: Figure) -> None:
        self.grid.show_figures((figure,))
