// Every run's held-out score: a row of dots for each experiment.
#include "core/numeric.h"
#include "plot/strips.h"
#include "report/figures/bands.h"
#include "report/figures/figures.h"

enum { MAX_OPEN_ROWS = 30, MAX_ROWS = 400 };

static void show_task(su_report *report, const su_cast *cast) {
    su_arena *arena = &report->arena;
    const su_group rows = su_shown(arena, cast->task, MAX_ROWS);
    su_strip *strips = SU_SCRATCH(arena, su_strip, rows.count);
    if (!strips || rows.members[0]->test->count == 0)
        return;
    for (size_t i = 0; i < rows.count; i++) {
        const su_entry *entry = rows.members[i];
        const su_scores *test = entry->test;
        const su_actor *actor = su_actor_for(cast, entry);
        const size_t missing = test->ranked_count - test->count;
        strips[i] = (su_strip){actor ? actor->name : entry->tag,
                               actor ? actor->style : SU_BLACK,
                               test->real,
                               test->count,
                               test->about.iqm,
                               test->interval.low,
                               test->interval.high,
                               missing ? su_format(arena, "%zu with no score", missing) : NULL};
    }
    const char *task = cast->task->key;
    su_figure figure = {"scores", task, .title = su_format(arena, "Every run on %s", task)};
    const su_axis axis = {
        .title = su_format(arena, "%s: held-out %s", task, rows.members[0]->data->score_name)};
    su_draw_strips(&figure, axis, (su_rule){0}, strips, rows.count);
    su_fold_begin(&report->page, rows.count > MAX_OPEN_ROWS, "Every run of every experiment");
    su_show_figure(report, &figure,
                   su_format(arena, "Each dot is a run. The bar is the IQM, and the shade is %s.",
                             su_band_words(report)));
    su_fold_end(&report->page, rows.count > MAX_OPEN_ROWS);
}

void su_show_final_scores(su_report *report) {
    const su_cast *casts = su_cast_tasks(report);
    const size_t count = SU_MIN(report->tasks.count, SU_DRAWN_TASKS);
    for (size_t i = 0; casts && i < count; i++)
        show_task(report, &casts[i]);
    su_note_undrawn(report, count);
}
