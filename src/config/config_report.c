// Holds the `report:` section to the study, so that no claim is found untestable after training.
#include "config/config_parts.h"
#include "config/report_settings.h"
#include "core/suggest.h"

static bool is_called(const su_experiment *cell, const char *name) {
    return strcmp(cell->name, name) == 0 || strcmp(cell->group, name) == 0;
}

static size_t count_cells(const su_study *study, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < study->experiment_count; i++)
        count += is_called(&study->experiments[i], name);
    return count;
}

// `node` may be NULL.
static bool check_name(const su_study *study, const su_node *node, bool may_be_sweep,
                       su_error *error) {
    const char *first_cell = NULL;
    for (size_t i = 0; node && i < study->experiment_count; i++) {
        const su_experiment *cell = &study->experiments[i];
        if (strcmp(cell->name, node->text) == 0)
            return true;
        if (!first_cell && is_called(cell, node->text))
            first_cell = cell->name;
    }
    if (!node || first_cell)
        return !node || may_be_sweep ||
               su_node_fail(error, node, "'%.64s' is a sweep; name one cell, such as '%s'",
                            node->text, first_cell);
    su_suggestion suggestion = {.typed = node->text};
    for (size_t i = 0; i < study->experiment_count; i++) {
        su_suggestion_offer(&suggestion, study->experiments[i].name);
        if (may_be_sweep)
            su_suggestion_offer(&suggestion, study->experiments[i].group);
    }
    return su_node_fail(error, node, "there is no experiment '%.128s'%s", node->text,
                        su_suggestion_hint(&suggestion).text);
}

static bool check_task(const su_study *study, const char *name, const su_node *node,
                       su_error *error) {
    su_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < study->experiment_count; i++) {
        const char *task = study->experiments[i].task->type->name;
        if (su_same_name(task, name))
            return true;
        su_suggestion_offer(&suggestion, task);
    }
    return su_node_fail(error, node, "no experiment trains on '%.64s'%s", name,
                        su_suggestion_hint(&suggestion).text);
}

static const su_task_metric *declared_metric(const su_task *task, const char *name) {
    for (int i = 0; i < task->type->metric_count; i++)
        if (strcmp(task->type->metrics[i].name, name) == 0)
            return &task->type->metrics[i];
    return NULL;
}

// `others` are the further names that the key takes.
static bool check_metric(const su_study *study, const char *name, const char *experiments,
                         const char *const *others, const su_node *node, su_error *error) {
    static const char *const general[] = {"train_score", "test_score", "best_score", NULL};
    if (su_index_of(name, general) >= 0 || su_index_of(name, others) >= 0)
        return true;
    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_task *task = study->experiments[i].task;
        if (!is_called(&study->experiments[i], experiments) || declared_metric(task, name))
            continue;
        su_suggestion suggestion = {.typed = name};
        for (const char *const *known = general; *known; known++)
            su_suggestion_offer(&suggestion, *known);
        for (int m = 0; m < task->type->metric_count; m++)
            su_suggestion_offer(&suggestion, task->type->metrics[m].name);
        for (; *others; others++)
            su_suggestion_offer(&suggestion, *others);
        return su_node_fail(error, su_node_get(node, "metric"), "%s has no metric '%.64s'%s",
                            task->type->name, name, su_suggestion_advice(&suggestion).text);
    }
    return true;
}

// What makes the metric mean something else for the two, or NULL.
static const char *difference(const su_experiment *a, const su_experiment *b, const char *metric) {
    const su_task_metric *ours = declared_metric(a->task, metric),
                         *theirs = declared_metric(b->task, metric);
    const bool in_training = strcmp(metric, "train_score") == 0, on_plant = ours && ours->task;
    if (on_plant ? !theirs || !theirs->task || strcmp(ours->task, theirs->task) != 0
                 : strcmp(a->task->type->name, b->task->type->name) != 0 ||
                       strcmp(a->task->build.text, b->task->build.text) != 0)
        return "task";
    if (in_training && !a->algorithm->learner != !b->algorithm->learner)
        return "what a training score is";
    for (const su_setting *s = a->task->type->settings; s->name; s++) {
        const su_setting *other = su_setting_find(b->task->type->settings, s->name, NULL);
        const bool bears = on_plant ? s->role == SU_PHYSICS
                                    : s->role != (in_training ? SU_TEST_ONLY : SU_TRAINING_ONLY);
        if (bears && (!other || strcmp(su_setting_text(s, a->task->settings).text,
                                       su_setting_text(other, b->task->settings).text) != 0))
            return s->name;
    }
    return NULL;
}

