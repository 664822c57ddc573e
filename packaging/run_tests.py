"""Runs the tests on up to four cores, after setting up what they need. Any arguments go on to pytest."""

import sys

from environment import ROOT, Environment

environment = Environment()
environment.prepare("requirements-dev.txt", for_window=False)
sys.exit(
    environment.run("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:], folder=ROOT)
)
