// A descent step on a minibatch, whose gradient threads may share.
#pragma once

#include "algos/algorithm.h"
#include "nn/descent.h"
#include "nn/soap.h"

// What turns a gradient into a step.
typedef enum { SU_ADAM, SU_SOAP } su_descent;
extern const char *const su_descent_names[];

#define SU_DESCENT_SETTING(owner, initial)                                                         \
    SU_CHOICE(owner, optimizer, initial, su_descent_names,                                         \
              "Adam, or Adam in each layer's eigenbasis: slower steps, but better ones")

// A loss that is a sum over samples, and over terms that share no parameter.
typedef struct {
    // Adds one term's gradient for `count` samples from `first` on. They fit one pass.
    void (*add_gradient)(void *context, float *gradient, int term, int first, int count,
                         int thread);
    void *context;
    int terms, samples_a_pass;
} su_loss;

// Shards depend on the minibatch's size alone, and are summed in order.
typedef struct {
    su_worker *worker;
    size_t size;
    su_adam *adam; // one of these two
    su_soap *soap;
    int shards;
    size_t spacing;
    float *gradients; // [shards][spacing], all 0 between steps
} su_minibatcher;

// A network, and where it begins in a vector of parameters.
typedef struct {
    const su_shape *shape;
    size_t offset;
} su_term;

enum { SU_MAX_TERMS = 2 };

// The vector ends with the last term. NULL if the arena fails.
su_minibatcher *su_minibatcher_create(const su_training *training, su_descent descent,
                                      const su_term *terms, int term_count, int samples);

// False if the gradient is not finite.
bool su_minibatch_step(su_minibatcher *minibatcher, float *parameters, const su_loss *loss,
                       int samples, double rate, double max_norm);
