"""The user's changes to the table and to its predictors, carried out through the controller."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from skt_desktop.cardiac.records import Window
from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.background import Background, is_quick
from skt_desktop.tables.assignment import Role, can_predict
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.recipe.editing import difference, with_step, without_step
from skt_desktop.tables.recordings.table import with_window

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller


class TableEditor(QObject):
    """A step on a large table is worked out beside any run, which it leaves to finish."""

    step_wanted = Signal(str, object)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.preparer = Background(self)
        self.preparer.done.connect(self.use_dataset)
        self.preparer.failed.connect(self._fail)

    @property
    def can_prepare(self) -> bool:
        is_free = self._controller.activity is None or self._controller.is_doing("Running")
        return self._controller.project is not None and is_free and not self.preparer.is_busy

    def add_step(self, step: Step) -> None:
        self._prepare(partial(with_step, self._controller.request.dataset, step))

    def remove_step(self, step: Step) -> None:
        self._prepare(partial(without_step, self._controller.request.dataset, step))

    def set_window(self, place: int, window: Window | None) -> bool:
        """Of one recording's T wave. False if other work stands in the way."""
        could = self.can_prepare
        self._prepare(partial(with_window, self._controller.request.dataset, place, window), is_slight=True)
        return could

    def use_dataset(self, dataset: Dataset) -> None:
        request = self._controller.request
        news, edited = difference(request.dataset, dataset), request.with_dataset(dataset)
        self._controller.edit(dataset=edited.dataset, roles=edited.roles)
        is_removal = len(dataset.recipe) < len(request.dataset.recipe)
        self._controller.announced.emit(f"Removed: {news}" if is_removal else news[:1].upper() + news[1:])

    def use_columns(self, names: Sequence[str]) -> None:
        if columns := self._possible_predictors(names):
            self._controller.edit(roles=self._controller.assignment.using(columns))

    def leave_out(self, names: Sequence[str]) -> None:
        assignment = self._controller.assignment
        used = [c.name for c in self._possible_predictors(names) if assignment.of(c) is Role.PREDICTOR]
        self._controller.edit(roles=self._controller.request.roles.leaving_out(used))

    def _possible_predictors(self, names: Sequence[str]) -> list[Column]:
        roles, columns = self._controller.request.roles, self._controller.request.dataset.columns
        found = [
            columns[n] for n in names if n not in (roles.outcome, roles.patient) and can_predict(columns[n])
        ]
        if not found:
            self._controller.announced.emit(
                "A predictor must vary, and cannot be the outcome or the patient column."
            )
        return found

    def _prepare(self, work: Callable[[Monitor], Dataset], *, is_slight: bool = False) -> None:
        if not self.can_prepare:
            return
        self._controller.announced.emit("Preparing the table…")
        self.preparer.start(
            work,
            at_once=is_slight
            or is_quick(self._controller.request.dataset.unedited or self._controller.request.dataset),
        )
        self._controller.changed.emit()

    def _fail(self, error: SktError) -> None:
        self._controller.announced.emit("")
        self._controller.show_failure(error)
