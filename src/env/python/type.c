// From a worker's description of an environment to a task.
#include "env/python.h"

#include <float.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "env/python/batch.h"
#include "env/python/process.h"

// In nanoseconds. A measured cost would make a study's defaults depend on the clock.
static const double STEP_COST = 30e3;
enum { USUAL_STEPS = 1000 }; // of an episode that has no time limit

static const char *text_at(su_arena *arena, const json_t *object, const char *key) {
    return su_arena_string(arena, json_string_value(json_object_get(object, key)));
}

static double number_at(const json_t *object, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

static const char *const *read_names(int *count, su_arena *arena, const json_t *list) {
    *count = (int)json_array_size(list);
    const char **names = SU_SCRATCH(arena, const char *, json_array_size(list));
    for (size_t i = 0; names && i < json_array_size(list); i++)
        names[i] = su_arena_string(arena, json_string_value(json_array_get(list, i)));
    return names;
}

static void read_observations(su_task_type *type, su_arena *arena, const json_t *description) {
    type->signal_names = type->observation_names = read_names(
        &type->observation_size, arena, json_object_get(description, "observation_names"));
    type->signal_count = SU_MIN(type->observation_size, SU_MAX_SIGNALS);
    const size_t size = (size_t)type->observation_size;
    float *shift = SU_SCRATCH(arena, float, size), *scale = SU_SCRATCH(arena, float, size);
    for (size_t i = 0; !arena->failed && i < size; i++) {
        const double low = number_at(description, "observation_low", i);
        const double high = number_at(description, "observation_high", i);
        shift[i] = (float)((low + high) / 2);
        scale[i] = low < high ? (float)(2 / (high - low)) : 1;
    }
    type->observation_shift = shift;
    type->observation_scale = scale;
}

static void read_controls(su_task_type *type, su_arena *arena, const json_t *description) {
    type->control_names =
        read_names(&type->control_size, arena, json_object_get(description, "control_names"));
    const size_t size = (size_t)type->control_size;
    float *low = SU_SCRATCH(arena, float, size), *high = SU_SCRATCH(arena, float, size);
    int *levels = SU_SCRATCH(arena, int, size);
    for (size_t i = 0; !arena->failed && i < size; i++) {
        low[i] = (float)number_at(description, "control_low", i);
        high[i] = (float)number_at(description, "control_high", i);
        levels[i] = (int)number_at(description, "control_levels", i);
        type->control_levels = SU_MAX(type->control_levels, levels[i]);
        if (levels[i] != levels[0])
            type->each_levels = levels;
    }
    type->control_low = low;
    type->control_high = high;
}

static void read_settings(su_task_type *type, su_arena *arena, const json_t *description) {
    const json_t *rows = json_object_get(description, "settings");
    const su_word limit =
        su_real_text(json_number_value(json_object_get(description, "max_steps")));
    su_setting *table = SU_SCRATCH(arena, su_setting, json_array_size(rows) + 2);
    if (!table)
        return;
    table[0] = (su_setting)SU_EPISODE_SETTINGS(su_arena_string(arena, limit.text));
    type->settings = table;
    type->settings_size = SU_ROUND_UP(sizeof(su_episode_settings), sizeof(double));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *kind = json_string_value(json_object_get(row, "kind"));
        const bool is_text = strcmp(kind, "text") == 0, is_flag = strcmp(kind, "flag") == 0;
        table[1 + i] = (su_setting){.name = text_at(arena, row, "name"),
                                    .type = is_text   ? SU_SETTING_TEXT
                                            : is_flag ? SU_SETTING_FLAG
                                                      : SU_SETTING_REAL,
                                    .offset = type->settings_size,
                                    .initial = text_at(arena, row, "initial"),
                                    .min = is_flag ? 0 : -DBL_MAX,
                                    .max = is_flag ? 1 : DBL_MAX,
                                    .help = "A keyword argument of the environment"};
        type->settings_size += is_text ? sizeof(su_line_of_text) : sizeof(double);
    }
}

static void release_processes(su_resource *self) {
    (void)self;
    su_processes_release();
}

