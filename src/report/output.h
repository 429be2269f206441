// The files of a report. They go through the folder's ledger, so an edited one is set aside.
#pragma once

#include "plot/plot.h"
#include "report/entries.h"

// Replaces a file of the output folder. The caller keeps the text.
void su_write_table(su_report *report, const char *name, const su_text *contents);

// Writes and frees the figure, and shows it on the page. The caption, which is markdown, follows
// it unless the page already has that caption.
void su_show_figure(su_report *report, su_figure *figure, const char *caption);
