// The passes over a whole gradient.
#include "nn/adam.h"

static void adam_step(su_adam *adam, float *parameters, const float *gradient, su_adam_pace pace) {
    adam_range(adam, parameters, 0, adam->size, gradient, pace);
}

static double sum_of_squares(const float *values, size_t size) {
    enum { SUMS = 16 }; // on every instruction set
    lanes sums[SUMS / WIDTH] = {0};
    double total = 0;
    size_t done = 0;
    for (; done + SUMS <= size; done += SUMS)
        EACH (v, SUMS / WIDTH)
            sums[v] += load(values + done + v * WIDTH) * load(values + done + v * WIDTH);
    for (; done < size; done++)
        total += values[done] * values[done];
    for (int i = 0; i < SUMS; i++)
        total += sums[i / WIDTH][i % WIDTH];
    return total;
}

static double limit_norm(float *gradient, size_t size, double limit) {
    const double norm = sqrt(sum_of_squares(gradient, size));
    if (norm > limit)
        for (size_t i = 0; i < size; i++)
            gradient[i] *= (float)(limit / norm);
    return norm;
}

static void drain(float *total, float *part, size_t size) {
    for (size_t i = 0; i < size; i++) {
        total[i] += part[i];
        part[i] = 0;
    }
}

const struct su_descent_kernels SU_VARIANT(su_descent_kernels) = {adam_step, sum_of_squares,
                                                                  limit_norm, drain};
