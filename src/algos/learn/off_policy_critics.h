// The two critics Q(s, a) of SAC and TD3, with targets that follow them slowly. The lesser of two
// values curbs the optimism that an actor would exploit (Fujimoto et al., 2018).
#pragma once

#include "algos/learn/off_policy.h"

#define SU_TAU_SETTING(owner)                                                                      \
    SU_REAL(owner, tau, "0.01", 0, 1,                                                              \
            "Share of the way that a target network moves to its own at a time",                   \
            .search = "{log: [0.002, 0.05]}", .known_as = "polyak")

typedef struct {
    su_shape shape;
    size_t size;                 // of one critic, with a gap after it
    float *parameters, *targets; // [2][size]
    su_batch **batches[2];       // one a thread
    su_minibatcher *minibatcher;

    // Rows like the sample's.
    float *proposed; // [controls]: the actor's actions
    float *penalty;  // [1]: what is taken off their value in a target
    float *slope;    // [controls]: of the actor's loss, by those actions
} su_critics;

// Fills the pass's columns of `proposed`, and perhaps of `penalty`, for the sample's `after`.
typedef void su_propose(su_off_policy *learner, su_pass pass);

// What the `accepts` of a learner with critics comes to.
bool su_critics_accept(const su_plan *plan, su_error *error);

// False if the arena fails.
bool su_critics_init(su_critics *critics, const su_off_policy *learner);

// Each descends ½(Q(s, a) − y)², where y = r + γⁿ·(the lesser target's Q(s′, proposed) − penalty).
// False if a gradient is not finite.
bool su_critics_learn(const su_critics *critics, su_off_policy *learner, su_propose *propose,
                      double rate);

// Fills the pass's columns of `slope`, for the loss −Q(s, proposed) by the least of the first
// `consulted` critics, plus any pull to a saved policy's actions.
void su_critics_judge(const su_critics *critics, const su_off_policy *learner, su_pass pass,
                      int consulted);

// Moves `target` this share of the way to `parameters`.
void su_follow(float *target, const float *parameters, size_t size, double share);
