"""The check of the window's own files, which no calculation would miss."""

import re

from skt_desktop.core.resources import MANUAL, RESOURCES
from skt_desktop.selftest.bench import Bench
from skt_desktop.selftest.check import Check

WHOLE = "None is missing"


def _missing(_: Bench) -> str:
    style, wanted = RESOURCES / "style.qss", {RESOURCES / "icons" / "skt.svg", MANUAL / "window.md"}
    if style.is_file():
        wanted |= {RESOURCES / name for name in re.findall(r"\$(icons/[\w.]+)", style.read_text("utf-8"))}
    for page in MANUAL.glob("*.md"):
        wanted |= {
            MANUAL / name for name in re.findall(r"\]\(([\w/-]+\.(?:md|png))\)", page.read_text("utf-8"))
        }
    lost = sorted(path.name for path in {style, *wanted} if not path.is_file())
    return f"Missing: {', '.join(lost)}" if lost else WHOLE


CHECKS = (Check("The style sheet, icons and manual", "The files that they name", WHOLE, _missing),)
