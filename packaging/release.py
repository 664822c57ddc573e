"""The steps of a build: freeze, test the frozen program, pack it, and list the checksums."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from identity import CONSOLE, FOLDER, IS_WINDOWS, RELEASE, RUNTIME, WINDOWED, write_banner

from skt_desktop import __version__, read_table
from skt_desktop.selftest.samples import FOLDER as SAMPLES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / sys.platform, ROOT / "dist"
FROZEN = WORK / FOLDER
MEBIBYTE = 2**20
WINDOW_SECONDS = 15
HOMES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


def main() -> None:
    argparse.ArgumentParser(
        prog="build.py", description="Build this system's downloads into dist/."
    ).parse_args()
    _check_tools()
    _freeze()
    _add_documents()
    _try_out()
    DIST.mkdir(exist_ok=True)
    _say("Packing")
    downloads = [_installer(), _portable_zip()] if IS_WINDOWS else [_archive()]
    sums = DIST / f"{RELEASE}.sha256"
    sums.write_text("".join(f"{_digest(each)}  {each.name}\n" for each in downloads), "ascii", newline="\n")
    _say(f"The installed folder takes {size_of(FROZEN) / MEBIBYTE:.0f} MiB")
    for path in (*downloads, sums):
        _say(f"Wrote {path.relative_to(ROOT)}")


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def _check_tools() -> None:
    if IS_WINDOWS:
        if not _makensis():
            sys.exit("The installer needs NSIS 3. Install it, as with 'winget install NSIS.NSIS'.")
    elif not shutil.which("dpkg-query"):
        sys.exit(
            "SKT is built on Windows, Debian or Ubuntu. A build from the last two runs on other Linuxes."
        )
    elif not shutil.which("objdump"):
        sys.exit("The build needs binutils:\n  sudo apt-get install -y binutils")


def _makensis() -> str | None:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    return shutil.which("makensis") or shutil.which("makensis", path=usual)


def _freeze() -> None:
    _say("Freezing. This takes a few minutes")
    options = [
        "--noconfirm",
        "--clean",
        "--log-level=ERROR",
        f"--distpath={WORK}",
        f"--workpath={WORK / 'work'}",
    ]
    _must("PyInstaller", sys.executable, "-m", "PyInstaller", *options, HERE / "skt.spec")


def _add_documents() -> None:
    shutil.copytree(WORK / "work" / "skt" / "licences", FROZEN / "licences")
    shutil.copyfile(ROOT / "LICENSE", FROZEN / "LICENSE.txt")
    shutil.copyfile(HERE / "README.txt", FROZEN / "README.txt")
    if not IS_WINDOWS:
        shutil.copytree(HERE / "linux", FROZEN, dirs_exist_ok=True)
        shutil.copyfile(ROOT / "resources" / "icons" / "skt.svg", FROZEN / "skt-desktop.svg")


def _try_out() -> None:
    """From elsewhere and with this Python out of reach, so that only the folder's own files serve."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        env = {key: text for key, text in os.environ.items() if not key.startswith(("PYTHON", "LD_", "QT_"))}
        env["PATH"] = os.path.expandvars(r"%SystemRoot%\System32") if IS_WINDOWS else os.defpath
        env |= dict.fromkeys(HOMES, name)
        _say("Running the frozen program's self-test")
        _must("The self-test", FROZEN / CONSOLE, "self-test", folder=folder, env=env)
        _read_through_the_windowed_program()
        _say("Opening its window on an example")
        _open_window(folder, env if IS_WINDOWS else env | {"QT_QPA_PLATFORM": "offscreen"})


def _read_through_the_windowed_program() -> None:
    """It is its own child for SPSS, Stata and SAS files, and on Windows starts with no streams of its own."""
    with patch.object(sys, "executable", str(FROZEN / WINDOWED)):
        read_table(SAMPLES / "table.sav")


def _open_window(folder: Path, env: dict[str, str]) -> None:
    """The self-test loads none of the window. A lost part would end it, or leave a fault in the log."""
    with subprocess.Popen([FROZEN / WINDOWED, "example:iris"], cwd=folder, env=env) as window:
        time.sleep(WINDOW_SECONDS)
        has_ended = window.poll() is not None
        window.kill()
    logged = next(folder.rglob("skt.log")).read_text("utf-8")
    if has_ended or f"SKT {__version__}" in logged:
        sys.exit(f"{logged}The window failed, so the build stops here.")


def _installer() -> Path:
    target = DIST / f"{RELEASE}-setup.exe"
    values = {
        "VERSION": __version__,
        "SOURCE": FROZEN,
        "TARGET": target,
        "ICON": WORK / "work" / "skt" / "skt.ico",
        "BANNER": write_banner(WORK / "banner.bmp"),
        "WINDOWED": f"{WINDOWED}.exe",
        "CONSOLE": f"{CONSOLE}.exe",
        "RUNTIME": RUNTIME,
        "KIBIBYTES": size_of(FROZEN) // 1024,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    _must(
        "NSIS",
        _makensis(),
        "-V2",
        "-WX",
        "-INPUTCHARSET",
        "UTF8",
        *defines,
        HERE / "windows" / "installer.nsi",
    )
    return target


def _portable_zip() -> Path:
    return Path(shutil.make_archive(str(DIST / f"{RELEASE}-portable"), "zip", WORK, FOLDER))


def _archive() -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    target = DIST / f"{RELEASE}.tar.gz"
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(FROZEN, FOLDER, filter=anonymous)
    return target


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _must(name: str, *command: object, folder: Path = ROOT, env: dict[str, str] | None = None) -> None:
    if subprocess.call([str(part) for part in command], cwd=folder, env=env):
        sys.exit(f"{name} failed, so the build stops here. The cause is above.")


def _say(words: str) -> None:
    print(f"{words}.", flush=True)


if __name__ == "__main__":
    main()
