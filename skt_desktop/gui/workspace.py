"""The three dockable panels, with their layout remembered."""

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSizePolicy, QWidget

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import restyle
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
        self._side_width = SIDE_WIDTH

    def reset_layout(self) -> None:
        for dock, area in zip(self.docks, (_LEFT, _LEFT, _RIGHT), strict=True):
            self.removeDockWidget(dock)
            self.addDockWidget(area, dock)
            dock.setFloating(False)
            dock.show()
        self._side_width = SIDE_WIDTH
        self._share_width()

    def save_layout(self) -> None:
        if self._is_laid_out:
            QSettings().setValue("layout", self.saveState())
            QSettings().setValue("side width", self._side_width)

    def showEvent(self, event: QShowEvent) -> None:
        """The layout waits until now, so that a floating panel does not appear over the welcome view."""
        if not self._is_laid_out:
            self._is_laid_out = True
            self.reset_layout()
            if isinstance(saved := QSettings().value("layout"), QByteArray):
                self.restoreState(saved)
                self._side_width = int(str(QSettings().value("side width", SIDE_WIDTH)))
                self._share_width()

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        # The only mouse events that end here are those of a drag of the line between the panels.
        if event.type() == QEvent.Type.MouseButtonRelease and is_handled and event.isAccepted():
            self._side_width = self.docks[0].width()
        elif event.type() == QEvent.Type.Resize:
            self._share_width()
        return is_handled

    def _share_width(self) -> None:
        """Results takes whatever the window gains, which Qt would give to the panels on the left."""
        side, results = self.docks[::2]
        is_docked = not (side.isFloating() or results.isFloating())
        if is_docked and self.dockWidgetArea(side) != self.dockWidgetArea(results):
            widths = [self._side_width, max(self.width() - self._side_width, 1)]
            self.resizeDocks([side, results], widths, Qt.Orientation.Horizontal)

    def _dock(self, name: str, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(name, self)
        dock.setObjectName(name)
        dock.setWidget(panel)
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.topLevelChanged.connect(self._set_apart)
        return dock

    def _set_apart(self, is_floating: bool) -> None:
        """With no outline, a floating panel would seem docked, and the controls beneath it lost."""
        dock = self.sender()
        assert isinstance(dock, QDockWidget)
        restyle(dock, "apart", is_floating)
