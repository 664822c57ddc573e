"""The recipe: each change made to the table, which can be taken out again."""

from collections.abc import Sequence
from functools import partial

from skt_desktop.gui.cards import Card, CardList
from skt_desktop.gui.controller import Controller


class RecipeList(CardList):
    def __init__(self, controller: Controller) -> None:
        super().__init__("panel", is_compact=True)
        self._controller = controller
        self.body.setContentsMargins(0, 8, 0, 0)
        controller.dataset_changed.connect(self.refresh)

    def cards(self) -> tuple[str, Sequence[Card]]:
        recipe = self._controller.request.dataset.recipe if self._controller.project else ()
        empty = (
            "Changes that you make under Prepare are listed here and in the report. The file is not changed."
        )
        return "" if recipe else empty, [
            Card(
                f"{place}.", change.text, {"Remove": partial(self._controller.table.remove_step, change.step)}
            )
            for place, change in enumerate(recipe, start=1)
        ]
