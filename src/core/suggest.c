#include "core/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/numeric.h"

enum { LONGEST_NAME = 48 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)(a == '-' ? '_' : a)) ==
           tolower((unsigned char)(b == '-' ? '_' : b));
}

bool su_same_name(const char *a, const char *b) {
    while (*a && same_letter(*a, *b))
        a++, b++;
    return !*a && !*b;
}

// Insertions, deletions, substitutions and swaps of neighbours.
static int edit_distance(const char *a, const char *b, int a_length, int b_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j)
                best = SU_MIN(SU_MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                              cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = SU_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void su_suggestion_offer(su_suggestion *suggestion, const char *name) {
    const size_t listed = strlen(suggestion->offered);
    snprintf(suggestion->offered + listed, sizeof suggestion->offered - listed, "%s%s",
             listed ? ", " : "", name);

    const char *typed = suggestion->typed;
    int typed_length = (int)strnlen(typed, LONGEST_NAME);
    int name_length = (int)strnlen(name, LONGEST_NAME);
    int distance = edit_distance(typed, name, typed_length, name_length);
    bool is_part = SU_MIN(typed_length, name_length) >= 2 &&
                   (strcasestr(name, typed) || strcasestr(typed, name));
    if (!is_part && distance > SU_MAX(1, SU_MAX(typed_length, name_length) / 3))
        return;
    if (!suggestion->closest || distance < suggestion->distance) {
        suggestion->closest = name;
        suggestion->distance = distance;
    }
}

su_word su_suggestion_hint(const su_suggestion *suggestion) {
    su_word hint = {""};
    if (suggestion->closest)
        snprintf(hint.text, sizeof hint.text, "; did you mean '%.64s'?", suggestion->closest);
    return hint;
}

su_advice su_suggestion_advice(const su_suggestion *suggestion) {
    su_advice advice;
    if (suggestion->closest || !*suggestion->offered)
        snprintf(advice.text, sizeof advice.text, "%s", su_suggestion_hint(suggestion).text);
    else
        snprintf(advice.text, sizeof advice.text, "; expected one of %s", suggestion->offered);
    return advice;
}
