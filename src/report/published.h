// Reading a config's `report:` section. It comes from a file, so any part may be absent or of
// another type.
#pragma once

#include "report/entries.h"

// "", NaN and SU_METRIC_COUNT where the map has no such value.
const char *su_json_text(const json_t *map, const char *key);
double su_json_number(const json_t *map, const char *key);
su_metric su_json_metric(const json_t *map);

// The summaries of several runs that a publication may give.
enum { SU_SUMMARIES = 4 };
extern const char *const su_summary_names[SU_SUMMARIES];
double su_summary(const su_description *about, int index);

// The source's summaries of this experiment, or NULL.
const json_t *su_find_figure(const json_t *source, const su_entry *entry, su_metric metric);
