"""Record what rliable and SciPy make of scores over several tasks.

    python tests/record/aggregate_from_rliable.py > tests/report/figures/recorded.h

Needs rliable. The scores come from a formula, which test_aggregate.c repeats.
"""

from importlib.metadata import version

import numpy as np
from rliable import library, metrics
from scipy import stats

LEVELS = np.array([0.0, 0.25, 0.5, 0.875])


def scores(method, runs, tasks):
    """[runs, tasks], in 64ths so that some tie. One run in eleven collapses."""
    run, task = np.mgrid[:runs, :tasks]
    noise = (run * run * 31 + run * 17 + task * 59 + method * 101) % 211
    return np.where(noise % 11 == 0, 0, 7 * task + 4 * method + noise // 6) / 64


def numbers(values):
    return "{" + ", ".join(repr(float(value)) for value in np.ravel(values)) + "}"


print(f"// From aggregate_from_rliable.py: rliable {version('rliable')}, SciPy {version('scipy')}.")
print("// clang-format off")
print(f"static const double recorded_levels[] = {numbers(LEVELS)};")
print("static const recorded_study recorded_studies[] = {")
np.random.seed(0)
for runs, tasks in [(1, 5), (3, 2), (5, 3), (10, 6), (30, 4), (200, 5)]:
    a, b = scores(1, runs, tasks), scores(0, runs, tasks)
    iqm, interval = library.get_interval_estimates(
        {"a": a}, lambda x: np.array([metrics.aggregate_iqm(x)]), reps=10_000
    )
    profile = library.score_distributions(a, LEVELS)
    above = stats.binomtest(int((a > LEVELS[2]).sum()), a.size).proportion_ci(method="wilsoncc")
    improvement = float(metrics.probability_of_improvement(a, b))
    print(f"  {{{runs}, {tasks}, {float(iqm['a'][0])!r}, {numbers(interval['a'])},")
    print(f"   {numbers(profile)},\n   {numbers(above)}, {improvement!r}}},")
print("};")
