#include "cli/eval_print.h"

#include <inttypes.h>
#include <stdio.h>

#include "config/config.h"
#include "core/numeric.h"
#include "core/words.h"

static json_t *number_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

// A plug-in's metric may have any name, so only a built-in one also stands among the other keys.
static json_t *with_scores(json_t *object, const su_assessment *a) {
    const su_evaluation *e = &a->scores;
    json_t *metrics = json_object();
    json_t *scores = json_pack(
        "{so so so so sI sI sI sI sI}", "mean", number_or_null(e->mean), "sd",
        number_or_null(e->sd), "worst", number_or_null(e->worst), "best", number_or_null(e->best),
        "terminated", (json_int_t)e->terminated, "truncated",
        (json_int_t)(e->episodes - e->terminated - e->failed), "failed", (json_int_t)e->failed,
        "worst_episode", (json_int_t)e->worst_episode, "best_episode", (json_int_t)e->best_episode);
    for (size_t i = 0; i < a->metric_count; i++) {
        json_object_set_new(metrics, a->metrics[i].name, number_or_null(a->metrics[i].value));
        if (a->declared[i]->task)
            json_object_set_new(scores, a->metrics[i].name, number_or_null(a->metrics[i].value));
    }
    json_object_set_new(scores, "metrics", metrics);
    json_object_update_new(object, scores);
    return object;
}

// A number where it is one. Text that is not UTF-8 becomes null.
static json_t *value_of(const char *text) {
    double number;
    json_t *value = su_parse_real(&number, text) ? json_real(number) : json_string(text);
    return value ? value : json_null();
}

bool su_eval_print_json(const su_scored_policy *s, su_arena *arena, su_error *error) {
    const su_task_type *type = s->task->type;
    json_t *line =
        json_pack("{ss sI sI ss}", "task", type->name, "episodes", (json_int_t)s->exam.episodes,
                  "seed", (json_int_t)s->exam.seed, "score", type->score_name);
    json_t *conditions = json_object(), *robustness = json_array();
    size_t count;
    const su_pair *pairs = su_task_conditions(&count, arena, s->task);
    for (size_t i = 0; pairs && i < count; i++)
        json_object_set_new(conditions, pairs[i].key, value_of(pairs[i].value));
    for (size_t i = 0; i < s->change_count; i++) {
        json_t *change = json_pack("{ss so}", "setting", s->changes[i].key, "value",
                                   value_of(s->changes[i].value));
        json_array_append_new(robustness, with_scores(change, &s->results[1 + i]));
    }
    json_object_update_new(
        with_scores(line, s->results),
        json_pack("{so so so so?}", "settings",
                  su_settings_json(json_object(), type->settings, s->task->settings), "conditions",
                  conditions, "robustness", robustness, "policy", json_string(s->path)));
    const bool printed =
        json_dumpf(line, stdout, 0) == 0 || su_fail_errno(error, "cannot write the output");
    putchar('\n');
    json_decref(line);
    return printed;
}

static double standard_error(const su_evaluation *e) {
    return e->sd / sqrt((double)e->episodes);
}

// Five digits, or as many as it takes to show the spread.
static su_word score_word(double score, const su_evaluation *e) {
    const double needed = e->sd > 0 ? ceil(log10(fabs(score) / e->sd)) + 2 : 0;
    su_word word = {"n/a"};
    if (isfinite(score))
        snprintf(word.text, sizeof word.text, "%.*g", (int)SU_CLAMP(needed, 5, 12), score);
    return word;
}

static void add_failures(su_table *table, const su_assessment *a) {
    const su_evaluation *e = &a->scores;
    const char *cause = su_fault_words(a->fault);
    su_table_row(table, "failed\t%s of %s: %s", su_grouped((double)e->failed).text,
                 su_counted((double)e->episodes, "episode").text,
                 cause ? cause : "the score is not finite");
    su_table_row(table, "first to fail\tepisode %" PRId64, e->worst_episode);
}

static void add_scores(su_table *table, const su_assessment *a) {
    const su_evaluation *e = &a->scores;
    su_table_row(table, "mean\t%s", score_word(e->mean, e).text);
    if (e->episodes > 1) {
        su_table_row(table, "standard error\t%.2g", standard_error(e));
        su_table_row(table, "standard deviation\t%.4g", e->sd);
        su_table_row(table, "worst, best\t%s, %s (episodes %" PRId64 " and %" PRId64 ")",
                     score_word(e->worst, e).text, score_word(e->best, e).text, e->worst_episode,
                     e->best_episode);
    }
    su_table_row(table, "ended by the task\t%s of %s", su_grouped((double)e->terminated).text,
                 su_counted((double)e->episodes, "episode").text);
    for (size_t i = 0; i < a->metric_count; i++) {
        if (a->declared[i]->held_steps)
            su_table_row(table, "%s\t%.4g%% of the episodes", a->metrics[i].name,
                         100 * a->metrics[i].value);
        else
            su_table_row(table, "%s\t%.5g", a->metrics[i].name, a->metrics[i].value);
    }
}

static void print_exam(su_exam exam) {
    printf("over %s, greedy, from test seed %" PRIu64 "\n",
           su_counted((double)exam.episodes, "held-out episode").text, exam.seed);
}

void su_eval_print_text(const su_scored_policy *s) {
    printf("%s: %s ", s->label, s->task->type->score_name);
    print_exam(s->exam);
    su_table table = {0};
    (s->results->scores.failed ? add_failures : add_scores)(&table, s->results);
    su_table_print(&table, "  ");
}

void su_eval_add_rows(su_table *table, const su_scored_policy *s) {
    if (!table->rows.length)
        su_table_row(table, "%s", "policy and task\tmean\tstandard error\tworst\tbest\tfailed");
    su_table_row(table, "%s", s->path);
    for (size_t i = 0; i <= s->change_count; i++) {
        const su_evaluation *e = &s->results[i].scores;
        su_word spread = {"n/a"};
        if (!e->failed && e->episodes > 1)
            snprintf(spread.text, sizeof spread.text, "%.2g", standard_error(e));
        if (i == 0)
            su_text_printf(&table->rows, "  %s", s->label);
        else
            su_text_printf(&table->rows, "    %s=%s", s->changes[i - 1].key,
                           s->changes[i - 1].value);
        su_table_row(table, "\t%s\t%s\t%s\t%s\t%" PRId64, score_word(e->mean, e).text, spread.text,
                     score_word(e->worst, e).text, score_word(e->best, e).text, e->failed);
    }
}

void su_eval_print_table(su_table *table, su_exam exam) {
    printf("Scores ");
    print_exam(exam);
    su_table_print(table, "");
}
