// Axes, charts and films, read back from their SVG.
#include <float.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "core/random.h"
#include "plot/film.h"
#include "plot/heat_map.h"
#include "plot/strips.h"
#include "support/check.h"

static su_axis axis_over(su_scale scale, double low, double high) {
    su_axis axis = {.scale = scale};
    su_axis_include(&axis, low);
    su_axis_include(&axis, high);
    su_axis_close(&axis);
    return axis;
}

// As a reader takes it, with its minus signs and its k or M.
static double read_label(const char *label) {
    char plain[96] = "", *end;
    for (size_t length = 0; *label; length++) {
        const bool is_minus = strncmp(label, "−", strlen("−")) == 0;
        plain[length] = (char)(is_minus ? '-' : *label);
        label += is_minus ? strlen("−") : 1;
    }
    const double value = strtod(plain, &end);
    static const char suffixes[] = "kMGT";
    return *end ? value * pow(1000, 1 + (double)strcspn(suffixes, end)) : value;
}

static void check_ticks(const su_axis *axis, const su_ticks *ticks) {
    assert_true(ticks->count >= 2);
    for (int i = 0; i < ticks->count; i++) {
        const double share = su_axis_share(axis, ticks->value[i]);
        assert_near(su_axis_share(axis, read_label(ticks->label[i].text)), share, 0.003);
        assert_true(i == 0 || share > su_axis_share(axis, ticks->value[i - 1]));
    }
}

static void every_label_says_where_its_tick_is(void **state) {
    (void)state;
    su_random random = su_random_seed(0);
    for (int trial = 0; trial < 6000; trial++) {
        static const su_scale scales[] = {SU_LINEAR, SU_FROM_ZERO, SU_LOG};
        const su_scale scale = scales[trial % 3];
        const double size = pow(10, su_random_between(&random, -1, 1) * (trial % 2 ? 8 : 280));
        const double low = scale == SU_LINEAR && trial % 4 < 2 ? -size : size;
        const double high = low + size * pow(10, su_random_between(&random, -15, 6));
        const su_axis axis = axis_over(scale, low, high);
        assert_true(axis.low <= low && high <= axis.high);
        const double pixels = su_random_between(&random, 100, 800);
        const su_ticks across = su_ticks_across(&axis, pixels), up = su_ticks_up(&axis, pixels);
        check_ticks(&axis, &across);
        check_ticks(&axis, &up);
    }
}

static const char *labels_of(su_scale scale, double low, double high) {
    static su_text labels;
    const su_axis axis = axis_over(scale, low, high);
    const su_ticks ticks = su_ticks_up(&axis, 150);
    su_text_free(&labels);
    for (int i = 0; i < ticks.count; i++)
        su_text_printf(&labels, "%s%s", i ? " " : "", ticks.label[i].text);
    return labels.bytes;
}

static void labels_have_the_digits_that_they_need(void **state) {
    (void)state;
    assert_string_equal(labels_of(SU_LINEAR, -0.00127, -0.00086),
                        "−0.0012 −0.0011 −0.0010 −0.0009");
    assert_string_equal(labels_of(SU_LINEAR, 2e9, 2e9 + 1000),
                        "2.0000000e9 2.0000005e9 2.0000010e9");
    assert_string_equal(labels_of(SU_LINEAR, -DBL_MAX, DBL_MAX), "−1e308 0 1e308");
    assert_string_equal(labels_of(SU_LOG, 1e-5, 1e-2), "1e−5 0.0001 0.001 0.01");
    assert_string_equal(labels_of(SU_FROM_ZERO, 0, 2e5), "0 50k 100k 150k 200k");
    assert_string_equal(labels_of(SU_SHARE, 0, 0), "0% 20% 40% 60% 80% 100%");
}

static const char *svg_of(su_figure *figure) {
    static su_text file;
    su_text_free(&file);
    su_figure_finish(&file, figure);
    assert_false(file.failed);
    assert_int_equal(occurrences(file.bytes, "nan") + occurrences(file.bytes, "inf"), 0);
    return file.bytes;
}

