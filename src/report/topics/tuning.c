// What the searches of tuned experiments cost, and what they found.
#include <string.h>

#include "core/csv.h"
#include "core/numeric.h"
#include "report/figures/bands.h"
#include "report/topics/topics.h"

// A winner within this share of its range from an end is at the edge. Costs within this factor are
// equal.
static const double EDGE = 0.05, EQUAL_COSTS = 1.25;

typedef struct {
    double runs, steps, seconds;
} cost;

static cost cost_of(const su_entry *entry) {
    const su_tuning_results *tuning = &entry->data->tuning;
    cost sum = {0};
    for (size_t i = 0; i < tuning->trial_count; i++) {
        sum.runs += tuning->trials[i].runs;
        sum.steps += (double)tuning->trials[i].steps;
        sum.seconds += tuning->trials[i].seconds;
    }
    return sum;
}

static const char *value_in(const su_trial_results *trial, const char *setting) {
    const char *value = su_pair_find(trial->settings, trial->setting_count, setting);
    return value ? value : "";
}

static const char *tuned_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->data->tuning.trial_count ? "tuned" : NULL;
}

// Every setting that any of them searched, each once, as the keys of an object.
static json_t *searched_settings(su_arena *arena, const su_group *tuned) {
    json_t *settings = json_object();
    for (size_t i = 0; i < tuned->count; i++) {
        const su_tuning_results *tuning = &tuned->members[i]->data->tuning;
        for (size_t j = 0; j < tuning->space_count; j++)
            arena->failed |=
                json_object_set_new(settings, tuning->space[j].setting, json_null()) != 0;
    }
    return settings;
}

// A number is written bare, since a field of text that begins with a minus sign gets an apostrophe.
static void append_value(su_text *csv, const char *value) {
    double number;
    su_text_printf(csv, ",");
    if (su_parse_real(&number, value))
        su_text_printf(csv, "%s", su_real_text(number).text);
    else
        su_csv_field(csv, value);
}

static void write_csv(su_report *report, const su_group *tuned) {
    json_t *settings = searched_settings(&report->arena, tuned), *unused;
    const char *setting;
    su_text csv = {0};
    su_text_printf(&csv, "experiment,trial,runs,steps,seconds,score,winner,defaults");
    json_object_foreach (settings, setting, unused)
        append_value(&csv, setting);
    for (size_t i = 0; i < tuned->count; i++) {
        const su_tuning_results *tuning = &tuned->members[i]->data->tuning;
        for (int t = 0; t < (int)tuning->trial_count; t++) {
            const su_trial_results *trial = &tuning->trials[t];
            su_text_printf(&csv, "\n");
            su_csv_field(&csv, tuned->members[i]->label);
            su_text_printf(
                &csv, ",%d,%d,%lld,%.6g,%s,%s,%s", t, trial->runs, (long long)trial->steps,
                trial->seconds, isfinite(trial->score) ? su_real_text(trial->score).text : "",
                t == tuning->winner ? "true" : "false", t == tuning->defaults ? "true" : "false");
            json_object_foreach (settings, setting, unused)
                append_value(&csv, value_in(trial, setting));
        }
    }
    su_text_printf(&csv, "\n");
    su_write_table(report, "tuning.csv", &csv);
    su_text_free(&csv);
    json_decref(settings);
}

// How the searches on one task compare. Equal runs give methods an equal chance to be tuned well,
// but take more steps where the budget is longer.
typedef enum { ALONE, EQUAL, STEPS_DIFFER, RUNS_DIFFER } balance;

// An experiment that was not tuned at all had no runs.
static balance weigh_costs(su_report *report, const su_group *task) {
    const su_entry *most = NULL, *least = NULL;
    su_axis steps = {0};
    size_t count = 0;
    for (size_t i = 0; i < task->count; i++) {
        const su_entry *entry = task->members[i];
        if (entry->is_outside ||
            (entry->data->tuning.trial_count && entry->data->tuning.winner < 0))
            continue;
        const cost spent = cost_of(entry);
        most = most && cost_of(most).runs >= spent.runs ? most : entry;
        least = least && cost_of(least).runs <= spent.runs ? least : entry;
        su_axis_include(&steps, spent.steps);
        count++;
    }
    if (count < 2 || steps.high == 0)
        return ALONE;
    const double many = cost_of(most).runs, few = cost_of(least).runs;
    if (many <= EQUAL_COSTS * few)
        return steps.high <= EQUAL_COSTS * steps.low ? EQUAL : STEPS_DIFFER;
    su_text_printf(
        &report->cautions, "- **Tuning costs differ** on %s: the search of %s had %s, and %s %s.\n",
        su_markdown_text(&report->arena, task->key), most->short_name, su_counted(many, "run").text,
        least->short_name, few > 0 ? su_format(&report->arena, "had %.0f", few) : "was not tuned");
    return RUNS_DIFFER;
}

