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

static bool check_claim(const su_study *study, const su_claim *claim, su_error *error) {
    const su_node *worse = su_node_get(claim->node, "worse");
    if (!check_name(study, su_node_get(claim->node, "better"), true, error) ||
        !check_name(study, worse, true, error))
        return false;
    if (strcmp(claim->better, claim->worse) == 0)
        return su_node_fail(error, worse, "expected another than '%.64s'", claim->better);
    return count_cells(study, claim->better) == count_cells(study, claim->worse) ||
           su_node_fail(error, claim->node,
                        "'better' has %zu experiments and 'worse' has %zu; they must have the "
                        "same number",
                        count_cells(study, claim->better), count_cells(study, claim->worse));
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
    for (size_t i = 0; i < p->figure_count; i++)
        if (!check_name(study, su_node_get(p->figures[i].node, "experiment"), false, error))
            return false;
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
    if (json_is_object(json_object_get(study->report, "published")))
        json_object_set_new(study->report, "published",
                            json_pack("[O]", json_object_get(study->report, "published")));
    return study->report || !section || su_fail_memory(error);
}
