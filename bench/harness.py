"""Runs swingup and its peers on chosen cores, and prints what they measured."""

import csv
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PROGRAM = BUILD / "swingup"
VENV = ROOT / ".venv-bench"
PINS = ROOT / "bench" / "requirements.txt"

# The fastest that we found for one core. An XLA_FLAGS of your own wins.
XLA_FLAGS = "--xla_cpu_multi_thread_eigen=false --xla_cpu_prefer_vector_width=512"
PEER_VARIABLES = [
    f"XLA_FLAGS={os.environ.get('XLA_FLAGS', XLA_FLAGS)}",
    "JAX_PLATFORMS=cpu",
    "JAX_THREEFRY_PARTITIONABLE=0",
    "OMP_NUM_THREADS=1",
]

Settings = dict[str, Any]  # an experiment of a config, or a peer's workload
Command = Sequence[object]


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


@dataclass
class Study:
    cost: Cost
    folder: Path

    def column(self, name: str) -> list[float]:
        with (self.folder / "runs.csv").open() as file:
            return [float(run[name] or "nan") for run in csv.DictReader(file)]

    def steps_per_second(self) -> float:
        return sum(self.column("steps")) / self.cost.seconds


@dataclass
class PeerResult:
    rate: float | None  # work a second
    compile_seconds: float | None = None
    problem: str = ""  # why there is no rate


def output_of(command: Command) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        sys.exit(f"failed: {' '.join(words)}")
    return result.stdout


@functools.cache
def install(*packages: str) -> bool:
    print(f"Installing {', '.join(packages)}, if missing", file=sys.stderr)
    uv = VENV / "bin" / "uv"
    if not uv.exists():
        output_of([sys.executable, "-m", "venv", VENV])
        subprocess.call([VENV / "bin" / "pip", "install", "-c", PINS, "uv"], stdout=sys.stderr)
    command = [str(word) for word in (uv, "pip", "install", "-q", "--python", VENV, "-c", PINS)]
    return uv.exists() and subprocess.call([*command, *packages]) == 0


def versions(*packages: str) -> str:
    pins = dict(line.split()[0].split("==") for line in PINS.open() if "==" in line)
    return ", ".join(f"{package} {pins[package]}" for package in packages)


class Bench:
    def __init__(self, scratch: Path, quick: bool, cpu_time: bool) -> None:
        self.scratch, self.quick, self.cpu_time = scratch, quick, cpu_time
        self.repeats = 1 if quick else 3
        self.cores = sorted(os.sched_getaffinity(0))
        flags = set(Path("/proc/cpuinfo").read_text().split())
        needs = {
            "baseline": set(),
            "avx2": {"avx2", "fma"},
            "avx512": {"avx512f", "avx512dq", "avx512vl"},
        }
        self.instruction_sets = [name for name in needs if needs[name] <= flags]
        reference = output_of([PROGRAM, "list", "--markdown"]).split("\n## Algorithms\n")
        self.tasks, self.algorithms = (re.findall(r"(?m)^### (.+)", part) for part in reference)

    def scaled(self, work: float) -> int:
        return max(1, int(work / 10 if self.quick else work))

    def run(self, command: Command, cores: int = 1, isa: str | None = None) -> str:
        """The variables tell programs that time themselves which clock to read, and how long."""
        variables = [
            f"BENCH_CLOCK={'cpu' if self.cpu_time else 'wall'}",
            f"BENCH_REPEATS={self.repeats}",
            *([f"SWINGUP_ISA={isa}"] if isa else []),
        ]
        pinned = ["taskset", "-c", ",".join(map(str, self.cores[:cores]))]
        return output_of(["env", *variables, *pinned, *command])

    def cost_once(self, command: Command, cores: int = 1, isa: str | None = None) -> Cost:
        wall, cpu, peak = self.run([BUILD / "bench" / "timed", *command], cores, isa).split()
        return Cost(float(cpu if self.cpu_time and cores == 1 else wall), int(peak))

    def library(self, *job: object) -> float:
        """Seconds for a unit of one of library.c's jobs."""
        return float(self.run([BUILD / "bench" / "library", *job]))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def config(self, experiment: Settings) -> Path:
        """Peers draw no validation curves, so there are none unless the experiment asks."""
        path, own = self.new_folder() / "study.yaml", dict(experiment)
        validation = own.pop("validation", {"points": 0})
        study = {"runs": 1, "validation": validation, "experiments": {"bench": own}}
        path.write_text(json.dumps(study))
        return path

    def study(
        self, config: Settings | str, cores: int = 1, isa: str | None = None, once: bool = False
    ) -> Study:
        """The whole of `swingup run`, on one experiment or a shipped config."""
        source = config if isinstance(config, str) else self.config(config)
        folders = [self.new_folder() for _ in range(1 if once else self.repeats)]
        studies = [
            Study(self.cost_once([PROGRAM, "run", source, "-q", "-o", folder], cores, isa), folder)
            for folder in folders
        ]
        return min(studies, key=lambda study: study.cost.seconds)

    def peer(self, script: str, packages: list[str], workloads: list[Settings]) -> list[PeerResult]:
        """Runs bench/peer/SCRIPT.py on one core."""
        if not install(*packages):
            return [PeerResult(None, problem="could not be installed") for _ in workloads]
        python = ["env", *PEER_VARIABLES, VENV / "bin" / "python"]
        path = ROOT / "bench" / "peer" / f"{script}.py"
        results = self.new_folder() / "results.json"
        try:
            self.run([*python, path, json.dumps(workloads), results])
        except SystemExit as failure:
            print(failure, file=sys.stderr)
            return [PeerResult(None, problem="failed to run") for _ in workloads]
        return [PeerResult(**result) for result in json.loads(results.read_text())]


def figure(value: float) -> str:
    """Three significant digits: 1.23M, 45.6k, 789."""
    value = float(f"{value:.3g}")
    for suffix, unit in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= unit:
            return f"{value / unit:.3g}{suffix}"
    return f"{value:.3g}"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def megabytes(cost: Cost) -> str:
    return f"{cost.peak_bytes / 1e6:.0f} MB"


def speedup(ratio: float) -> str:
    return f"{float(f'{ratio:.3g}'):,g}×"


def table(title: str, method: str, header: list[str], rows: Iterable[list[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]]
    print(f"\n### {title}\n\n{method}\n", *lines, sep="\n", flush=True)
