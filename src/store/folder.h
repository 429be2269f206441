// What lies where in a results folder, and which files are ours to write.
#pragma once

#include "config/experiment.h"
#include "core/file.h"

#define SU_JOURNAL_FILE "runs.journal"
#define SU_PROVENANCE_FILE "provenance.json"
#define SU_CONFIG_FILE "config.yaml"
#define SU_RESOLVED_CONFIG_FILE "config.resolved.yaml"
#define SU_RUNS_TABLE "runs.csv"
#define SU_TUNED_CONFIG_FILE "tuned.yaml"
#define SU_VALIDATION_TABLE "validation.csv"
#define SU_DIAGNOSTICS_TABLE "diagnostics.csv"
#define SU_ROBUSTNESS_TABLE "robustness.csv"
#define SU_RUNS_FOLDER "runs"
#define SU_CHECKPOINT_FOLDER "checkpoints"

bool su_folder_holds(const char *folder, const char *name);

// Relative to the results folder. They are plain ASCII, and differ between experiments even where
// a file system ignores case.
su_word su_experiment_folder(const char *experiment);
su_word su_policy_name(const char *experiment, int run);
su_word su_best_policy_name(const char *experiment, int run);

// Makes the folder if need be. One that is not `known` to be ours, by its manifest or its journal,
// is refused if it holds anything under a name that we write.
bool su_folder_claim(const char *folder, bool known, su_listener listener, su_error *error);

// Writes SU_CONFIG_FILE, unless someone has edited that: then it writes SU_RESOLVED_CONFIG_FILE.
bool su_folder_write_config(const char *folder, const su_study *study, su_listener listener,
                            su_error *error);

// A file in its place that holds anything else is set aside. `changed` is set unless the file was
// as it should be.
bool su_folder_write_policy(bool *changed, const char *folder, const char *name, const char *bytes,
                            size_t size, su_listener listener, su_error *error);
