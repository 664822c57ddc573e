"""The Model panel: the method, its settings and the validation."""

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
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.methods import size_basis, size_line
from skt_desktop.validation.schemes import Validation
from skt_desktop.workflows.project import Request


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
        form.add("Method", self.method, "How the model is built.")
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
        self._controller.choose_learner(self.method.value())

    def _edit_setting(self, name: str, value: Any) -> None:
        is_typed = (self.basic if name in self.basic.controls else self.advanced).is_typed(name)
        self._controller.edit_setting(name, value, is_typed=is_typed)

    def _restore_defaults(self) -> None:
        self._controller.edit(settings=default_values(LEARNERS[self._controller.request.learner].declaration))

    def _show_sample_size(self) -> None:
        review = self._controller.review
        known = review.sample_size if review and not review.problem else None
        restyle(self.sample_size, "short", bool(known and not known[0].is_enough))
        self.sample_size.show_text(size_line(*known) if known else "")
        self.sample_size.setToolTip(
            as_tooltip(f"{size_basis(*known)} Set the R² under Advanced." if known else "")
        )

    def _show_changes(self, request: Request) -> None:
        """A changed setting must not hide under the fold."""
        changed = [
            each for each in request.settings_in_force() if request.settings[each.name] != each.default
        ]
        values = vars(request.validation)
        others = [
            s
            for s in settings_in_force(Validation, values, request.outcome_kind)
            if values[s.name] != s.default
        ]
        folded = sum(each.rule.advanced for each in (*changed, *others))
        self.fold.button.setText(f"Advanced ({folded} changed)" if folded else "Advanced")
        self.reset.setVisible(bool(changed))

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
            second[1:1] = filter(None, [self.validation.file])
            for earlier, later in pairwise(
                [self.method, *first, *second, self.fold.button, self.reset, *third, *fourth]
            ):
                QWidget.setTabOrder(earlier, later)
        predictors = self._controller.review.predictors if self._controller.review else ()
        for form in (self.basic, self.advanced):
            form.show_values(request.settings, predictors)
            form.show_only([each.name for each in request.settings_in_force()])
        for own in (self.validation, self.advanced_validation):
            own.show_request(request)
        self._show_sample_size()
        self._show_changes(request)
        self.problem.show_problem(problem if isinstance(problem, SettingError | UnsuitedError) else None)
        is_folded_away = any(each.rule.advanced for each in predictor_settings(learner.declaration))
        if isinstance(problem, NotAPredictorError) and is_folded_away:
            self.fold.button.setChecked(True)

        for row, each in enumerate(LEARNERS.values(), start=1):
            objection = request.objection_to(each.name)
            self._methods().item(row).setEnabled(not objection)
            self.method.setItemData(row, objection or each.summary, Qt.ItemDataRole.ToolTipRole)
