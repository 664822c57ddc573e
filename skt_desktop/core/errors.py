"""Problems that the user can fix. Each message names the cause and the remedy."""

import logging
import traceback

FAULTS = logging.getLogger("skt_desktop.faults")
REINSTALL = "Some of its files may be missing, or blocked by security software. Install it again."


class SktError(ValueError):
    """Base of every such problem. It is a ValueError because scikit-learn's callers expect one."""


class FileError(SktError):
    """A file cannot be read or written."""


class UnsettledError(FileError):
    """A file might be read if the user set the reading option named `option`."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


class DataError(SktError):
    """The table, or the roles given to its columns, cannot be modelled."""


class EventNotNamedError(DataError):
    """A binary outcome's labels do not say which of them is the event."""


class UnsuitedError(DataError):
    """The chosen learner does not model this kind of outcome."""


class SettingError(SktError):
    """A setting is unknown, out of bounds, or does not suit the data."""


class NotAPredictorError(SettingError):
    """A setting names a column that is not among the predictors."""


class SharedPatientsError(SettingError):
    """A test file may hold patients that the model learns from."""


class SetupError(SktError):
    """This computer lacks something that SKT needs."""


class OwnFaultError(SktError):
    """Stands for an unexpected error, which has been logged."""


def explain(error: BaseException) -> SktError:
    """An error fit to show. Of an unexpected one only the place is logged: its text could hold a cell."""
    if isinstance(error, SktError):
        return error
    if isinstance(error, MemoryError):
        return SktError(
            "This computer ran out of memory. Close other programs, or use fewer rows or columns."
        )
    FAULTS.error("%s", _places(error))
    if isinstance(error, ImportError):
        return OwnFaultError(f"A part of SKT could not be loaded. {REINSTALL}")
    name = type(error).__name__
    return OwnFaultError(
        f"SKT met a fault of its own ({name}). Earlier results are intact. Please report it."
    )


def _places(error: BaseException) -> str:
    """The kind of each error in the chain, and the calls that led to it."""
    lines, seen = [], set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        missing = f" ({link.name})" if isinstance(link, ImportError) and link.name else ""
        lines.append(f"{'after ' * (link is not error)}{type(link).__name__}{missing} at\n")
        lines += traceback.format_tb(link.__traceback__)
        link = link.__cause__ or link.__context__
    return "".join(lines)
