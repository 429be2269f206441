#include "plot/film.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

enum { EDGE = 14, MARGIN = 12, STAGE_WIDTH = 350, CHARTS_HEIGHT = 270, MAX_CHARTS = 3 };

// Frames last about this long, and the last one is held for a moment.
static const double FRAME_SECONDS = 0.07, HOLD_SECONDS = 1;

// Between rows, a line that keeps its length turns, and carries the marks that start at its end.
typedef struct {
    bool is_rod;
    int carrier; // the rod, or -1
} joint;

typedef struct {
    const su_film *film;
    joint joints[SU_PLUGIN_MAX_MARKS];
    double scale, left, bottom; // pixels for each unit, and where the origin lies
    int frames, held;           // of the motion, and of the pause after it
} stage;

static const su_mark *mark_at(const su_film *film, int row, int index) {
    return &film->marks[SU_CLAMP(row, 0, film->rows - 1) * film->mark_count + index];
}

static bool is_present(const su_mark *mark) {
    return isfinite((double)mark->x + mark->y + mark->x2 + mark->y2 + mark->size);
}

static double length_of(const su_mark *mark) {
    return hypot((double)mark->x2 - mark->x, (double)mark->y2 - mark->y);
}

static double angle_of(const su_mark *mark) {
    return atan2((double)mark->y2 - mark->y, (double)mark->x2 - mark->x);
}

// The view holds all that is ever drawn.
static void fit_view(stage *s, double height) {
    su_axis x = {0}, y = {0};
    for (int i = 0; i < s->film->rows * s->film->mark_count; i++) {
        const su_mark *mark = &s->film->marks[i];
        const double reach = fabsf(mark->size) / (mark->kind == SU_MARK_DISC ? 1.0 : 2.0);
        if (!is_present(mark))
            continue;
        su_axis_include(&x, fminf(mark->x, mark->x2) - reach);
        su_axis_include(&x, fmaxf(mark->x, mark->x2) + reach);
        su_axis_include(&y, fminf(mark->y, mark->y2) - reach);
        su_axis_include(&y, fmaxf(mark->y, mark->y2) + reach);
    }
    s->scale = fmin((STAGE_WIDTH - 2 * MARGIN) / (x.high - x.low),
                    (height - 2 * MARGIN) / (y.high - y.low));
    s->scale = isfinite(s->scale) ? s->scale : 1;
    s->left = EDGE + (STAGE_WIDTH - s->scale * (x.low + x.high)) / 2;
    s->bottom = EDGE + (height + s->scale * (y.low + y.high)) / 2;
}

static bool carries(const stage *s, int rod, int index) {
    for (int row = 0; row < s->film->rows; row++) {
        const su_mark *end = mark_at(s->film, row, rod), *mark = mark_at(s->film, row, index);
        if (!(s->scale * hypotf(end->x2 - mark->x, end->y2 - mark->y) < 0.5))
            return false;
    }
    return true;
}

static void find_joints(stage *s) {
    for (int i = 0; i < s->film->mark_count; i++) {
        joint *j = &s->joints[i];
        *j = (joint){.is_rod = true, .carrier = -1};
        for (int row = 0; row < s->film->rows; row++) {
            const su_mark *mark = mark_at(s->film, row, i);
            j->is_rod &= mark->kind == SU_MARK_LINE &&
                         s->scale * fabs(length_of(mark) - length_of(&s->film->marks[i])) < 0.5;
        }
        for (int rod = 0; rod < i; rod++)
            if (s->joints[rod].is_rod && carries(s, rod, i))
                j->carrier = rod;
    }
}

// The short way round.
static double turn_after(const su_film *film, int row, int index) {
    return remainder(angle_of(mark_at(film, row + 1, index)) - angle_of(mark_at(film, row, index)),
                     2 * M_PI);
}

