// Users' text, tables and folds in GitHub's markdown.
#pragma once

#include "core/words.h"

// Markdown that shows exactly this text, on one line, in a paragraph or a table's cell. Web
// addresses become links.
const char *su_markdown_text(su_arena *arena, const char *text);
// The same for a name, which is set as code where that is safe.
const char *su_markdown_name(su_arena *arena, const char *name);

// The same for the summary of a fold, which is HTML.
const char *su_html_text(su_arena *arena, const char *text);

su_word su_p_word(double p);

// A list of users' texts, if there are any.
void su_bullets(su_text *page, su_arena *arena, const char *const *texts, size_t count);

// Starts a table. Each of the titles, which '|' separates, is right-aligned if it begins with '>'.
void su_table_head(su_text *page, const char *titles);

// Longer tables are folded away.
enum { SU_MAX_OPEN_ROWS = 24, SU_MAX_OPEN_TESTS = 6 };

// Folds away what stands between them, if `folded`.
void su_fold_begin(su_text *page, bool folded, const char *summary);
void su_fold_end(su_text *page, bool folded);
