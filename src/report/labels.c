// What the report calls each entry.
#include <libgen.h>
#include <string.h>

#include "report/gather.h"

static const char *label_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->label;
}

static const char *method_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->method;
}

static const char *folder_name(su_arena *arena, const su_results *study) {
    char *path = su_arena_string(arena, study->folder);
    return path ? basename(path) : "";
}

// Where folders share an experiment's name, all labels begin with their folder's name, or if that
// is not enough, with its number.
static void label_entries(su_report *report) {
    su_arena *arena = &report->arena;
    const su_group *all = &report->all;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (su_group_by(arena, all, label_key, NULL).count == all->count)
            break;
        for (size_t i = 0, study = 0; i < all->count; i++) {
            su_entry *entry = all->members[i];
            while (report->studies[study] != entry->study)
                study++;
            const char *prefix = attempt == 0 ? folder_name(arena, entry->study)
                                              : su_format(arena, "%zu", study + 1);
            entry->label = su_format(arena, "%s/%s", prefix, entry->data->name);
            entry->method = su_format(arena, "%s/%s", prefix, entry->data->method);
        }
    }
    for (size_t i = 0; i < all->count; i++)
        all->members[i]->name = su_markdown_name(arena, all->members[i]->label);
}

static bool is_one_sweep(const su_group *task) {
    const su_entry *first = task->members[0], *last = task->members[task->count - 1];
    return task->count > 1 && first->study == last->study &&
           strcmp(first->data->group, last->data->group) == 0;
}

static void tag_entries(su_arena *arena, const su_group *task) {
    const su_experiment_results *first = task->members[0]->data;
    su_text *tags = SU_SCRATCH(arena, su_text, task->count);
    for (size_t k = 0; tags && is_one_sweep(task) && k < first->swept_count; k++) {
        const char *key = first->swept[k].key;
        const bool is_named = strcmp(key, "algorithm") != 0;
        if (su_group_by(arena, task, su_swept_value, key).count == 1)
            continue;
        for (size_t i = 0; i < task->count; i++)
            su_text_printf(&tags[i], "%s%s%s%s", tags[i].length ? ", " : "", is_named ? key : "",
                           is_named ? "=" : "", su_swept_value(arena, task->members[i], key));
    }
    const bool methods_differ = su_group_by(arena, task, method_key, NULL).count == task->count;
    for (size_t i = 0; i < task->count; i++) {
        su_entry *entry = task->members[i];
        const su_experiment_results *data = entry->data;
        const bool sweeps_tasks = su_pair_find(data->swept, data->swept_count, "task");
        const char *label = sweeps_tasks && methods_differ ? entry->method : entry->label;
        entry->tag = tags && tags[i].length ? su_keep_text(arena, &tags[i]) : label;
        entry->short_name =
            su_markdown_name(arena, strcmp(entry->tag, data->algorithm) == 0 ? entry->tag : label);
    }
}

void su_name_entries(su_report *report) {
    label_entries(report);
    const su_groups tasks = su_by_task_name(report);
    for (size_t i = 0; i < tasks.count; i++)
        tag_entries(&report->arena, &tasks.items[i]);
}