// Every mark at a moment, which counts rows. A rod's angle follows a Catmull-Rom spline.
static void pose(su_mark *marks, const stage *s, double moment) {
    const int row = (int)moment;
    const double t = moment - row;
    for (int i = 0; i < s->film->mark_count; i++) {
        const su_mark *from = mark_at(s->film, row, i), *to = mark_at(s->film, row + 1, i);
        const joint *j = &s->joints[i];
        marks[i] = *from;
        if (t == 0 || to->kind != from->kind || !is_present(to))
            continue;
        const double x = j->carrier < 0 ? from->x + t * (to->x - from->x) : marks[j->carrier].x2;
        const double y = j->carrier < 0 ? from->y + t * (to->y - from->y) : marks[j->carrier].y2;
        double across = (1 - t) * (from->x2 - from->x) + t * (to->x2 - to->x);
        double up = (1 - t) * (from->y2 - from->y) + t * (to->y2 - to->y);
        if (j->is_rod) {
            const double turn = turn_after(s->film, row, i);
            const double bend = (1 - t) * (turn_after(s->film, row - 1, i) - turn) +
                                t * (turn - turn_after(s->film, row + 1, i));
            const double angle = angle_of(from) + t * turn + t * (1 - t) * bend / 2;
            across = length_of(from) * cos(angle);
            up = length_of(from) * sin(angle);
        }
        marks[i] = (su_mark){from->kind,          from->ink,       (float)x,  (float)y,
                             (float)(x + across), (float)(y + up), from->size};
    }
}

static void append_number(su_text *text, const char *before, double pixels) {
    su_text_append(text, before, strlen(before));
    su_append_pixels(text, pixels);
}

// A disc is a line of no length under a round cap. An absent mark is one outside the figure.
static void append_path(su_text *text, const stage *s, const su_mark *mark) {
    if (!is_present(mark)) {
        su_text_printf(text, "M-999 0z");
        return;
    }
    const double across = s->scale * (mark->x2 - mark->x), down = s->scale * (mark->y - mark->y2);
    append_number(text, "M", s->left + s->scale * mark->x);
    append_number(text, " ", s->bottom - s->scale * mark->y);
    append_number(text, mark->kind == SU_MARK_LINE ? "l" : "h", across);
    if (mark->kind != SU_MARK_DISC)
        append_number(text, mark->kind == SU_MARK_LINE ? " " : "v", down);
    if (mark->kind == SU_MARK_BOX)
        append_number(text, "h", -across);
}

static void append_width(su_text *text, const stage *s, const su_mark *mark) {
    const double pixels = is_present(mark) ? s->scale * mark->size : 0;
    su_append_pixels(text, mark->kind == SU_MARK_DISC  ? fmax(2 * pixels, 6)
                           : mark->kind == SU_MARK_BOX ? 0
                                                       : fmax(pixels, 1.5));
}

static void append_colour(su_text *text, const stage *s, const su_mark *mark) {
    (void)s;
    static const int styles[] = {
        [SU_INK_BODY] = SU_BLUE, [SU_INK_ACCENT] = SU_VERMILION, [SU_INK_GOAL] = SU_GREEN};
    const bool is_grey = mark->ink == SU_INK_GROUND || (size_t)mark->ink >= SU_COUNT_OF(styles);
    su_text_append(text, is_grey ? "#8c959f" : su_colour(styles[mark->ink]), strlen("#rrggbb"));
}

static void draw_timing(su_figure *figure, const stage *s) {
    const double seconds = (s->film->rows - 1) * s->film->row_seconds;
    su_draw(figure, "\" dur=\"%.3fs\" repeatCount=\"indefinite\"/>",
            seconds * (s->frames + s->held) / s->frames);
}

