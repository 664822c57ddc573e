"""What every step's dialog shares: its form, and a sentence on what the step would do."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.background import is_quick
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Form, WrappedLabel, column_of
from skt_desktop.gui.live_dialog import LiveDialog
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.recipe.editing import with_step

WIDTH = 540


class StepDialog(LiveDialog):
    """A subclass adds its controls, and makes its `step` from them."""

    def __init__(
        self, parent: QWidget, controller: Controller, title: str, guide: str, other: Dataset | None = None
    ) -> None:
        self.dataset, self.roles = controller.request.dataset, controller.request.roles
        tables = self.dataset.origin or self.dataset, other or self.dataset
        super().__init__(parent, title, "Apply", is_quick=all(map(is_quick, tables)))
        self._controller = controller
        self.predictors = controller.review.predictors if controller.review else ()
        self.replaced: Step | None = None
        self._changed: Dataset | None = None
        self._controls: list[QWidget] = []
        self.form = Form()
        self.form.setSpacing(8)
        self.effect, heading, explanation = (
            WrappedLabel("effect"),
            WrappedLabel("heading"),
            WrappedLabel("muted"),
        )
        heading.show_text(title)
        explanation.show_text(guide)
        layout = column_of(
            self, self.effect, self.problem, self.buttons, margins=(20, 16, 20, 16), spacing=12
        )
        layout.insertLayout(0, column_of(None, heading, explanation, spacing=4))
        layout.insertLayout(1, self.form)
        layout.insertStretch(4)
        self.setMinimumWidth(WIDTH)
        self.accepted.connect(self._commit)

    def step(self) -> Step | None:
        """None while the user has yet to fill something in."""
        raise NotImplementedError

    def add(self, name: str, control: QWidget, explanation: str) -> None:
        self.form.add(name, control, explanation)
        self._controls.append(control)
        match control:
            case QLineEdit():
                control.textChanged.connect(self.refresh)
            case QComboBox():
                control.activated.connect(self.refresh)
            case QCheckBox():
                control.toggled.connect(self.refresh)
            case QListWidget():
                control.itemChanged.connect(self.refresh)

    def open(self) -> None:
        """With the focus on a button, Enter would cancel."""
        self.refresh()
        if not any(control is self.focusWidget() for control in self._controls):
            next(control for control in self._controls if not control.isHidden()).setFocus()
        super().open()

    def work(self) -> Callable[[Monitor], object]:
        return partial(_tried, self.dataset, self.step(), self.replaced)

    def show_waiting(self) -> None:
        self.effect.show_text("Working it out…")

    def succeed(self, result: object) -> None:
        assert isinstance(result, tuple)
        super().succeed(result)
        self._changed, text = result
        self.confirm.setEnabled(self._changed is not None)
        self.effect.show_text(text and f"The recipe will say: {text}")

    def fail(self, error: SktError) -> None:
        super().fail(error)
        self.effect.show_text("")

    def _commit(self) -> None:
        assert self._changed is not None
        self._controller.table.use_dataset(self._changed)


def _tried(
    dataset: Dataset, step: Step | None, replaced: Step | None, monitor: Monitor
) -> tuple[Dataset | None, str]:
    if step is None:
        return None, ""
    changed = with_step(dataset, step, monitor, replacing=replaced)
    return changed, next(change.text for change in changed.recipe if change.step is step)
