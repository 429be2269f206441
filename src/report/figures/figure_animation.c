// The trained Acrobot in motion, in SMIL, which plays where scripts do not. A viewer without SMIL
// shows the highest pose.
#include <string.h>

#include "core/numeric.h"
#include "report/figures/traces.h"

enum { WIDTH = 760, HEIGHT = 340, CENTRE = 170, REACH = 148 };

// Steps are split into frames of about this length, and the last pose is held for a moment.
static const double FRAME_SECONDS = 0.07, HOLD_SECONDS = 1;

// A longer episode plays at twice its speed.
static const double LONGEST_AT_REAL_TIME = 20;

static const double GOAL_HEIGHT = 0.75; // of Acrobot-v1

typedef struct {
    const su_trace *trace;
    double dt;
    int frames_a_step;
    int speed;        // times real time
    int frames, held; // of the motion, and of the pause after it
    int still;        // the row that a viewer without SMIL shows
    bool has_goal;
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
                      su_hue hue, const char *joint_colour) {
    append_angle(figure, "<g transform=\"rotate(", su_trace_value(f->trace, f->still, columns[0]));
    su_draw(figure, ")\">");
    draw_turning(figure, f, columns[0], columns[1]);
    su_draw(figure,
            "\n<path d=\"M0 0v%.1f\" stroke=\"%s\" stroke-width=\"12\" stroke-linecap=\"round\"/>"
            "<circle r=\"7\" fill=\"%s\" stroke=\"#222\" stroke-width=\"1.5\"/>"
            "<g transform=\"translate(0 %.1f)\">\n",
            length, su_colour(hue), joint_colour, length);
}

static void draw_joint_key(su_figure *figure, int y, const char *colour, const char *name) {
    su_draw(figure, "<circle cx=\"16\" cy=\"%d\" r=\"5\" fill=\"%s\" stroke=\"#222\"/>", y, colour);
    su_draw_text(figure, 26, y + 4, SU_FROM_LEFT, 99, name);
}

static void draw_goal(su_figure *figure, double left, double y, double width) {
    su_draw(figure, "<path d=\"M%.0f %.0fh%.0f\" stroke=\"#555\" stroke-dasharray=\"5 4\"/>\n",
            left, y, width);
    su_draw_text(figure, left + 4, y - 6, SU_FROM_LEFT, 99, "goal");
}

static void draw_stage(su_figure *figure, const film *f) {
    su_draw(figure, "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"#f6f8fa\" stroke=\"#e4e4e4\"/>\n",
            CENTRE, CENTRE, REACH + 6);
    if (f->has_goal)
        draw_goal(figure, 8, CENTRE - REACH * (2 * GOAL_HEIGHT - 1), 2 * (CENTRE - 8));
    draw_joint_key(figure, HEIGHT - 32, su_colour(SU_VERMILION), "motor");
    draw_joint_key(figure, HEIGHT - 14, "#fff", "free pivot");
}

static void draw_charts(su_figure *figure, const film *f) {
    const double seconds = (f->trace->rows - 1) * f->dt;
    su_panel height = {410, 20, 330, 170, .y = su_range_padded((su_range){0, 1, false})};
    su_panel torque = {410, 208, 330, 84, .y = su_range_padded((su_range){-1, 1, false})};
    const char *time_title = f->speed == 1 ? "time (s)" : "time (s), played at twice the speed";
    su_panel *panels[] = {&height, &torque};
    for (int i = 0; i < 2; i++) {
        panels[i]->x = (su_range){0, seconds, false};
        su_draw_x_axis(figure, panels[i], i ? time_title : NULL);
        su_draw_y_axis(figure, panels[i], i ? "torque / limit" : "height of the tip");
        su_draw_frame(figure, panels[i], NULL);
        panels[i]->x.high = f->trace->rows - 1;
        su_draw_trace(figure, panels[i], f->trace, i ? 0 : su_trace_column(f->trace, "height"), i);
    }
    if (f->has_goal)
        draw_goal(figure, height.left, su_panel_y(&height, GOAL_HEIGHT), height.width);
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

static film plan_film(const su_entry *entry, const su_trace *trace, double dt) {
    film f = {trace, dt, .frames_a_step = (int)SU_CLAMP(round(dt / FRAME_SECONDS), 1, 8)};
    f.speed = (trace->rows - 1) * dt > LONGEST_AT_REAL_TIME ? 2 : 1;
    f.frames = (trace->rows - 1) * f.frames_a_step;
    f.held = (int)fmin(ceil(HOLD_SECONDS * f.speed * f.frames_a_step / dt), f.frames);
    f.still = su_peak_row(trace, su_trace_column(trace, "height"));
    f.has_goal = strcmp(entry->data->task, su_task_of_metric(SU_RETURN_100)) == 0;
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
    const film f = plan_film(entry, trace, dt);
    su_figure figure = {"animation", entry->data->task, "The trained Acrobot in motion", WIDTH,
                        .height = HEIGHT};
    draw_stage(&figure, &f);
    su_draw(&figure, "<g transform=\"translate(%d %d)\">\n", CENTRE, CENTRE);
    draw_link(&figure, &f, columns, REACH * upper / (upper + lower), SU_SKY_BLUE, "#fff");
    draw_link(&figure, &f, columns + 2, REACH * lower / (upper + lower), SU_BLUE,
              su_colour(SU_VERMILION));
    su_draw(&figure, "</g></g></g></g></g>\n");
    draw_charts(&figure, &f);
    su_show_figure(report, &figure, "The same episode after training.");
}
