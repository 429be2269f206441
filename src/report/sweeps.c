#include "report/sweeps.h"

#include <string.h>

static const char *sweep_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)context;
    if (!entry->data->swept_count)
        return NULL;
    const int folder_length = (int)(strlen(entry->label) - strlen(entry->data->name));
    return su_format(arena, "%.*s%s", folder_length, entry->label, entry->data->group);
}

su_sweeps su_find_sweeps(su_arena *arena, const su_group *entries) {
    const su_groups groups = su_group_by(arena, entries, sweep_key, NULL);
    su_sweeps sweeps = {SU_SCRATCH(arena, su_sweep, groups.count), 0};
    for (size_t i = 0; sweeps.items && i < groups.count; i++) {
        const su_experiment_results *first = groups.items[i].members[0]->data;
        su_sweep sweep = {groups.items[i], SU_SCRATCH(arena, const char *, first->swept_count), 0};
        for (size_t j = 0; sweep.keys && j < first->swept_count; j++)
            if (su_group_by(arena, &sweep.cells, su_swept_value, first->swept[j].key).count > 1)
                sweep.keys[sweep.key_count++] = first->swept[j].key;
        if (sweep.key_count)
            sweeps.items[sweeps.count++] = sweep;
    }
    return sweeps;
}

const char *su_other_values(su_arena *arena, const su_sweep *sweep, const char *key,
                            const su_entry *cell) {
    su_text text = {0};
    for (const char **other = sweep->keys; other < sweep->keys + sweep->key_count; other++)
        if (*other != key)
            su_text_printf(&text, "%s%s", text.length ? ", " : "",
                           cell ? su_swept_value(arena, cell, *other) : *other);
    return su_keep_text(arena, &text);
}

typedef struct {
    const su_sweep *sweep;
    const char *key;
} all_but;

static const char *row_key(su_arena *arena, const su_entry *entry, const void *context) {
    const all_but *rest = context;
    return su_other_values(arena, rest->sweep, rest->key, entry);
}

su_groups su_sweep_rows(su_arena *arena, const su_sweep *sweep, const char *key) {
    return su_group_by(arena, &sweep->cells, row_key, &(all_but){sweep, key});
}

const su_entry *su_cell_at(const su_group *row, const char *key, const char *value) {
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(su_swept_value(NULL, row->members[i], key), value) == 0)
            return row->members[i];
    return NULL;
}
