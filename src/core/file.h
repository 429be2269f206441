// Whole files, in and out.
#pragma once

#include "core/text.h"

// Appends the file to `contents`. One of more than `limit` bytes is refused.
bool su_file_read(su_text *contents, const char *path, size_t limit, su_error *error);

// Replaces the file by way of `<path>.swingup-tmp`, so a failure leaves the old one whole. Fails
// if `contents` has. Does not sync.
bool su_file_write(const char *path, const su_text *contents, su_error *error);

// Makes the folder and its parents, where they are missing.
bool su_make_folder(const char *path, su_error *error);
