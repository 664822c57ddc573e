"""The largest recordings that SKT measures."""

from pathlib import Path

from skt_desktop.core.errors import FileError
from skt_desktop.core.text import significant
from skt_desktop.tables.limits import check_limit, too_large

LEAST_RATE_HZ, MOST_RATE_HZ = 80, 50_000
SHORTEST_SECONDS, MOST_MINUTES = 0.3, 60
MOST_CHANNELS = 512
MOST_VALUES = 100_000_000
MOST_BYTES = 10**9
MOST_FILES = 100_000


def check_file(path: Path) -> None:
    if path.stat().st_size > MOST_BYTES:
        raise too_large(path.name, f"over {MOST_BYTES / 1e9:.0f} GB")


def check_signals(name: str, channels: int, seconds: float, rate_hz: float) -> None:
    if not LEAST_RATE_HZ <= rate_hz <= MOST_RATE_HZ:
        raise FileError(
            f"'{name}' has {significant(rate_hz)} samples a second, and SKT needs {LEAST_RATE_HZ} to "
            f"{MOST_RATE_HZ:,}. Check its sample rate, or the unit of its times."
        )
    if seconds < SHORTEST_SECONDS:
        raise FileError(f"'{name}' lasts {seconds:.2f} s, which is less than a beat. Check its sample rate.")
    check_limit(name, channels, MOST_CHANNELS, "channels")
    check_limit(name, seconds / 60, MOST_MINUTES, "minutes")
    check_limit(name, channels * seconds * rate_hz, MOST_VALUES, "values")
