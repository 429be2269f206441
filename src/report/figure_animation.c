// The trained Acrobot in motion, in SMIL, which plays where scripts do not. A viewer without SMIL
// shows the highest pose.
#include <string.h>

#include "core/numeric.h"
#include "report/traces.h"

enum { WIDTH = 760, HEIGHT = 340, CENTRE = 170, REACH = 148 };

// Steps are split into frames of about this length, and the last pose is held for a moment.
static const double FRAME_SECONDS = 0.07, HOLD_SECONDS = 1;

// A longer episode plays at twice its speed.
static const double LONGEST_AT_REAL_TIME = 20;

typedef struct {
    const su_trace *trace;
    double dt;
    int frames_a_step;
    int speed;        // times real time
    int frames, held; // of the motion, and of the pause after it
    int still;        // the row that a viewer without SMIL shows
} film;

static void draw_timing(su_figure *figure, const film *f) {
    su_draw(figure, "\" dur=\"%.3fs\" repeatCount=\"indefinite\"/>",
            (f->frames + f->held) * f->dt / f->frames_a_step / f->speed);
}

// SVG turns clockwise, and the Acrobot's angles the other way.
static void append_angle(su_figure *figure, const char *before, double radians) {
    su_text_append(&figure->body, before, strlen(before));
    su_append_tenths(&figure->body, lrint(SU_CLAMP(-radians * 1800 / M_PI, -1e8, 1e8)));
}

// Angles are stored wrapped, so the speeds tell how many whole turns a step made. Between steps
// the link follows the cubic that matches both angle and speed.
static void draw_turning(su_figure *figure, const film *f, int angle, int speed) {
    double from = su_trace_value(f->trace, 0, angle);
    append_angle(figure, "<animateTransform attributeName=\"transform\" type=\"rotate\" values=\"",
                 from);
    for (int row = 1; row < f->trace->rows; row++) {
        const double leaving = f->dt * su_trace_value(f->trace, row - 1, speed);
        const double arriving = f->dt * su_trace_value(f->trace, row, speed);
        const double expected = (leaving + arriving) / 2;
        const double turn =
            expected + remainder(su_trace_value(f->trace, row, angle) - from - expected, 2 * M_PI);
        for (int frame = 1; frame <= f->frames_a_step; frame++) {
            const double t = (double)frame / f->frames_a_step;
            append_angle(figure, ";",
                         from + turn * t * t * (3 - 2 * t) +
                             t * (1 - t) * (leaving * (1 - t) - arriving * t));
        }
        from += turn;
    }
    for (int frame = 0; frame < f->held; frame++)
        append_angle(figure, ";", from);
    draw_timing(figure, f);
}

// Leaves two groups open, with the origin at the link's far end.
static void draw_link(su_figure *figure, const film *f, const int *columns, double length,
                      const char *colour) {
    append_angle(figure, "<g transform=\"rotate(", su_trace_value(f->trace, f->still, columns[0]));
    su_draw(figure, ")\">");
    draw_turning(figure, f, columns[0], columns[1]);
    su_draw(figure,
            "\n<path d=\"M0 0v%.1f\" stroke=\"%s\" stroke-width=\"12\" stroke-linecap=\"round\"/>"
            "<circle r=\"4\" fill=\"#fff\" stroke=\"#222\" stroke-width=\"1.5\"/>"
            "<g transform=\"translate(0 %.1f)\">\n",
            length, colour, length);
}

// Acrobot-v1's goal, a height of 0.75, is half the reach above the pivot.
static void draw_stage(su_figure *figure, bool has_goal) {
    su_draw(figure, "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"#f6f8fa\" stroke=\"#e4e4e4\"/>\n",
            CENTRE, CENTRE, REACH + 6);
    if (!has_goal)
        return;
    su_draw(figure, "<path d=\"M%d %dh%d\" stroke=\"#555\" stroke-dasharray=\"5 4\"/>\n",
            CENTRE - REACH - 6, CENTRE - REACH / 2, 2 * REACH + 12);
    su_draw_text(figure, CENTRE - REACH - 6, CENTRE - REACH / 2.0 - 6, SU_FROM_LEFT, 99, "goal");
}

