// Grouping, picking and ordering entries.
#include <stdlib.h>
#include <string.h>

#include "report/entries.h"
#include "report/settings.h"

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

const char *su_swept_value(su_arena *arena, const su_entry *entry, const void *key) {
    (void)arena;
    const char *value = su_pair_find(entry->data->swept, entry->data->swept_count, key);
    return value ? value : "";
}

su_group su_select(su_report *report, const su_results *study, const char *name) {
    su_group found = {.key = name};
    // The cells of a sweep stand together.
    for (size_t i = 0; name && i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i];
        if (entry->study == study &&
            (strcmp(entry->data->name, name) == 0 || strcmp(entry->data->group, name) == 0)) {
            if (found.count++ == 0)
                found.members = &report->all.members[i];
        } else if (found.count) {
            break;
        }
    }
    return found;
}

typedef struct {
    int tier;
    double iqm;
    su_entry *entry;
} standing;

static int best_first(const void *a, const void *b) {
    const standing *x = a, *y = b;
    if (x->tier != y->tier)
        return x->tier - y->tier;
    if (x->iqm > y->iqm || x->iqm < y->iqm)
        return x->iqm > y->iqm ? -1 : 1;
    return (x->entry->index > y->entry->index) - (x->entry->index < y->entry->index);
}

su_group su_by_standing(su_arena *arena, const su_group *entries, su_metric metric) {
    su_group sorted = {entries->key, SU_SCRATCH(arena, su_entry *, entries->count), 0};
    standing *standings = SU_SCRATCH(arena, standing, entries->count);
    if (!sorted.members || !standings)
        return *entries;
    for (size_t i = 0; i < entries->count; i++) {
        su_entry *entry = entries->members[i];
        const su_scores *scores = &entry->scores[metric];
        const int tier = scores->count ? entry->diverged > scores->ranked_count / 4 : 2;
        standings[i] = (standing){tier, scores->about.iqm, entry};
    }
    qsort(standings, entries->count, sizeof *standings, best_first);
    for (; sorted.count < entries->count; sorted.count++)
        sorted.members[sorted.count] = standings[sorted.count].entry;
    return sorted;
}

bool su_tested_alike(const su_group *entries) {
    for (size_t i = 1; i < entries->count; i++) {
        const su_entry *first = entries->members[0], *entry = entries->members[i];
        if (strcmp(entry->data->task, first->data->task) != 0 ||
            strcmp(entry->tested_with, first->tested_with) != 0)
            return false;
    }
    return true;
}

su_group su_in_order_shown(su_arena *arena, const su_group *task) {
    return su_tested_alike(task) ? su_by_standing(arena, task, SU_TEST_SCORE) : *task;
}

const su_entry *su_named_in_config(const su_group *entries, const char *key) {
    for (size_t i = 0; i < entries->count; i++) {
        const su_entry *entry = entries->members[i];
        if (strcmp(su_json_text(entry->study->report, key), entry->data->name) == 0)
            return entry;
    }
    return NULL;
}
