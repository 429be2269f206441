// The one table of the first screen, for the page and for a terminal.
#include <string.h>

#include "core/numeric.h"
#include "report/families.h"
#include "report/sections.h"

// With more tasks than the first, methods go down and tasks across. The table aims at MAX_ROWS, but
// has every method's best cell.
enum {
    MAX_STACKED_TASKS = 2,
    MAX_TASKS = 12,
    MAX_ROWS = 12,
    LEAST_ROWS_A_TASK = 4,
    MAX_SCORES = 3
};
enum { MAX_COLUMNS = MAX_TASKS + 1 };

// Plain text. The first row has the titles, and a column without one is left out.
typedef struct {
    const char *(*cells)[MAX_COLUMNS];
    size_t rows, experiments;
    int name_column; // those after it hold numbers
    bool has_interval, has_range, has_failed;
} table;

enum { TASK, NAME, RUNS, FAILED, SCORE, STEPS = SCORE + MAX_SCORES, SECONDS };

static const char *score_cell(su_arena *arena, table *t, const su_scores *scores) {
    if (!scores)
        return "n/a";
    t->has_interval |= !scores->interval.is_range;
    t->has_range |= scores->interval.is_range && scores->count > 1;
    return su_typical_text(arena, scores);
}

static const char *amount_cell(su_arena *arena, double amount) {
    return su_format(arena, "%s", su_amount_word(amount).text);
}

// Where every experiment took the tests of all the tasks, each test gets a column.
static bool all_took_every_test(const su_report *report) {
    for (size_t i = 0; i < report->tasks.count; i++) {
        const su_family *family = su_test_family(report, &report->tasks.items[i]);
        if (!family || family->count < report->all.count)
            return false;
    }
    return report->tasks.count <= MAX_SCORES;
}

static void add_row(table *t, su_report *report, const su_entry *entry, const char *task) {
    su_arena *arena = &report->arena;
    const char **row = t->cells[t->rows++];
    row[TASK] = task;
    row[NAME] = entry->label;
    row[RUNS] = su_format(arena, "%zu", entry->data->run_count);
    row[FAILED] = su_format(
        arena, "%s", su_percent_word((double)entry->failed / (double)entry->data->run_count).text);
    t->has_failed |= entry->failed > 0;
    row[SCORE] = score_cell(arena, t, entry->test);
    for (size_t i = 0; t->cells[0][SCORE + 1] && i < report->tasks.count; i++) {
        const su_family *family = su_test_family(report, &report->tasks.items[i]);
        row[SCORE + i] = score_cell(arena, t, su_member_for(family, entry));
    }
    row[STEPS] = amount_cell(arena, entry->steps);
    row[SECONDS] = amount_cell(arena, entry->seconds);
    t->experiments++;
}

static void stack_tasks(table *t, su_report *report) {
    su_arena *arena = &report->arena;
    const su_groups *tasks = &report->tasks;
    const char **titles = t->cells[0];
    titles[TASK] = tasks->count > 1 ? "Trained on" : NULL;
    titles[NAME] = "Experiment";
    titles[RUNS] = "Runs";
    titles[SCORE] = "Held-out score";
    const bool is_wide = tasks->count == 1 || all_took_every_test(report);
    for (size_t i = 0; is_wide && i < tasks->count; i++)
        titles[SCORE + i] =
            su_format(arena, "Held-out %s", tasks->items[i].members[0]->test->title);
    titles[STEPS] = "Steps";
    titles[SECONDS] = "Seconds";
    t->name_column = NAME;
    for (size_t i = 0; i < SU_MIN(tasks->count, MAX_TASKS); i++) {
        const size_t most = SU_MAX(MAX_ROWS / tasks->count, LEAST_ROWS_A_TASK);
        const su_group shown = su_shown(arena, &tasks->items[i], most);
        for (size_t j = 0; j < shown.count; j++)
            add_row(t, report, shown.members[j], j ? "" : shown.key);
    }
    titles[FAILED] = t->has_failed ? "Failed" : NULL;
}

