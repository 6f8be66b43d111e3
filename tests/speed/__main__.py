"""Runs the benchmarks named on the command line, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

for name in sys.argv[1:] or ("walks", "parity", "lstm", "autoencoder", "reading", "scaling", "interfaces"):
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
