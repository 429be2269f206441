// When runs first reach the levels that a config names.
#include <math.h>

#include "config/report_settings.h"
#include "report/sections.h"
#include "report/settings.h"

size_t su_episodes_to_reach(double *episodes, const su_entry *entry, double score) {
    size_t reached = 0;
    for (size_t i = 0; i < entry->data->run_count; i++) {
        const su_run_result *run = &entry->data->runs[i];
        size_t point = 0;
        while (point < run->curve_points && !(run->curve[point].score >= score))
            point++;
        reached += point < run->curve_points;
        episodes[i] = point < run->curve_points ? (double)run->curve[point].episodes : INFINITY;
    }
    su_sort(episodes, entry->data->run_count);
    return reached;
}

// A milestone that is meant for another task is passed by every run with its first episode.
static bool is_milestone_of(const su_group *task, double score) {
    for (size_t i = 0; i < task->count; i++) {
        const su_experiment_results *data = task->members[i]->data;
        for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++)
            if (run->curve_points && run->curve[0].score < score)
                return true;
    }
    return false;
}

static void print_milestone(su_report *report, const su_entry *entry, double score) {
    const size_t runs = entry->data->run_count;
    double *episodes = SU_SCRATCH(&report->arena, double, runs);
    const size_t reached = episodes ? su_episodes_to_reach(episodes, entry, score) : 0;
    su_print(report, " %zu of %zu |", reached, runs);
    if (reached == 0) {
        su_print(report, " never |");
        return;
    }
    su_print(report, " %s (earliest %s) |", su_episode_word(su_median(episodes, runs)).text,
             su_grouped(episodes[0]).text);
}

void su_write_milestones(su_report *report, const su_group *task) {
    double scores[SU_MAX_MILESTONES];
    size_t count = 0, index;
    const json_t *item;
    su_text titles = {0};
    json_array_foreach (su_report_setting(report, "milestones"), index, item) {
        const double score = json_number_value(item);
        if (count == SU_MAX_MILESTONES || !is_milestone_of(task, score))
            continue;
        scores[count++] = score;
        su_text_printf(&titles, "|>Runs that reach %g|>Median episode", score);
    }
    if (count == 0)
        return;
    su_print(report,
             "### Milestones\n\nThe episode at which the training score first reaches each "
             "level. For a learner that score is the mean of its last 100 episodes, so it "
             "lags behind single episodes. The median counts runs that never get there.\n\n");
    const bool folded = task->count > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "The milestones of every experiment");
    su_table_head(&report->page,
                  su_format(&report->arena, "Experiment%s", su_keep_text(&report->arena, &titles)));
    for (size_t i = 0; i < task->count; i++) {
        su_print(report, "| %s |", task->members[i]->short_name);
        for (size_t j = 0; j < count; j++)
            print_milestone(report, task->members[i], scores[j]);
        su_print(report, "\n");
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
}
