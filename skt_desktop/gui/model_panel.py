"""The Model panel: the method, its settings and the validation."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from skt_desktop.core.errors import NotAPredictorError, SettingError, UnsuitedError
from skt_desktop.core.settings import (
    Setting,
    declared_settings,
    default_values,
    predictor_settings,
    settings_in_force,
)
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import (
    Chooser,
    Disclosure,
    Form,
    OneLine,
    ProblemLabel,
    WrappedLabel,
    column_of,
    restyle,
)
from skt_desktop.gui.settings_form import SettingsForm
from skt_desktop.gui.validation_form import ValidationForm
from skt_desktop.learners.exploring.registry import METHODS, Method
from skt_desktop.learners.registry import LEARNERS, Learner
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.methods import size_basis, size_line
from skt_desktop.validation.schemes import Validation


def _settings(owner: type, *, advanced: bool) -> list[Setting]:
    return [setting for setting in declared_settings(owner) if setting.rule.advanced == advanced]


def _changed(settings: list[Setting], values: Mapping[str, Any]) -> list[Setting]:
    return [each for each in settings if values[each.name] != each.default]


class ModelPanel(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._controller = controller
        self._declared: Learner | Method | None = None
        self.method = Chooser()
        learners, ways = ([each.label for each in own.values()] for own in (LEARNERS, METHODS))
        self.method.offer(
            ["Predict an outcome", *learners, "Explore the data", *ways],
            ["", *LEARNERS, "", *METHODS.values()],
        )
        for row, value in enumerate(self.method.values):
            self._methods().item(row).setEnabled(bool(value))
            if isinstance(value, Method):
                self.method.setItemData(row, value.summary, Qt.ItemDataRole.ToolTipRole)
        self.summary = OneLine("muted")
        self.basic, self.advanced = SettingsForm(), SettingsForm()
        self.validation = ValidationForm(controller, advanced=False)
        self.advanced_validation = ValidationForm(controller, advanced=True)
        self.sample_size = WrappedLabel("size")
        self.problem = ProblemLabel()
        folded = QWidget()
        column_of(folded, self.advanced, self.advanced_validation, spacing=4)
        self.reset = QPushButton("Restore the defaults")
        self.reset.setObjectName("quiet")
        self.reset.clicked.connect(self._restore_defaults)
        self.fold = Disclosure("Advanced", folded, beside=self.reset)

        form = Form()
        form.add("Method", self.method, "How the model is built, or how the data are explored.")
        parts = self.summary, self.basic, self.validation, self.sample_size, self.problem, self.fold
        column_of(self, *parts, margins=(12, 8, 12, 4), spacing=4).insertLayout(0, form)

        self.method.activated.connect(self._choose_method)
        for each in (self.basic, self.advanced):
            each.edited.connect(self._edit_setting)
        controller.request_changed.connect(self._refresh)

    def _methods(self) -> QStandardItemModel:
        model = self.method.model()
        assert isinstance(model, QStandardItemModel)
        return model

    def _choose_method(self) -> None:
        if isinstance(chosen := self.method.value(), Method):
            self._controller.explorer.choose(chosen.name)
        else:
            self._controller.choose_learner(chosen)

    def _edit_setting(self, name: str, value: Any) -> None:
        is_typed = (self.basic if name in self.basic.controls else self.advanced).is_typed(name)
        owner = (
            self._controller.explorer if self._controller.request.exploring.is_chosen else self._controller
        )
        owner.edit_setting(name, value, is_typed=is_typed)

    def _restore_defaults(self) -> None:
        request = self._controller.request
        if request.exploring.is_chosen:
            self._controller.edit(exploring=request.exploring.having({}))
        else:
            self._controller.edit(settings=default_values(LEARNERS[request.learner].declaration))

    def _show_sample_size(self) -> None:
        review = self._controller.review
        known = (
            review.sample_size
            if review and not (review.problem or self._controller.request.exploring.is_chosen)
            else None
        )
        restyle(self.sample_size, "short", bool(known and not known[0].is_enough))
        self.sample_size.show_text(size_line(*known) if known else "")
        self.sample_size.setToolTip(
            as_tooltip(f"{size_basis(*known)} Set the R² under Advanced." if known else "")
        )

    def _show_changes(self, own: list[Setting], others: list[Setting]) -> None:
        """A changed setting must not hide under the fold."""
        folded = sum(each.rule.advanced for each in (*own, *others))
        self.fold.button.setText(f"Advanced ({folded} changed)" if folded else "Advanced")
        self.reset.setVisible(bool(own))

    def _declare(self, method: Learner | Method) -> None:
        self._declared = method
        self.method.show_value(method if isinstance(method, Method) else method.name)
        self.summary.setText(method.summary)
        self.basic.declare(_settings(method.declaration, advanced=False))
        self.advanced.declare(_settings(method.declaration, advanced=True))
        forms = self.basic, self.validation, self.advanced, self.advanced_validation
        first, second, third, fourth = (list(form.controls.values()) for form in forms)
        second[1:1] = filter(None, [self.validation.file])
        for earlier, later in pairwise(
            [self.method, *first, *second, self.fold.button, self.reset, *third, *fourth]
        ):
            QWidget.setTabOrder(earlier, later)

    def _refresh(self) -> None:
        controller = self._controller
        request, is_exploring = controller.request, controller.request.exploring.is_chosen
        method = controller.explorer.method if is_exploring else LEARNERS[request.learner]
        values = request.exploring.values if is_exploring else request.settings
        problem = controller.explorer.setting_problem if is_exploring else controller.problem
        if self._declared is not method:
            self._declare(method)
        in_force = settings_in_force(method.declaration, values, request.outcome_kind)
        for form in (self.basic, self.advanced):
            form.show_values(values, controller.review.predictors if controller.review else ())
            form.show_only([each.name for each in in_force])
        for own in (self.validation, self.advanced_validation):
            if is_exploring:
                own.hide()
            else:
                own.show_request(request)
        self._show_sample_size()
        validation = vars(request.validation)
        others = [] if is_exploring else settings_in_force(Validation, validation, request.outcome_kind)
        self._show_changes(_changed(in_force, values), _changed(others, validation))
        self.problem.show_problem(problem if isinstance(problem, SettingError | UnsuitedError) else None)
        is_folded_away = any(each.rule.advanced for each in predictor_settings(method.declaration))
        if isinstance(problem, NotAPredictorError) and is_folded_away:
            self.fold.button.setChecked(True)

        for row, each in enumerate(LEARNERS.values(), start=1):
            objection = request.objection_to(each.name)
            self._methods().item(row).setEnabled(not objection)
            self.method.setItemData(row, objection or each.summary, Qt.ItemDataRole.ToolTipRole)
