"""PyInstaller's recipe for every system: one folder, with a windowed program and a console one."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis

HERE = Path(SPECPATH)  # noqa: F821
sys.path[:0] = [str(HERE), str(HERE.parent)]

import contents  # noqa: E402
import identity  # noqa: E402
import licences  # noqa: E402

from skt_desktop.core.libraries import LATE  # noqa: E402

WORK = Path(workpath)  # noqa: F821

found = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(HERE.parent)],
    datas=contents.own_files(),
    binaries=contents.display_libraries(),
    hiddenimports=LATE,
    excludes=contents.EXCLUDED,
)
binaries, datas = contents.trimmed(found.binaries, found.datas)
# A namespace package has a dash for its source.
licences.collect([source for _, source, _ in [*found.pure, *binaries] if source != "-"], WORK / "licences")
binaries = contents.stripped(binaries, WORK / "stripped")
modules = PYZ(found.pure)
programs = [
    EXE(
        modules,
        found.scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=name == identity.CONSOLE,
        exclude_binaries=True,
        contents_directory=identity.RUNTIME,
        # Virus scanners distrust packed programs.
        upx=False,
        **identity.windows_resources(name, WORK),
    )
    for name in (identity.WINDOWED, identity.CONSOLE)
]
COLLECT(*programs, binaries, datas, name=identity.FOLDER, upx=False)