// -1 at the low edge, 1 at the high one, and 0 inside or where the setting can go no further.
static int edge_of(const su_searched_range *range, const char *text) {
    su_axis axis = {
        .scale = range->is_log ? SU_LOG : SU_LINEAR, .low = range->low, .high = range->high};
    double value, choice;
    // Three or more numbers to choose from are a range too.
    for (size_t i = 0; range->choice_count >= 3 && i < range->choice_count; i++) {
        if (!su_parse_real(&choice, range->choices[i]))
            return 0;
        su_axis_include(&axis, choice);
    }
    if (!(axis.low < axis.high) || !su_parse_real(&value, text))
        return 0;
    const double share = su_axis_share(&axis, value), margin = range->choice_count ? 0 : EDGE;
    return (share >= 1 - margin && !range->high_is_limit) -
           (share <= margin && !range->low_is_limit);
}

// Returns how many of them are at an edge.
static int print_winning_settings(su_report *report, const su_tuning_results *tuning) {
    int edges = 0;
    for (size_t i = 0; tuning->winner >= 0 && i < tuning->space_count; i++) {
        const su_searched_range *range = &tuning->space[i];
        const char *value = value_in(&tuning->trials[tuning->winner], range->setting);
        static const char *const remarks[] = {" (**low edge**)", "", " (**high edge**)"};
        const int edge = edge_of(range, value);
        su_print(report, "%s%s%s", i ? ", " : "",
                 su_markdown_name(&report->arena,
                                  su_format(&report->arena, "%s: %s", range->setting, value)),
                 remarks[1 + edge]);
        edges += edge != 0;
    }
    return edges;
}

