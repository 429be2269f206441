#include "core/series.h"

#include <math.h>
#include <string.h>

double su_measure_find(const su_measure *measures, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(measures[i].name, name) == 0)
            return measures[i].value;
    return NAN;
}

su_curve su_curve_find(const su_curve *curves, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(curves[i].name, name) == 0)
            return curves[i];
    return (su_curve){.name = name};
}
