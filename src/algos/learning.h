// What the learners share: their environments, schedules, and the minibatch step.
#pragma once

#include "algos/algorithm.h"
#include "env/envs.h"
#include "nn/descent.h"
#include "nn/network.h"
#include "nn/soap.h"

#define SU_ENGINE_SETTING(owner)                                                                   \
    SU_CHOICE(owner, engine, "auto", su_engine_names,                                              \
              "What multiplies the matrices; auto takes the faster")

// What turns a gradient into a step.
typedef enum { SU_ADAM, SU_SOAP } su_descent;
extern const char *const su_descent_names[];

#define SU_DESCENT_SETTING(owner, initial)                                                         \
    SU_CHOICE(owner, optimizer, initial, su_descent_names,                                         \
              "Adam, or Adam in each layer's eigenbasis: slower steps, but better ones")

// How a rate falls to 0 over the budget, if it does.
typedef enum { SU_CONSTANT, SU_LINEAR, SU_COSINE } su_schedule;
extern const char *const su_schedule_names[];

double su_schedule_factor(su_schedule schedule, double fraction_spent);

// The run's environments from number `first` on, in float32, each at its first start.
su_envs *su_training_envs(const su_training *training, int first, int count);

// Writes the observations, as the policy scales them, to the batch's input.
void su_observe_into(su_batch *batch, const su_envs *envs, const su_policy *policy);

// Sets a lane's controls to a discrete policy's action.
void su_take_action(su_envs *envs, int lane, const su_policy *policy, int action);

// An action drawn from `probability`, whose entries lie `stride` apart, with `unit` in (0, 1).
int su_draw_action(const float *probability, int actions, int stride, float unit);

// One batch a thread. NULL if the arena fails.
su_batch **su_thread_batches(const su_training *training, const su_shape *shape, su_engine engine);

// A loss that is a sum over samples, and over terms that share no parameter.
typedef struct {
    // Adds one term's gradient for `count` samples from `first` on. They fit one pass.
    void (*add_gradient)(void *context, float *gradient, int term, int first, int count,
                         int thread);
    void *context;
    int terms, samples_a_pass;
} su_loss;

// Takes steps on minibatches. Threads share a minibatch in shards, which depend on its size
// alone and are summed in order.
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
