"""What the user does to the project's list of runs, through the controller."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from skt_desktop.workflows.project import Project, Run

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller


class RunKeeping:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller

    @property
    def _project(self) -> Project:
        assert self._controller.project is not None
        return self._controller.project

    def show(self, number: int) -> None:
        self._set(replace(self._project, chosen=number))

    def rename(self, number: int, name: str) -> None:
        history = tuple(
            replace(run, name=name) if run.number == number else run for run in self._project.history
        )
        self._set(replace(self._project, history=history))

    def delete(self, numbers: Collection[int]) -> None:
        self._set(self._project.without(numbers))

    def restore(self, run: Run) -> None:
        present = self._controller.request
        shelved = present.using(run.request.learner).shelved
        self._controller.ask(
            replace(run.request, shelved=shelved, exploring=replace(present.exploring, is_chosen=False))
        )
        self.show(run.number)
        self._controller.announced.emit(f"Restored the settings of {run.label}.")

    def _set(self, project: Project) -> None:
        self._controller.project = project
        self._controller.changed.emit()
