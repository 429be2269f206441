"""Whole studies, as `swingup run` does them."""

import threading
import warnings
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._config import as_text, keys_for_lines, reading
from ._native import (
    Handle,
    OnNotice,
    OnProgress,
    StrPath,
    call,
    decode,
    encode,
    lib,
    su_study_options,
    su_study_progress,
    texts,
    whole,
)
from ._progress import progress_bar
from .errors import Notice
from .results import Results

Config = Mapping[str, Any] | StrPath
WATCH_SECONDS = 0.1


def read_study(config: Config, overrides: Mapping[str, Any], name: str) -> Handle:
    with reading():
        changes = texts([f"{key}={as_text(value)}" for key, value in overrides.items()])
        if not isinstance(config, Mapping):
            return Handle(call(lib.su_study_load, encode(config), *changes), lib.su_study_destroy)
        lines = as_text(config, indent=1)
        text = encode(lines)
        with keys_for_lines(lines):
            study = call(lib.su_study_parse, text, len(text), encode(f"{name}.yaml"), *changes)
        return Handle(study, lib.su_study_destroy)


class Training(threading.Thread):
    """The library's call. On a thread of its own, it leaves Ctrl-C and the screen to the caller."""

    def __init__(self, study: Handle, folder: Path, jobs: int, force: bool) -> None:
        super().__init__(daemon=True)
        self.study, self.folder, self.jobs, self.force = study, folder, jobs, force
        self.latest = su_study_progress()
        self.notices: deque[bytes] = deque()
        self.stopping, self.over = threading.Event(), threading.Event()
        self.failure: BaseException | None = None

    def hear_progress(self, _: int, progress: Any) -> bool:
        self.latest = su_study_progress.from_buffer_copy(progress.contents)
        return not self.stopping.is_set()

    def run(self) -> None:
        hear_notice = OnNotice(lambda _, text: self.notices.append(text))
        callbacks = OnProgress(self.hear_progress), hear_notice
        try:
            with self.study:
                self.study.close.atexit = False  # Python may exit while it is in use
                options = su_study_options(
                    encode(self.folder), self.jobs, *callbacks, None, self.force
                )
                call(lib.su_study_run, self.study, options)
        except BaseException as failure:
            self.failure = failure
        self.over.set()

    def stop(self) -> None:
        self.stopping.set()
        if self.ident:
            self.over.wait()

    def watch(self, bar: Any) -> None:
        over = False
        while not over:
            over = self.over.wait(WATCH_SECONDS)
            bar.set_postfix_str(f"{self.latest.finished} of {self.latest.runs} runs", refresh=False)
            bar.update(self.latest.fraction - bar.n)
            while self.notices:
                warnings.warn(decode(self.notices.popleft()), Notice, stacklevel=3)


def run(
    config: Config,
    output: StrPath | None = None,
    *,
    jobs: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Results:
    """Trains a study into `output`, or carries on with what is there, and writes its report.

    `config` is a dict, a path or the name of a shipped config. `output` is results/<its name> by
    default, and `jobs` is every core. `overrides` are as `--set`: `{"experiments.a.lr": 1e-3}`.
    `force` is as `--force`. Ctrl-C saves the study before its KeyboardInterrupt arrives.
    """
    threads = whole("jobs", jobs or 0, 31)
    study = read_study(config, overrides or {}, Path(output or "study").absolute().name)
    name = decode(lib.su_study_name(study))
    training = Training(study, Path(output or Path("results", name)).absolute(), threads, force)
    with progress_bar(progress, name, 1) as bar:
        try:
            training.start()
            training.watch(bar)
        except BaseException as cause:
            training.stop()
            if isinstance(training.failure, KeyboardInterrupt):
                cause.add_note(f"Saved in {training.folder}; run it again to carry on.")
            raise
    if training.failure:
        raise training.failure
    return Results(training.folder)
