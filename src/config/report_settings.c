#include "config/report_settings.h"

#include <string.h>

#include "core/suggest.h"
#include "store/run_result.h"

typedef enum {
    TEXT,
    LINK,
    NUMBER,
    FLAG,
    CHOICE,
    EXPERIMENT,
    EXPERIMENTS, // one, or a whole sweep
    MAP,
} field_type;

typedef struct field field;

// A map's keys, ending with one that has no name, and what they cannot say alone.
typedef struct {
    const field *fields;
    bool (*check)(const json_t *map, const su_node *node, const su_study *study, su_error *error);
} schema;

struct field {
    const char *key;
    field_type type;
    bool required;
    size_t most; // of a list, where one item may stand without brackets; 0 for a single value
    const char *const *choices;
    const schema *map;
};

enum { MAX_KEYS = 12, MAX_ITEMS = 1000 };

static size_t count_cells(const su_study *study, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < study->experiment_count; i++)
        count += strcmp(study->experiments[i].name, name) == 0 ||
                 strcmp(study->experiments[i].group, name) == 0;
    return count;
}

static const char *text_of(const json_t *map, const char *key) {
    return json_string_value(json_object_get(map, key));
}

static bool check_figure(const json_t *map, const su_node *node, const su_study *study,
                         su_error *error) {
    (void)study;
    static const char *const numbers[] = {"best", "worst", "mean", "median", "value"};
    size_t given = 0;
    for (size_t i = 0; i < SU_COUNT_OF(numbers); i++)
        given += json_object_get(map, numbers[i]) != NULL;
    if (!given || (given > 1 && json_object_get(map, "value")))
        return su_node_fail(error, node,
                            "expected either 'value', for a single run, or some of 'best', "
                            "'worst', 'mean' and 'median'");
    const char *metric = text_of(map, "metric");
    const bool is_milestone = strcmp(metric, "milestone") == 0;
    if ((is_milestone || strcmp(metric, "seconds") == 0) && !json_object_get(map, "value"))
        return su_node_fail(error, node, "'metric: %s' takes a 'value'", metric);
    return is_milestone == (json_object_get(map, "score") != NULL) ||
           su_node_fail(error, node, "'metric: milestone' and 'score' go together");
}

static bool check_claim(const json_t *map, const su_node *node, const su_study *study,
                        su_error *error) {
    const char *better = text_of(map, "better"), *worse = text_of(map, "worse");
    if (strcmp(better, worse) == 0)
        return su_node_fail(error, su_node_get(node, "worse"), "expected another than '%.64s'",
                            better);
    return count_cells(study, better) == count_cells(study, worse) ||
           su_node_fail(error, node,
                        "'better' has %zu experiments and 'worse' has %zu; they must "
                        "have the same number",
                        count_cells(study, better), count_cells(study, worse));
}

static const char *const figure_metrics[] = {
    "train_score", "test_score",   "return_100", "height_100", "height_rest",
    "peak_height", "held_upright", "seconds",    "milestone",  NULL};
static const char *const published_tests[] = {"rank-sum", "signed-rank-on-summaries", NULL};

static const field figure_fields[] = {
    {"experiment", EXPERIMENT, .required = true},
    {"metric", CHOICE, .required = true, .choices = figure_metrics},
    {"score", .type = NUMBER},
    {"best", .type = NUMBER},
    {"worst", .type = NUMBER},
    {"mean", .type = NUMBER},
    {"median", .type = NUMBER},
    {"value", .type = NUMBER},
    {"label", .type = TEXT},
    {0},
};

static const field claim_fields[] = {
    {"claim", TEXT, .required = true},
    {"better", EXPERIMENTS, .required = true},
    {"worse", EXPERIMENTS, .required = true},
    {"metric", CHOICE, .choices = su_metric_names},
    {"test", CHOICE, .choices = published_tests},
    {"reported", .type = TEXT},
    {0},
};
static const schema claim = {claim_fields, check_claim};

static const field standing_fields[] = {
    {"name", TEXT, .required = true},
    {"score", NUMBER, .required = true},
    {"spread", .type = NUMBER},
    {0},
};

static bool check_leaderboard(const json_t *map, const su_node *node, const su_study *study,
                              su_error *error) {
    su_suggestion suggestion = {.typed = text_of(map, "task")};
    for (size_t i = 0; i < study->experiment_count; i++) {
        const char *task = study->experiments[i].task->type->name;
        if (su_same_name(task, suggestion.typed))
            return true;
        su_suggestion_offer(&suggestion, task);
    }
    return su_node_fail(error, su_node_get(node, "task"), "no experiment trains on '%.64s'%s",
                        suggestion.typed, su_suggestion_hint(&suggestion).text);
}

static const field leaderboard_fields[] = {
    {"title", TEXT, .required = true},
    {"task", TEXT, .required = true},
    {"cautions", TEXT, .most = MAX_ITEMS},
    {"entries", MAP, true, MAX_ITEMS, .map = &(const schema){standing_fields, NULL}},
    {0},
};

