"""The Check tab: what the data check found, each with its remedy one click away."""

from collections.abc import Callable, Sequence
from functools import partial

from skt_desktop.core.text import listed
from skt_desktop.gui.cards import Card, CardList
from skt_desktop.gui.controller import Controller
from skt_desktop.tables.assignment import Role
from skt_desktop.tables.checks.concerns import Concern, Subtopic, Topic
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.recipe.column_changes import DeclareMissing, SetType
from skt_desktop.workflows.review import Review

URGENT = (Topic.GIVEAWAY, Topic.SUSPECT, Topic.FOLLOW_UP, Topic.SITES, Topic.MISSING_CODE, Topic.OUTLIER)
LEFT_OUT_FOR = (Topic.SUSPECT, Topic.SITES, Topic.IDENTIFIER, Topic.MOSTLY_EMPTY, Topic.RARE_CATEGORY)
MOST_CODES = 2


class CheckPage(CardList):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        controller.reviewed.connect(self.refresh)

    def cards(self) -> tuple[str, Sequence[Card]]:
        if (review := self._controller.review) is None:
            return "Checking the data…", ()
        concerns = review.check.concerns
        lead = "Nothing here stops a run." if concerns else "The data check found nothing to point out."
        if review.request.roles.outcome is None:
            lead += " Once you choose the outcome, it also looks for columns that give it away."
        else:
            lead += " Only you know whether each predictor is known before the outcome is."
        return lead, [self._card(concern, review) for concern in concerns]

    def _card(self, concern: Concern, review: Review) -> Card:
        """The screen may show a patient's own value and row, which the report may not."""
        subtopic = review.check.subtopics.get(concern)
        return Card(
            (subtopic or concern.topic).value,
            f"{concern.text} {review.places.get(concern, '')}".strip(),
            self._remedies(concern, subtopic),
            concern.topic in URGENT,
        )

    def _remedies(self, concern: Concern, subtopic: Subtopic | None) -> dict[str, Callable[[], None]]:
        controller, names = self._controller, concern.columns
        columns = controller.request.dataset.columns
        one = columns[names[0]] if len(names) == 1 else None
        if subtopic is Subtopic.CODES:
            caption = "Make it a category" if one else "Make them categories"
            return {caption: partial(controller.table.add_step, SetType(names, ColumnKind.CATEGORY))}
        if concern.topic is Topic.GIVEAWAY:
            return {"Bring back": partial(controller.table.use_columns, names)}
        if concern.topic is Topic.FOLLOW_UP:
            return {"Choose the time…": partial(controller.table.step_wanted.emit, "event_by", names)}
        if concern.topic is Topic.RARE_CATEGORY and one and one.distinct > 2:
            return {"Merge…": partial(controller.table.step_wanted.emit, "merge", names)}
        if concern.codes:
            what = "it" if len(concern.codes) == 1 else "them"
            if concern.topic is Topic.MISSING_CODE and len(concern.codes) <= MOST_CODES:
                what = listed(concern.codes, quote="")
            return {
                f"Treat {what} as missing": partial(
                    controller.table.add_step,
                    DeclareMissing(names, concern.codes, concern.topic is Topic.OUTLIER),
                )
            }
        is_used = any(
            name in columns and controller.assignment.of(columns[name]) is Role.PREDICTOR for name in names
        )
        if concern.topic in LEFT_OUT_FOR and is_used:
            can_merge = concern.topic is Topic.SITES and one and not one.is_numeric
            merge = (
                {"Merge…": partial(controller.table.step_wanted.emit, "merge", names)} if can_merge else {}
            )
            return {**merge, "Leave out": partial(controller.table.leave_out, names)}
        repeats = one and one.distinct + one.gaps < len(one.array)
        if concern.topic is Topic.IDENTIFIER and repeats and controller.request.roles.patient is None:
            return {"Use as patient column": partial(controller.edit_roles, patient=names[0])}
        return {}
