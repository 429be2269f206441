"""The 95% percentile interval of an interquartile mean in rliable, from 2,000 resamples."""

import numpy as np
from rliable import library, metrics
from stopwatch import Result, Workload, serve, time_call


def measure(workload: Workload) -> Result:
    scores = {"": np.random.default_rng(0).random((workload["runs"], workload["tasks"]))}
    return time_call(
        lambda: library.get_interval_estimates(scores, metrics.aggregate_iqm, reps=2000), 1
    )


if __name__ == "__main__":
    serve(measure)
