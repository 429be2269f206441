// How long runs take to reach a score. One that never does is slower than any that does.
#include "core/numeric.h"
#include "core/suggest.h"
#include "report/figures/bands.h"
#include "report/topics/topics.h"
#include "report/verdict.h"
#include "stats/survival.h"

double su_target_of(const su_group *task) {
    for (size_t i = 0; i < task->count; i++) {
        const su_entry *entry = task->members[i];
        for (size_t j = 0; j < entry->asked->target_count; j++)
            if (su_same_name(entry->asked->targets[j].name, entry->data->task))
                return entry->asked->targets[j].value;
    }
    return NAN;
}

typedef enum { IN_STEPS, IN_SECONDS, IN_EPISODES } measure;

// Episodes are for the training score, and the others for the validation score.
static double time_to_reach(const su_run_result *run, double score, measure unit) {
    const su_curve curve = su_run_curve(run, unit == IN_EPISODES ? SU_TRAIN : SU_VALIDATION);
    const su_curve clock = su_run_curve(run, SU_SECONDS);
    for (size_t i = 0; run->status == SU_RUN_OK && i < curve.count; i++)
        if (curve.points[i].score >= score)
            return unit == IN_EPISODES ? (double)curve.points[i].episodes
                   : unit == IN_STEPS  ? (double)curve.points[i].steps
                   : i < clock.count   ? clock.points[i].score
                                       : run->seconds;
    return INFINITY;
}

double su_episodes_to_reach(const su_run_result *run, double score) {
    return time_to_reach(run, score, IN_EPISODES);
}

typedef struct {
    su_sample times;
    size_t reached;
} arrivals;

static arrivals arrivals_of(su_arena *arena, const su_entry *entry, double score, measure unit) {
    double *times = SU_SCRATCH(arena, double, entry->data->run_count);
    arrivals found = {{times, times ? entry->data->run_count : 0}, 0};
    for (size_t i = 0; i < found.times.count; i++) {
        times[i] = time_to_reach(&entry->data->runs[i], score, unit);
        found.reached += isfinite(times[i]) != 0;
    }
    su_sort(times, found.times.count);
    return found;
}

static su_word time_word(double time) {
    return isinf(time) ? (su_word){"never"} : su_amount_word(time);
}

// "40k [20k, never]", or with a range, "40k (20k to 80k)"
static void print_median(su_report *report, arrivals found) {
    const su_estimate median = su_median_time(found.times.sorted, found.times.count);
    su_print(report, " %s", time_word(median.value).text);
    if (median.interval.low < median.interval.high)
        su_print(report, median.interval.is_range ? " (%s to %s)" : " [%s, %s]",
                 time_word(median.interval.low).text, time_word(median.interval.high).text);
    su_print(report, " |");
}

// The longest of its runs' validation curves.
static su_curve longest_curve(const su_entry *entry) {
    su_curve longest = {0};
    for (size_t i = 0; i < entry->data->run_count; i++) {
        const su_curve curve = su_run_curve(&entry->data->runs[i], SU_VALIDATION);
        longest = curve.count > longest.count ? curve : longest;
    }
    return longest;
}

static const char *validated_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->validation_key;
}

static const char *unvalidated_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return !entry->validation_key && entry->test->count ? "" : NULL;
}

// A longer budget, or more frequent validation, gives a run more chances without making it faster.
// So a race is judged only at the step counts that all its runs were validated at.
typedef struct {
    double target;
    double *steps;
    size_t count;
} race;

// A run that has ended keeps its last score, as long as another of its experiment goes on.
static bool is_validated_at(const su_entry *entry, double steps) {
    const su_experiment_results *data = entry->data;
    bool any = false;
    for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++) {
        const su_curve curve = su_run_curve(run, SU_VALIDATION);
        const su_curve_point *point = su_point_at(curve, steps);
        if (point && (double)point->steps == steps)
            any = true;
        else if (run->status == SU_RUN_OK && point != &curve.points[curve.count - 1])
            return false;
    }
    return any;
}

static race race_of(su_arena *arena, const su_group *entries, double target) {
    const su_curve first = longest_curve(entries->members[0]);
    race r = {target, SU_SCRATCH(arena, double, first.count), 0};
    for (size_t point = 0; r.steps && point < first.count; point++) {
        r.steps[r.count] = (double)first.points[point].steps;
        bool is_shared = true;
        for (size_t i = 0; is_shared && i < entries->count; i++)
            is_shared = is_validated_at(entries->members[i], r.steps[r.count]);
        r.count += is_shared;
    }
    return r;
}

static double earliness(const su_run_result *run, const void *context) {
    const race *r = context;
    const su_curve curve = su_run_curve(run, SU_VALIDATION);
    for (size_t i = 0; run->status == SU_RUN_OK && i < r->count; i++) {
        const su_curve_point *point = su_point_at(curve, r->steps[i]);
        if (point && point->score >= r->target)
            return -r->steps[i];
    }
    return -INFINITY;
}

static void judge_race(su_report *report, const su_group *entries, double target) {
    const race r = race_of(&report->arena, entries, target);
    if (entries->count < 2 || r.count == 0)
        return;
    const su_family *family = su_judge(report, entries, "steps_to_target", earliness, &r);
    if (family)
        su_print(report, " By the %s that all share, up to %s steps: %s",
                 su_counted((double)r.count, "validation").text,
                 su_amount_word(r.steps[r.count - 1]).text,
                 family->members[0]->count ? su_family_sentence(report, family)
                                           : "no run reaches it.");
}

