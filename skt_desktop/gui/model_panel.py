"""The Model panel: the method, its settings and the validation."""

from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from skt_desktop.core.errors import NotAPredictorError, SettingError, UnsuitedError
from skt_desktop.core.settings import Setting, declared_settings, predictor_settings
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Chooser, Disclosure, Form, OneLine, ProblemLabel, column_of
from skt_desktop.gui.settings_form import SettingsForm
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.validation.folds import Validation


def _settings(owner: type, *, advanced: bool) -> list[Setting]:
    return [setting for setting in declared_settings(owner) if setting.rule.advanced == advanced]


class ModelPanel(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._controller = controller
        self._declared: str | None = None
        self.method = Chooser()
        self.method.offer(
            ["Predict an outcome", *(each.label for each in LEARNERS.values())], ["", *LEARNERS]
        )
        self._methods().item(0).setEnabled(False)
        self.summary = OneLine("muted")
        self.basic, self.advanced = SettingsForm(), SettingsForm()
        self.validation = SettingsForm(_settings(Validation, advanced=False))
        self.advanced_validation = SettingsForm(_settings(Validation, advanced=True))
        self.problem = ProblemLabel()
        folded = QWidget()
        column_of(folded, self.advanced, self.advanced_validation, spacing=4)
        self.fold = Disclosure("Advanced", folded)

        form = Form()
        form.add("Method", self.method, "How the model is built.")
        parts = self.summary, self.basic, self.validation, self.problem, self.fold
        column_of(self, *parts, margins=(12, 8, 12, 4), spacing=4).insertLayout(0, form)

        self.method.activated.connect(self._choose_method)
        for each in (self.basic, self.advanced):
            each.edited.connect(self._edit_setting)
        for each in (self.validation, self.advanced_validation):
            each.edited.connect(self._edit_validation)
        controller.request_changed.connect(self._refresh)

    def _methods(self) -> QStandardItemModel:
        model = self.method.model()
        assert isinstance(model, QStandardItemModel)
        return model

    def _choose_method(self) -> None:
        self._controller.choose_learner(self.method.value())

    def _edit_setting(self, name: str, value: Any) -> None:
        self._controller.edit(settings={**self._controller.request.settings, name: value})

    def _edit_validation(self, name: str, value: Any) -> None:
        self._controller.edit(validation=replace(self._controller.request.validation, **{name: value}))

    def _refresh(self) -> None:
        request, problem = self._controller.request, self._controller.problem
        learner = LEARNERS[request.learner]
        if self._declared != learner.name:
            self._declared = learner.name
            self.method.show_value(learner.name)
            self.summary.setText(learner.summary)
            self.basic.declare(_settings(learner.declaration, advanced=False))
            self.advanced.declare(_settings(learner.declaration, advanced=True))
            forms = self.basic, self.validation, self.advanced, self.advanced_validation
            first, second, third, fourth = (list(form.controls.values()) for form in forms)
            for earlier, later in pairwise([self.method, *first, *second, self.fold.button, *third, *fourth]):
                QWidget.setTabOrder(earlier, later)
        predictors = self._controller.review.predictors if self._controller.review else ()
        for form in (self.basic, self.advanced):
            form.show_values(request.settings, predictors)
            form.show_only([each.name for each in request.settings_in_force()])
        for form in (self.validation, self.advanced_validation):
            form.show_values(asdict(request.validation))
        self.problem.show_problem(problem if isinstance(problem, SettingError | UnsuitedError) else None)
        is_folded_away = any(each.rule.advanced for each in predictor_settings(learner.declaration))
        if isinstance(problem, NotAPredictorError) and is_folded_away:
            self.fold.button.setChecked(True)

        for row, each in enumerate(LEARNERS.values(), start=1):
            objection = request.objection_to(each.name)
            self._methods().item(row).setEnabled(not objection)
            self.method.setItemData(row, objection or each.summary, Qt.ItemDataRole.ToolTipRole)
