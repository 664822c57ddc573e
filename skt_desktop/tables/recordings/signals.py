"""What a recording's file holds, whatever its format."""

from dataclasses import dataclass

from skt_desktop.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Signals:
    """`values` is (channels, samples) at the pipeline's rate. A channel may have no name or unit.

    `start_s` is on the file's own clock, if it has one. `flags` say what is wrong with the file.
    """

    names: tuple[str, ...]
    units: tuple[str, ...]
    values: Floats
    start_s: float | None = None
    flags: tuple[str, ...] = ()
