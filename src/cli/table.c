#include "cli/table.h"

#include <stdio.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"

enum { MAX_COLUMNS = 8, GAP = 2 };

static int characters_in(char *cell, size_t bytes) {
    const char separator = cell[bytes];
    cell[bytes] = '\0';
    const size_t count = su_text_width(cell);
    cell[bytes] = separator;
    return (int)count;
}

static size_t next_column(size_t column, char separator) {
    return separator == '\n' ? 0 : SU_MIN(column + 1, MAX_COLUMNS - 1);
}

void su_table_print(su_table *table, const char *indent) {
    char *rows = table->rows.bytes && !table->rows.failed ? table->rows.bytes : "";
    int widths[MAX_COLUMNS] = {0};
    size_t column = 0, length;
    for (char *cell = rows; *cell; cell += length + 1) {
        length = strcspn(cell, "\t\n");
        widths[column] = SU_MAX(widths[column], characters_in(cell, length));
        column = next_column(column, cell[length]);
    }
    for (char *cell = rows; *cell; cell += length + 1) {
        length = strcspn(cell, "\t\n");
        printf("%s%.*s", column ? "" : indent, (int)length, cell);
        if (cell[length] == '\n')
            putchar('\n');
        else
            printf("%*s", widths[column] - characters_in(cell, length) + GAP, "");
        column = next_column(column, cell[length]);
    }
    su_text_free(&table->rows);
}

void su_table_print_markdown(su_table *table) {
    int columns = 1, row = 0;
    for (size_t i = 0; i < table->rows.length; i++) {
        const char c = table->rows.bytes[i];
        if (i == 0 || table->rows.bytes[i - 1] == '\n')
            fputs("| ", stdout);
        columns += c == '\t';
        if (c == '\t' || c == '\n')
            fputs(c == '\t' ? " | " : " |\n", stdout);
        else
            printf("%s%c", strchr("|<*", c) ? "\\" : "", c);
        if (c == '\n' && row++ == 0)
            for (int column = 0; column <= columns; column++)
                fputs(column < columns ? "| --- " : "|\n", stdout);
    }
    su_text_free(&table->rows);
}
