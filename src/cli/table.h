// Columns of text for standard output.
#pragma once

#include "core/text.h"

// Starts zeroed. Holds a line a row, with tabs between the cells.
typedef struct {
    su_text rows;
} su_table;

#define su_table_row(table, format, ...) su_text_printf(&(table)->rows, format "\n", __VA_ARGS__)

// Both empty the table. In markdown the first row is the heading.
void su_table_print(su_table *table, const char *indent);
void su_table_print_markdown(su_table *table);
