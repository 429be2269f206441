// Writes a study back as a config. Defaults are spelled out, so that it outlives changes to them.
#include "config/config_parts.h"

// The functions here return NULL when memory runs out, and jansson refuses to insert that.
static json_t *unless_failed(json_t *value, int status) {
    if (status == 0)
        return value;
    json_decref(value);
    return NULL;
}

static json_t *widths_json(const su_widths *widths) {
    json_t *list = json_array();
    int status = 0;
    for (int i = 0; i < widths->count; i++)
        status |= json_array_append_new(list, json_integer(widths->width[i]));
    return unless_failed(list, status);
}

static json_t *setting_json(const su_setting *setting, const void *values) {
    const void *field = (const char *)values + setting->offset;
    switch (setting->type) {
    case SU_SETTING_COUNT:
        return json_integer(*(const int *)field);
    case SU_SETTING_REAL:
        return json_real(*(const double *)field);
    case SU_SETTING_FLAG:
        return json_boolean(*(const bool *)field);
    case SU_SETTING_CHOICE:
        return json_string(setting->choices[*(const int *)field]);
    case SU_SETTING_TEXT:
        return json_string(field);
    default:
        return widths_json(field);
    }
}

json_t *su_settings_json(json_t *map, const su_setting *table, const void *values) {
    int status = 0;
    for (const su_setting *setting = table; setting->name; setting++)
        status |= json_object_set_new(map, setting->name, setting_json(setting, values));
    return unless_failed(map, status);
}

// Takes the value at a dotted key out of the map.
static json_t *take(json_t *map, const char *key) {
    const size_t length = json_object_get(map, key) ? strlen(key) : strcspn(key, ".");
    json_t *entry = json_object_getn(map, key, length);
    json_t *value = key[length] ? take(entry, key + length + 1) : json_incref(entry);
    if (!key[length] || json_object_size(entry) == 0)
        json_object_deln(map, key, length);
    return value;
}

// A swept task is its source alone, and its settings stay beside the sweep.
static json_t *take_task(json_t *grid, const su_task *task) {
    const su_pair source = su_task_source(task);
    json_t *value = take(json_object_get(grid, "task"), source.key);
    return strcmp(source.key, "name") == 0 ? value : json_pack("{so}", source.key, value);
}

// A grid of this one cell.
static json_t *cell_json(const su_experiment *cell, int default_runs) {
    json_t *grid = json_pack("{so ss s{sI} si ss*}", "task", su_config_task_json(cell->task),
                             "algorithm", cell->algorithm->name, "budget",
                             su_budget_keys[cell->budget.unit], (json_int_t)cell->budget.amount,
                             "runs", cell->runs, "start_from", cell->start_from_path);
    grid = su_settings_json(grid, cell->algorithm->settings, cell->settings);
    int status = 0;
    if (cell->as_written)
        status |= json_object_update_new(grid, json_deep_copy(cell->as_written));
    if (cell->tuning)
        status |= json_object_set_new(grid, "tune", su_tuning_json(cell->tuning));
    if (cell->swept_count) {
        json_t *sweep = json_object();
        for (const su_pair *pair = cell->swept; pair < cell->swept + cell->swept_count; pair++)
            status |= json_object_set_new(sweep, pair->key,
                                          json_pack("[o]", strcmp(pair->key, "task") == 0
                                                               ? take_task(grid, cell->task)
                                                               : take(grid, pair->key)));
        status |= json_object_set_new(grid, "sweep", sweep);
    }
    if (cell->runs == default_runs)
        json_object_del(grid, "runs");
    return unless_failed(grid, status);
}

// Whether `next` is `grid` but for one further value of `key`. The keys before it must have one
// value, or joining the two would change the order of the cells.
static bool continues(json_t *grid, json_t *next, const char *key) {
    json_t *sweep = json_object_get(grid, "sweep"), *next_sweep = json_object_get(next, "sweep");
    const char *name;
    json_t *value;
    bool before_key = true;
    json_object_foreach (sweep, name, value) {
        if (strcmp(name, key) == 0)
            before_key = false;
        else if ((before_key && json_array_size(value) > 1) ||
                 !json_equal(value, json_object_get(next_sweep, name)))
            return false;
    }
    json_object_foreach (grid, name, value) {
        if (value != sweep && !json_equal(value, json_object_get(next, name)))
            return false;
    }
    return json_object_size(grid) == json_object_size(next);
}

static json_t *axis_of(json_t *grid, const char *key) {
    return json_object_get(json_object_get(grid, "sweep"), key);
}

// Replaces the list by one in which neighbours that differ only in `key` are one grid.
static json_t *join_along(json_t *grids, const char *key) {
    json_t *joined = json_array(), *last = NULL;
    int status = grids ? 0 : -1;
    for (size_t i = 0; status == 0 && i < json_array_size(grids); i++) {
        json_t *next = json_array_get(grids, i);
        if (last && continues(last, next, key)) {
            status = json_array_extend(axis_of(last, key), axis_of(next, key));
        } else {
            status = json_array_append(joined, next);
            last = next;
        }
    }
    json_decref(grids);
    return unless_failed(joined, status);
}

// One grid where that can say it all. A sweep over algorithms, whose settings differ, is a list.
static json_t *entry_json(const su_experiment *cells, size_t count, int default_runs) {
    json_t *grids = json_array();
    int status = 0;
    for (size_t i = 0; i < count; i++)
        status |= json_array_append_new(grids, cell_json(&cells[i], default_runs));
    grids = unless_failed(grids, status);
    for (size_t axis = cells->swept_count; axis-- > 0;)
        grids = join_along(grids, cells->swept[axis].key);
    json_t *entry = json_incref(json_array_size(grids) == 1 ? json_array_get(grids, 0) : grids);
    json_decref(grids);
    return entry;
}

static json_t *experiments_json(const su_study *study, int default_runs) {
    json_t *entries = json_object();
    int status = 0;
    const su_experiment *end = study->experiments + study->experiment_count;
    for (const su_experiment *first = study->experiments, *next = first; first < end;
         first = next) {
        while (next < end && strcmp(next->group, first->group) == 0)
            next++;
        status |= json_object_set_new(entries, first->group,
                                      entry_json(first, (size_t)(next - first), default_runs));
    }
    return unless_failed(entries, status);
}

static json_t *count_unless_auto(int count) {
    return count == SU_AUTO ? NULL : json_integer(count);
}

void su_study_write(su_text *yaml, const su_study *study) {
    const locale_t host_locale = su_use_c_locale();
    const int runs = study->experiments[0].runs;
    json_t *test = json_pack("{sI si sO*}", "seed", (json_int_t)study->test.seed, "episodes",
                             study->test.episodes, "conditions", study->test.as_written);
    json_t *validation =
        json_pack("{so* so*}", "points", count_unless_auto(study->validation.points), "episodes",
                  count_unless_auto(study->validation.episodes));
    json_t *config =
        json_pack("{ss sI si so so so sO*}", "title", study->title, "seed", (json_int_t)study->seed,
                  "runs", runs, "test", test, "validation", validation, "experiments",
                  experiments_json(study, runs), "report", study->report);
    if (json_object_size(json_object_get(config, "validation")) == 0)
        json_object_del(config, "validation");
    su_yaml_write(yaml, config);
    json_decref(config);
    uselocale(host_locale);
}
