"""Keeps the exploration abreast of the project, through the controller."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from skt_desktop.core.errors import SktError
from skt_desktop.gui.background import Background
from skt_desktop.learners.exploring.registry import METHODS, Method
from skt_desktop.reporting.exploring.explored import Viewing
from skt_desktop.workflows.explore import checked_exploring, explore, look_again, settled_viewing
from skt_desktop.workflows.jobs import ThreadJob
from skt_desktop.workflows.project import Exploration

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller

EXPLORING = "Exploring"


class Explorer(QObject):
    """A projection follows each change by itself, but only while it `is_watched`. Groups wait for Run.

    While a slider `is_dragged`, each result is let through, or none would appear until it came to rest.
    """

    started = Signal()
    finished = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.viewing = Viewing()
        self.is_watched = self.is_dragged = False
        self._asked: tuple[object, ...] | None = None
        self._failure: SktError | None = None
        self._running: Method | None = None
        self.follower = Background(self)
        self.follower.done.connect(self._keep)
        self.follower.failed.connect(self._fail)
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._catch_up)
        controller.changed.connect(self._timer.start)

    @property
    def method(self) -> Method:
        return METHODS[self._controller.request.exploring.method]

    @property
    def result(self) -> Exploration | None:
        return self._controller.project.exploration if self._controller.project else None

    @property
    def is_busy(self) -> bool:
        return self.follower.is_busy or self._timer.isActive()

    @property
    def setting_problem(self) -> SktError | None:
        try:
            checked_exploring(self._controller.request)
        except SktError as error:
            return error
        return None

    @property
    def failure(self) -> SktError | None:
        """Why the present question got no answer."""
        return self._failure if self._asked == self._wanted else None

    @property
    def _is_reviewed(self) -> bool:
        """Until then, exploring would repeat the review's search for giveaways."""
        review, request = self._controller.review, self._controller.request
        is_known = review is not None and (review.request.dataset, review.request.roles) == (
            request.dataset,
            request.roles,
        )
        return is_known or not self._controller.reviewer.is_busy

    @property
    def _wanted(self) -> tuple[object, ...]:
        return self._controller.request.question, self.viewing

    def choose(self, method: str) -> None:
        self._edit(method=method, is_chosen=True)
        self.started.emit()

    def edit_setting(self, name: str, value: object, *, is_typed: bool) -> None:
        exploring = self._controller.request.exploring
        self._controller.ask(
            replace(self._controller.request, exploring=exploring.having(exploring.values | {name: value})),
            name * is_typed,
        )

    def view(self, **changes: Any) -> None:
        self.viewing = replace(
            settled_viewing(self.viewing, self.result.explored) if self.result else self.viewing, **changes
        )
        self._catch_up()

    def watch(self, *, is_watched: bool) -> None:
        self.is_watched = is_watched
        self._timer.start()

    def forget(self) -> None:
        self.follower.stop()
        self.viewing, self._asked, self._failure = Viewing(), None, None

    def stop(self) -> None:
        """A projection that is stopped does not start again by itself until something changes."""
        is_running = self._controller.is_doing(EXPLORING) and self._running is self.method
        if self.follower.is_busy or (is_running and not self.method.groups):
            self.follower.stop()
            self._asked = self._wanted
            self._fail(SktError(f"Stopped. To go on, choose {self.method.label} under Method and press Run."))

    def run(self) -> None:
        self.follower.stop()
        self._asked, self._failure, self._running = None, None, self.method
        self.started.emit()
        work = partial(explore, self._controller.request, self.viewing, self.result)
        self._controller.start(EXPLORING, ThreadJob(work), self._finish)

    def _edit(self, **changes: Any) -> None:
        self._controller.edit(exploring=replace(self._controller.request.exploring, **changes))

    def _catch_up(self) -> None:
        controller = self._controller
        if controller.is_doing(EXPLORING) and self._running is not self.method:
            controller.stop()
        if controller.project is None or not self.is_watched or controller.is_doing(EXPLORING):
            return
        if self._asked == self._wanted or (self.is_dragged and self.follower.is_busy):
            return
        self.follower.stop()
        self._asked, self._failure, result = self._wanted, None, self.result
        if not self.method.groups and not (result and result.answers(controller.request)):
            if not self._is_reviewed:
                self._asked = None
                return
            self.follower.start(partial(explore, controller.request, self.viewing, result))
        elif result and result.viewing != settled_viewing(self.viewing, result.explored):
            self.follower.start(partial(look_again, result, self.viewing))
        controller.changed.emit()

    def _keep(self, exploration: Exploration) -> None:
        self._controller.keep_exploration(exploration)
        self._controller.changed.emit()

    def _finish(self, exploration: Exploration) -> None:
        self._controller.keep_exploration(exploration)
        self._controller.announced.emit("Finished.")
        self.finished.emit()

    def _fail(self, error: SktError) -> None:
        self._failure = error
        self._controller.changed.emit()
