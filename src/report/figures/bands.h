// The runs of one experiment as one line: their interquartile mean, in its interval.
#pragma once

#include "report/figures/cast.h"

// Of `values`, which it sorts. Those that are not finite are left out.
su_point su_typical_point(double x, double *values, size_t count);

// The named curve of the runs that are ok, against steps. It has no points if they have none. It
// ends where the median run does, with the last value of every run.
su_line su_band_of(su_arena *arena, const su_actor *actor, const char *curve);

// Adds the line unless it has no points.
void su_add_line(su_chart *chart, su_line line);

// The last point of the curve at or before these steps; NULL if it begins later.
const su_curve_point *su_point_at(su_curve curve, double steps);

// For the chart's lines. It is logarithmic if the config says so, or else if they differ much in
// length or `suits_log`, and they then lose the points before any of them moves.
su_axis su_effort_axis(su_report *report, su_chart *chart, const char *title, bool suits_log);

// What a band is, for a caption. It depends on how many runs the report's experiments have.
const char *su_band_words(const su_report *report);
