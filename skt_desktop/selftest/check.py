"""A check and its outcome, as plain values."""

import math
from collections.abc import Callable, Generator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Progress

if TYPE_CHECKING:
    from skt_desktop.selftest.bench import Bench

Value = str | tuple[float, ...]
Drawing = Generator[Progress, None, Any]


class Mismatch(SktError):
    """What was found is too far from what was expected for the two to be set side by side."""


@dataclass(frozen=True, eq=False)
class Check:
    """`find` must give the `expected` text, or each expected number to within the `tolerance`.

    `source` says where that value comes from. `find` touches no Qt object: a check that draws has a second
    step, `draw`, which makes the value from what `find` gave. It `covers` an entry of a registry.
    """

    name: str
    source: str
    expected: Value
    find: Callable[[Bench], Any]
    tolerance: float = 0.0
    _: KW_ONLY
    draw: Callable[[Any], Drawing] | None = None
    covers: object = None

    def judge(self, found: Any) -> Outcome:
        if isinstance(found, str) or isinstance(self.expected, str):
            return Outcome(self, str(found), str(found) == self.expected)
        numbers = tuple(np.asarray(found, dtype=float).ravel().tolist())
        # NaN is within no tolerance.
        is_near = len(numbers) == len(self.expected) and all(
            abs(number - known) <= self.tolerance
            for number, known in zip(numbers, self.expected, strict=True)
        )
        return Outcome(self, numbers, is_near)

    def shown(self, value: Value) -> str:
        """Numbers have a decimal more than the tolerance, so that a miss shows."""
        if isinstance(value, str):
            return value
        places = 1 - math.floor(math.log10(self.tolerance or 1))
        return ", ".join(_decimal(round(each, places)) for each in value)

    @property
    def expected_text(self) -> str:
        return self.shown(self.expected)

    @property
    def tolerance_text(self) -> str:
        return f"±{_decimal(self.tolerance)}" if self.tolerance else "exact"


@dataclass(frozen=True)
class Outcome:
    """Of a check that could not be finished, `found` says why."""

    check: Check
    found: Value
    has_passed: bool

    @property
    def found_text(self) -> str:
        return self.check.shown(self.found)

    @property
    def result(self) -> str:
        return "Pass" if self.has_passed else "FAIL"


def _decimal(number: float) -> str:
    return "−" * (number < 0) + np.format_float_positional(abs(float(number)), trim="-")
