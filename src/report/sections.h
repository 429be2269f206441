// The parts of report.md, in their order. Each appends to the page, and writes the figures that it
// shows.
#pragma once

#include "report/entries.h"

// What beat what, in plain words.
void su_write_opening(su_report *report);

// The one table of the first screen. `summary` gets it as aligned plain text, unless it is NULL.
void su_write_headline(su_report *report, su_text *summary);

void su_write_cautions(su_report *report);
void su_write_sweeps(su_report *report);
void su_write_scores(su_report *report);
void su_write_comparisons(su_report *report);
void su_write_setup(su_report *report);
