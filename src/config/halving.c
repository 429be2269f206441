#include "config/halving.h"

#include <math.h>

#include "core/numeric.h"

// Past MOST_RUNS, more runs would hardly change the choice.
enum { REDUCTION = 3, FINALISTS = 4, MOST_RUNS = 27 };

typedef struct {
    int trials, runs;
} round_of_search;

static round_of_search first_round(int trials) {
    return (round_of_search){trials, trials > FINALISTS ? 1 : REDUCTION};
}

static bool next_round(round_of_search *round) {
    if (round->trials <= FINALISTS || round->runs == MOST_RUNS)
        return false;
    *round = (round_of_search){SU_DIVIDE_UP(round->trials, REDUCTION), round->runs * REDUCTION};
    return true;
}

int su_halving_most_runs(int trials) {
    round_of_search round = first_round(trials);
    while (next_round(&round))
        continue;
    return round.runs;
}

long su_halving_total_runs(int trials) {
    round_of_search round = first_round(trials);
    long total = (long)round.trials * round.runs;
    while (next_round(&round))
        total += (long)round.trials * (round.runs - round.runs / REDUCTION);
    return total;
}

static double mean_score(const su_contender *trial) {
    if (trial->finished < trial->wanted)
        return NAN;
    double mean = 0;
    for (int run = 0; run < trial->wanted; run++)
        mean += trial->scores[run] / trial->wanted;
    return isnan(mean) ? -INFINITY : mean;
}

static bool leads(const su_contender *trials, int a, int b) {
    return trials[a].score > trials[b].score || (trials[a].score == trials[b].score && a < b);
}

// Shell's sort, since qsort cannot be told where the scores are.
static void sort_best_first(int *order, const su_contender *trials, int count) {
    for (int gap = count / 2; gap > 0; gap /= 2)
        for (int i = gap; i < count; i++) {
            const int moved = order[i];
            int place = i;
            for (; place >= gap && leads(trials, moved, order[place - gap]); place -= gap)
                order[place] = order[place - gap];
            order[place] = moved;
        }
}

int su_halving_plan(su_contender *trials, int *order, int count) {
    for (int i = 0; i < count; i++)
        order[i] = i;
    round_of_search round = first_round(count);
    do {
        bool complete = true;
        for (int i = 0; i < round.trials; i++) {
            su_contender *trial = &trials[order[i]];
            trial->wanted = round.runs;
            trial->score = mean_score(trial);
            complete &= !isnan(trial->score);
        }
        if (!complete)
            return SU_NO_WINNER_YET;
        sort_best_first(order, trials, round.trials);
    } while (next_round(&round));
    return order[0];
}
