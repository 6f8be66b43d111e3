"""Runs the benchmarks named on the command line, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

ALL = ("walks", "lstm", "autoencoder", "layers", "parity", "classifiers", "reading", "scaling", "interfaces")
ALL += ("growth", "bounds", "events", "event_models", "canparl")

for name in sys.argv[1:] or ALL:
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
