// Every score of every experiment.
#include <math.h>
#include <string.h>

#include "report/figures/figures.h"
#include "report/sections.h"

static void print_held_out(su_report *report, const su_group *order) {
    su_table_head(&report->page, "Experiment|>Runs|>Failed|>Collapsed|>Held-out IQM|>Best|>Worst|"
                                 ">Mean|>SD|>Median");
    for (su_entry **e = order->members; e < order->members + order->count; e++) {
        const su_scores *test = (*e)->test;
        const su_description *about = &test->about;
        su_print(report, "| %s | %zu | %zu | %zu | %s | %s | %s | %s | %s | %s |\n",
                 (*e)->short_name, (*e)->data->run_count, (*e)->failed, (*e)->collapsed,
                 su_typical_text(&report->arena, test), su_word_in(test, about->best).text,
                 su_word_in(test, about->worst).text, su_word_in(test, about->mean).text,
                 su_score_word(about->sd).text, su_word_in(test, about->median).text);
    }
    su_print(report, "\n");
}

// The entries share a task, and so their metrics. One that repeats test_score is left out.
static void print_other_metrics(su_report *report, const su_group *order) {
    su_arena *arena = &report->arena;
    const su_entry *first = order->members[0];
    const char **metrics = SU_SCRATCH(arena, const char *, first->score_count);
    size_t count = 0;
    su_text titles = {0};
    for (size_t i = 1; metrics && i < first->score_count; i++) {
        const su_scores *scores = &first->scores[i];
        bool is_shown = false;
        for (size_t j = 0; j < order->count; j++)
            is_shown |= su_scores_of(order->members[j], scores->metric)->count > 0;
        if (!is_shown || strcmp(scores->key, first->test_key) == 0)
            continue;
        metrics[count++] = scores->metric;
        const char *title = strcmp(scores->metric, SU_TRAIN) ? scores->title : "training score";
        su_text_printf(&titles, "| %s ", su_markdown_text(arena, title));
    }
    const char *head = su_keep_text(arena, &titles);
    if (count == 0)
        return;
    su_print(report, "| Experiment %s|\n| --- |", head);
    for (size_t i = 0; i < count; i++)
        su_print(report, " --: |");
    for (su_entry **e = order->members; e < order->members + order->count; e++) {
        su_print(report, "\n| %s |", (*e)->short_name);
        for (size_t i = 0; i < count; i++)
            su_print(report, " %s |", su_typical_text(arena, su_scores_of(*e, metrics[i])));
    }
    su_print(report, "\n\n");
}

void su_write_scores(su_report *report) {
    su_arena *arena = &report->arena;
    su_print(report, "## Scores\n\n");
    su_show_final_scores(report);
    su_print(report, "A learner's training score is the mean of its last 100 episodes, while it "
                     "still explores, and evolution's is the best fitness that it ever saw. All "
                     "other scores are greedy. [summary.csv](summary.csv) has them at full "
                     "precision, and [summary.tex](summary.tex) for a paper.\n\n");
    for (size_t i = 0; i < report->tasks.count; i++) {
        const su_group order = su_by_standing(arena, &report->tasks.items[i]);
        const su_entry *first = order.members[0];
        su_fold_begin(&report->page, true,
                      su_format(arena, "Every score on %s", su_html_text(arena, order.key)));
        if (first->top > first->floor)
            su_print(report,
                     "A run failed below %s, and collapsed if it ended %s below its best "
                     "policy.\n\n",
                     su_fine_word((first->floor + first->top) / 2, first->top - first->floor).text,
                     su_score_word((first->top - first->floor) / 4).text);
        print_held_out(report, &order);
        print_other_metrics(report, &order);
        su_fold_end(&report->page, true);
    }
}
