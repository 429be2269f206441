#include "env/task.h"

#include <dlfcn.h>

#include "core/suggest.h"
#include "env/registry.h"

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

su_task *su_task_create(const char *name, su_error *error) {
    int index = find_type(name, error);
    if (index < 0)
        return NULL;
    const su_task_type *type = su_task_types()[index];
    su_arena arena = {0};
    su_task *task = SU_SCRATCH(&arena, su_task, 1);
    void *settings = su_settings_create(&arena, type->settings, type->settings_size);
    if (arena.failed) {
        su_arena_free(&arena);
        su_fail_memory(error);
        return NULL;
    }
    *task = (su_task){.type = type, .settings = settings, .arena = arena};
    task->physics[SU_FLOAT32] = (*SU_PICK(su_task_registry, f32))[index]->physics;
    task->physics[SU_FLOAT64] = type->physics;
    return task;
}

void su_task_destroy(su_task *task) {
    if (task && task->library)
        dlclose(task->library);
    if (task)
        su_arena_free(&task->arena);
}

bool su_task_set(su_task *task, const char *name, const char *value, su_error *error) {
    return su_settings_set(task->settings, task->type->settings, name, value, error);
}

bool su_task_adopt(su_task *task, const su_pair *pairs, size_t count, su_error *error) {
    for (const su_setting *setting = task->type->settings; setting->name; setting++) {
        const char *value = su_pair_find(pairs, count, setting->name);
        if (value && !su_task_set(task, setting->name, value, error))
            return false;
    }
    return true;
}

int su_task_max_steps(const su_task *task) {
    return ((const su_episode_settings *)task->settings)->max_steps;
}

bool su_task_is_deterministic(const su_task *task) {
    return task->type->is_deterministic && task->type->is_deterministic(task);
}

double su_task_score(const su_task *task, double reward_sum, int steps) {
    return task->type->score_is_mean ? reward_sum / steps : reward_sum;
}
