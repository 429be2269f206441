"""What every peer's script shares. Each runs as `SCRIPT WORKLOADS_AS_JSON RESULTS_FILE`."""

import json
import os
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

Workload = dict[str, Any]
Result = dict[str, float]

clock = time.process_time if os.environ.get("BENCH_CLOCK") == "cpu" else time.perf_counter
REPEATS = int(os.environ.get("BENCH_REPEATS", "1"))
ENOUGH_SECONDS = 1.5  # a call this long is steady without a repeat


def time_call(call: Callable[[], object], work: float) -> Result:
    seconds: list[float] = []
    while len(seconds) < REPEATS and sum(seconds) < ENOUGH_SECONDS:
        seconds.append(timeit.timeit(call, timer=clock, number=1))
    return {"rate": work / min(seconds)}


def compiled(function: Callable[..., Any], *arguments: object) -> tuple[Any, Result]:
    import jax  # only for the peers that have it

    began = clock()
    program = jax.jit(function).lower(*arguments).compile()
    compiling = {"compile_seconds": clock() - began}
    return lambda *given: jax.block_until_ready(program(*given)), compiling


def time_jit(function: Callable[..., Any], work: float, *arguments: object) -> Result:
    program, compiling = compiled(function, *arguments)
    return compiling | time_call(lambda: program(*arguments), work)


def serve(measure: Callable[[Workload], Result]) -> None:
    workloads, results = json.loads(sys.argv[1]), Path(sys.argv[2])
    results.write_text(json.dumps([measure(workload) for workload in workloads]))
