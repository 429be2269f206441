#include "env/task.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/checksum.h"
#include "core/file.h"
#include "core/numeric.h"
#include "core/suggest.h"
#include "core/words.h"
#include "env/registry.h"

enum { MAX_FILE_SIZE = 1 << 30 }; // of one that a setting names

// A block's step should take about this long, in nanoseconds, to be worth a thread's while.
static const double BLOCK_COST = 20e3;

// A type that was made at run time, and the tasks that use it.
struct su_shared_type {
    su_arena arena;
    atomic_int users;
};

const su_task_type *const *su_task_types(void) {
    return *SU_PICK(su_task_registry, f64);
}

static int find_type(const char *name, su_error *error) {
    const su_task_type *const *types = su_task_types();
    for (int i = 0; types[i]; i++)
        if (su_same_name(name, types[i]->name))
            return i;
    su_suggestion suggestion = {.typed = name};
    for (int i = 0; types[i]; i++)
        su_suggestion_offer(&suggestion, types[i]->name);
    su_fail(error, SU_INVALID, "unknown task '%.64s'%s", name,
            su_suggestion_advice(&suggestion).text);
    return -1;
}

// A task like `model`, but with default settings and no conditions.
static su_task *make_like(const su_task *model, su_error *error) {
    su_arena arena = {0};
    su_task *task = su_arena_copy(&arena, model, sizeof *model);
    void *settings =
        su_settings_create(&arena, model->plant->settings, model->plant->settings_size);
    if (arena.failed) {
        su_arena_free(&arena);
        su_fail_memory(error);
        return NULL;
    }
    task->type = task->plant;
    task->settings = settings;
    task->conditions = (su_conditions){.history = 1};
    task->arena = arena;
    if (task->shared)
        task->shared->users++;
    return task;
}

static su_task *kept_if(bool succeeded, su_task *task) {
    if (!succeeded)
        su_task_destroy(task);
    return succeeded ? task : NULL;
}

su_task *su_task_create(const char *name, su_error *error) {
    const int index = find_type(name, error);
    if (index < 0)
        return NULL;
    su_task model = {.plant = su_task_types()[index]};
    model.physics[SU_FLOAT32] = (*SU_PICK(su_task_registry, f32))[index]->physics;
    model.physics[SU_FLOAT64] = model.plant->physics;
    return make_like(&model, error);
}

su_task *su_task_of_type(su_arena *owner, const su_task_type *type, su_error *error) {
    struct su_shared_type *shared = SU_SCRATCH(owner, struct su_shared_type, 1);
    su_task *task = su_arena_check(owner, error)
                        ? make_like(&(su_task){.plant = type, .shared = shared}, error)
                        : NULL;
    if (task)
        shared->arena = *owner;
    else
        su_arena_free(owner);
    return task;
}

void su_task_destroy(su_task *task) {
    if (!task)
        return;
    struct su_shared_type *shared = task->shared;
    su_arena_free(&task->arena);
    if (shared && --shared->users == 0)
        su_arena_free(&shared->arena);
}

// The type that a policy with this much history faces. NULL if the arena fails.
static const su_task_type *widen(su_arena *arena, const su_task_type *plant, int history) {
    const int seen = plant->observation_size, period = seen + plant->control_size;
    const int size = (history - 1) * period + seen;
    su_task_type *type = su_arena_copy(arena, plant, sizeof *plant);
    const char **names = SU_SCRATCH(arena, const char *, (size_t)size);
    float *shift = SU_SCRATCH(arena, float, (size_t)size);
    float *scale = SU_SCRATCH(arena, float, (size_t)size);
    for (int at = 0; at < size && !arena->failed; at++) {
        const int i = at % period, age = history - 1 - at / period;
        if (i < seen) {
            shift[at] = plant->observation_shift ? plant->observation_shift[i] : 0;
            scale[at] = plant->observation_scale ? plant->observation_scale[i] : 1;
        } else {
            const float low = plant->control_low[i - seen], high = plant->control_high[i - seen];
            shift[at] = (low + high) / 2;
            scale[at] = low < high ? 2 / (high - low) : 1;
        }
        const char *name = i < seen ? plant->observation_names[i] : plant->control_names[i - seen];
        names[at] = age ? su_format(arena, "%s_%d_ago", name, age) : name;
    }
    if (arena->failed)
        return NULL;
    type->observation_size = size;
    type->observation_names = names;
    type->observation_shift = shift;
    type->observation_scale = scale;
    return type;
}

