"""Opens SKT, after setting it up if need be. Any arguments go on to `skt`."""

import os
import sys
from pathlib import Path

from environment import Environment

environment = Environment()
environment.prepare("requirements.txt", for_window=bool(os.environ.get("DISPLAY")))
os.environ["SKT_COMMAND"] = f"{Path(sys.executable).stem} {sys.argv[0]}"
sys.exit(environment.run("-m", "skt_desktop", *sys.argv[1:]))
