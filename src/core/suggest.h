// "Did you mean ...?"
#pragma once

#include "core/text.h"

// Set `typed`, offer every name that would have been right, then ask for the hint.
typedef struct {
    const char *typed, *closest;
    int distance;
    char offered[640]; // "a, b, c", as far as it fits
} su_suggestion;

void su_suggestion_offer(su_suggestion *suggestion, const char *name);

// "; did you mean 'gamma'?", or nothing where no name came close.
su_word su_suggestion_hint(const su_suggestion *suggestion);

// The same, but "; expected one of a, b, c" where none came close.
typedef struct {
    char text[704];
} su_advice;

su_advice su_suggestion_advice(const su_suggestion *suggestion);

// Whether two names differ only in case, or in '-' against '_'.
bool su_same_name(const char *a, const char *b);
