// A published leaderboard, and our experiments beside it.
#include <math.h>

#include "core/suggest.h"
#include "report/published.h"
#include "report/sections.h"

enum { MAX_OURS = 10 };

// The highest mean of 100 training episodes in a row, over all of a learner's runs.
static double best_window(const su_entry *entry) {
    const su_experiment_results *data = entry->data;
    double best = NAN;
    for (size_t i = 0; !data->evolved && i < data->run_count; i++)
        for (size_t j = 0; j < data->runs[i].curve_points; j++)
            if (data->runs[i].curve[j].episodes >= SU_RECENT_EPISODES)
                best = fmax(best, data->runs[i].curve[j].score);
    return best;
}

static void print_ours_beside(su_report *report, const su_results *study, const char *task) {
    const su_group order = su_by_standing(&report->arena, &report->all, SU_TEST_SCORE);
    size_t rows = 0;
    for (size_t i = 0; i < order.count && rows < MAX_OURS; i++) {
        su_entry *entry = order.members[i];
        if (entry->study != study || !su_same_name(entry->data->task, task) ||
            (*entry->tested_with && !entry->is_plugin))
            continue;
        if (rows++ == 0)
            su_table_head(&report->page,
                          "Ours|>Held out, greedy: IQM [95% interval]|>Held out, greedy: best run|"
                          ">Best 100 training episodes in a row, sampled: best run");
        su_print(report, "| %s | %s | %s | %s |\n", entry->name,
                 su_iqm_with_interval(report, entry, SU_TEST_SCORE),
                 su_score_word(entry->scores[SU_TEST_SCORE].about.best).text,
                 su_score_word(best_window(entry)).text);
    }
    if (rows)
        su_print(report, "\n");
}

void su_write_leaderboard(su_report *report, const su_results *study, const json_t *board) {
    su_arena *arena = &report->arena;
    su_print(report, "### %s\n\n", su_markdown_text(arena, su_json_text(board, "title")));
    su_write_bullets(report, json_object_get(board, "cautions"));
    su_table_head(&report->page, "Entry|>Score");
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(board, "entries"), index, item) {
        const double spread = su_json_number(item, "spread");
        su_print(report, "| %s | %s%s%s |\n", su_markdown_text(arena, su_json_text(item, "name")),
                 su_published_word(su_json_number(item, "score")).text, isnan(spread) ? "" : " ± ",
                 isnan(spread) ? "" : su_real_text(spread).text);
    }
    su_print(report, "\n");
    print_ours_beside(report, study, su_json_text(board, "task"));
}
