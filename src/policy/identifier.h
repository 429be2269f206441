#pragma once

#include "core/text.h"

// The name's letters and digits, in lower case, with one underscore for whatever parted them. It is
// an identifier in C.
su_word su_identifier(const char *name);