// The runs of a sweep's cells are pooled, so all on both sides must be measured alike.
static bool check_testable(const su_study *study, const su_claim *claim, su_error *error) {
    const su_experiment *first = study->experiments;
    while (!is_called(first, claim->better))
        first++;
    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_experiment *cell = &study->experiments[i];
        if (!is_called(cell, claim->better) && !is_called(cell, claim->worse))
            continue;
        const char *cause = difference(first, cell, claim->metric);
        if (cause)
            return su_node_fail(
                error, claim->node,
                "it cannot be tested on %s, since '%.200s' and '%.200s' differ in %s",
                claim->metric, first->name, cell->name, cause);
    }
    return true;
}

static bool check_claim(const su_study *study, const su_claim *claim, su_error *error) {
    const su_node *worse = su_node_get(claim->node, "worse");
    if (!check_name(study, su_node_get(claim->node, "better"), true, error) ||
        !check_name(study, worse, true, error))
        return false;
    if (strcmp(claim->better, claim->worse) == 0)
        return su_node_fail(error, worse, "expected another than '%.64s'", claim->better);
    const size_t better = count_cells(study, claim->better),
                 others = count_cells(study, claim->worse);
    if (better != others)
        return su_node_fail(error, claim->node,
                            "'better' has %zu experiments and 'worse' has %zu; they must have the "
                            "same number",
                            better, others);
    static const char *const none[] = {NULL};
    return check_metric(study, claim->metric, claim->better, none, claim->node, error) &&
           check_metric(study, claim->metric, claim->worse, none, claim->node, error) &&
           check_testable(study, claim, error);
}

static bool check_claims(const su_study *study, const su_claim *claims, size_t count,
                         su_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!check_claim(study, &claims[i], error))
            return false;
    return true;
}

static bool is_method(const su_study *study, const char *name) {
    for (size_t i = 0; i < study->experiment_count; i++)
        if (strcmp(study->experiments[i].method, name) == 0)
            return true;
    return false;
}

static bool check_contest(const su_study *study, const su_contest *contest, su_error *error) {
    const su_node *between = su_node_get(contest->node, "between");
    for (size_t i = 0; i < contest->count; i++) {
        const su_node *name = between->kind == SU_NODE_LIST ? &between->items[i] : between;
        if (!is_method(study, name->text) && !check_name(study, name, true, error))
            return false;
    }
    return contest->count > 1 ||
           (contest->count == 1 && count_cells(study, *contest->between) > 1) ||
           su_node_fail(error, between, "a contest needs at least two experiments");
}

static bool check_publication(const su_study *study, const su_publication *p, su_error *error) {
    static const char *const costs[] = {"seconds", "milestone", NULL};
    for (size_t i = 0; i < p->figure_count; i++) {
        const su_published_figure *figure = &p->figures[i];
        if (!check_name(study, su_node_get(figure->node, "experiment"), false, error) ||
            !check_metric(study, figure->metric, figure->experiment, costs, figure->node, error))
            return false;
    }
    for (const su_leaderboard *board = p->leaderboards;
         board && board < p->leaderboards + p->leaderboard_count; board++)
        if (!check_task(study, board->task, su_node_get(board->node, "task"), error))
            return false;
    return check_claims(study, p->claims, p->claim_count, error);
}

bool su_config_read_report(su_study *study, su_arena *scratch, const su_node *section,
                           su_error *error) {
    su_report_settings s;
    if (!su_report_settings_read(&s, scratch, section, error) ||
        !check_name(study, su_node_get(section, "baseline"), false, error) ||
        !check_name(study, su_node_get(section, "showcase"), false, error) ||
        !check_claims(study, s.claims, s.claim_count, error))
        return false;
    for (size_t i = 0; i < s.target_count; i++)
        if (!check_task(study, s.targets[i].name, &su_node_get(section, "targets")->items[i],
                        error))
            return false;
    for (size_t i = 0; i < s.contest_count; i++)
        if (!check_contest(study, &s.contests[i], error))
            return false;
    for (size_t i = 0; i < s.publication_count; i++)
        if (!check_publication(study, &s.published[i], error))
            return false;
    study->report = section ? su_node_json(section) : NULL;
    return study->report || !section || su_fail_memory(error);
}
