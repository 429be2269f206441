// Reading a config's `report:` section. It comes from a file, so any part may be absent or of
// another type.
#pragma once

#include "report/entries.h"

// A key of the first `report:` section that has it, or NULL.
const json_t *su_report_setting(const su_report *report, const char *key);

// "", NaN and SU_METRIC_COUNT where the map has no such value.
const char *su_json_text(const json_t *map, const char *key);
double su_json_number(const json_t *map, const char *key);
su_metric su_json_metric(const json_t *map);