static const field source_fields[] = {
    {"name", TEXT, .required = true},
    {"citation", TEXT, .required = true},
    {"url", .type = LINK},
    {"runs", .type = NUMBER},
    {"notes", TEXT, .most = MAX_ITEMS},
    {"figures", MAP, .most = MAX_ITEMS, .map = &(const schema){figure_fields, check_figure}},
    {"claims", MAP, .most = MAX_ITEMS, .map = &claim},
    {"leaderboards", MAP, .most = MAX_ITEMS,
     .map = &(const schema){leaderboard_fields, check_leaderboard}},
    {0},
};

static const field section_fields[] = {
    {"notes", TEXT, .most = MAX_ITEMS},
    {"baseline", .type = EXPERIMENT},
    {"showcase", .type = EXPERIMENT},
    {"log_axis", .type = FLAG},
    {"milestones", NUMBER, .most = SU_MAX_MILESTONES},
    {"claims", MAP, .most = MAX_ITEMS, .map = &claim},
    {"published", MAP, .most = MAX_ITEMS, .map = &(const schema){source_fields, NULL}},
    {0},
};

static bool check_experiment(const su_node *node, field_type type, const su_study *study,
                             su_error *error) {
    const char *first_cell = NULL;
    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_experiment *experiment = &study->experiments[i];
        if (strcmp(experiment->name, node->text) == 0)
            return true;
        if (!first_cell && strcmp(experiment->group, node->text) == 0)
            first_cell = experiment->name;
    }
    if (first_cell)
        return type == EXPERIMENTS ||
               su_node_fail(error, node, "'%.64s' is a sweep; name one cell, such as '%s'",
                            node->text, first_cell);
    su_suggestion suggestion = {.typed = node->text};
    for (size_t i = 0; i < study->experiment_count; i++) {
        su_suggestion_offer(&suggestion, study->experiments[i].name);
        if (type == EXPERIMENTS)
            su_suggestion_offer(&suggestion, study->experiments[i].group);
    }
    return su_node_fail(error, node, "there is no experiment '%.128s'%s", node->text,
                        su_suggestion_hint(&suggestion).text);
}

static bool check_text(const su_node *node, field_type type, const su_study *study,
                       su_error *error) {
    if (!su_node_expect(node, SU_NODE_SCALAR, error))
        return false;
    if (type == LINK)
        return strncmp(node->text, "https://", 8) == 0 || strncmp(node->text, "http://", 7) == 0 ||
               su_node_fail(error, node,
                            "expected an address that begins with https:// or http://");
    return type == TEXT || check_experiment(node, type, study, error);
}

static json_t *made(json_t *value, su_error *error) {
    if (!value)
        su_fail_memory(error);
    return value;
}

static json_t *read_map(const su_node *node, const schema *map, const su_study *study,
                        su_error *error);

static json_t *read_value(const su_node *node, const field *f, const su_study *study,
                          su_error *error) {
    double number;
    bool flag;
    int choice;
    switch (f->type) {
    case MAP:
        return read_map(node, f->map, study, error);
    case NUMBER:
        return su_node_real(&number, node, error) ? made(json_real(number), error) : NULL;
    case FLAG:
        return su_node_setting(&flag, &(su_setting){.type = SU_SETTING_FLAG}, node, error)
                   ? json_boolean(flag)
                   : NULL;
    case CHOICE:
        return su_node_setting(&choice,
                               &(su_setting){.type = SU_SETTING_CHOICE, .choices = f->choices},
                               node, error)
                   ? made(json_string(f->choices[choice]), error)
                   : NULL;
    default:
        return check_text(node, f->type, study, error) ? made(json_string(node->text), error)
                                                       : NULL;
    }
}

static json_t *read_list(const su_node *node, const field *f, const su_study *study,
                         su_error *error) {
    const su_node *items = node->kind == SU_NODE_LIST ? node->items : node;
    const size_t count = node->kind == SU_NODE_LIST ? node->count : 1;
    if (count > f->most) {
        su_node_fail(error, node, "expected at most %zu items, got %zu", f->most, count);
        return NULL;
    }
    json_t *list = made(json_array(), error);
    for (size_t i = 0; list && i < count; i++) {
        json_t *item = read_value(&items[i], f, study, error);
        if (!item || (json_array_append_new(list, item) != 0 && !su_fail_memory(error))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static bool read_field(json_t *object, const su_node *map, const field *f, const su_study *study,
                       su_error *error) {
    const su_node *node =
        f->required ? su_node_require(map, f->key, error) : su_node_get(map, f->key);
    if (!node)
        return !f->required;
    json_t *value = (f->most ? read_list : read_value)(node, f, study, error);
    return value && (json_object_set_new(object, f->key, value) == 0 || su_fail_memory(error));
}

static json_t *read_map(const su_node *node, const schema *map, const su_study *study,
                        su_error *error) {
    const char *keys[MAX_KEYS] = {0};
    for (size_t i = 0; map->fields[i].key; i++)
        keys[i] = map->fields[i].key;
    if (!su_node_check_keys(node, keys, error))
        return NULL;
    json_t *object = made(json_object(), error);
    bool read = object;
    for (const field *f = map->fields; read && f->key; f++)
        read = read_field(object, node, f, study, error);
    if (read && (!map->check || map->check(object, node, study, error)))
        return object;
    json_decref(object);
    return NULL;
}

json_t *su_report_settings_read(const su_node *section, const su_study *study, su_error *error) {
    return read_map(section, &(schema){section_fields, NULL}, study, error);
}
