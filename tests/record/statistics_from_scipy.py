"""Record what SciPy makes of seeded samples.

    python tests/record/statistics_from_scipy.py > tests/stats/recorded.h

Needs numpy and scipy. SciPy's exact methods ignore ties, so tied cases come from its
permutation_test or, where they are too large for that, from its hypergeometric distribution.
"""

import itertools
import textwrap

import numpy as np
import scipy
from scipy import stats

rng = np.random.default_rng(0)


def sample(values):
    return "SAMPLE(" + ", ".join(f"{value:.12g}" for value in values) + ")"


def row(*fields):
    text = ", ".join(f if isinstance(f, str) else repr(float(f)) for f in fields)
    print(textwrap.fill("{" + text + "},", 100, initial_indent="  ", subsequent_indent="   "))


def distinct(m, n, shift):
    """Two samples with no tie, of which the first is higher by `shift` standard deviations."""
    ranks = stats.rankdata(np.concatenate([rng.normal(shift, 1, m), rng.normal(0, 1, n)]))
    return ranks[:m], ranks[m:]


def tied(m, n, shift, levels):
    return rng.binomial(levels - 1, 0.5 + shift, m), rng.binomial(levels - 1, 0.5, n)


def exact_p(a, b):
    return stats.mannwhitneyu(a, b, method="exact").pvalue


def normal_p(a, b):
    return stats.mannwhitneyu(a, b, method="asymptotic").pvalue


def permuted_p(a, b):
    ranks = stats.rankdata(np.concatenate([a, b]))
    sides = (ranks[: len(a)], ranks[len(a) :])
    return stats.permutation_test(sides, lambda x, _, axis: x.sum(axis), n_resamples=np.inf).pvalue


def hypergeometric_p(a, b):
    """Goes through every way of dealing the few distinct values to the first sample."""
    both = np.concatenate([a, b])
    ranks = stats.rankdata(both)
    levels, counts = np.unique(ranks, return_counts=True)
    deals = np.array(list(itertools.product(*(range(count + 1) for count in counts))))
    deals = deals[deals.sum(axis=1) == len(a)]
    chances = stats.multivariate_hypergeom.pmf(deals, counts, len(a))
    sums, seen = deals @ levels, ranks[: len(a)].sum()
    return min(1, 2 * chances[sums <= seen].sum(), 2 * chances[sums >= seen].sum())


def rank_sum(method, samples):
    a, b = map(np.sort, samples)
    u = stats.mannwhitneyu(a, b, method="asymptotic").statistic
    improvement = np.mean((a[:, None] > b) + (a[:, None] == b) / 2)
    row(sample(a), sample(b), method(a, b), u, improvement, str(method is not normal_p).lower())


def signed_rank(method, differences):
    b = rng.integers(-90, -70, len(differences))
    a = b + differences
    chosen = stats.PermutationMethod(n_resamples=np.inf) if method == "permuted" else method
    p = stats.wilcoxon(a, b, correction=True, method=chosen).pvalue
    w = stats.wilcoxon(a, b, alternative="greater", method="asymptotic").statistic
    improvement = np.mean((a > b) + (a == b) / 2)
    row(sample(a), sample(b), p, w, improvement, str(method != "asymptotic").lower())


def signed(count, share):
    return rng.permutation(np.arange(1, count + 1)) * np.where(rng.random(count) < share, 1, -1)


def lower_end(x):
    """The interquartile mean under Wilson's upper limit of the distribution function."""
    n, level = len(x), 1 - 2 * stats.norm.sf(2.1)
    limits = [stats.binomtest(k, n).proportion_ci(level, "wilson").high for k in range(1, n + 1)]
    return np.average(x, weights=np.diff(np.clip([0, *limits], 0.25, 0.75)))


def summary(values):
    x = np.sort(np.round(values, 2))
    iqm = stats.trim_mean(x, 0.25)
    ends = x[[0, -1]] if len(x) < 10 else (lower_end(x), -lower_end(-x[::-1]))
    row(sample(x), x.mean(), np.median(x), x.std(ddof=1), iqm, *np.quantile(x, [0.25, 0.9]), *ends)


def main():
    print(f"// From tests/record/statistics_from_scipy.py: SciPy {scipy.__version__}.")
    print("// clang-format off")
    print("static const recorded_test rank_sums[] = {")
    for size in [(1, 1, 1), (1, 30, 2), (8, 8, 1), (11, 11, -1), (20, 7, 0.3), (50, 50, 0.4)]:
        rank_sum(exact_p, distinct(*size))
    rank_sum(exact_p, distinct(50, 50, -9))
    rank_sum(exact_p, distinct(12, 200, 1))
    for size in [(4, 4, 0.3, 3), (8, 8, 0.2, 6), (3, 14, -0.3, 4), (11, 5, 0.2, 12), (7, 9, 0, 2)]:
        rank_sum(permuted_p, tied(*size))
    for size in [(50, 50, 0.1, 4), (50, 50, -0.4, 3), (20, 20, 0.2, 5), (100, 25, 0.2, 2)]:
        rank_sum(hypergeometric_p, tied(*size))
    rank_sum(normal_p, distinct(51, 50, 0.4))
    rank_sum(normal_p, tied(200, 200, -0.05, 9))
    rank_sum(normal_p, tied(120, 60, 0.45, 5))

    print("};\nstatic const recorded_test signed_ranks[] = {")
    for count, share in [(1, 1), (6, 0.8), (16, 0.2), (45, 0.7)]:
        signed_rank("exact", signed(count, share))
    for count in [7, 10, 12]:
        signed_rank("permuted", rng.integers(-2, 5, count))
    signed_rank("asymptotic", rng.integers(-8, 11, 230))

    print("};\nstatic const recorded_summary summaries[] = {")
    for count in [3, 8, 11, 30]:
        summary(rng.normal(-80, 5, count))
    summary(-60 - rng.lognormal(3, 1, 101))

    print("};\nstatic const recorded_quantile normal_quantiles[] = {")
    for probability in [0.5, 0.2, 0.025, 1e-6]:
        row(probability, stats.norm.isf(probability))
    print("};")


if __name__ == "__main__":
    main()
