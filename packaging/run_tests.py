"""Runs the tests on up to four cores, after setting up what they need. Any arguments go on to pytest."""

import sys

from environment import ROOT, prepare, run

prepare("requirements-dev.txt", for_window=False)
sys.exit(run("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:], folder=ROOT))