static void read_type(su_python_type *python, su_arena *arena, const json_t *source,
                      const json_t *description) {
    const char *kind = text_at(arena, source, "kind");
    char *source_text = json_dumps(source, JSON_COMPACT);
    arena->failed |= !source_text;
    *python = (su_python_type){
        .type = {.name = text_at(arena, description, "name"),
                 .summary = "A Python environment",
                 .source = {kind, text_at(arena, source, "name")},
                 .spaces = text_at(arena, description, "spaces"),
                 .score_name = "return",
                 .stepper = &su_python_stepper,
                 .is_replayed = true,
                 .step_cost = STEP_COST,
                 .block_lanes = SU_LANES},
        .source = su_arena_string(arena, source_text ? source_text : ""),
        .seeded_once = kind && strcmp(kind, "envpool") == 0,
        .endless_at = (int)json_integer_value(json_object_get(description, "endless_at")),
        .step_seconds = json_number_value(json_object_get(description, "step_seconds"))};
    free(source_text);
    python->type.usual_steps = python->endless_at ? USUAL_STEPS : 0;
    read_observations(&python->type, arena, description);
    read_controls(&python->type, arena, description);
    read_settings(&python->type, arena, description);
}

static su_task *read_task(const json_t *source, const json_t *description, su_error *error) {
    su_arena arena = {0};
    su_python_type *python = SU_SCRATCH(&arena, su_python_type, 1);
    su_resource *hold = SU_SCRATCH(&arena, su_resource, 1);
    if (!arena.failed) {
        su_processes_hold();
        hold->release = release_processes;
        su_arena_own(&arena, hold);
        read_type(python, &arena, source, description);
    }
    su_task *task = su_task_of_type(&arena, (const su_task_type *)python, error);
    if (!task)
        return NULL;
    snprintf(task->build.text, sizeof task->build.text, "%s",
             json_string_value(json_object_get(description, "build")));
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(description, "values"), name, value) {
        if (!su_task_set(task, name, json_string_value(value), error)) {
            su_task_destroy(task);
            return NULL;
        }
    }
    return task;
}

static json_t *describe(json_t *source, json_t *settings, su_error *error) {
    json_t *request =
        json_pack("{sO sO s{si si}}", "source", source, "settings", settings, "limits",
                  "observations", SU_MAX_OBSERVATIONS, "controls", SU_MAX_CONTROLS);
    char *body = request ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    if (!body) {
        su_fail(error, SU_INVALID, "its id, arguments and folder must be UTF-8 text");
        return NULL;
    }
    su_process *process = su_process_take(error);
    if (process)
        su_process_send(process, SU_PYTHON_DESCRIBE, body, strlen(body));
    free(body);
    su_text answer = {0};
    json_t *description = NULL;
    if (process && su_process_receive_text(process, &answer, error)) {
        json_error_t fault;
        description = json_loadb(answer.bytes, answer.length, 0, &fault);
        if (!description)
            su_fail(error, SU_FAILED, "cannot read its description: %s", fault.text);
    }
    su_text_free(&answer);
    if (description)
        su_process_give_back(process);
    else
        su_process_end(process);
    return description;
}

// Takes over `settings`, a JSON object whose texts are read as in a config.
static su_task *create(const char *kind, const char *id, json_t *settings, const char *folder,
                       su_error *error) {
    const char *definition = su_python_definition(id);
    json_t *source = json_pack("{ss ss ss? so?}", "kind", kind, "name", id, "folder", folder,
                               "definition", definition ? json_loads(definition, 0, NULL) : NULL);
    const locale_t host = su_use_c_locale();
    su_processes_hold();
    json_t *description = describe(source, settings, error);
    su_task *task = description ? read_task(source, description, error) : NULL;
    su_processes_release();
    uselocale(host);
    json_decref(description);
    json_decref(source);
    json_decref(settings);
    if (!task && error && !error->setting[0])
        su_error_prefix(error, "%s", id);
    return task;
}

su_task *su_task_create_python(const char *kind, const char *id, const char *arguments,
                               const char *folder, su_error *error) {
    return create(kind, id, arguments ? json_loads(arguments, 0, NULL) : json_object(), folder,
                  error);
}

su_task *su_task_recreate_python(const char *kind, const char *id, const su_pair *settings,
                                 size_t count, su_error *error) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, settings[i].key, json_string(settings[i].value));
    return create(kind, id, object, NULL, error);
}
