// What a reader must know before trusting the verdict.
#include <math.h>
#include <string.h>

#include "report/sections.h"

typedef enum {
    UNFINISHED,
    DIVERGED,
    UNTRAINED,
    COLLAPSED,
    HEAD_START,
    OUTSIDE,
    INEXACT,
    OUTDATED,
    CONDITIONED,
    FLATTERED,
    CAUTIONS
} caution;

// The runs come first, and then the experiments.
static const char *const wordings[CAUTIONS][3] = {
    [UNFINISHED] = {"**The study is unfinished**: it lacks ", " of ", "."},
    [DIVERGED] = {"**", " diverged**, in ",
                  ". Such a run has no score: averages leave it out, and tests rank it last."},
    [UNTRAINED] = {"**", " made no update** within the budget, in ",
                   ". Such a run has no score, and an experiment with no other is not ranked."},
    [COLLAPSED] = {"**", " collapsed**, in ",
                   ": the final policy scores far below the best one that validation found. "
                   "[Scores](#scores) has both."},
    [HEAD_START] = {"**A head start**: ", " began from a saved policy, in ",
                    ". The steps and seconds shown leave out what that policy cost."},
    [OUTSIDE] = {"The policies of ", " were trained outside swingup, in ",
                 ". They took the same test, but have no curves, and no times."},
    [INEXACT] = {"After a stop, ", " did not resume exactly, in ",
                 ". They lost no training, but will not repeat bit for bit."},
    [OUTDATED] = {"An older revision of the algorithm or the task trained ", ", in ",
                  ". Today's would train them differently."},
    [CONDITIONED] = {NULL, "Training and validation had conditions of their own in ",
                     "; see [Setup](#setup). They are ranked on the shared test."},
    [FLATTERED] = {NULL, "Training scores flatter ", ": the held-out scores are lower."},
};

static bool is_outdated(const su_experiment_results *data) {
    const su_algorithm *algorithm = su_algorithm_find(data->algorithm, NULL);
    bool outdated = algorithm && data->algorithm_revision < algorithm->revision;
    for (const su_task_type *const *type = su_task_types(); *type && !*data->task_build; type++)
        outdated |=
            strcmp((*type)->name, data->task) == 0 && data->task_revision < (*type)->revision;
    return outdated;
}

// By over a twentieth of what training gained, or where that is unknown a tenth of the score.
static bool is_flattered(const su_entry *entry) {
    const double trained = su_scores_of(entry, SU_TRAIN)->about.iqm;
    const double gap = trained - entry->test->about.iqm;
    return gap > (trained > entry->floor ? (trained - entry->floor) / 20 : fabs(trained) / 10);
}

static size_t runs_affected(const su_entry *entry, caution kind) {
    const su_experiment_results *data = entry->data;
    const size_t runs = data->run_count, planned = (size_t)data->planned_runs;
    size_t inexact = 0;
    for (size_t i = 0; kind == INEXACT && i < runs; i++)
        inexact += data->runs[i].inexact;
    const size_t counts[CAUTIONS] = {
        [UNFINISHED] = planned > runs ? planned - runs : 0,
        [DIVERGED] = entry->diverged,
        [UNTRAINED] = entry->untrained,
        [COLLAPSED] = entry->collapsed,
        [HEAD_START] = data->start_from ? runs : 0,
        [OUTSIDE] = entry->is_outside ? runs : 0,
        [INEXACT] = inexact,
        [OUTDATED] = kind == OUTDATED && is_outdated(data) ? runs : 0,
        [CONDITIONED] = data->condition_count ? runs : 0,
        [FLATTERED] = is_flattered(entry) ? runs : 0,
    };
    return counts[kind];
}

static void add_caution(su_text *list, su_arena *arena, const su_group *all, caution kind) {
    su_group named = {.members = SU_SCRATCH(arena, su_entry *, all->count)};
    size_t runs = 0;
    for (size_t i = 0; named.members && i < all->count; i++) {
        const size_t affected = runs_affected(all->members[i], kind);
        runs += affected;
        if (affected)
            named.members[named.count++] = all->members[i];
    }
    const char *const *words = wordings[kind];
    if (named.count)
        su_text_printf(list, "- %s%s%s%s%s\n", words[0] ? words[0] : "",
                       words[0] ? su_counted(runs, "run").text : "", words[1],
                       su_names_of(arena, &named), words[2]);
}

static const char *stream_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)context;
    return su_format(arena, "%llu\n%s\n%s", (unsigned long long)entry->study->seed,
                     entry->data->name, entry->is_outside ? entry->label : entry->test_key);
}

void su_write_cautions(su_report *report) {
    su_text list = {0};
    if (su_by_task_name(report).count < report->tasks.count)
        su_text_printf(&list, "- **The tests differ**, as their titles say. Experiments are ranked "
                              "against each other only on the same task, with the same settings "
                              "and the same starts.\n");
    for (int kind = 0; kind < CAUTIONS; kind++)
        add_caution(&list, &report->arena, &report->all, kind);
    if (su_group_by(&report->arena, &report->all, stream_key, NULL).count < report->all.count)
        su_text_printf(&list, "- Experiments with the same name and `seed` draw the same random "
                              "numbers, so their runs are not independent, and a real gap is "
                              "harder to show. Give the studies different seeds.\n");
    const char *own = su_keep_text(&report->arena, &list);
    if (*own || report->cautions.length)
        su_print(report, "Keep in mind:\n\n%s%s\n", own,
                 report->cautions.length ? report->cautions.bytes : "");
}
