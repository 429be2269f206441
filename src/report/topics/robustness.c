// How trained policies score as one setting of the test varies.
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "report/figures/bands.h"
#include "report/topics/topics.h"
#include "report/verdict.h"

// The markers of more would hide the line.
enum { MANY_VALUES = 24 };

// The values of one setting that any of some entries was scored at.
typedef struct {
    const char *setting;
    const char **values;
    size_t count;
} range;

typedef struct {
    range *items;
    size_t count;
} ranges;

// Each setting's values, as the keys of an object in an object.
static json_t *collect_values(su_arena *arena, const su_group *entries) {
    json_t *settings = json_object();
    for (size_t i = 0; i < entries->count; i++)
        for (size_t j = 0; j < entries->members[i]->data->robustness_count; j++) {
            const su_variation *v = &entries->members[i]->data->robustness[j];
            if (!json_object_get(settings, v->setting))
                json_object_set_new(settings, v->setting, json_object());
            arena->failed |= json_object_set_new(json_object_get(settings, v->setting), v->value,
                                                 json_null()) != 0;
        }
    return settings;
}

// In the configs' order.
static ranges find_ranges(su_arena *arena, const su_group *entries) {
    json_t *settings = collect_values(arena, entries), *values, *unused;
    ranges found = {SU_SCRATCH(arena, range, json_object_size(settings)), 0};
    const char *setting, *value;
    json_object_foreach (settings, setting, values) {
        range r = {su_format(arena, "%s", setting),
                   SU_SCRATCH(arena, const char *, json_object_size(values)), 0};
        if (!found.items || !r.values)
            break;
        json_object_foreach (values, value, unused)
            r.values[r.count++] = su_format(arena, "%s", value);
        found.items[found.count++] = r;
    }
    json_decref(settings);
    return found;
}

static double score_at(const su_run_result *run, const char *setting, const char *value) {
    return su_run_measure(run, su_robustness_name(setting, value).text);
}

// Numbers stand at their values, and anything else side by side. Fills `places`, [values].
static su_axis axis_of(su_arena *arena, double *places, const range *r) {
    su_axis axis = {.title = r->setting}, span = {0};

    bool are_numbers = true;
    for (size_t i = 0; i < r->count; i++)
        are_numbers &= su_parse_real(&places[i], r->values[i]);
    for (size_t i = 0; i < r->count; i++) {
        places[i] = are_numbers ? places[i] : (double)i;
        su_axis_include(&span, places[i]);
    }
    // Values that were chosen by factors have their median nearer the geometric middle.
    double *copy = su_arena_copy(arena, places, r->count * sizeof *places);
    const double median = copy ? su_quantile(copy, r->count, 0.5) : NAN;
    if (!are_numbers) {
        axis.names = r->values;
        axis.name_count = r->count;
    } else if (span.low > 0 && span.high >= 8 * span.low &&
               median < (sqrt(span.low * span.high) + (span.low + span.high) / 2) / 2) {
        axis = (su_axis){su_format(arena, "%s (log scale)", r->setting), .scale = SU_LOG};
    }
    return axis;
}

static int leftmost_first(const void *a, const void *b) {
    const su_point *p = a, *q = b;
    return (p->x > q->x) - (p->x < q->x);
}

static su_line line_over(su_arena *arena, const su_actor *actor, const range *r,
                         const double *places) {
    const su_experiment_results *data = actor->entry->data;
    su_point *points = SU_SCRATCH(arena, su_point, r->count);
    double *scores = SU_SCRATCH(arena, double, data->run_count);
    su_line line = {actor->name, actor->style, r->count > MANY_VALUES ? SU_CURVE : SU_MARKED,
                    points, 0};
    if (!points || !scores)
        return line;
    for (size_t v = 0; v < r->count; v++) {
        for (size_t i = 0; i < data->run_count; i++)
            scores[i] = score_at(&data->runs[i], r->setting, r->values[v]);
        points[line.count] = su_typical_point(places[v], scores, data->run_count);
        line.count += !isnan(points[line.count].y);
    }
    qsort(points, line.count, sizeof *points, leftmost_first);
    return line;
}

// Where a task's setting stands in the test itself.
static su_rule rule_of(const su_entry *entry, const char *setting) {
    static const char prefix[] = "task.";
    const su_experiment_results *data = entry->data;
    const char *text =
        strncmp(setting, prefix, strlen(prefix)) == 0
            ? su_pair_find(data->task_settings, data->task_setting_count, setting + strlen(prefix))
            : NULL;
    double value;
    return text && su_parse_real(&value, text) ? (su_rule){"as tested", value} : (su_rule){0};
}