static void odd_values_and_names_leave_a_figure_whole(void **state) {
    (void)state;
    static const char name[] = "<b>&größe";
    const double values[] = {NAN, INFINITY, -1e300, 0, 1e300};
    su_point points[25];
    for (size_t i = 0; i < SU_COUNT_OF(points); i++)
        points[i] = (su_point){values[i / 5], values[i % 5], values[(i + 2) % 5], values[i % 3]};
    su_chart charts[2] = {{name,
                           {name, .scale = SU_LOG},
                           {name, .scale = SU_LINEAR},
                           .at_x = {name, 1},
                           .at_y = {name, 2}}};
    for (su_line_shape shape = SU_CURVE; shape <= SU_MARKERS; shape++)
        charts->lines[charts->line_count++] = (su_line){name, (int)shape, shape, points, 25};
    su_figure figure = {.title = name};
    su_draw_charts(&figure, NULL, charts, 2, (su_grid){.columns = 2, .height = 100});
    su_draw_strips(&figure, (su_axis){.title = name}, (su_rule){name, 0},
                   &(su_strip){name, 0, values, 5, NAN, -INFINITY, 0, name}, 1);
    su_draw_heat_map(
        &figure, &(su_heat_map){name, name, (const char *[]){name}, (const char *[]){name, name}, 1,
                                2, (su_heat_cell[]){{NAN, name, false}, {1e300, name, true}}});
    const char *svg = svg_of(&figure);
    assert_contains(svg, "&lt;b&gt;&amp;größe");
    assert_int_equal(occurrences(svg, "<b>"), 0);
}

static void a_dozen_styles_differ(void **state) {
    (void)state;
    char *strokes[SU_STYLES];
    for (int style = 0; style < SU_STYLES; style++) {
        su_figure figure = {.title = ""};
        su_pen pen = su_pen_down(&figure);
        su_pen_stroke(&pen, style, 2);
        strokes[style] = figure.body.bytes;
        for (int other = 0; other < style; other++)
            assert_string_not_equal(strokes[style], strokes[other]);
    }
    for (int style = 0; style < SU_STYLES; style++)
        free(strokes[style]);
}

typedef struct {
    double x, y, across, down;
} drawn_line;

// The next frame of an animated line, "M1 2l3 4;".
static drawn_line read_frame(const char **values) {
    drawn_line line;
    char *end;
    line.x = strtod(*values + 1, &end);
    line.y = strtod(end, &end);
    line.across = strtod(end + 1, &end);
    line.down = strtod(end, &end);
    *values = end + 1;
    return line;
}

// Two links turn steadily, one each way, by so much a row that straight paths would shrink them.
static void rods_turn_and_stay_joined_between_rows(void **state) {
    (void)state;
    enum { ROWS = 11, FRAMES_A_ROW = 3 };
    static const double TURN = 1.5;
    su_canvas canvas = {0};
    su_point points[ROWS];
    for (int row = 0; row < ROWS; row++) {
        const double x = cos(TURN * row), y = sin(TURN * row);
        su_canvas_line(&canvas, SU_INK_GOAL, -2, 1, 2, 1, 0);
        su_canvas_line(&canvas, SU_INK_BODY, 0, 0, x, y, 0.1);
        su_canvas_line(&canvas, SU_INK_BODY, x, y, x + x / 2, y - y / 2, 0.1);
        points[row] = (su_point){.x = row};
    }
    const su_chart chart = {.lines = {{.points = points, .count = ROWS}}, .line_count = 1};
    su_figure figure = {.title = ""};
    su_draw_film(&figure, &(su_film){canvas.marks, ROWS, 3, 0.2, 0}, &chart, 1);
    const char *svg = svg_of(&figure);
    static const char opening[] = "attributeName=\"d\" values=\"";
    assert_int_equal(occurrences(svg, "<animate "), 2);
    assert_int_equal(occurrences(svg, "dur=\"3.000s\""), 3);
    const char *upper = strstr(svg, opening) + strlen(opening);
    const char *lower = strstr(upper, opening) + strlen(opening);
    for (int frame = 0; frame <= (ROWS - 1) * FRAMES_A_ROW; frame++) {
        const drawn_line first = read_frame(&upper), second = read_frame(&lower);
        assert_near(second.x, first.x + first.across, 0.2);
        assert_near(second.y, first.y + first.down, 0.2);
        assert_near(hypot(first.across, first.down), 326.0 / 4, 0.2);
        assert_near(hypot(second.across, second.down), 326.0 / 8, 0.2);
        const bool is_inside = frame >= FRAMES_A_ROW && frame <= (ROWS - 2) * FRAMES_A_ROW;
        const double angle = atan2(-first.down, first.across);
        assert_near(remainder(angle - TURN * frame / FRAMES_A_ROW, 2 * M_PI), 0,
                    is_inside ? 0.003 : 0.12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_label_says_where_its_tick_is),
        cmocka_unit_test(labels_have_the_digits_that_they_need),
        cmocka_unit_test(odd_values_and_names_leave_a_figure_whole),
        cmocka_unit_test(a_dozen_styles_differ),
        cmocka_unit_test(rods_turn_and_stay_joined_between_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
