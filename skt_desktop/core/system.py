"""What Qt needs from a Linux system. The set-up script imports this, so it uses only the standard library."""

import ctypes
import os
import sys

from skt_desktop.core.errors import SetupError

_FOR_DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_A_WINDOW = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def has_display() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in variables)


def missing_packages(*, for_window: bool) -> list[str]:
    """The Debian and Ubuntu names of the libraries that Qt needs and cannot load."""
    if sys.platform != "linux":
        return []
    libraries = _FOR_DRAWING | (_FOR_A_WINDOW if for_window else {})
    return [package for library, package in libraries.items() if not _loads(library)]


def install_advice(packages: list[str]) -> str:
    return (
        "SKT needs system libraries that this computer lacks. On Debian or Ubuntu, this line installs them:\n"
        f"  sudo apt-get update && sudo apt-get install -y {' '.join(packages)}"
    )


def require_libraries(*, for_window: bool) -> None:
    if packages := missing_packages(for_window=for_window and bool(os.environ.get("DISPLAY"))):
        raise SetupError(install_advice(packages))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
