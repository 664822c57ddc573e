"""The three dockable panels, with their layout remembered."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSizePolicy, QWidget

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.dataset_panel import DatasetPanel
from skt_desktop.gui.model_panel import ModelPanel
from skt_desktop.gui.results_panel import ResultsPanel

SIDE_WIDTH = 456
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class Workspace(QMainWindow):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.dataset = DatasetPanel(controller, appearance)
        self.model = ModelPanel(controller)
        self.results = ResultsPanel(controller, appearance)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setHorizontalStretch(1)
        self.results.setSizePolicy(policy)
        self.docks = [
            self._dock("Dataset", self.dataset),
            self._dock("Model", self.model),
            self._dock("Results", self.results),
        ]
        self._is_laid_out = False

    def reset_layout(self) -> None:
        for dock, area in zip(self.docks, (_LEFT, _LEFT, _RIGHT), strict=True):
            self.removeDockWidget(dock)
            self.addDockWidget(area, dock)
            dock.setFloating(False)
            dock.show()
        self.resizeDocks(self.docks[::2], [SIDE_WIDTH, self.width() - SIDE_WIDTH], Qt.Orientation.Horizontal)

    def save_layout(self) -> None:
        if self._is_laid_out:
            QSettings().setValue("layout", self.saveState())

    def showEvent(self, event: QShowEvent) -> None:
        """The layout waits until now, so that a floating panel does not appear over the welcome view."""
        if not self._is_laid_out:
            self._is_laid_out = True
            self.reset_layout()
            if isinstance(saved := QSettings().value("layout"), QByteArray):
                self.restoreState(saved)

    def _dock(self, name: str, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(name, self)
        dock.setObjectName(name)
        dock.setWidget(panel)
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetClosable)
        return dock
