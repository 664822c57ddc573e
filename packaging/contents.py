"""What the frozen folder holds beyond what PyInstaller finds, and what it can do without."""

import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports, resolve_library_path

ROOT = Path(__file__).resolve().parent.parent
Entry = tuple[str, str, str]
"""PyInstaller's: the name in the folder, the source, and the kind."""

EXCLUDED = [
    *("PIL", "matplotlib", "pygments", "pytest", "setuptools", "pkg_resources", "tkinter", "PyInstaller"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "readline", "curses", "sqlite3"),
]
QT_PLUGINS = [
    "platforms/*qxcb*",
    "platforms/*qwindows*",
    "platforms/*qoffscreen*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "iconengines/*svg*",
    "imageformats/*svg*",
]
C_LIBRARY = ["ld-linux*", *(f"lib{part}.so*" for part in ("c", "dl", "m", "mvec", "pthread", "rt", "util"))]
"""All that the Linux folder takes from the system, since its parts must be of one version."""
UNUSED = [
    "*/translations/*",
    "*/opengl32sw.dll",
    "sklearn/datasets/images/*",
    "*/tests/*",
    *("*.pyx", "*.pxd", "*.pxi", "*.tp", "*.pyi", "*.h", "*.cpp", "*.c", "*/meson.build", "*.lib", "*.dll.a"),
    # Windows has its own, and another's would stop the program from starting there.
    *("icu*.dll", "bcryptprimitives.dll", "ucrtbase.dll", "api-ms-win-*.dll"),
    *C_LIBRARY,
]
DISPLAY_LIBRARIES = ["libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1"]
"""Qt is linked to these, and PyInstaller leaves them to the system for the sake of its graphics drivers.

SKT draws without a driver, and must start where they are not installed.
"""


def own_files() -> list[tuple[str, str]]:
    return [(str(ROOT / name), f"skt_desktop/bundled/{name}") for name in ("resources", "docs")]


def display_libraries() -> list[tuple[str, str]]:
    return [(resolve_library_path(name), ".") for name in DISPLAY_LIBRARIES if sys.platform == "linux"]


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries = _linked(_with_pythons_own([each for each in binaries if _is_used(each[0])]))
    names = {PurePath(name) for name, _, _ in binaries}
    # A link's source is its target, from its own folder.
    return binaries, [
        (name, source, kind)
        for name, source, kind in datas
        if _is_used(name) and (kind != "SYMLINK" or PurePath(name).parent / source in names)
    ]


def stripped(binaries: list[Entry], folder: Path) -> list[Entry]:
    """Without the tables for debuggers. The libraries that a wheel brings along do not survive `strip`."""

    def smaller(name: str, source: str, kind: str) -> Entry:
        if sys.platform != "linux" or name.startswith("PySide6/") or ".libs/" in name:
            return name, source, kind
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "--strip-unneeded", "-o", folder / name, source], check=True)
        return name, str(folder / name), kind

    return [smaller(*each) for each in binaries]


def _is_used(name: str) -> bool:
    path = PurePath(name).as_posix()
    if path.startswith("PySide6/") and "/plugins/" in path:
        return _matches(path.partition("/plugins/")[2], QT_PLUGINS)
    return path.startswith("skt_desktop/") or not _matches(path, UNUSED)


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _with_pythons_own(binaries: list[Entry]) -> list[Entry]:
    """The folder holds one library of a name. Where Python brings its own, as of expat, it is the newer."""
    home = Path(sys.base_prefix).resolve()

    def is_pythons(path: str | None) -> bool:
        return path is not None and Path(path).resolve().is_relative_to(home)

    needs = (need for _, source, _ in binaries if is_pythons(source) for need in get_imports(source))
    own = {name: path for name, path in needs if is_pythons(path)}
    return [(name, own.get(name, source), kind) for name, source, kind in binaries]


def _linked(binaries: list[Entry]) -> list[Entry]:
    """Without the libraries of Qt and the system that only a dropped plugin needed."""
    kept = [each for each in binaries if not _is_only_linked_to(each)]
    spare = [each for each in binaries if _is_only_linked_to(each)]
    held = {PurePath(name).name.lower() for name, _, _ in binaries}
    for _, source, _ in kept:
        needs = {PurePath(name).name.lower() for name, _ in get_imports(source)}
        needed = [each for each in spare if PurePath(each[0]).name.lower() in needs]
        kept += needed
        if sys.platform == "linux" and (lacking := [n for n in needs - held if not _matches(n, C_LIBRARY)]):
            sys.exit(f"'{source}' needs {', '.join(lacking)}, which this computer lacks. Install that first.")
        spare = [each for each in spare if each not in needed]
    return kept


def _is_only_linked_to(entry: Entry) -> bool:
    path, kind = PurePath(entry[0]), entry[2]
    is_loose = len(path.parts) == 1 and "python" not in path.name.lower()
    return kind == "BINARY" and (is_loose or (path.parts[0] == "PySide6" and "plugins" not in path.parts))