static size_t chart_robustness(su_chart *charts, su_report *report, const su_cast *cast) {
    su_arena *arena = &report->arena;
    const ranges found = find_ranges(arena, cast->task);
    su_chart *chart = charts;
    for (size_t i = 0; i < SU_MIN(found.count, SU_CHARTS_A_TASK); i++) {
        const range *r = &found.items[i];
        double *places = SU_SCRATCH(arena, double, r->count);
        if (!places)
            break;
        chart->x = axis_of(arena, places, r);
        chart->at_x = chart->x.names ? (su_rule){0} : rule_of(cast->actors->entry, r->setting);
        chart->y.title = su_format(arena, "held-out %s", cast->actors->entry->data->score_name);
        chart->heading = report->tasks.count > 1 ? cast->task->key : NULL;
        for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++)
            su_add_line(chart, line_over(arena, actor, r, places));
        chart += chart->line_count > 0;
    }
    return (size_t)(chart - charts);
}

typedef struct {
    const su_experiment_results *data;
    const char *setting;
    bool worst; // of the values; otherwise their mean
} summary;

// A score that is not a number comes of a failed episode, and ranks last.
static double summarise(const su_run_result *run, const void *context) {
    const summary *s = context;
    double sum = 0, lowest = INFINITY, count = 0;
    for (size_t i = 0; i < s->data->robustness_count; i++)
        if (strcmp(s->data->robustness[i].setting, s->setting) == 0) {
            const double score =
                fmax(score_at(run, s->setting, s->data->robustness[i].value), -INFINITY);
            sum += score;
            lowest = fmin(lowest, score);
            count++;
        }
    return s->worst ? lowest : sum / count;
}

// Entries are compared only if they were scored at the same values.
static const char *values_key(su_arena *arena, const su_entry *entry, const void *setting) {
    const su_experiment_results *data = entry->data;
    su_text key = {0};
    for (const su_variation *v = data->robustness; v < data->robustness + data->robustness_count;
         v++)
        if (strcmp(v->setting, setting) == 0)
            su_text_printf(&key, "%s%s", key.length ? ", " : "", v->value);
    return key.length ? su_keep_text(arena, &key) : NULL;
}

static void write_range(su_report *report, const su_group *task, const su_group *entries,
                        const char *setting) {
    su_arena *arena = &report->arena;
    const summary mean = {entries->members[0]->data, setting, false};
    const summary worst = {mean.data, setting, true};
    const char *metric = su_format(arena, "robustness/%s", setting);
    const su_family *family =
        entries->count > 1 ? su_judge(report, entries, metric, summarise, &mean) : NULL;
    su_print(report, "**%s**, with %s at %s.", su_markdown_text(arena, task->key),
             su_markdown_name(arena, setting), su_markdown_text(arena, entries->key));
    if (family)
        su_print(report, " On the mean over these: %s", su_family_sentence(report, family));
    su_print(report, "\n\n");
    const bool folded = entries->count > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "Every experiment");
    su_table_head(&report->page, "Experiment|>As tested|>Mean over the values|>At its worst value");
    for (size_t i = 0; i < entries->count; i++) {
        const su_entry *entry = entries->members[i];
        su_scores means = {.entry = entry}, worsts = {.entry = entry};
        su_collect_scores(&means, arena, summarise, &mean);
        su_collect_scores(&worsts, arena, summarise, &worst);
        su_print(report, "| %s | %s | %s | %s |\n", entry->short_name,
                 su_typical_text(arena, entry->test), su_typical_text(arena, &means),
                 su_typical_text(arena, &worsts));
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
}

void su_write_robustness(su_report *report) {
    if (find_ranges(&report->arena, &report->all).count == 0)
        return;
    su_print(report, "## Robustness\n\n");
    const char *caption =
        su_format(&report->arena,
                  "The final policies on the test starts, with one setting changed and no further "
                  "training. A line is the IQM of the runs, and the band is %s.",
                  su_band_words(report));
    su_show_charts(report, &(su_figure_plan){"robustness", "Robustness", caption, chart_robustness,
                                             .shares_y = true});
    for (size_t t = 0; t < report->tasks.count; t++) {
        const su_group *task = &report->tasks.items[t];
        const ranges found = find_ranges(&report->arena, task);
        for (const range *r = found.items; r < found.items + found.count; r++) {
            const su_groups alike = su_group_by(&report->arena, task, values_key, r->setting);
            for (size_t i = 0; i < alike.count; i++)
                write_range(report, task, &alike.items[i], r->setting);
        }
    }
}
