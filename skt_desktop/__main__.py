"""`python -m skt_desktop` is the `skt` command."""

import sys

from skt_desktop.cli import run

sys.exit(run())
