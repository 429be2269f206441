// How long runs take to get somewhere, when some never do.
#pragma once

#include "stats/aggregate.h"

// The median of times in which INFINITY stands for never. Its interval lies between two of the
// times, and holds whatever their distribution. Fewer than 6 give their range, and one gives NaN.
su_estimate su_median_time(const double *sorted, size_t count);
