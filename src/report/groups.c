// Grouping, picking and ordering entries.
#include <stdlib.h>
#include <string.h>

#include "report/entries.h"

// Numbers the keys in the order of their first use, and counts each one's entries.
static void number_keys(su_groups *groups, size_t *group_of, su_arena *arena,
                        const su_group *entries, su_key_of *key_of, const void *context) {
    json_t *numbers = json_object();
    for (size_t i = 0; i < entries->count; i++) {
        const char *key = key_of(arena, entries->members[i], context);
        const json_t *known = key ? json_object_get(numbers, key) : NULL;
        group_of[i] = !key ? SIZE_MAX : known ? (size_t)json_integer_value(known) : groups->count++;
        if (!key)
            continue;
        if (!known && json_object_set_new_nocheck(numbers, key, json_integer(group_of[i])) != 0)
            arena->failed = true;
        groups->items[group_of[i]].key = key;
        groups->items[group_of[i]].count++;
    }
    json_decref(numbers);
}

su_groups su_group_by(su_arena *arena, const su_group *entries, su_key_of *key_of,
                      const void *context) {
    su_groups groups = {.items = SU_SCRATCH(arena, su_group, entries->count)};
    size_t *group_of = SU_SCRATCH(arena, size_t, entries->count);
    su_entry **members = SU_SCRATCH(arena, su_entry *, entries->count);
    if (!groups.items || !group_of || !members)
        return groups;
    number_keys(&groups, group_of, arena, entries, key_of, context);
    for (su_group *group = groups.items; group < groups.items + groups.count; group++) {
        group->members = members;
        members += group->count;
        group->count = 0;
    }
    for (size_t i = 0; i < entries->count; i++)
        if (group_of[i] != SIZE_MAX) {
            su_group *group = &groups.items[group_of[i]];
            group->members[group->count++] = entries->members[i];
        }
    return groups;
}

const char *su_test_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->test_key;
}

const char *su_swept_value(su_arena *arena, const su_entry *entry, const void *key) {
    (void)arena;
    const char *value = su_pair_find(entry->data->swept, entry->data->swept_count, key);
    return value ? value : "";
}

static const char *task_name(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->data->task;
}

su_groups su_by_task_name(su_report *report) {
    return su_group_by(&report->arena, &report->all, task_name, NULL);
}

su_group su_select(su_arena *arena, const su_group *entries, const su_results *study,
                   const char *name) {
    su_group found = {name, SU_SCRATCH(arena, su_entry *, entries->count), 0};
    // A name that is also a method's means the experiment or the sweep.
    bool by_method = true;
    for (size_t i = 0; i < study->experiment_count; i++)
        by_method &= strcmp(study->experiments[i].name, name) != 0 &&
                     strcmp(study->experiments[i].group, name) != 0;
    for (size_t i = 0; found.members && i < entries->count; i++) {
        const su_experiment_results *data = entries->members[i]->data;
        if (entries->members[i]->study == study &&
            (strcmp(data->name, name) == 0 ||
             strcmp(by_method ? data->method : data->group, name) == 0))
            found.members[found.count++] = entries->members[i];
    }
    return found;
}

const char *su_names_of(su_arena *arena, const su_group *entries) {
    enum { MAX_NAMED = 4 };
    if (entries->count > MAX_NAMED)
        return su_format(arena, "%s", su_counted(entries->count, "experiment").text);
    su_text names = {0};
    for (size_t i = 0; i < entries->count; i++)
        su_text_printf(&names, "%s%s", su_list_joint(i, entries->count), entries->members[i]->name);
    return su_keep_text(arena, &names);
}

static double share_missing(const su_scores *scores) {
    const size_t missing = scores->ranked_count - scores->count;
    if (!scores->ranked_count)
        return 2;
    return missing > scores->ranked_count / 4 ? (double)missing / (double)scores->ranked_count : 0;
}

int su_better_first(const void *a, const void *b) {
    const su_scores *x = *(const su_scores *const *)a, *y = *(const su_scores *const *)b;
    const double order[][2] = {{share_missing(x), share_missing(y)},
                               {y->about.iqm, x->about.iqm},
                               {y->about.mean, x->about.mean},
                               {(double)x->entry->index, (double)y->entry->index}};
    for (size_t i = 0; i < SU_COUNT_OF(order); i++)
        if (order[i][0] < order[i][1] || order[i][0] > order[i][1])
            return order[i][0] < order[i][1] ? -1 : 1;
    return 0;
}

static int better_entry_first(const void *a, const void *b) {
    return su_better_first(&(*(su_entry *const *)a)->test, &(*(su_entry *const *)b)->test);
}

su_group su_by_standing(su_arena *arena, const su_group *entries) {
    su_group sorted = *entries;
    sorted.members = su_arena_copy(arena, entries->members, entries->count * sizeof(su_entry *));
    if (!sorted.members)
        return *entries;
    qsort(sorted.members, sorted.count, sizeof(su_entry *), better_entry_first);
    return sorted;
}

su_group su_shown(su_arena *arena, const su_group *entries, size_t most) {
    su_group shown = su_by_standing(arena, entries);
    if (arena->failed)
        return shown;
    size_t taken = 0;
    for (size_t i = 0; i < entries->count; i++)
        taken += shown.members[i]->is_best_cell;
    shown.count = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (shown.members[i]->is_best_cell || taken++ < most)
            shown.members[shown.count++] = shown.members[i];
    return shown;
}
