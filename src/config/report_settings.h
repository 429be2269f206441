// The `report:` section of a config.
#pragma once

#include "config/experiment.h"
#include "config/yaml.h"

enum { SU_MAX_MILESTONES = 8 };

// Checks the section against the study's experiments. In the result, which the caller owns, every
// list is a list, every number a real and every choice spelled as in docs/report.md.
json_t *su_report_settings_read(const su_node *section, const su_study *study, su_error *error);
