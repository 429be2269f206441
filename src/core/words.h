// Numbers and lists, as people read them.
#pragma once

#include "core/arena.h"
#include "core/text.h"

// Strings from an arena are never NULL: they are empty once it has failed.
SU_PRINTF(2) const char *su_format(su_arena *arena, const char *format, ...);
// Moves the text into the arena.
const char *su_keep_text(su_arena *arena, su_text *text);

// "mass=2, dt=0.1"
const char *su_pairs_text(su_arena *arena, const su_pair *pairs, size_t count);

// How many characters the UTF-8 text has.
size_t su_text_width(const char *text);

// Three or four significant digits: -82.4, 0.438. NaN is "n/a" here and below.
su_word su_score_word(double score);
// The same, with more digits where it takes them to show a difference of `gap`.
su_word su_fine_word(double score, double gap);
// A size, to three digits: 0.0123, 950, 12.3k, 1.5M.
su_word su_amount_word(double amount);
// A whole number, with commas: 5,000.
su_word su_grouped(double count);
// The same, and "never" for INFINITY.
su_word su_episode_word(double episode);
// "1 run", "5,000 runs".
su_word su_counted(double count, const char *noun);
su_word su_percent_word(double share);

// What stands before an item of a list in a sentence: "", ", " or " and ".
const char *su_list_joint(size_t index, size_t count);
