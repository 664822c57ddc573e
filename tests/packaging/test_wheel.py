import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
LOOK = """
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFontDatabase
from skt_desktop.core.resources import MANUAL, RESOURCES
from skt_desktop.gui.window import MainWindow
from skt_desktop.render.application import start_qt
start_qt()
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, ".")
window = MainWindow()
window.manual.bring_up("supanova.md")
assert window.manual.page.toPlainText().startswith("SUPANOVA")
assert window.windowIcon().pixmap(64).toImage().pixelColor(10, 32).name() == "#0b7a6b"
assert "Inter" in QFontDatabase.families()
print(MANUAL, RESOURCES, sep="\\n")
"""


def files_in(folder):
    return {path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file()}


def test_the_installed_wheel_does_the_main_job_away_from_the_checkout(tmp_path, pdf_text):
    def run(*command):
        bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(command, cwd=tmp_path, env=bare, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    home, pip = tmp_path / "environment", (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-index", "--no-deps", "--no-build-isolation", ROOT)
    venv.create(home, symlinks=os.name != "nt")
    places = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python, skt = (Path(places["scripts"], name) for name in ("python", "skt"))
    # It borrows the libraries. Their folder's own .pth files, which lead to the checkout, are not read.
    Path(places["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    (wheel,) = tmp_path.glob("*.whl")
    run(
        *pip,
        "--python",
        home,
        "install",
        "--no-index",
        "--no-compile",
        "--ignore-installed",
        "--no-deps",
        wheel,
    )

    run(skt, "fit", "example:breast-cancer", "--out", "results")
    assert "AUC" in pdf_text(tmp_path / "results" / "report.pdf")
    for installed, name in zip(run(python, "-c", LOOK).splitlines(), ("docs", "resources"), strict=True):
        assert Path(installed).is_relative_to(home)
        assert files_in(installed) == files_in(ROOT / name)
