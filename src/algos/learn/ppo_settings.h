// What a config says to PPO.
#pragma once

#include "algos/learn/minibatch.h"
#include "algos/learn/rollout.h"

typedef enum { SU_PPO_AUTO, SU_PPO_CATEGORICAL, SU_PPO_GAUSSIAN, SU_PPO_EACH } su_ppo_head_choice;

typedef struct {
    su_network_settings network;
    su_rollout_settings experience;
    int epochs, minibatches;
    double lr, gae_lambda, clip, entropy, value_weight, max_grad_norm, reward_scale, initial_std;
    su_schedule lr_schedule, entropy_schedule;
    bool normalize_advantages;
    su_ppo_head_choice head;
    int control_levels;
    su_descent optimizer;
    su_engine engine;
} su_ppo_settings;

extern const su_setting su_ppo_settings_table[];

// `saved` is the policy to start from, or NULL.
su_head su_ppo_head(const su_task *task, const su_ppo_settings *settings, const su_policy *saved);

bool su_ppo_accepts(const su_plan *plan, su_error *error);
