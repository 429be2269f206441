// Successive halving (Jamieson and Talwalkar, 2016) over runs. Every trial gets one run; then the
// better third goes on, with three times the runs, until at most four are left. Each round is
// decided by scores alone, so a search that is stopped finds its place again.
#pragma once

#include <stdbool.h>

// The most runs that any trial gets, and those of the whole search.
int su_halving_most_runs(int trials);
long su_halving_total_runs(int trials);

typedef struct {
    const double *scores; // [finished]: of runs 0, 1 and so on; NaN for one that failed
    int finished;
    int wanted;   // out: the runs that it needs, as far as is known yet
    double score; // out: their mean, or −INFINITY if one failed; NaN until they have finished
} su_contender;

enum { SU_NO_WINNER_YET = -1 };

// Returns the winner. `order` is scratch, [count]. Ties go to the earlier trial.
int su_halving_plan(su_contender *trials, int *order, int count);
