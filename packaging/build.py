"""Builds this system's downloads into dist/, after setting up what that needs."""

import sys

from environment import ROOT, Environment

building = Environment(ROOT / "build" / sys.platform / "venv")
building.prepare("requirements-build.txt", for_window=True)
sys.exit(building.run(str(ROOT / "packaging" / "release.py"), *sys.argv[1:]))
