// The tables to take away.
#pragma once

#include "report/entries.h"

// summary.csv, summary.tex and comparisons.csv.
void su_write_tables(su_report *report);
