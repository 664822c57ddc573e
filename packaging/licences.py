"""The licence texts of everything in the frozen folder. A file of unknown origin stops the build."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KEPT = ROOT / "packaging" / "licences"
"""The texts that Qt's packages lack, and those of the libraries that a Python comes with."""
QT = {"PySide6_Essentials", "shiboken6"}
PYTHON = f"Python {platform.python_version()}, with the libraries that come with it"
_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_MICROSOFT = re.compile(r"(vcruntime|msvcp|vcomp|concrt)140", re.IGNORECASE)


def collect(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the files that the build took."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(KEPT, folder)
    packages, others = _sorted_out({Path(os.path.normpath(source)) for source in sources})
    _copy(_python_licence(), folder / "Python" / "Python.txt")
    _copy(ROOT / "resources" / "fonts" / "OFL.txt", folder / "Inter" / "OFL.txt")
    lines = {PYTHON, "Inter, the typeface"}
    # PyInstaller's own code starts the programs.
    for package in {each.name: each for each in [*packages, distribution("pyinstaller")]}.values():
        _copy_texts(package, folder)
        lines.add(f"{package.name} {package.version}" + " (in the folder Qt)" * (package.name in QT))
    lines |= {_system_library(path, folder) for path in others}
    heading = "SKT holds this software by others. Each folder here has the licence texts of one.\n"
    (folder / "README.txt").write_text("\n".join([heading, *sorted(lines, key=str.lower), ""]), "utf-8")


def _sorted_out(sources: set[Path]) -> tuple[list[Distribution], set[Path]]:
    """The Python packages among them, and the files that are not theirs, the standard library's or SKT's."""
    packages = []
    for package in distributions():
        files = {Path(os.path.normpath(str(file.locate()))) for file in package.files or ()}
        if files & sources:
            packages.append(package)
            sources = sources - files
    known = (Path(sysconfig.get_path("stdlib")).resolve(), ROOT / "skt_desktop")
    return packages, {path for path in sources if not any(map(path.resolve().is_relative_to, known))}


def _copy_texts(package: Distribution, folder: Path) -> None:
    texts = [
        file
        for file in package.files or ()
        if ("licenses" in file.parts[:2] or _LICENCE.search(file.name)) and file.suffix not in (".py", ".pyc")
    ]
    if not texts and package.name not in QT:
        sys.exit(f"{package.name} has no licence text. Put one in {KEPT}, and name it in licences.py.")
    for text in texts:
        # Joined, since the paths within a package can pass Windows' limit.
        with _made(folder / package.name / "LICENCES.txt").open("ab") as joined:
            joined.write(f"==== {text} ====\n\n".encode() + text.read_binary() + b"\n\n")


def _python_licence() -> Path:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(text for folder in folders for text in folder.glob("LICENSE*.txt"))


def _system_library(path: Path, folder: Path) -> str:
    if _MICROSOFT.match(path.name):
        return "Microsoft's Visual C++ runtime, which may be passed on with a program"
    owners = "" if sys.platform != "linux" else _owners(path)
    if not owners and path.resolve().is_relative_to(Path(sys.base_prefix).resolve()):
        return PYTHON
    if not owners:
        sys.exit(f"The build took '{path}', whose licence is not known. Take its folder off the PATH.")
    package = owners.partition(":")[0]
    notice = Path("/usr/share/doc", package, "copyright")
    _copy(notice, folder / package / "copyright.txt")
    for name in re.findall(r"common-licenses/([\w.-]*\w)", notice.read_text("utf-8")):
        if (text := Path("/usr/share/common-licenses", name)).is_file():
            _copy(text, folder / package / f"{name}.txt")
    version = subprocess.check_output(
        ["dpkg-query", "-W", "-f=${Version}", owners.partition(": ")[0]], text=True
    )
    return (
        f"{package} {version}, from {platform.freedesktop_os_release()['PRETTY_NAME']}, which has its source"
    )


def _owners(path: Path) -> str:
    """Debian lists a library under /lib or /usr/lib, whichever way it is reached."""
    pattern = f"*/{path.parent.name}/{path.name}"
    return subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True).stdout


def _made(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _copy(source: Path, target: Path) -> None:
    shutil.copyfile(source, _made(target))
