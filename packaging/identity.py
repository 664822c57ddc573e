"""The built programs' names, icon and version information."""

import platform
import sys
from pathlib import Path
from typing import Any

from packaging.version import Version
from PIL import Image, ImageQt

from skt_desktop import __version__
from skt_desktop.gui.appearance import drawn_icon
from skt_desktop.render.application import start_qt
from skt_desktop.render.theme import LIGHT

FOLDER = "SKT"
WINDOWED, CONSOLE = "skt-desktop", "skt"
"""Windows would take SKT.exe and skt.exe for one file."""
RUNTIME = "skt-runtime"
IS_WINDOWS = sys.platform == "win32"
RELEASE = f"SKT-{__version__}-{platform.system()}-{platform.machine().replace('AMD64', 'x86_64')}".lower()
ICON_PIXELS = (16, 20, 24, 32, 40, 48, 64, 128, 256)


def windows_resources(program: str, folder: Path) -> dict[str, Any]:
    """The options that give a Windows program its icon and the details that Explorer shows."""
    if not IS_WINDOWS:
        return {}
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(__version__).release, 0)
    details = {
        "CompanyName": "SKT",
        "FileDescription": "SKT" if program == WINDOWED else "SKT command line",
        "FileVersion": __version__,
        "InternalName": program,
        "LegalCopyright": "MIT licence",
        "OriginalFilename": f"{program}.exe",
        "ProductName": "SKT",
        "ProductVersion": __version__,
    }
    british_english, unicode = 0x0809, 1200
    strings = [info.StringStruct(name, text) for name, text in details.items()]
    kids = [
        info.StringFileInfo([info.StringTable(f"{british_english:04X}{unicode:04X}", strings)]),
        info.VarFileInfo([info.VarStruct("Translation", [british_english, unicode])]),
    ]
    version = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), kids)
    return {"icon": str(write_icon(folder / "skt.ico")), "version": version}


def write_icon(path: Path) -> Path:
    """Each size is drawn from the vector icon, so that the small ones are sharp."""
    *smaller, largest = map(_drawn, ICON_PIXELS)
    largest.save(path, sizes=[(pixels, pixels) for pixels in ICON_PIXELS], append_images=smaller)
    return path


def write_banner(path: Path) -> Path:
    """The picture beside the installer's first and last pages, at twice its usual size."""
    banner, icon = Image.new("RGB", (328, 628), LIGHT.selection), _drawn(192)
    banner.paste(icon, ((banner.width - icon.width) // 2, 72), icon)
    banner.save(path)
    return path


def _drawn(pixels: int) -> Any:
    start_qt(headless=True)
    return ImageQt.fromqpixmap(drawn_icon("skt", pixels=pixels))
