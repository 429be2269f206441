// Whole studies, as `swingup run` does them.
#ifndef SWINGUP_STUDY_H
#define SWINGUP_STUDY_H

#include "common.h"

SU_BEGIN_DECLARATIONS

typedef struct su_study su_study;

// `config` is a path, or the name of a shipped config. Each override is "dotted.path=value".
// Every experiment is checked; an error names file, line and key, and its status is SU_INVALID.
SU_API su_study *su_study_load(const char *config, const char *const *overrides,
                               size_t override_count, su_error *error);

// The same from text in memory. `path` names it in errors, and anchors the paths of plug-ins and
// Python modules. If it is NULL, the text may load none.
SU_API su_study *su_study_parse(const char *text, size_t length, const char *path,
                                const char *const *overrides, size_t override_count,
                                su_error *error);
SU_API void su_study_destroy(su_study *study);

// The config's file name, without folder or extension.
SU_API const char *su_study_name(const su_study *study);

// A task from what a config has under `task` and, unless that is NULL, under `conditions`:
// "{gymnasium: LunarLander-v3, enable_wind: true}". It may load a plug-in or start Python.
SU_API su_task *su_task_parse(const char *task, const char *conditions, su_error *error);

typedef struct {
    size_t runs, finished; // of the whole study
    size_t kept;           // finished before this call
    size_t diverged;
    double fraction;       // of this call's work, from 0 to 1
    double seconds, steps; // spent by this call
} su_study_progress;

typedef struct {
    const char *folder;
    int threads; // 0 for every core that the process may use
    // Optional. Called about ten times a second, from one thread at a time, and at the start and
    // the end. Returning false saves the study and stops it with SU_INTERRUPTED.
    bool (*on_progress)(void *context, const su_study_progress *progress);
    // Optional. Hears of what was put right on the way, such as a damaged run that is redone.
    void (*on_notice)(void *context, const char *message);
    void *context;
    bool force; // use a folder that holds another study or other files, which are set aside
} su_study_options;

// Trains the study into the folder, or carries on with what is there, and writes the report.
SU_API bool su_study_run(const su_study *study, const su_study_options *options, su_error *error);

SU_END_DECLARATIONS

#endif
