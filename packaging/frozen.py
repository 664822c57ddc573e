"""What both frozen programs run."""

import os
import sys
from pathlib import Path

if sys.argv[1:] == ["-P", "-m", "skt_desktop.tables.files.readstat"]:
    # There is no Python to start a child with, so SKT starts itself.
    from skt_desktop.tables.files.readstat import answer

    answer()
    sys.exit()

from skt_desktop.cli import run

if Path(sys.executable).stem.lower() == "skt-desktop":
    # Several files may be dropped on its icon, and it has no console to refuse them in.
    del sys.argv[2:]
if sys.platform == "linux" and os.environ.get("DISPLAY") and os.environ.get("QT_QPA_PLATFORM") != "offscreen":
    # The build has no Wayland plugin. Those desktops show it through XWayland.
    os.environ["QT_QPA_PLATFORM"] = "xcb"
sys.exit(run())