static void draw_charts(su_figure *figure, const film *f) {
    const double seconds = (f->trace->rows - 1) * f->dt;
    su_panel height = {410, 20, 330, 170, .y = su_range_padded((su_range){0, 1, false})};
    su_panel torque = {410, 208, 330, 84, .y = su_range_padded((su_range){-1, 1, false})};
    su_panel *panels[] = {&height, &torque};
    for (int i = 0; i < 2; i++) {
        panels[i]->x = (su_range){0, seconds, false};
        su_draw_x_axis(figure, panels[i], i ? "time (s)" : NULL);
        su_draw_y_axis(figure, panels[i], i ? "torque / limit" : "height of the tip");
        su_draw_frame(figure, panels[i], NULL);
        panels[i]->x.high = f->trace->rows - 1;
        su_draw_trace(figure, panels[i], f->trace, i ? 0 : su_trace_column(f->trace, "height"), i);
    }
    su_draw(figure,
            "<path d=\"M%.0f %.0fV%.0f\" stroke=\"#222\" transform=\"translate(%.1f)\">"
            "<animateTransform attributeName=\"transform\" type=\"translate\" "
            "keyTimes=\"0;%.5f;1\" values=\"0;%.0f;%.0f",
            height.left, height.top, torque.top + torque.height,
            su_panel_x(&height, f->still) - height.left, (double)f->frames / (f->frames + f->held),
            height.width, height.width);
    draw_timing(figure, f);
    su_draw(figure, "</path>\n");
}

static film plan_film(const su_trace *trace, double dt) {
    film f = {trace, dt, .frames_a_step = (int)SU_CLAMP(round(dt / FRAME_SECONDS), 1, 8)};
    f.speed = (trace->rows - 1) * dt > LONGEST_AT_REAL_TIME ? 2 : 1;
    f.frames = (trace->rows - 1) * f.frames_a_step;
    f.held = (int)fmin(ceil(HOLD_SECONDS * f.speed * f.frames_a_step / dt), f.frames);
    f.still = su_peak_row(trace, su_trace_column(trace, "height"));
    return f;
}

void su_show_animation(su_report *report, const su_entry *entry, const su_trace *trace) {
    static const char *const names[] = {"theta1", "omega1", "theta2", "omega2"};
    int columns[SU_COUNT_OF(names)];
    const double dt = su_task_number(entry, "dt"), upper = su_task_number(entry, "length1"),
                 lower = su_task_number(entry, "length2");
    bool is_known = dt > 0 && upper > 0 && lower > 0;
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        columns[i] = su_trace_column(trace, names[i]);
        is_known &= columns[i] >= 0;
    }
    if (!is_known)
        return;
    const film f = plan_film(trace, dt);
    su_figure figure = {"animation", entry->data->task, "The trained Acrobot in motion", WIDTH,
                        .height = HEIGHT};
    draw_stage(&figure, strcmp(entry->data->task, su_task_of_metric(SU_RETURN_100)) == 0);
    su_draw(&figure, "<g transform=\"translate(%d %d)\">\n", CENTRE, CENTRE);
    draw_link(&figure, &f, columns, REACH * upper / (upper + lower), su_colour(SU_SKY_BLUE));
    draw_link(&figure, &f, columns + 2, REACH * lower / (upper + lower), su_colour(SU_BLUE));
    su_draw(&figure, "</g></g></g></g></g>\n");
    draw_charts(&figure, &f);
    su_show_figure(report, &figure,
                   f.speed == 1 ? "The same episode after training, in real time. Only the middle "
                                  "joint has a motor."
                                : "The same episode after training, at twice its speed. Only the "
                                  "middle joint has a motor.");
}
