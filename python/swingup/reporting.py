"""One report on several studies, and on controllers that were trained elsewhere."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ._config import TaskLike
from ._native import (
    OnNotice,
    StrPath,
    call,
    decode,
    encode,
    lib,
    su_outside,
    su_report_options,
    texts,
    whole,
)
from ._progress import progress_bar
from ._task import Task
from .errors import ConfigError, Notice
from .evaluation import Controller, play
from .results import Report, Results, open_results

# A task, a controller for each run, and perhaps the steps that trained each.
Outside = tuple[TaskLike, Sequence[Controller]] | tuple[TaskLike, Sequence[Controller], int]


def write_outside(
    folder: Path,
    outside: Mapping[str, Outside | list[Outside]],
    tested_like: StrPath,
    progress: bool | None,
) -> None:
    entries, all_scores = [], []  # the entries only point at the scores
    with ExitStack() as stack:
        results = stack.enter_context(open_results(tested_like))
        test = lib.su_results_describe(results, 0)
        for method, given in outside.items():
            for task, controllers, *steps in given if isinstance(given, list) else [given]:
                made = stack.enter_context(Task(task))
                call(lib.su_results_condition_task, made, results, 0)
                name = f"{method}[task={made.name}]" if isinstance(given, list) else method
                with progress_bar(progress, name, len(controllers) * test.test_episodes) as bar:
                    exam = made, test.test_seed, test.test_episodes, bar
                    all_scores.append(np.array([play(c, *exam).mean() for c in controllers]))
                entries.append(
                    su_outside(
                        name=encode(name),
                        method=encode(method),
                        task=made._as_parameter_,
                        test_scores=all_scores[-1].ctypes.data,
                        runs=len(controllers),
                        steps=whole("steps", steps[0] if steps else 0),
                    )
                )
        table = (su_outside * len(entries))(*entries)
        call(lib.su_results_write_outside, encode(folder), table, len(entries), results, 0)


def report(
    results: Results | StrPath | Sequence[Results | StrPath],
    *,
    outside: Mapping[str, Outside | list[Outside]] | None = None,
    output: StrPath | None = None,
    progress: bool | None = None,
) -> Report:
    """Writes one report on the results into `output`, by default the one folder that is given.

    `outside` names controllers from elsewhere: `{"sb3": (task, [controller_of_run_0, ...])}`, or a
    list of such pairs for several tasks. They take the first folder's test, and are ranked too.
    """
    several = (
        results if isinstance(results, Sequence) and not isinstance(results, str) else [results]
    )
    folders = [each.folder if isinstance(each, Results) else Path(each) for each in several]
    if not folders:
        raise ConfigError("a report needs a results folder")
    if output is None and (len(folders) > 1 or outside):
        raise ConfigError("a report on more than one folder's own runs needs an `output` folder")
    output = Path(folders[0] if output is None else output)
    if outside:
        folders.append(output / "outside")
        write_outside(folders[-1], outside, folders[0], progress)
    notices: list[bytes] = []
    options = su_report_options(encode(output), OnNotice(lambda _, text: notices.append(text)))
    try:
        call(lib.su_results_report, *texts(folders), options)
    finally:
        for notice in notices:
            warnings.warn(decode(notice), Notice, stacklevel=2)
    return Report(output)
