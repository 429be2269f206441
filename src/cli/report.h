#pragma once

#include "core/text.h"

// Writes the report into `output`, and prints its headline table and its path.
bool su_write_and_show_report(const char *const *folders, size_t folder_count, const char *output,
                              su_error *error);

// For a su_listener.
void su_print_notice(void *unused, const char *message);
