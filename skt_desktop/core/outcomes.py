"""The kinds of outcome that tables hold and learners model."""

from enum import Enum


class OutcomeKind(Enum):
    BINARY = "binary"
    CLASSES = "several classes"
    CONTINUOUS = "continuous"