static bool set_condition(su_task *task, const char *key, const char *value, su_error *error) {
    const su_task_type *plant = task->plant, *type = task->type;
    su_conditions changed = task->conditions;
    if (!su_conditions_set(&changed, &task->arena, plant->settings, plant->observation_size, key,
                           value, error))
        return false;
    const int inputs =
        changed.history * (plant->observation_size + plant->control_size) - plant->control_size;
    if (inputs > SU_MAX_OBSERVATIONS)
        return su_fail_setting(error, key, "that makes %d inputs; the limit is %d", inputs,
                               SU_MAX_OBSERVATIONS);
    if (changed.history != task->conditions.history)
        type = changed.history > 1 ? widen(&task->arena, plant, changed.history) : plant;
    if (!type)
        return su_fail_memory(error);
    task->type = type;
    task->conditions = changed;
    return true;
}

static bool copy_conditions(su_task *to, const su_task *from, su_error *error) {
    su_arena arena = {0};
    size_t count;
    const su_pair *pairs = su_task_conditions(&count, &arena, from);
    bool copied = su_arena_check(&arena, error);
    for (size_t i = 0; copied && i < count; i++)
        copied = set_condition(to, pairs[i].key, pairs[i].value, error);
    su_arena_free(&arena);
    return copied;
}

su_task *su_task_copy_plain(const su_task *task, su_error *error) {
    su_task *copy = make_like(task, error);
    if (!copy)
        return NULL;
    memcpy(copy->settings, task->settings, task->plant->settings_size);
    return kept_if(
        set_condition(copy, "history", su_real_text(task->conditions.history).text, error), copy);
}

su_task *su_task_copy(const su_task *task, su_error *error) {
    su_task *copy = su_task_copy_plain(task, error);
    return kept_if(copy && copy_conditions(copy, task, error), copy);
}

static su_task *on_same_plant(const char *name, const su_task *task, su_error *error) {
    su_task *other = su_task_create(name, error);
    bool made = other && copy_conditions(other, task, error);
    for (const su_setting *s = task->plant->settings; made && s->name; s++)
        if (s->role == SU_PHYSICS || s->role == SU_TRAINING_ONLY)
            made = su_task_set(other, s->name, su_setting_text(s, task->settings).text, error);
    return kept_if(made, other);
}

su_task *su_task_for_metric(const su_task *task, const su_task_metric *metric, su_error *error) {
    su_task *played =
        metric->task ? on_same_plant(metric->task, task, error) : su_task_copy(task, error);
    const su_pair start = metric->fixed_start;
    return kept_if(played && (!start.key || su_task_set(played, start.key, start.value, error)),
                   played);
}

bool su_task_equal(const su_task *a, const su_task *b) {
    if (a->plant != b->plant || memcmp(a->settings, b->settings, a->plant->settings_size) != 0)
        return false;
    su_arena arena = {0};
    size_t count, other_count;
    const su_pair *pairs = su_task_conditions(&count, &arena, a);
    const su_pair *others = su_task_conditions(&other_count, &arena, b);
    bool equal = !arena.failed && count == other_count;
    for (size_t i = 0; equal && i < count; i++)
        equal = strcmp(pairs[i].key, others[i].key) == 0 &&
                strcmp(pairs[i].value, others[i].value) == 0;
    su_arena_free(&arena);
    return equal;
}

static bool find_file(uint64_t *checksum, su_task *task, const su_setting *setting,
                      const char *folder, su_error *error) {
    const su_line_of_text given = su_setting_text(setting, task->settings);
    if (!given.text[0])
        return true;
    su_path joined, absolute;
    snprintf(joined.text, sizeof joined.text, "%s/%s", folder ? folder : ".", given.text);
    if (!realpath(given.text[0] == '/' ? given.text : joined.text, absolute.text))
        return su_fail_errno(error, "cannot find %s", given.text);
    su_text file = {0};
    const bool found = su_file_read(&file, absolute.text, MAX_FILE_SIZE, error) &&
                       su_setting_parse(task->settings, setting, absolute.text, error);
    *checksum = su_checksum(file.bytes, file.length, *checksum);
    su_text_free(&file);
    return found;
}

// Looks for all the files, and fails if one of the `needed` rows' is missing.
static bool find_files(su_task *task, uint64_t needed, const char *folder, su_error *error) {
    uint64_t checksum = task->plugin_checksum;
    bool found = true;
    for (uint64_t left = task->plant->path_settings; left; left &= left - 1) {
        const int row = __builtin_ctzll(left);
        const su_setting *setting = &task->plant->settings[row];
        su_error cause;
        if (!find_file(&checksum, task, setting, folder, &cause) && needed >> row & 1)
            found = su_fail_setting(error, setting->name, "%s", cause.message);
    }
    if (task->plugin)
        snprintf(task->build.text, sizeof task->build.text, "%016" PRIx64, checksum);
    return found;
}

