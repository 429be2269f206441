// What the algorithms did: how often they updated, and the curves that they logged.
#include <string.h>

#include "core/numeric.h"
#include "report/figures/bands.h"
#include "report/topics/topics.h"

// With fewer, selection has had little time to act, and the result says more about the budget than
// about the method.
enum { FEW_GENERATIONS = 25, MAX_NAMED = 4 };

// Values that span this factor get a logarithmic axis.
static const double WIDE_SPAN = 100;

// Of the runs that recorded it; NaN if none did.
static double median_updates(su_arena *arena, const su_entry *entry) {
    double *updates = SU_SCRATCH(arena, double, entry->data->run_count);
    size_t count = 0;
    for (size_t i = 0; updates && i < entry->data->run_count; i++) {
        updates[count] = su_run_measure(&entry->data->runs[i], SU_UPDATES);
        count += entry->data->runs[i].status == SU_RUN_OK && isfinite(updates[count]);
    }
    return count ? round(su_quantile(updates, count, 0.5)) : NAN;
}

static void caution_of_few_generations(su_report *report, const double *updates) {
    su_text *cautions = &report->cautions;
    size_t count = 0, named = 0;
    for (size_t i = 0; i < report->all.count; i++)
        count += report->all.members[i]->data->evolved && updates[i] < FEW_GENERATIONS;
    if (count == 0)
        return;
    su_text_printf(cautions, "- **Few generations**: ");
    for (size_t i = 0; i < report->all.count && named < MAX_NAMED; i++)
        if (report->all.members[i]->data->evolved && updates[i] < FEW_GENERATIONS)
            su_text_printf(cautions, "%s%s made %.0f", su_list_joint(named++, count),
                           report->all.members[i]->name, updates[i]);
    if (count > named)
        su_text_printf(cautions, ", and %zu more made under %d", count - named, FEW_GENERATIONS);
    su_text_printf(cautions, ". That is too few for evolution to show what it can do.\n");
}

// The chart of this name, which is begun if there is none yet and there is room.
static su_chart *chart_named(su_chart *charts, size_t *count, const char *name) {
    for (size_t i = 0; i < *count; i++)
        if (strcmp(charts[i].heading, name) == 0)
            return &charts[i];
    if (*count == SU_CHARTS_A_TASK)
        return NULL;
    charts[*count].heading = name;
    return &charts[(*count)++];
}

static su_scale scale_for(const su_chart *chart) {
    su_axis values = {0};
    for (const su_line *line = chart->lines; line < chart->lines + chart->line_count; line++)
        for (size_t i = 0; i < line->count; i++)
            su_axis_include(&values, line->points[i].y);
    return values.low > 0 && values.high > WIDE_SPAN * values.low ? SU_LOG : SU_LINEAR;
}

static size_t chart_diagnostics(su_chart *charts, su_report *report, const su_cast *cast) {
    size_t count = 0;
    for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++) {
        const su_experiment_results *data = actor->entry->data;
        const su_run_result *run = data->runs, *end = data->runs + data->run_count;
        while (run < end && run->status != SU_RUN_OK)
            run++;
        for (size_t i = 0; run < end && i < run->curve_count; i++) {
            const char *name = run->curves[i].name;
            su_chart *chart = su_is_diagnostic(name) ? chart_named(charts, &count, name) : NULL;
            if (chart)
                su_add_line(chart, su_band_of(&report->arena, actor, name));
        }
    }
    for (su_chart *chart = charts; chart < charts + count; chart++) {
        chart->x = su_effort_axis(report, chart, "environment steps", false);
        chart->y.scale = scale_for(chart);
    }
    return count;
}

void su_write_diagnostics(su_report *report) {
    double *updates = SU_SCRATCH(&report->arena, double, report->all.count);
    size_t known = 0;
    for (size_t i = 0; updates && i < report->all.count; i++) {
        updates[i] = median_updates(&report->arena, report->all.members[i]);
        known += !isnan(updates[i]);
    }
    if (known == 0)
        return;
    caution_of_few_generations(report, updates);
    su_print(report, "## Diagnostics\n\n");
    su_fold_begin(&report->page, true, "Updates and generations of the median run");
    su_table_head(&report->page, "Experiment|>Made|>Steps for each");
    const su_cast *casts = su_cast_tasks(report);
    for (size_t t = 0; casts && t < report->tasks.count; t++)
        for (size_t i = 0; i < casts[t].count; i++) {
            const su_entry *entry = casts[t].actors[i].entry;
            const double made = updates[entry->index];
            if (made > 0)
                su_print(report, "| %s | %s | %s |\n", entry->name,
                         su_counted(made, entry->data->evolved ? "generation" : "update").text,
                         su_amount_word(entry->steps / made).text);
        }
    su_print(report, "\n");
    su_fold_end(&report->page, true);
    const char *caption = su_format(&report->arena,
                                    "What each algorithm logged, in its own units. A line is the "
                                    "IQM of the runs, and the band is %s.",
                                    su_band_words(report));
    su_show_charts(report,
                   &(su_figure_plan){"diagnostics", "The algorithms' own curves", caption,
                                     chart_diagnostics, .one_a_task = true, .folded = true});
}
