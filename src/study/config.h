// From a YAML file to a study, and back.
#pragma once

#include "study/experiment.h"

// `config` is a path, or the name of a shipped config. Each override is "dotted.path=value".
// Every experiment is checked; an error names file, line and key, and its status is SU_INVALID.
su_study *su_study_load(const char *config, const char *const *overrides, size_t override_count,
                        su_error *error);

// The same from text in memory. `path` names it in errors, and anchors the paths of plug-ins.
su_study *su_study_parse(const char *text, size_t length, const char *path,
                         const char *const *overrides, size_t override_count, su_error *error);

void su_study_destroy(su_study *study);

// Appends a config with every setting spelled out, which loads as the same study.
void su_study_write(su_text *yaml, const su_study *study);
