"""The earlier and later requests, for undo and redo."""

from skt_desktop.workflows.project import Request


class History:
    """The keys that type one value are one step."""

    def __init__(self) -> None:
        self.undoable: list[Request] = []
        self.redoable: list[Request] = []
        self._typing = ""

    def record(self, left: Request, typing: str = "") -> None:
        """`typing` names the setting whose box made the change, if one did."""
        if not typing or typing != self._typing:
            self.undoable.append(left)
        self.redoable.clear()
        self._typing = typing

    def end_typing(self) -> None:
        self._typing = ""

    def undo(self, left: Request) -> Request:
        self.end_typing()
        self.redoable.append(left)
        return self.undoable.pop()

    def redo(self, left: Request) -> Request:
        self.undoable.append(left)
        return self.redoable.pop()
