"""Sets a worker up, loads its other modules, and reports whatever ends it.

A reply begins with a zero byte. Anything else is the worker's last words, as text.
"""

import atexit
import contextlib
import faulthandler
import os
import select
import signal
import socket
import sys
import threading
import time
import traceback
import types

PACKAGE = "swingup_bridge"
GRACE_SECONDS = 3  # for environments to close
LONGEST_TRACEBACK = 3500  # what an su_error has room for
REFUSED = "\1"


class Refusal(Exception):
    """The config asks for what cannot be done, so a traceback would not help."""

    def __init__(self, message: str, setting: str = "") -> None:
        super().__init__(f"{REFUSED}{setting}\n{message}")


def end_process_group() -> None:
    """Also ends whatever the environments have started."""
    sys.stdout.flush()
    os.killpg(0, signal.SIGKILL)


def outlive_no_parent(channel: socket.socket) -> None:
    hang_up = select.poll()
    hang_up.register(channel, select.POLLHUP)
    hang_up.poll()
    time.sleep(GRACE_SECONDS)
    end_process_group()


def isolate(channel: socket.socket) -> None:
    os.closerange(channel.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
    channel.set_inheritable(False)
    os.register_at_fork(after_in_child=channel.close)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A scheduler signals every process of a job, and the parent needs its workers to save.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    faulthandler.enable(channel.fileno(), all_threads=False)
    atexit.register(end_process_group)
    threading.Thread(target=outlive_no_parent, args=[channel], daemon=True).start()


def load(name: str, source: str) -> types.ModuleType:
    module = sys.modules[f"{PACKAGE}.{name}"] = types.ModuleType(f"{PACKAGE}.{name}")
    module.__package__ = PACKAGE
    exec(compile(source, f"<{PACKAGE}.{name}>", "exec"), vars(module))
    return module


def last_words(failure: BaseException) -> str:
    if isinstance(failure, Refusal):
        return str(failure)
    if isinstance(failure, ModuleNotFoundError) and failure.name:
        return str(Refusal(f"{sys.executable} has no module '{failure.name}'; install it there"))
    report = traceback.TracebackException.from_exception(failure)
    report.stack[:] = [f for f in report.stack if not f.filename.startswith(f"<{PACKAGE}")]
    return "".join(report.format())[-LONGEST_TRACEBACK:]


def main(channel: socket.socket, modules: list[str]) -> None:
    """`modules` holds names and sources by turns. The last one serves."""
    try:
        isolate(channel)
        loaded = [load(*module) for module in zip(modules[::2], modules[1::2], strict=True)]
        loaded[-1].serve(channel)
    except BaseException as failure:
        with contextlib.suppress(ConnectionError):  # the parent may have gone
            channel.sendall(last_words(failure).encode(errors="replace"))
        end_process_group()  # without waiting for the environment's threads
