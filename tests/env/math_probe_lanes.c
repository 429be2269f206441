#include "env/math_probe.h"

#include "core/lane_math.h"

static lanes apply(lane_function function, lanes x) {
    lanes sine, cosine, tangent = x;
    bundle_tanh(&tangent, 1);
    lanes_sincos(&sine, &cosine, x);
    const lanes results[] = {[SIN] = sine,
                             [COS] = cosine,
                             [WRAP] = lanes_wrap_angle(x),
                             [TANH] = tangent,
                             [EXP] = lanes_exp(x),
                             [LOG] = lanes_log(x),
                             [TO_FLOAT32] = round_to_float32(x)};
    return results[function];
}

static void probe(double *results, lane_function function, const double *arguments) {
    for (int first = 0; first < SU_LANES; first += WIDTH) {
        lanes x = splat(0);
        for (int i = 0; i < WIDTH; i++)
            x[i] = (real)arguments[first + i];
        const lanes y = apply(function, x);
        for (int i = 0; i < WIDTH; i++)
            results[first + i] = y[i];
    }
}

const math_probe SU_VARIANT(probe_math) = probe;
