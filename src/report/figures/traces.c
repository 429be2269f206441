#include "report/figures/traces.h"

#include <string.h>

int su_trace_column(const su_trace *trace, const char *name) {
    for (int column = 0; column < trace->columns; column++)
        if (strcmp(trace->names[column], name) == 0)
            return column;
    return -1;
}

void su_draw_trace(su_figure *figure, const su_panel *panel, const su_trace *trace, int column,
                   bool is_of_step) {
    su_line line = su_line_begin(figure);
    for (int row = is_of_step; row < trace->rows; row++) {
        const double y = su_panel_y(panel, su_trace_value(trace, row, column));
        if (is_of_step)
            su_line_to(&line, su_panel_x(panel, row - 1), y);
        su_line_to(&line, su_panel_x(panel, row), y);
    }
    su_line_end(&line, "fill=\"none\" stroke=\"%s\" stroke-width=\"1.3\"",
                su_colour(is_of_step ? SU_VERMILION : SU_BLUE));
}

double su_task_number(const su_entry *entry, const char *setting) {
    const char *text =
        su_pair_find(entry->data->task_settings, entry->data->task_setting_count, setting);
    double value;
    return text && su_parse_real(&value, text) ? value : NAN;
}

int su_peak_row(const su_trace *trace, int column) {
    int peak = 0;
    for (int row = 1; row < trace->rows; row++)
        if (su_trace_value(trace, row, column) > su_trace_value(trace, peak, column))
            peak = row;
    return peak;
}