// `poses` is [frames + 1][mark_count]. Only what changes is animated.
static void draw_mark(su_figure *figure, const stage *s, const su_mark *poses, int index) {
    static const struct {
        const char *name;
        void (*append)(su_text *text, const stage *s, const su_mark *mark);
    } attributes[] = {{"d", append_path}, {"stroke-width", append_width}, {"color", append_colour}};
    su_draw(figure, "<path stroke=\"currentColor\" fill=\"currentColor\"");
    for (size_t i = 0; i < SU_COUNT_OF(attributes); i++) {
        su_draw(figure, " %s=\"", attributes[i].name);
        attributes[i].append(&figure->body, s, mark_at(s->film, s->film->still, index));
        su_draw(figure, "\"");
    }
    su_draw(figure, ">");
    for (size_t i = 0; i < SU_COUNT_OF(attributes); i++) {
        su_text values = {0};
        for (int frame = 0; frame <= s->frames + s->held; frame++) {
            su_text_append(&values, ";", 1);
            attributes[i].append(&values, s,
                                 &poses[SU_MIN(frame, s->frames) * s->film->mark_count + index]);
        }
        // A text is one value over and over if it begins with all that follows that value.
        const size_t first =
            !values.bytes || values.failed ? 0 : 1 + strcspn(values.bytes + 1, ";");
        if (first && memcmp(values.bytes, values.bytes + first, values.length - first) != 0) {
            su_draw(figure, "<animate attributeName=\"%s\" values=\"%s", attributes[i].name,
                    values.bytes + 1);
            draw_timing(figure, s);
        }
        figure->body.failed |= values.failed;
        su_text_free(&values);
    }
    su_draw(figure, "</path>\n");
}

static void draw_cursor(su_figure *figure, const stage *s, const su_panel *top,
                        const su_panel *bottom, const su_line *line) {
    const double start = su_panel_x(top, line->points[0].x);
    const double way = su_panel_x(top, line->points[line->count - 1].x) - start;
    su_draw(figure,
            "<path d=\"M%.1f %.0fV%.0f\" stroke=\"#222\" transform=\"translate(%.1f)\">"
            "<animateTransform attributeName=\"transform\" type=\"translate\" "
            "keyTimes=\"0;%.5f;1\" values=\"0;%.1f;%.1f",
            start, top->top, bottom->top + bottom->height,
            way * s->film->still / (s->film->rows - 1), (double)s->frames / (s->frames + s->held),
            way, way);
    draw_timing(figure, s);
    su_draw(figure, "</path>\n");
}

void su_draw_film(su_figure *figure, const su_film *film, const su_chart *charts, size_t count) {
    su_panel panels[MAX_CHARTS];
    count = SU_MIN(count, MAX_CHARTS);
    su_draw_charts(figure, panels, charts, count,
                   (su_grid){1, CHARTS_HEIGHT / (int)count, EDGE + STAGE_WIDTH, .shares_x = true});
    const double height = figure->height - 2 * EDGE, steps = film->rows - 1;
    const double in_row = film->row_seconds / FRAME_SECONDS;
    stage s = {film,
               .frames = (int)ceil(in_row < 1 ? steps / round(1 / in_row) : steps * round(in_row))};
    s.held = (int)fmin(ceil(HOLD_SECONDS * s.frames / (steps * film->row_seconds)), s.frames);
    fit_view(&s, height);
    find_joints(&s);
    su_mark *poses = calloc((size_t)(s.frames + 1) * (size_t)film->mark_count, sizeof *poses);
    figure->body.failed |= !poses;
    for (int frame = 0; poses && frame <= s.frames; frame++)
        pose(&poses[frame * film->mark_count], &s, steps * frame / s.frames);
    su_draw(figure,
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%.0f\" rx=\"6\" fill=\"#f6f8fa\"/>\n"
            "<g stroke-linecap=\"round\">\n",
            EDGE, EDGE, STAGE_WIDTH, height);
    for (int i = 0; poses && i < film->mark_count; i++)
        draw_mark(figure, &s, poses, i);
    su_draw(figure, "</g>\n");
    draw_cursor(figure, &s, panels, &panels[count - 1], charts->lines);
    free(poses);
}
