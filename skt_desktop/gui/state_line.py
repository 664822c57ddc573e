"""The line above the results: what is on show, whether it is current, and what to do next."""

from skt_desktop.gui.controller import Controller, Subject
from skt_desktop.gui.controls import OneLine, restyle
from skt_desktop.gui.explorer import EXPLORING


class StateLine(OneLine):
    def __init__(self, controller: Controller) -> None:
        super().__init__("state")
        self._controller = controller

    @property
    def is_out_of_date(self) -> bool:
        return bool(self.property("stale"))

    def refresh(self) -> None:
        controller = self._controller
        if controller.subject is Subject.EXPLORATION:
            self._tell_of_exploring()
            return
        result, is_comparison = controller.shown_result, controller.subject is Subject.COMPARISON
        is_running = controller.is_doing("Comparing" if is_comparison else "Running")
        is_stale = result is not None and not result.answers(controller.request) and not is_running
        has_failed = controller.has_run_failed and not is_comparison
        if (
            is_stale
            and not has_failed
            and controller.project
            and result is controller.project.other_method_on_show
        ):
            restyle(self, "stale", False)
            self.setText(f"Showing {result and result.title}. The Model panel has another method.")
            return
        restyle(self, "stale", is_stale)
        is_stopped = controller.comparison_problem if is_comparison else controller.problem
        step = "Settle what is highlighted, then press" if is_stopped else "Press"
        if controller.request.exploring.is_chosen and not is_comparison:
            step = "Choose a method that predicts, then press"
        step += " Compare" if is_comparison else " Run"
        if is_running and is_comparison:
            self.setText("Comparing.")
        elif is_running:
            self.setText(
                "Running."
                + (" Summary follows it, and the other tabs keep the earlier result." if result else "")
            )
        elif is_stale and result:
            remedy = "The new run failed." if has_failed else f"{step} for a new result."
            # The line is shortened in its middle, so the remedy comes before the long title.
            self.setText(f"Out of date. {remedy} On show: {result.title}")
        elif result:
            self.setText(f"Current result: {result.title}")
        elif has_failed:
            self.setText("The run failed, so there is no result.")
        else:
            self.setText(
                f"{step} to {'run the ticked methods' if is_comparison else 'build and validate a model'}."
            )

    def _tell_of_exploring(self) -> None:
        controller, explorer = self._controller, self._controller.explorer
        result, label = explorer.result, explorer.method.label
        is_current = result is not None and result.answers(controller.request)
        is_working = controller.is_doing(EXPLORING) or not (
            explorer.method.groups or is_current or explorer.failure
        )
        restyle(self, "stale", result is not None and not is_current and not is_working)
        if is_working:
            self.setText(
                f"{label} is being worked out." + " The earlier result shows until then." * bool(result)
            )
        elif result and is_current:
            self.setText(f"Current result: {result.title}")
        elif result:
            remedy = (
                " Press Run to update it."
                if controller.request.exploring.is_chosen
                else f" Choose {label} under Method, and press Run."
            )
            self.setText(
                f"Out of date: {result.title} was made before your last "
                f"change.{remedy * (not explorer.failure)}"
            )
        else:
            self.setText(f"{label} has no result yet.")
