#include "store/listed.h"

#include <stdlib.h>
#include <string.h>

#include "core/csv.h"
#include "store/folder.h"

// Ends the field at `*rest` with a NUL and moves past it. Its quotes stay.
static const char *take_field(char **rest, bool *ends_row) {
    char *field = *rest, *at = field;
    for (bool quoted = false; *at && (quoted || (*at != ',' && *at != '\n')); at++)
        quoted ^= *at == '"';
    *ends_row = *at != ',';
    *rest = at + (*at != '\0');
    *at = '\0';
    return field;
}

json_t *su_listed_read(const char *folder) {
    enum { RUN_COLUMN = 3 };
    json_t *listed = json_object();
    su_text table = {0};
    const bool read = su_file_read(&table, su_path_in(folder, SU_RUNS_TABLE).text, INT_MAX, NULL);
    for (char *rest = table.bytes; read && rest && *rest;) {
        bool ends_row;
        const char *name = take_field(&rest, &ends_row);
        for (int column = 1; !ends_row; column++) {
            const char *field = take_field(&rest, &ends_row);
            if (column != RUN_COLUMN)
                continue;
            const json_int_t count = json_integer_value(json_object_get(listed, name));
            char *end;
            if (strtol(field, &end, 10) == count && end > field && !*end)
                json_object_set_new_nocheck(listed, name, json_integer(count + 1));
        }
    }
    su_text_free(&table);
    return listed;
}

int su_listed_runs(const json_t *listed, const char *experiment) {
    su_text field = {0};
    su_csv_field(&field, experiment);
    const json_t *count = field.bytes ? json_object_get(listed, field.bytes) : NULL;
    su_text_free(&field);
    return (int)json_integer_value(count);
}
