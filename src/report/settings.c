#include "report/settings.h"

#include <math.h>
#include <string.h>

const json_t *su_report_setting(const su_report *report, const char *key) {
    const json_t *value = NULL;
    for (size_t i = 0; !value && i < report->study_count; i++)
        value = json_object_get(report->studies[i]->report, key);
    return value;
}

const char *su_json_text(const json_t *map, const char *key) {
    const char *text = json_string_value(json_object_get(map, key));
    return text ? text : "";
}

double su_json_number(const json_t *map, const char *key) {
    const json_t *number = json_object_get(map, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

su_metric su_json_metric(const json_t *map) {
    int metric = 0;
    while (metric < SU_METRIC_COUNT &&
           strcmp(su_metric_names[metric], su_json_text(map, "metric")) != 0)
        metric++;
    return metric;
}
