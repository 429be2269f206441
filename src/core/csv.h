#pragma once

#include "core/text.h"

// Appends one field of text, quoted as RFC 4180 asks. Text that a spreadsheet would run as a
// formula gets an apostrophe in front; all other text reads back exactly.
void su_csv_field(su_text *csv, const char *text);

// Several, with commas between them. The list ends with NULL.
void su_csv_fields(su_text *csv, const char *const *texts);