bool su_task_find_files(su_task *task, const char *folder, su_error *error) {
    return find_files(task, task->plant->path_settings, folder, error);
}

bool su_task_set(su_task *task, const char *name, const char *value, su_error *error) {
    const su_task_type *plant = task->plant;
    const su_setting *setting = su_setting_find(plant->settings, name, error);
    if (!setting)
        return false;
    const su_line_of_text before = su_setting_text(setting, task->settings);
    if (!su_settings_set(task->settings, plant->settings, name, value, error))
        return false;
    const uint64_t row = plant->path_settings ? UINT64_C(1) << (setting - plant->settings) : 0;
    if (!(plant->path_settings & row) || find_files(task, row, NULL, error))
        return true;
    su_setting_parse(task->settings, setting, before.text, NULL);
    find_files(task, 0, NULL, NULL);
    return false;
}

bool su_task_change(su_task *task, const char *key, const char *value, su_error *error) {
    static const char TASK[] = "task.", CONDITIONS[] = "conditions.";
    if (strncmp(key, CONDITIONS, strlen(CONDITIONS)) == 0)
        return set_condition(task, key + strlen(CONDITIONS), value, error);
    if (strncmp(key, TASK, strlen(TASK)) != 0)
        return su_fail(error, SU_INVALID, "expected task.NAME or conditions.NAME, got '%.64s'",
                       key);
    const char *name = key + strlen(TASK);
    if (!su_task_set(task, name, value, error))
        return false;
    su_conditions_fix(&task->conditions, su_setting_find(task->plant->settings, name, NULL));
    return true;
}

bool su_task_adopt(su_task *task, const su_pair *pairs, size_t count, su_error *error) {
    for (const su_setting *setting = task->type->settings; setting->name; setting++) {
        const char *value = su_pair_find(pairs, count, setting->name);
        if (value && !su_task_set(task, setting->name, value, error))
            return false;
    }
    return true;
}

bool su_task_recall(su_task *task, const su_pair *pairs, size_t count, su_error *error) {
    if (!su_task_adopt(task, pairs, count, error))
        return false;
    for (const su_setting *s = task->type->settings; s->name; s++)
        if (s->earlier && !su_pair_find(pairs, count, s->name) &&
            su_setting_applies(s, task->settings, task) &&
            !su_task_set(task, s->name, s->earlier, error))
            return false;
    return true;
}

su_pair *su_task_conditions(size_t *count, su_arena *arena, const su_task *task) {
    return su_conditions_pairs(count, arena, &task->conditions);
}

su_pair su_task_source(const su_task *task) {
    return task->plant->source.key ? task->plant->source : (su_pair){"name", task->plant->name};
}

bool su_task_reference(const su_task *task, double *low, double *high) {
    const su_task_type *plant = task->plant;
    su_arena arena = {0};
    const void *defaults = su_settings_create(&arena, plant->settings, plant->settings_size);
    bool holds = defaults && plant->reference_low < plant->reference_high;
    for (const su_setting *s = plant->settings; holds && s->name; s++)
        holds =
            s->role == SU_TRAINING_ONLY || !su_setting_applies(s, task->settings, task) ||
            strcmp(su_setting_text(s, task->settings).text, su_setting_text(s, defaults).text) == 0;
    su_arena_free(&arena);
    *low = holds ? plant->reference_low : NAN;
    *high = holds ? plant->reference_high : NAN;
    return holds;
}

int su_task_max_steps(const su_task *task) {
    return ((const su_episode_settings *)task->settings)->max_steps;
}

int su_task_usual_steps(const su_task *task) {
    const su_setting *limit = su_setting_find(task->type->settings, "max_steps", NULL);
    su_episode_settings initial;
    const bool is_guard = task->type->usual_steps &&
                          su_setting_parse(&initial, limit, limit->initial, NULL) &&
                          initial.max_steps == su_task_max_steps(task);
    return is_guard ? task->type->usual_steps : su_task_max_steps(task);
}

bool su_task_is_deterministic(const su_task *task) {
    return task->type->is_deterministic && task->type->is_deterministic(task) &&
           !su_conditions_are_random(&task->conditions);
}

double su_task_step_seconds(const su_task *task) {
    return task->type->step_seconds ? task->type->step_seconds(task) : 0;
}

int su_task_block_lanes(const su_task *task) {
    if (task->type->block_lanes)
        return task->type->block_lanes;
    int lanes = SU_LANES;
    while (lanes > 1 && lanes * task->type->step_cost > BLOCK_COST)
        lanes /= 2;
    return lanes;
}

double su_task_score(const su_task *task, double reward_sum, int steps) {
    return task->type->score_is_mean ? reward_sum / steps : reward_sum;
}
