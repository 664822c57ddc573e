"""Problems that the user can fix. Each message names the cause and the remedy."""


class SktError(ValueError):
    """Base of every such problem. It is a ValueError because scikit-learn's callers expect one."""


class FileError(SktError):
    """A file cannot be read or written."""


class DataError(SktError):
    """The table, or the roles given to its columns, cannot be modelled."""


class EventNotNamedError(DataError):
    """A binary outcome's labels do not say which of them is the event."""


class SettingError(SktError):
    """A setting is unknown, out of bounds, or does not suit the data."""


class SetupError(SktError):
    """This computer lacks something that SKT needs."""
