#include "cli/eval_files.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/csv.h"

#define TRACE_VALUE ",%.9g"

static const char SCORES_HEADING[] = "policy,setting,value,episode,score,steps,ending\n";
static const char *const ENDINGS[] = {
    [SU_TRUNCATED] = "truncated", [SU_TERMINATED] = "terminated", [SU_EPISODE_FAILED] = "failed"};

void su_trace_csv(su_text *csv, const su_trace *trace) {
    su_text_printf(csv, "step");
    for (int column = 0; column < trace->columns; column++) {
        su_text_printf(csv, ",");
        su_csv_field(csv, trace->names[column]);
    }
    const float *value = trace->values;
    for (int row = 0; row < trace->rows; row++) {
        su_text_printf(csv, "\n%d", row);
        for (int column = 0; column < trace->columns; column++)
            su_text_printf(csv, TRACE_VALUE, *value++);
    }
    su_text_printf(csv, "\n");
}

// Passes over `word` if it comes next.
static bool skip(const char **text, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

// A user's own log may have the same heading, so every row must be just as it would be written:
// numbered from 0, with float32 values, and with no control or reward in the first.
static bool has_trace_rows(const char *text, int zeros) {
    int row = 0;
    for (char word[32]; *text; row++) {
        snprintf(word, sizeof word, "%d", row);
        if (!skip(&text, word))
            return false;
        for (int column = 0; *text == ','; column++) {
            const float value = row == 0 && column < zeros ? 0 : strtof(text + 1, NULL);
            snprintf(word, sizeof word, TRACE_VALUE, value);
            if (!skip(&text, word))
                return false;
        }
        if (!skip(&text, "\n"))
            return false;
    }
    return row > 1;
}

static bool is_trace(const char *bytes, size_t size, const void *context) {
    (void)context;
    if (!su_begins_with(bytes, size, "step,"))
        return false;
    su_text copy = {0};
    su_text_append(&copy, bytes, size);
    const char *text = copy.failed ? "" : copy.bytes;
    const char *rows = strchr(text, '\n'), *reward = strstr(text, ",reward");
    int controls = 0;
    for (const char *c = text; reward && c < reward; c++)
        controls += *c == ',';
    const bool is = rows && controls > 0 && reward < rows && has_trace_rows(rows + 1, controls + 1);
    su_text_free(&copy);
    return is;
}

su_guard su_trace_guard(bool force) {
    return (su_guard){
        .kind = "a trace", .is_ours = is_trace, .if_foreign = force ? SU_FORCE : SU_REFUSE};
}

static bool ends_with_ending(const char *line, size_t length) {
    for (size_t i = 0; i < SU_COUNT_OF(ENDINGS); i++) {
        const size_t word = strlen(ENDINGS[i]);
        if (length > word && line[length - word - 1] == ',' &&
            memcmp(line + length - word, ENDINGS[i], word) == 0)
            return true;
    }
    return false;
}

// A note after a row, or between two, makes the table the user's.
static bool is_scores(const char *bytes, size_t size, const void *context) {
    (void)context;
    if (!su_begins_with(bytes, size, SCORES_HEADING))
        return false;
    for (const char *line = bytes + strlen(SCORES_HEADING), *end = bytes + size; line < end;) {
        const char *next = memchr(line, '\n', (size_t)(end - line));
        if (!next || !ends_with_ending(line, (size_t)(next - line)))
            return false;
        line = next + 1;
    }
    return true;
}

su_guard su_scores_guard(bool force) {
    return (su_guard){.kind = "a table of episodes",
                      .is_ours = is_scores,
                      .if_foreign = force ? SU_FORCE : SU_REFUSE};
}

void su_scores_csv(su_text *csv, const char *policy, su_pair change, const su_episode_result *each,
                   int64_t episodes) {
    if (!csv->length)
        su_text_printf(csv, "%s", SCORES_HEADING);
    const char *const labels[] = {policy, change.key ? change.key : "",
                                  change.key ? change.value : "", NULL};
    for (int64_t i = 0; i < episodes; i++) {
        su_csv_fields(csv, labels);
        su_text_printf(csv, ",%" PRId64 ",%s,%d,%s\n", i,
                       isfinite(each[i].score) ? su_real_text(each[i].score).text : "",
                       each[i].steps, ENDINGS[each[i].ending]);
    }
}
