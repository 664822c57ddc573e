"""The Explore tab's controls: what to draw, the kernel's width, and playing the training again."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QPushButton, QSlider, QWidget

from skt_desktop.gui.controls import Chooser, describe, label, row_of
from skt_desktop.gui.explorer import Explorer
from skt_desktop.learners.exploring.kernel_pca import KernelPca
from skt_desktop.reporting.exploring.explored import NO_COLOUR
from skt_desktop.workflows.project import Exploration

STEPS_TO_DOUBLE = 8
DOUBLINGS = 3
AXIS_WIDTH = 80
WIDEST = 240


class ExploreBar(QFrame):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._explorer = explorer
        self.across, self.up, self.colour, self.map = (Chooser() for _ in range(4))
        reach = STEPS_TO_DOUBLE * DOUBLINGS
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-reach, reach)
        self.slider.setPageStep(STEPS_TO_DOUBLE)
        self.replay = QPushButton("Replay")
        describe(self.replay, "Replay", "Shows again how the centres or the grid came to rest.")
        self._captions: dict[QWidget, QWidget] = {}
        row = row_of(self, margins=(12, 5, 12, 5), spacing=6)
        for name, control, explanation in [
            ("Across", self.across, "The component on the horizontal axis."),
            ("Up", self.up, "The component on the vertical axis."),
            ("Colour by", self.colour, "The column whose values colour the points."),
            ("Map", self.map, "What colours the map’s nodes."),
            (
                "Width",
                self.slider,
                "The kernel’s width, from an eighth of the automatic one to eight times it.",
            ),
        ]:
            describe(control, name, explanation)
            self._captions[control] = label(name, "muted")
            is_axis = control in (self.across, self.up)
            control.setMinimumWidth(AXIS_WIDTH)
            control.setMaximumWidth(AXIS_WIDTH if is_axis else WIDEST)
            row.addWidget(self._captions[control])
            row.addWidget(control, stretch=0 if is_axis else 100)
        row.addStretch(1)
        row.addWidget(self.replay)
        for chooser in (self.across, self.up, self.colour, self.map):
            chooser.activated.connect(self._choose)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._release)

    def show_exploration(self, exploration: Exploration, *, is_current: bool) -> None:
        explored, viewing = exploration.explored, exploration.viewing
        scene, names, model = explored.scene, explored.components.names, explored.model
        for chooser, component in [(self.across, viewing.across), (self.up, viewing.up)]:
            chooser.offer(names, range(len(names)))
            chooser.show_value(component)
        columns = list(scene.dataset.columns)
        usual = (
            "The clusters"
            if explored.method.colours_by_group
            else "The outcome"
            if scene.roles.outcome
            else ""
        )
        first: dict[str, str | None] = {usual: None, "Nothing": NO_COLOUR} if usual else {"Nothing": None}
        self.colour.offer([*first, *columns], [*first.values(), *columns])
        self.colour.show_value(viewing.colour if viewing.colour in self.colour.values else None)
        maps = exploration.view.maps
        self.map.offer(maps, maps)
        self.map.setCurrentIndex(maps.index(viewing.map) if viewing.map in maps else 0)
        if isinstance(model, KernelPca) and is_current and not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(STEPS_TO_DOUBLE * math.log2(model.width_ / model.usual_width_)))
        shown = {
            self.colour: not scene.by_columns,
            self.map: bool(maps),
            self.slider: isinstance(model, KernelPca),
        }
        for control, is_shown in shown.items():
            control.setVisible(is_shown)
            self._captions[control].setVisible(is_shown)
        self.replay.setVisible(bool(exploration.frames))

    def _choose(self) -> None:
        chooser = self.sender()
        assert isinstance(chooser, Chooser)
        name = next(name for name in ("across", "up", "colour", "map") if getattr(self, name) is chooser)
        self._explorer.view(**{name: chooser.value()})

    def _slide(self, steps: int) -> None:
        assert self._explorer.result is not None
        width = self._explorer.result.explored.model.usual_width_ * 2 ** (steps / STEPS_TO_DOUBLE)
        self._explorer.is_dragged = self.slider.isSliderDown()
        self._explorer.edit_setting("width", float(f"{width:.3g}") if steps else None, is_typed=True)

    def _release(self) -> None:
        self._explorer.is_dragged = False
