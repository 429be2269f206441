"""Tests of the Python package, from python/ and against the library in build/."""

import os
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
os.environ.setdefault("SWINGUP_LIBRARY", str(ROOT / "build" / "src" / "libswingup.so"))
os.environ["SWINGUP_PYTHON"] = sys.executable
sys.path.insert(0, str(ROOT / "python"))
# A shell starts a background job with Ctrl-C ignored, and Python would leave it so.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
