// Files, in and out.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "core/text.h"

#define SU_DRAFT_SUFFIX ".swingup-tmp"

typedef struct {
    char text[PATH_MAX];
} su_path;

// Appends the file to `contents`. One of more than `limit` bytes is refused.
bool su_file_read(su_text *contents, const char *path, size_t limit, su_error *error);

// A file that is written piece by piece under another name, and takes its place only when whole.
typedef struct {
    FILE *file;
    su_path path, temporary;
} su_draft;

bool su_draft_open(su_draft *draft, const char *path, su_error *error);

// Fails if any write to `file` has. With `sync`, the bytes reach the disk before the name does.
bool su_draft_commit(su_draft *draft, bool sync, su_error *error);
void su_draft_discard(su_draft *draft);

// Replaces the file by way of a draft, without a sync. Fails if `contents` has.
bool su_file_write(const char *path, const su_text *contents, su_error *error);

// Makes the folder and its parents, where they are missing.
bool su_make_folder(const char *path, su_error *error);
