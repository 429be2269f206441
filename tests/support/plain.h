// Networks, gradients and Adam by the book, in float64: what the fast code is held against.
#pragma once

#include "nn/shape.h"
#include "support/check.h"

enum { PLAIN_WIDTH = 320, PLAIN_SIZE = 4096 };

static inline void plain_forward(double *output, const su_shape *shape, const double *parameters,
                                 const double *input) {
    double units[2][PLAIN_WIDTH];
    for (int depth = 1; depth <= shape->depth; depth++) {
        const int inputs = shape->width[depth - 1], outputs = shape->width[depth];
        const double *biases = parameters + inputs * outputs;
        double *out = depth == shape->depth ? output : units[depth % 2];
        for (int unit = 0; unit < outputs; unit++) {
            double sum = biases[unit];
            for (int i = 0; i < inputs; i++)
                sum += parameters[unit * inputs + i] * input[i];
            const double activated = shape->activation == SU_TANH ? tanh(sum) : fmax(sum, 0);
            out[unit] = depth == shape->depth ? sum : activated;
        }
        input = out;
        parameters = biases + outputs;
    }
}

// In place.
static inline void plain_log_softmax(double *logits, int count) {
    double largest = -INFINITY, total = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, logits[i]);
    for (int i = 0; i < count; i++)
        total += exp(logits[i] - largest);
    for (int i = 0; i < count; i++)
        logits[i] -= largest + log(total);
}

typedef double plain_loss(const void *context, const double *parameters);

// The loss's derivative by one parameter, from a central difference.
static inline double plain_slope(plain_loss *loss, const void *context, double *parameters,
                                 size_t index) {
    const double kept = parameters[index], nudge = 1e-6;
    parameters[index] = kept + nudge;
    const double above = loss(context, parameters);
    parameters[index] = kept - nudge;
    const double below = loss(context, parameters);
    parameters[index] = kept;
    return (above - below) / (2 * nudge);
}

// Parameters, and Adam's moments for them.
typedef struct {
    size_t size;
    int steps;
    double parameters[PLAIN_SIZE], mean[PLAIN_SIZE], square[PLAIN_SIZE];
} plain_learner;

static inline void plain_adam_step(plain_learner *p, const double *gradient, double rate) {
    p->steps++;
    for (size_t i = 0; i < p->size; i++) {
        p->mean[i] = 0.9 * p->mean[i] + 0.1 * gradient[i];
        p->square[i] = 0.999 * p->square[i] + 0.001 * gradient[i] * gradient[i];
        const double mean = p->mean[i] / (1 - pow(0.9, p->steps));
        const double square = p->square[i] / (1 - pow(0.999, p->steps));
        p->parameters[i] -= rate * mean / (sqrt(square) + 1e-8);
    }
}

// One Adam step down the loss, with a gradient no longer than `max_norm`.
static inline void plain_descend(plain_learner *p, plain_loss *loss, const void *context,
                                 double rate, double max_norm) {
    double gradient[PLAIN_SIZE], norm = 0;
    for (size_t i = 0; i < p->size; i++) {
        gradient[i] = plain_slope(loss, context, p->parameters, i);
        norm = hypot(norm, gradient[i]);
    }
    for (size_t i = 0; i < p->size && norm > max_norm; i++)
        gradient[i] *= max_norm / norm;
    plain_adam_step(p, gradient, rate);
}

static inline void widen(double *to, const float *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

// Infinite if any value is NaN.
static inline double widest_gap(const float *actual, const double *expected, size_t count) {
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        const double gap = fabs(actual[i] - expected[i]);
        widest = isnan(gap) ? INFINITY : fmax(widest, gap);
    }
    return widest;
}
