// Gradient descent on a flat vector of parameters: plain, and Adam (Kingma and Ba, 2015).
#pragma once

#include <stdint.h>

#include "core/arena.h"
#include "core/isa.h"

static const double SU_ADAM_BETA1 = 0.9, SU_ADAM_BETA2 = 0.999, SU_ADAM_EPSILON = 1e-8;

typedef struct {
    size_t size;
    double square_decay;  // beta2
    float *mean, *square; // [size]: running moments of the gradient
    double *unseen;       // [2]: each beta to the power of the steps so far
} su_adam;

// Its moments are part of the arena's state. NULL if the arena fails.
su_adam *su_adam_create(su_arena *arena, size_t size);

// Both move the parameters against the gradient.
void su_adam_step(su_adam *adam, float *parameters, const float *gradient, double rate);
void su_sgd_step(float *parameters, const float *gradient, size_t size, double rate);

double su_sum_of_squares(const float *values, size_t size);

// Adds `part` to `total`, and leaves it 0.
void su_drain_gradient(float *total, float *part, size_t size);

// Scales the gradient down to at most this length. Returns the length that it had.
double su_limit_norm(float *gradient, size_t size, double limit);

// One step's rate and epsilon, with the bias corrections folded in.
typedef struct {
    float rate, epsilon;
    float mean_decay, square_decay, square_gain; // beta1, beta2, and 1 − beta2
} su_adam_pace;

// Counts a step.
su_adam_pace su_adam_tick(su_adam *adam, double rate);

struct su_descent_kernels {
    void (*adam)(su_adam *adam, float *parameters, const float *gradient, su_adam_pace pace);
    double (*sum_of_squares)(const float *values, size_t size);
    double (*limit_norm)(float *gradient, size_t size, double limit);
    void (*drain)(float *total, float *part, size_t size);
};

SU_DECLARE_VARIANTS(struct su_descent_kernels, su_descent_kernels, f32);
