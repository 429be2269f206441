// Files, in and out.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "core/text.h"

#define SU_DRAFT_SUFFIX ".swingup-tmp"

typedef struct {
    char text[PATH_MAX];
} su_path;

// Cut short if the two are too long together.
su_path su_path_in(const char *folder, const char *name);

// Appends the file to `contents`. One of more than `limit` bytes is refused.
bool su_file_read(su_text *contents, const char *path, size_t limit, su_error *error);

// A file that is written piece by piece under another name, and takes its place only when whole.
// Two writers of one path take turns.
typedef struct {
    FILE *file;
    su_path path, temporary;
} su_draft;

bool su_draft_open(su_draft *draft, const char *path, su_error *error);

// Fails if any write to `file` has. With `sync`, the bytes reach the disk before the name does.
bool su_draft_commit(su_draft *draft, bool sync, su_error *error);
void su_draft_discard(su_draft *draft);

// Replaces the file by way of a draft, without a sync. Fails if `contents` has. It asks no
// questions, so a path that a user may have written to must be claimed first.
bool su_file_write(const char *path, const su_text *contents, su_error *error);

// Hears of what was put right on the way. `hear` may be NULL.
typedef struct {
    void (*hear)(void *context, const char *message);
    void *context;
} su_listener;

SU_PRINTF(2) void su_notify(su_listener listener, const char *format, ...);

// What becomes of a file that is in the way, and is not our own output.
typedef enum {
    SU_REFUSE,    // an error that names --force
    SU_SET_ASIDE, // report.md is renamed report.kept-1.md, with a notice
    SU_FORCE,     // it is lost, as the user asked
} su_if_foreign;

typedef struct {
    const char *kind; // "a trace", as in "x.csv is not a trace that swingup wrote"
    // Whether swingup wrote these bytes, as that kind of file. No NUL follows them.
    bool (*is_ours)(const char *bytes, size_t size, const void *context);
    const void *context;
    su_if_foreign if_foreign;
    su_listener listener;
} su_guard;

// The one routine that decides whether a path may be replaced. Nothing is lost with a missing or
// empty file, a pipe or a device. A link stands for what it leads to, but is itself set aside.
bool su_file_claim(const char *path, const su_guard *guard, su_error *error);

// Claims and writes.
bool su_file_save(const char *path, const su_text *contents, const su_guard *guard,
                  su_error *error);

// For su_guard.is_ours: `text` is what every file of the kind begins with.
bool su_begins_with(const char *bytes, size_t size, const void *text);

// Likewise, for a su_text that is to be written: with all or the start of it, nothing is lost.
bool su_is_start_of(const char *bytes, size_t size, const void *contents);
bool su_is_all_of(const char *bytes, size_t size, const void *contents);

// Calls `use` on the file's bytes, however many. False if it cannot be opened,
// is no regular file, or `use` says so.
bool su_file_examine(const char *path, bool (*use)(const char *, size_t, const void *context),
                     const void *context);

// Makes the folder and its parents, where they are missing.
bool su_make_folder(const char *path, su_error *error);