// False, and of no use, unless methods recur from task to task and never within one.
static bool spread_tasks(table *t, su_report *report) {
    su_arena *arena = &report->arena;
    t->cells[0][0] = "Method";
    for (size_t i = 0; i < report->tasks.count; i++) {
        const su_group shown = su_shown(arena, &report->tasks.items[i], MAX_ROWS);
        t->cells[0][1 + i] = shown.key;
        for (su_entry **e = shown.members; e < shown.members + shown.count; e++) {
            size_t row = 1;
            while (row < t->rows && strcmp(t->cells[row][0], (*e)->method) != 0)
                row++;
            t->rows += row == t->rows;
            if (t->cells[row][1 + i])
                return false;
            const su_word score = su_word_in((*e)->test, (*e)->test->about.iqm);
            t->cells[row][0] = (*e)->method;
            t->cells[row][1 + i] = (*e)->failed
                                       ? su_format(arena, "%s (%zu of %zu failed)", score.text,
                                                   (*e)->failed, (*e)->data->run_count)
                                       : su_format(arena, "%s", score.text);
            t->has_failed |= (*e)->failed > 0;
            t->experiments++;
        }
    }
    return 2 * (t->rows - 1) <= t->experiments;
}

static const char *cell_at(const table *t, size_t row, int column) {
    return t->cells[row][column] ? t->cells[row][column] : "";
}

static void write_markdown(su_report *report, const table *t) {
    su_arena *arena = &report->arena;
    for (size_t row = 0; row < t->rows; row++) {
        for (int column = 0; column < MAX_COLUMNS; column++) {
            const char *cell = cell_at(t, row, column);
            if (t->cells[0][column])
                su_print(report, "| %s ",
                         row == 0 || column < t->name_column ? su_markdown_text(arena, cell)
                         : column == t->name_column          ? su_markdown_name(arena, cell)
                                                             : cell);
        }
        for (int column = 0, ruled = 0; row == 0 && column < MAX_COLUMNS; column++)
            if (t->cells[0][column])
                su_print(report, "%s| %s ", ruled++ ? "" : "|\n",
                         column <= t->name_column ? "---" : "--:");
        su_print(report, "|\n");
    }
    su_print(report, "\n");
}

static void write_plain(su_text *summary, const table *t) {
    size_t widths[MAX_COLUMNS] = {0};
    for (size_t row = 0; row < t->rows; row++)
        for (int column = 0; column < MAX_COLUMNS; column++)
            widths[column] = SU_MAX(widths[column], su_text_width(cell_at(t, row, column)));
    for (size_t row = 0; row < t->rows; row++) {
        for (int column = 0; column < MAX_COLUMNS; column++) {
            const char *cell = cell_at(t, row, column);
            const int padding = (int)(widths[column] - su_text_width(cell));
            const int before = column <= t->name_column ? 0 : padding;
            if (t->cells[0][column])
                su_text_printf(summary, "  %*s%s%*s", before, "", cell, padding - before, "");
        }
        su_text_append(summary, "\n", 1);
    }
}

static table make_table(su_report *report, bool is_spread) {
    table t = {su_arena_scratch(&report->arena, 1 + report->all.count, sizeof *t.cells), .rows = 1};
    if (t.cells && !is_spread)
        stack_tasks(&t, report);
    else if (t.cells && !spread_tasks(&t, report))
        t.cells = NULL;
    return t;
}

void su_write_headline(su_report *report, su_text *summary) {
    const size_t tasks = report->tasks.count;
    table t = {0};
    if (tasks > MAX_STACKED_TASKS && tasks <= MAX_TASKS)
        t = make_table(report, true);
    if (!t.cells)
        t = make_table(report, false);
    if (!t.cells || tasks == 0)
        return;
    static const char *const spreads[] = {
        "", ", with its 95% interval", ", with the range of the runs",
        ", with its 95% interval in brackets, or the range of too few runs in parentheses"};
    const char *spread = spreads[t.has_interval + 2 * t.has_range];
    const char *cut =
        t.experiments == report->all.count
            ? ""
            : su_format(&report->arena, " These are %zu of %zu experiments%s.", t.experiments,
                        report->all.count,
                        tasks > MAX_TASKS ? "" : ": the best, and each method's best");
    write_markdown(report, &t);
    su_print(report,
             "A *run* trains one controller, which is then tested on starts that training never "
             "saw (*held out*); higher is better. The *typical* score is the mean of the middle "
             "half of the runs (IQM)%s. %s*Beat* means that luck is an unlikely explanation.%s\n\n",
             spread,
             t.has_failed ? "It can hide *failed* runs, which got less than halfway from no "
                            "learning to the best typical score. "
                          : "",
             cut);
    if (!summary)
        return;
    if (tasks == 1)
        su_text_printf(summary, "Trained on %s\n", report->tasks.items->key);
    write_plain(summary, &t);
    su_text_printf(summary, "\nThe interquartile mean of held-out scores%s.%s\n", spread, cut);
}
