"""Sets up what SKT needs on a machine that has only Python. It uses only the standard library."""

# An older Python must get far enough to be told that it is too old.
from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST = 0x030E0000


class Environment:
    """A virtual environment that holds pinned packages, and this checkout."""

    def __init__(self, folder: Path = ROOT / ".venv") -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def prepare(self, requirements: str, *, for_window: bool) -> None:
        """Install whatever is missing."""
        if sys.hexversion < OLDEST:
            sys.exit("SKT needs Python 3.14 or later. Install one, and run this command with it.")
        _install_python_packages(self.folder, self.python, ROOT / "packaging" / requirements)
        _install_system_libraries(for_window=for_window)

    def run(self, *arguments: str, folder: Path | None = None) -> int:
        """Run the environment's Python, and return its exit status."""
        try:
            return subprocess.call([self.python, *arguments], cwd=folder)
        except KeyboardInterrupt:
            return 130


def _set_up(*command: object) -> bool:
    """Its output goes to stderr, so that stdout stays SKT's own."""
    return subprocess.call([str(part) for part in command], stdout=sys.stderr) == 0


def _install_python_packages(venv: Path, python: Path, requirements: Path) -> None:
    # The environment points at this folder, so it is made again when the folder moves or a pin changes.
    wanted = b"\n".join(
        [os.fsencode(ROOT), requirements.read_bytes(), (ROOT / "pyproject.toml").read_bytes()]
    )
    stamp = venv / f"{requirements.stem}.installed"
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up SKT. This happens once, and takes a minute or two.", file=sys.stderr)
    is_usable = python.exists() and _set_up(python, "-c", f"import sys; sys.exit(sys.hexversion < {OLDEST})")
    if not is_usable and not _set_up(sys.executable, "-m", "venv", "--clear", venv):
        shutil.rmtree(venv, ignore_errors=True)
        sys.exit(
            f"Could not make '{venv}'. The folder must be writable, and on Debian or Ubuntu Python needs:\n"
            "  sudo apt-get update && sudo apt-get install -y python3-venv"
        )
    pip = (python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    if not (_set_up(*pip, "-r", requirements) and _set_up(*pip, "--editable", ROOT)):
        sys.exit("Could not install SKT's Python packages. Check the connection to PyPI, and try again.")
    stamp.write_bytes(wanted)


def _install_system_libraries(*, for_window: bool) -> None:
    sys.path.insert(0, str(ROOT))
    from skt_desktop.core.system import install_advice, missing_packages

    packages = missing_packages(for_window=for_window)
    if packages and (apt := _apt_command()):
        print(f"Installing the system libraries that Qt needs: {' '.join(packages)}", file=sys.stderr)
        _set_up(*apt, "update", "-qq")
        _set_up(*apt, "install", "-y", "-qq", "--no-install-recommends", *packages)
        packages = missing_packages(for_window=for_window)
    if packages:
        print(install_advice(packages), file=sys.stderr)
        sys.exit(2)


def _apt_command() -> list[str] | None:
    """How to run apt-get without asking for a password, if this user can."""
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return None
    if os.geteuid() == 0:
        return apt
    can_sudo = (
        shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0
    )
    return ["sudo", "-n", *apt] if can_sudo else None
