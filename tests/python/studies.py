"""What the tests share."""

import subprocess

from conftest import ROOT

import swingup


def config(task, algorithm="ppo", steps=2000, runs=1, **entry):
    return {
        "runs": runs,
        "test": {"episodes": 5},
        "validation": {"points": 2, "episodes": 2},
        "experiments": {
            "e": {"task": task, "algorithm": algorithm, "budget": {"steps": steps}, **entry}
        },
    }


def train(task, algorithm="ppo", output="out", jobs=1, **entry):
    return swingup.run(config(task, algorithm, **entry), output, jobs=jobs)


def policies(results):
    return [(results.folder / path).read_bytes() for path in results.runs["policy"]]


def command(*arguments):
    words = [str(word) for word in (ROOT / "build" / "swingup", *arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=False)