static void write_winners(su_report *report, const su_group *tuned) {
    su_group at_edge = {.members = SU_SCRATCH(&report->arena, su_entry *, tuned->count)};
    const bool folded = tuned->count > SU_MAX_OPEN_ROWS / 3;
    su_fold_begin(&report->page, folded, "The winning settings");
    su_table_head(&report->page, "Experiment|>Trial|Winning settings");
    for (size_t i = 0; i < tuned->count; i++) {
        const su_entry *entry = tuned->members[i];
        const su_tuning_results *tuning = &entry->data->tuning;
        su_print(report, "| %s | %s | ", entry->name,
                 tuning->winner < 0                   ? "none yet"
                 : tuning->winner == tuning->defaults ? "the defaults"
                                                      : su_grouped(tuning->winner).text);
        if (print_winning_settings(report, tuning) && at_edge.members)
            at_edge.members[at_edge.count++] = tuned->members[i];
        su_print(report, " |\n");
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
    if (at_edge.count)
        su_text_printf(&report->cautions,
                       "- A tuned setting is **at the edge of its range** for %s. A wider range "
                       "might do better.\n",
                       su_names_of(&report->arena, &at_edge));
}

static double final_validation(const su_run_result *run, const void *context) {
    (void)context;
    return su_run_measure(run, SU_FINAL_VALIDATION);
}

static void write_costs(su_report *report, const su_group *tuned) {
    su_arena *arena = &report->arena;
    const bool folded = tuned->count > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "Every search");
    su_table_head(&report->page,
                  "Experiment|>Trials|>Runs|>Steps|>Seconds|>Defaults, in the search|"
                  ">Winner, in the search|>Confirmed, validation|>Confirmed, held out");
    for (size_t i = 0; i < tuned->count; i++) {
        const su_entry *entry = tuned->members[i];
        const su_tuning_results *tuning = &entry->data->tuning;
        const cost spent = cost_of(entry);
        su_print(report, "| %s | %zu | %s | %s | %s |", entry->name, tuning->trial_count,
                 su_grouped(spent.runs).text, su_amount_word(spent.steps).text,
                 su_amount_word(spent.seconds).text);
        const int shown[] = {tuning->defaults, tuning->winner};
        for (size_t j = 0; j < SU_COUNT_OF(shown); j++)
            su_print(
                report, " %s |",
                su_word_in(entry->test, shown[j] < 0 ? NAN : tuning->trials[shown[j]].score).text);
        su_scores confirmed = {.entry = entry};
        su_collect_scores(&confirmed, arena, final_validation, NULL);
        su_print(report, " %s | %s |\n", su_word_in(entry->test, confirmed.about.iqm).text,
                 su_typical_text(arena, entry->test));
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
}

static double place_of(const su_searched_range *range, const char *text) {
    double value;
    for (size_t i = 0; i < range->choice_count; i++)
        if (strcmp(range->choices[i], text) == 0)
            return (double)i;
    return !range->choice_count && su_parse_real(&value, text) ? value : NAN;
}

typedef enum { WINNER, DEFAULTS, PROMOTED, DROPPED } fate;

// `fewest` is the runs of the trials that were dropped first.
static fate fate_of(const su_tuning_results *tuning, int trial, int fewest) {
    return trial == tuning->winner               ? WINNER
           : trial == tuning->defaults           ? DEFAULTS
           : tuning->trials[trial].runs > fewest ? PROMOTED
                                                 : DROPPED;
}

static su_chart chart_setting(su_arena *arena, const su_entry *entry,
                              const su_searched_range *range) {
    const su_tuning_results *tuning = &entry->data->tuning;
    su_chart chart = {.x = {range->setting, range->is_log ? SU_LOG : SU_LINEAR,
                            range->choice_count ? range->choices : NULL,
                            .name_count = range->choice_count},
                      .y = {.title = su_format(arena, "validation %s", entry->data->score_name)}};
    su_axis_include(&chart.x, range->low);
    su_axis_include(&chart.x, range->high);
    int fewest = tuning->trials->runs;
    for (size_t i = 0; i < tuning->trial_count; i++)
        fewest = SU_MIN(fewest, tuning->trials[i].runs);
    static const su_line kinds[] = {
        [WINNER] = {"the winner", SU_VERMILION, .shape = SU_MARKERS},
        [DEFAULTS] = {"the defaults", SU_BLACK, .shape = SU_MARKERS},
        [PROMOTED] = {"given more runs", SU_BLUE, .shape = SU_MARKERS},
        [DROPPED] = {"dropped first", SU_SKY_BLUE, .shape = SU_SCATTER}};
    for (size_t kind = 0; kind < SU_COUNT_OF(kinds); kind++) {
        su_point *points = SU_SCRATCH(arena, su_point, tuning->trial_count);
        su_line line = kinds[kind];
        for (size_t i = 0; points && i < tuning->trial_count; i++)
            if (fate_of(tuning, (int)i, fewest) == kind)
                points[line.count++] =
                    (su_point){.x = place_of(range, value_in(&tuning->trials[i], range->setting)),
                               .y = tuning->trials[i].score};
        line.points = points;
        su_add_line(&chart, line);
    }
    return chart;
}

static void show_search(su_report *report, const su_entry *entry) {
    su_arena *arena = &report->arena;
    const su_tuning_results *tuning = &entry->data->tuning;
    su_chart *charts = SU_SCRATCH(arena, su_chart, tuning->space_count);
    if (!charts || tuning->space_count == 0)
        return;
    for (size_t i = 0; i < tuning->space_count; i++)
        charts[i] = chart_setting(arena, entry, &tuning->space[i]);
    su_figure figure = {"tuning", entry->label,
                        .title = su_format(arena, "The search of %s", entry->label)};
    su_draw_charts(&figure, NULL, charts, tuning->space_count, (su_grid){4, 160, .shares_y = true});
    su_print(report, "**%s**\n\n", entry->name);
    su_show_figure(
        report, &figure,
        "Each trial's score against each of its settings, while the others vary too. A trial with "
        "fewer runs has a noisier score, and one whose runs failed has no dot.");
}

void su_write_tuning(su_report *report) {
    const su_groups found = su_group_by(&report->arena, &report->all, tuned_key, NULL);
    if (found.count == 0)
        return;
    const su_group *tuned = found.items;
    write_csv(report, tuned);
    static const char *const balances[] = {
        [ALONE] = "",
        [EQUAL] = "On each task, the searches cost about the same. ",
        [STEPS_DIFFER] = ("On each task, the searches had about equally many runs, but **their "
                          "steps differ**, as the budgets do. "),
        [RUNS_DIFFER] = "**The searches differ in cost.** "};
    balance worst = ALONE;
    for (size_t t = 0; t < report->tasks.count; t++) {
        const balance here = weigh_costs(report, &report->tasks.items[t]);
        worst = SU_MAX(worst, here);
    }
    su_print(
        report,
        "## Tuning\n\n%sA search scores its trials on validation starts. Its winner was picked "
        "from many, so that score is partly luck. The confirmed scores are from fresh runs, and "
        "only those enter the rest of this report.\n\n",
        balances[worst]);
    write_costs(report, tuned);
    write_winners(report, tuned);
    su_fold_begin(&report->page, tuned->count > 2, "How the score depends on each setting");
    for (size_t i = 0; i < tuned->count; i++)
        show_search(report, tuned->members[i]);
    su_fold_end(&report->page, tuned->count > 2);
}
