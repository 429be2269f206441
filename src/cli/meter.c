#include "cli/meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/numeric.h"
#include "core/words.h"

enum { WIDEST_BAR = 30, NARROWEST_BAR = 8, STATUS_COLUMNS = 58, USUAL_COLUMNS = 80 };

// A log gets a line for each tenth of the work, within these seconds of the last.
static const double SOONEST_LINE = 1, LATEST_LINE = 60;

static su_word duration_text(double seconds) {
    su_word word;
    const double whole = round(seconds);
    if (seconds < 9.95)
        snprintf(word.text, sizeof word.text, "%.1f s", seconds);
    else if (whole < 60)
        snprintf(word.text, sizeof word.text, "%.0f s", whole);
    else if (whole < 3600)
        snprintf(word.text, sizeof word.text, "%.0f min %02.0f s", floor(whole / 60),
                 fmod(whole, 60));
    else
        snprintf(word.text, sizeof word.text, "%.0f h %02.0f min", floor(whole / 3600),
                 floor(fmod(whole, 3600) / 60));
    return word;
}

static su_word speed_text(const su_study_progress *progress) {
    const double speed = progress->seconds > 0 ? progress->steps / progress->seconds : 0;
    su_word word;
    if (speed >= 1e6)
        snprintf(word.text, sizeof word.text, "%.1fM steps/s", speed / 1e6);
    else if (speed >= 1e3)
        snprintf(word.text, sizeof word.text, "%.0fk steps/s", speed / 1e3);
    else
        snprintf(word.text, sizeof word.text, "%.0f steps/s", speed);
    return word;
}

static void append_status(su_text *line, const su_study_progress *progress) {
    su_text_printf(line, "%3.0f%%  %zu/%zu runs", floor(100 * progress->fraction),
                   progress->finished, progress->runs);
    if (progress->steps > 0 && progress->fraction > 0)
        su_text_printf(line, "  %s  %s left", speed_text(progress).text,
                       duration_text(ceil(progress->seconds * (1 / progress->fraction - 1))).text);
    if (progress->diverged)
        su_text_printf(line, "  %zu diverged", progress->diverged);
}

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : USUAL_COLUMNS;
}

// A line that wrapped could not be redrawn, so it is cut to the terminal's width.
static void draw_bar(const su_study_progress *progress) {
    const int columns = terminal_columns(), width = SU_MIN(columns - STATUS_COLUMNS, WIDEST_BAR);
    su_text line = {0};
    if (width >= NARROWEST_BAR) {
        const int filled = (int)(progress->fraction * width);
        su_text_printf(&line, "[");
        for (int i = 0; i < width; i++)
            su_text_append(&line, i < filled ? "=" : i == filled ? ">" : " ", 1);
        su_text_printf(&line, "] ");
    }
    append_status(&line, progress);
    if (!line.failed)
        fprintf(stderr, "\r%.*s\033[K", columns - 1, line.bytes);
    su_text_free(&line);
}

static void log_line(su_meter *meter, const su_study_progress *progress) {
    const double waited = progress->seconds - meter->last_line_seconds;
    const bool next_tenth = floor(10 * progress->fraction) > floor(10 * meter->last_line_fraction);
    if (progress->fraction >= 1 || waited < (next_tenth ? SOONEST_LINE : LATEST_LINE))
        return;
    meter->last_line_seconds = progress->seconds;
    meter->last_line_fraction = progress->fraction;
    su_text line = {0};
    append_status(&line, progress);
    if (!line.failed)
        fprintf(stderr, "%s\n", line.bytes);
    su_text_free(&line);
}

su_meter su_meter_start(void) {
    const char *terminal = getenv("TERM");
    return (su_meter){.is_terminal =
                          isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0)};
}

void su_meter_update(su_meter *meter, const su_study_progress *progress) {
    if (meter->is_terminal)
        draw_bar(progress);
    else
        log_line(meter, progress);
    meter->bar_is_drawn = meter->is_terminal;
}

void su_meter_clear(su_meter *meter) {
    if (meter->bar_is_drawn)
        fputs("\r\033[K", stderr);
    meter->bar_is_drawn = false;
}

void su_meter_finish(su_meter *meter, const su_study_progress *progress) {
    su_meter_clear(meter);
    su_text line = {0};
    if (progress->finished == progress->kept)
        su_text_printf(&line, "Nothing new to train");
    else
        su_text_printf(&line, "Trained %s in %s, at %s",
                       su_counted((double)(progress->finished - progress->kept), "run").text,
                       duration_text(progress->seconds).text, speed_text(progress).text);
    if (progress->diverged)
        su_text_printf(&line, "; %s diverged", su_counted((double)progress->diverged, "run").text);
    if (!line.failed)
        fprintf(stderr, "%s\n\n", line.bytes);
    su_text_free(&line);
}
