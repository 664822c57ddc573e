"""The way to validate, with the test file where that way needs one."""

from skt_desktop.core.errors import SharedPatientsError
from skt_desktop.core.settings import declared_settings, settings_in_force
from skt_desktop.gui import dialogs
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Chooser
from skt_desktop.gui.settings_form import SettingsForm
from skt_desktop.validation.schemes import FILE, Validation
from skt_desktop.workflows.project import Request


class FileChooser(Chooser):
    """It looks like the other choices, and opens the file dialog in place of a list."""

    def __init__(self, controller: Controller) -> None:
        super().__init__("Choose the file…")
        self._controller = controller

    def showPopup(self) -> None:
        if self._controller.can_run and (
            path := dialogs.choose_table(self, "Choose the table of test patients")
        ):
            self._controller.read_other(path, self._use)

    def _use(self, other: Request) -> None:
        self._controller.edit(test=other.dataset)


class ValidationForm(SettingsForm):
    def __init__(self, controller: Controller, *, advanced: bool) -> None:
        super().__init__([each for each in declared_settings(Validation) if each.rule.advanced == advanced])
        self._controller = controller
        self.file = None if advanced else FileChooser(controller)
        if self.file:
            self.form.add("Test file", self.file, "A table of other patients, with the same columns.", row=1)
        self.edited.connect(self._edit)

    def show_request(self, request: Request) -> None:
        values = vars(request.validation)
        names = [each.name for each in settings_in_force(Validation, values, request.outcome_kind)]
        columns = [*request.dataset.columns] if "column" in names else []
        self.show_values(
            values, [name for name in columns if name not in (request.roles.outcome, request.roles.patient)]
        )
        # The question of shared identifiers is put only where it has come up.
        is_asked = (
            isinstance(self._controller.problem, SharedPatientsError)
            or values["numbering"] != Validation.numbering
        )
        self.show_only([name for name in names if name != "numbering" or is_asked])
        if self.file:
            self.form.setRowVisible(self.file, request.validation.scheme == FILE)
            self.file.offer(*[[request.test.name] if request.test else []] * 2)
            self.file.show_value(request.test and request.test.name)

    def _edit(self, name: str, value: object) -> None:
        self._controller.edit_validation(name, value, is_typed=self.is_typed(name))
        if self.file and value == FILE and name == "scheme" and self._controller.request.test is None:
            self.file.showPopup()