static void print_target_row(su_report *report, const su_entry *entry, double target) {
    const arrivals steps = arrivals_of(&report->arena, entry, target, IN_STEPS);
    size_t stayed = 0;
    for (size_t i = 0; i < entry->data->run_count; i++)
        stayed += su_run_measure(&entry->data->runs[i], SU_FINAL_VALIDATION) >= target;
    su_print(report, "| %s | %s | %zu of %zu | %zu |", entry->short_name,
             su_amount_word(entry->steps).text, steps.reached, steps.times.count, stayed);
    print_median(report, steps);
    print_median(report, arrivals_of(&report->arena, entry, target, IN_SECONDS));
    su_print(report, "\n");
}

static void write_race(su_report *report, const su_group *task, const su_group *entries) {
    const double target = su_target_of(task);
    su_print(report, "**%s**, to a validation %s of %s.",
             su_markdown_text(&report->arena, task->key),
             su_markdown_text(&report->arena, task->members[0]->data->score_name),
             su_real_text(target).text);
    judge_race(report, entries, target);
    su_print(report, "\n\n");
    const bool folded = entries->count > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "Every experiment");
    su_table_head(&report->page, "Experiment|>Steps trained|>Runs that reach it|>And end there|"
                                 ">Median steps|>Median seconds");
    for (size_t i = 0; i < entries->count; i++)
        print_target_row(report, entries->members[i], target);
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
}

static size_t chart_arrivals(su_chart *chart, su_report *report, const su_cast *cast) {
    const double target = su_target_of(cast->task);
    for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++) {
        const su_curve curve = longest_curve(actor->entry);
        if (isnan(target) || !actor->entry->validation_key)
            continue;
        const arrivals found = arrivals_of(&report->arena, actor->entry, target, IN_STEPS);
        su_point *points = SU_SCRATCH(&report->arena, su_point, found.reached + 2);
        if (!points)
            continue;
        points[0].x = (double)curve.points[0].steps;
        for (size_t i = 0; i < found.reached; i++)
            points[i + 1] = (su_point){.x = found.times.sorted[i],
                                       .y = (double)(i + 1) / (double)found.times.count};
        points[found.reached + 1] = points[found.reached];
        points[found.reached + 1].x =
            fmax(points[found.reached].x, (double)curve.points[curve.count - 1].steps);
        su_add_line(chart,
                    (su_line){actor->name, actor->style, SU_STAIRS, points, found.reached + 2});
    }
    chart->heading = cast->task->key;
    chart->x = su_effort_axis(report, chart, "environment steps", false);
    chart->y = (su_axis){"runs at the target", .scale = SU_SHARE};
    return chart->line_count > 0;
}

void su_write_targets(su_report *report) {
    bool any = false;
    for (size_t t = 0; t < report->tasks.count; t++) {
        const su_group *task = &report->tasks.items[t];
        if (isnan(su_target_of(task)))
            continue;
        const su_groups races = su_group_by(&report->arena, task, validated_key, NULL);
        const su_groups left_out = su_group_by(&report->arena, task, unvalidated_key, NULL);
        if (left_out.count)
            su_text_printf(
                &report->cautions,
                "- The target on %s is not shown for %s, where runs were not validated.\n",
                su_markdown_text(&report->arena, task->key),
                su_names_of(&report->arena, left_out.items));
        for (size_t i = 0; i < races.count; i++, any = true) {
            if (!any)
                su_print(report,
                         "## Steps to a target\n\nA run reaches the target at the first validation "
                         "that scores as much, so times are only as fine as the validations. The "
                         "medians count runs that never reach it. Square brackets hold a 95%% "
                         "interval, and round ones the range.\n\n");
            write_race(report, task, &races.items[i]);
        }
    }
    const su_figure_plan plan = {"targets", "Runs that have reached the target",
                                 "The share of runs that have reached the target by each step.",
                                 .chart = chart_arrivals};
    if (any)
        su_show_charts(report, &plan);
}

// A milestone that is meant for another task is passed by every run with its first episode.
static bool is_milestone_of(const su_group *task, double score) {
    for (size_t i = 0; i < task->count; i++)
        for (size_t run = 0; run < task->members[i]->data->run_count; run++) {
            const su_curve curve = su_run_curve(&task->members[i]->data->runs[run], SU_TRAIN);
            if (curve.count && curve.points[0].score < score)
                return true;
        }
    return false;
}

static void print_milestone(su_report *report, const su_entry *entry, double score) {
    const arrivals found = arrivals_of(&report->arena, entry, score, IN_EPISODES);
    if (entry->is_outside || found.times.count == 0)
        return;
    su_print(report, "| %s | %s | %zu of %zu | %s | %s |\n", entry->name, su_real_text(score).text,
             found.reached, found.times.count,
             su_episode_word(su_median(found.times.sorted, found.times.count)).text,
             su_episode_word(found.times.sorted[0]).text);
}

void su_write_milestones(su_report *report) {
    const su_report_settings *settings = NULL;
    for (size_t i = report->all.count; i-- > 0;)
        if (report->all.members[i]->asked->milestone_count)
            settings = report->all.members[i]->asked;
    if (!settings)
        return;
    su_fold_begin(&report->page, true, "Milestones");
    su_print(report, "The episode at which the training score first reaches each level. For a "
                     "learner that score is the mean of its last 100 episodes, so it lags behind "
                     "single episodes. The median counts runs that never get there.\n\n");
    su_table_head(&report->page, "Experiment|>Level|>Runs that reach it|>Median episode|>Earliest");
    for (size_t t = 0; t < report->tasks.count; t++)
        for (size_t m = 0; m < settings->milestone_count; m++) {
            const su_group *task = &report->tasks.items[t];
            const size_t rows = is_milestone_of(task, settings->milestones[m]) ? task->count : 0;
            for (size_t i = 0; i < rows; i++)
                print_milestone(report, task->members[i], settings->milestones[m]);
        }
    su_print(report, "\n");
    su_fold_end(&report->page, true);
}
