"""Opens SKT, after setting it up if need be. Any arguments go on to `skt`."""

import os
import sys
from pathlib import Path

from environment import prepare, run

prepare("requirements.txt", for_window=True)
os.environ["SKT_COMMAND"] = f"{Path(sys.executable).stem} {sys.argv[0]}"
sys.exit(run("-m", "skt_desktop", *sys.argv[1:]))
