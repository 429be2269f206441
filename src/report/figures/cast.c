#include "report/figures/cast.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

// A task with more experiments than there are styles shows its best few.
enum { BEST_FEW = 8 };

// Past this many, a figure is too tall to see at once.
enum { CHARTS_A_FIGURE = 24 };

static const char *name_of(const su_entry *entry) {
    return strcmp(entry->tag, entry->label) == 0 ? entry->method : entry->tag;
}

static int in_config_order(const void *a, const void *b) {
    const su_entry *x = ((const su_actor *)a)->entry, *y = ((const su_actor *)b)->entry;
    return (x->index > y->index) - (x->index < y->index);
}

// If even the best cells are too many, the worse of them go.
static su_cast choose_actors(su_arena *arena, const su_group *task) {
    const su_group shown = su_shown(arena, task, task->count > SU_STYLES ? BEST_FEW : SU_STYLES);
    su_cast cast = {task, .count = SU_MIN(shown.count, SU_STYLES)};
    for (size_t i = 0; i < cast.count; i++)
        cast.actors[i] = (su_actor){shown.members[i], name_of(shown.members[i]), -1};
    qsort(cast.actors, cast.count, sizeof *cast.actors, in_config_order);
    for (su_actor *actor = cast.actors; actor < cast.actors + cast.count; actor++)
        for (su_actor *other = cast.actors; other < actor; other++)
            if (strcmp(name_of(actor->entry), name_of(other->entry)) == 0) {
                actor->name = actor->entry->label;
                other->name = other->entry->label;
            }
    return cast;
}

// `owners` has the method that first took each style. False if one had to be lent to another.
static bool deal_styles(su_cast *cast, const char *owners[SU_STYLES]) {
    bool taken[SU_STYLES] = {false}, is_clear = true;
    for (su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++)
        for (int style = 0; actor->style < 0 && style < SU_STYLES; style++) {
            if (!owners[style])
                owners[style] = actor->entry->method;
            if (!taken[style] && strcmp(owners[style], actor->entry->method) == 0)
                taken[actor->style = style] = true;
        }
    for (su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++)
        for (int style = 0; actor->style < 0; style++)
            if (!taken[style]) {
                taken[actor->style = style] = true;
                is_clear = false;
            }
    return is_clear;
}

const su_cast *su_cast_tasks(su_report *report) {
    if (report->casts)
        return report->casts;
    su_cast *casts = SU_SCRATCH(&report->arena, su_cast, report->tasks.count);
    const char *owners[SU_STYLES] = {NULL};
    bool is_clear = true;
    for (size_t i = 0; casts && i < report->tasks.count; i++) {
        casts[i] = choose_actors(&report->arena, &report->tasks.items[i]);
        is_clear &= deal_styles(&casts[i], owners);
    }
    for (size_t i = 0; casts && i < report->tasks.count; i++)
        casts[i].shares_legend = is_clear;
    return report->casts = casts;
}

const su_actor *su_actor_for(const su_cast *cast, const su_entry *entry) {
    for (size_t i = 0; i < cast->count; i++)
        if (cast->actors[i].entry == entry)
            return &cast->actors[i];
    return NULL;
}

static void show_grid(su_report *report, const su_figure_plan *plan, const char *subject,
                      const su_chart *charts, size_t count) {
    su_figure figure = {plan->kind, subject, .title = plan->title};
    if (*subject && report->tasks.count > 1)
        figure.title = su_format(&report->arena, "%s: %s", plan->title, subject);
    const int height = count == 1 ? 320 : count == 2 ? 270 : count <= 6 ? 190 : 150;
    su_draw_charts(&figure, NULL, charts, count,
                   (su_grid){3, height, .shares_y = plan->shares_y && *subject});
    su_show_figure(report, &figure, plan->caption);
}

bool su_show_charts(su_report *report, const su_figure_plan *plan) {
    const su_cast *casts = su_cast_tasks(report);
    su_chart *charts = SU_SCRATCH(&report->arena, su_chart, CHARTS_A_FIGURE + SU_CHARTS_A_TASK);
    size_t count = 0, drawn = 0, task = 0;
    for (; casts && charts && task < report->tasks.count && drawn < SU_DRAWN_TASKS; task++) {
        const su_cast *cast = &casts[task];
        memset(charts + count, 0, SU_CHARTS_A_TASK * sizeof *charts);
        const size_t added = plan->chart(charts + count, report, cast);
        if (added == 0)
            continue;
        su_fold_begin(&report->page, plan->folded && drawn == 0, plan->title);
        count += added;
        drawn++;
        const bool alone = plan->one_a_task || !cast->shares_legend || report->tasks.count == 1;
        if (alone || count >= CHARTS_A_FIGURE) {
            show_grid(report, plan, alone ? cast->task->key : "", charts, count);
            count = 0;
        }
    }
    if (count)
        show_grid(report, plan, "", charts, count);
    su_note_undrawn(report, task);
    su_fold_end(&report->page, plan->folded && drawn);
    return drawn;
}

void su_note_undrawn(su_report *report, size_t passed) {
    if (passed < report->tasks.count)
        su_print(report, "Only the first %zu of the %zu tasks are drawn.\n\n", passed,
                 report->tasks.count);
}
