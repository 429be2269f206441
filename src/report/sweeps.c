#include "report/sweeps.h"

#include <math.h>
#include <string.h>

#include "report/sections.h"

static const char *sweep_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)context;
    const su_experiment_results *data = entry->data;
    return data->swept_count
               ? su_format(arena, "%s\n%s\n%s", entry->study->folder, data->group, data->task)
               : NULL;
}

const char *su_other_values(su_arena *arena, const su_entry *entry, const void *context) {
    const su_others *rest = context;
    su_text text = {0};
    for (size_t i = 0; i < rest->of->key_count; i++) {
        const char *key = rest->of->keys[i];
        if (key != rest->key)
            su_text_printf(&text, "%s%s", text.length ? ", " : "",
                           entry ? su_swept_value(arena, entry, key) : key);
    }
    return su_keep_text(arena, &text);
}

double su_cell_score(const su_entry *entry) {
    return entry ? entry->scores[SU_TEST_SCORE].about.iqm : NAN;
}

const su_entry *su_cell_at(const su_group *row, const char *key, const char *value) {
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(su_swept_value(NULL, row->members[i], key), value) == 0)
            return row->members[i];
    return NULL;
}

static void write_sweep(su_report *report, const su_group *cells, su_text *findings,
                        size_t *written) {
    su_arena *arena = &report->arena;
    const su_entry *first = cells->members[0];
    su_sweep s = {cells, .keys = SU_SCRATCH(arena, const char *, first->data->swept_count)};
    for (size_t i = 0; s.keys && i < first->data->swept_count; i++)
        if (su_group_by(arena, cells, su_swept_value, first->data->swept[i].key).count > 1)
            s.keys[s.key_count++] = first->data->swept[i].key;
    if (s.key_count == 0)
        return;
    const int folder_length = (int)(strlen(first->label) - strlen(first->data->name));
    const char *name = su_format(arena, "%.*s%s", folder_length, first->label, first->data->group);
    s.title = su_format(arena, "%s on %s", su_markdown_name(arena, name),
                        su_markdown_text(arena, first->data->task));
    su_print(report, "%s### %s\n\n", (*written)++ ? "" : "## Sweeps\n\n", s.title);
    su_write_grid(report, &s);
    for (size_t i = 0; s.key_count > 1 && i < s.key_count; i++)
        su_write_effect(report, findings, &s, s.keys[i]);
}

void su_write_sweeps(su_report *report, su_text *findings) {
    const su_groups sweeps = su_group_by(&report->arena, &report->all, sweep_key, NULL);
    size_t written = 0;
    for (size_t i = 0; i < sweeps.count && !report->arena.failed; i++)
        write_sweep(report, &sweeps.items[i], findings, &written);
}
