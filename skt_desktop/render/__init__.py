"""Drawing figures and reports with Qt."""

import builtins

import PySide6.QtCore  # noqa: F401

# For its `__feature__` syntax, which SKT does not use, PySide reads and keeps the source of every module that
# is imported after it: https://github.com/napari/napari/issues/8584.
builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)
