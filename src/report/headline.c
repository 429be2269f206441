// The table of each task's main figures, for the page and for a terminal.
#include <string.h>

#include "core/numeric.h"
#include "report/sections.h"

// A longer table is cut to its first rows; the task's own section has them all.
enum { MAX_ROWS = 20, CUT_ROWS = 10 };

enum { NAME, SETTINGS, RUNS, TRAINING, HELD_OUT, OTHER, UPRIGHT, STEPS, SECONDS, COLUMNS };

// Plain text. A column with no title is left out.
typedef struct {
    const char *cell[COLUMNS];
} row;

static row title_row(su_arena *arena, const su_group *task) {
    const su_entry *first = task->members[0];
    row titles = {{[NAME] = "Experiment",
                   [RUNS] = "Runs",
                   [TRAINING] = "Training",
                   [HELD_OUT] = su_format(arena, "Held-out %s", first->data->score_name),
                   [STEPS] = "Steps",
                   [SECONDS] = "Seconds"}};
    if (!su_tested_alike(task))
        titles.cell[SETTINGS] = "Task settings";
    if (!su_is_acrobot(first))
        return titles;
    const bool swings = su_other_metric(first) == SU_HEIGHT_100;
    titles.cell[OTHER] = swings ? "Held-out mean height" : "Held-out return";
    for (size_t i = 0; !swings && i < task->count; i++)
        if (task->members[i]->scores[SU_HELD_UPRIGHT].about.best > 0)
            titles.cell[UPRIGHT] = "Upright";
    return titles;
}

static row entry_row(su_report *report, su_entry *entry, const row *titles) {
    su_arena *arena = &report->arena;
    return (row){{
        [NAME] = entry->label,
        [SETTINGS] = *entry->tested_with ? entry->tested_with : "standard",
        [RUNS] = entry->diverged ? su_format(arena, "%zu (%zu diverged)", entry->data->run_count,
                                             entry->diverged)
                                 : su_format(arena, "%zu", entry->data->run_count),
        [TRAINING] = su_training_iqm(report, entry),
        [HELD_OUT] = su_iqm_with_interval(report, entry, SU_TEST_SCORE),
        [OTHER] =
            titles->cell[OTHER] ? su_iqm_with_interval(report, entry, su_other_metric(entry)) : "",
        [UPRIGHT] =
            su_format(arena, "%s", su_percent_word(entry->scores[SU_HELD_UPRIGHT].about.iqm).text),
        [STEPS] = su_format(arena, "%s", su_amount_word(entry->steps).text),
        [SECONDS] = su_format(arena, "%s", su_amount_word(entry->seconds).text),
    }};
}

static void write_markdown(su_report *report, const row *rows, size_t count) {
    su_arena *arena = &report->arena;
    for (size_t i = 0; i < count; i++) {
        for (int column = 0; column < COLUMNS; column++) {
            const char *cell = rows[i].cell[column];
            if (rows->cell[column])
                su_print(report, "| %s ",
                         i == 0          ? su_markdown_text(arena, cell)
                         : column < RUNS ? su_markdown_name(arena, cell)
                                         : cell);
        }
        su_print(report, "|\n");
        for (int column = 0; i == 0 && column < COLUMNS; column++)
            if (rows->cell[column])
                su_print(report, "| %s %s",
                         column < RUNS ? "---" : "--:", column + 1 == COLUMNS ? "|\n" : "");
    }
    su_print(report, "\n");
}

static void write_plain(su_text *summary, const row *rows, size_t count) {
    size_t widths[COLUMNS] = {0};
    for (size_t i = 0; i < count; i++)
        for (int column = 0; column < COLUMNS; column++)
            if (rows->cell[column])
                widths[column] = SU_MAX(widths[column], su_text_width(rows[i].cell[column]));
    for (size_t i = 0; i < count; i++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (!rows->cell[column])
                continue;
            const char *cell = rows[i].cell[column];
            const int padding = (int)(widths[column] - su_text_width(cell));
            const int before = column < RUNS ? 0 : padding;
            su_text_printf(summary, "  %*s%s%*s", before, "", cell, padding - before, "");
        }
        su_text_append(summary, "\n", 1);
    }
}

static void write_task(su_report *report, su_text *summary, const su_group *task) {
    su_arena *arena = &report->arena;
    const su_group order = su_in_order_shown(arena, task);
    const size_t shown = task->count > MAX_ROWS ? CUT_ROWS : task->count;
    row rows[1 + MAX_ROWS] = {title_row(arena, task)};
    for (size_t i = 0; i < shown; i++)
        rows[1 + i] = entry_row(report, order.members[i], rows);

    const char *cut = shown == task->count
                          ? ""
                          : su_format(arena, " (the %s %zu of %zu experiments)",
                                      su_tested_alike(task) ? "best" : "first", shown, task->count);
    su_print(report, "Trained on **%s**%s:\n\n", su_markdown_text(arena, task->key), cut);
    write_markdown(report, rows, 1 + shown);
    if (!summary)
        return;
    su_text_printf(summary, "Trained on %s%s\n", task->key, cut);
    write_plain(summary, rows, 1 + shown);
    su_text_append(summary, "\n", 1);
}

void su_write_headline(su_report *report, su_text *summary) {
    su_print(report, "## Results\n\n");
    bool has_acrobot = false;
    for (size_t i = 0; i < report->tasks.count; i++) {
        write_task(report, summary, &report->tasks.items[i]);
        has_acrobot |= su_is_acrobot(report->tasks.items[i].members[0]);
    }
    su_print(report,
             "Scores are interquartile means over the runs, with 95%% bootstrap intervals. "
             "Held-out scores are greedy: the controller takes its best action. A *sampled* "
             "training score is the mean of the last 100 episodes, while still exploring; a "
             "*greedy* one is evolution's best fitness. %sSteps and seconds are the mean cost of "
             "training one run.\n\n",
             has_acrobot ? "Every Acrobot controller is tested both for its return on Acrobot-v1 "
                           "and for its mean height, from 0 to 1, on AcrobotHeight-v0. "
                         : "");
    if (summary)
        su_text_printf(summary, "Interquartile means [95%% interval]. Held-out scores are greedy. "
                                "Steps and seconds are per run.\n");
}
