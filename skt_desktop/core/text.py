"""Wording and number formats that the window, the report and the command line share."""

import csv
import math
import unicodedata
from collections.abc import Sequence

import numpy as np

DISCLAIMER = "SKT is a research tool, not a certified medical device."
TIMES = " × "


def category_key(text: object) -> str:
    """What spellings of one category have in common: letter case and stray spaces don't matter."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).split()).casefold()


def counted(count: int | np.integer, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 6, quote: str = "'") -> str:
    """Quote names in a phrase that stays short: 'a', 'b' and 3 more. A last name is given, not counted."""
    most += len(names) == most + 1
    parts = [f"{quote}{name}{quote}" for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def split_values(text: str) -> tuple[str, ...]:
    """Values typed with commas between them. Quotation marks keep a comma inside one."""
    values = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(value.strip() for value in values if value.strip())


def join_values(values: Sequence[str]) -> str:
    return ", ".join(f'"{value}"' if "," in value else value for value in values)


def significant(value: float, digits: int = 3) -> str:
    """Round for reading, keeping trailing zeros and avoiding exponents for everyday sizes."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    if not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits - 1}e}"
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def plain(value: float, digits: int = 3) -> str:
    """As `significant`, with a true minus sign, and nothing for what is unknown."""
    return "" if math.isnan(value) else "−" * bool(value < 0) + significant(abs(value), digits)


def p_value(p: float) -> str:
    return "" if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def p_equals(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def signed(value: float, digits: int = 3) -> str:
    return f"{'−' if value < 0 else '+'}{significant(abs(value), digits)}"


def risk_text(risk: float) -> str:
    """One patient's risk, to a tenth of a percent."""
    return "<0.1%" if risk < 0.0005 else ">99.9%" if risk >= 0.9995 else f"{risk:.1%}"


def percent(share: float) -> str:
    """A whole percentage, which never rounds some to none or most to all."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
