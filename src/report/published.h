// Published figures beside ours.
#pragma once

#include "report/entries.h"

// For the opening: how many of the source's scores agree with ours, and which of its claims hold.
void su_write_agreement(su_report *report, const su_results *study, const su_publication *source);

// A section.
void su_write_publication(su_report *report, const su_results *study, const su_publication *source);
