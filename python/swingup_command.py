"""The `swingup` command of the Python package. It stands apart, so as to import nothing slow."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "swingup", "swingup")
    os.environ.setdefault("SWINGUP_PYTHON", sys.executable)
    os.execv(program, ["swingup", *sys.argv[1:]])
