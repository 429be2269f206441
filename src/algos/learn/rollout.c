#include "algos/learn/rollout.h"

#include <string.h>

#include "algos/task_policy.h"
#include "core/numeric.h"

typedef struct {
    double score;
    int step, lane;
} ended_episode;

// One step of SU_LANES environments.
typedef struct {
    float reward[SU_LANES], value[SU_LANES];
    float final_value[SU_LANES]; // where the episode ended: 0, or at a time limit the critic's
    uint64_t ended;
} step_record;

struct su_rollout_block {
    su_envs *envs;
    su_random *random;
    su_divergence diverged;
    su_scaling *scaling;                  // what the rollout's has not absorbed yet
    step_record *records;                 // [rollout + 1]
    float *probability, *log_probability; // [actions][stride]
    float *noise;                         // [rollout][draws]: what makes the actions random
    ended_episode *ended;                 // in order of step
    int ended_count, reported;
};
typedef struct su_rollout_block block;

static bool is_categorical(const su_agent *agent) {
    return agent->policy->head == SU_HEAD_ARGMAX;
}

static size_t draws_a_step(const su_rollout *self, int lanes) {
    return (size_t)lanes * (size_t)(self->observation_at - SU_ACTION);
}

// Environments that all began together would all be in the same phase of a fixed-length episode,
// and each update would see that phase alone. So their first episodes end at different times.
static void stagger(su_rollout *self, block *b, int first) {
    const int64_t max_steps = su_task_max_steps(b->envs->task);
    for (int lane = 0; lane < b->envs->count; lane++) {
        const int64_t head_start = (first + lane) * max_steps / self->settings->envs;
        su_envs_put(b->envs, b->envs->steps, 0, lane, (double)head_start);
        if (head_start == 0)
            su_tally_begin(self->tally, first + lane);
    }
}

static void create_block(su_rollout *self, int index) {
    su_arena *arena = self->training.arena;
    const su_shape *shape = &self->agent->policy->shape;
    const int first = index * SU_LANES, lanes = SU_MIN(SU_LANES, self->settings->envs - first);
    const size_t steps = (size_t)self->settings->rollout, draws = steps * draws_a_step(self, lanes);
    const size_t outputs =
        (size_t)su_shape_outputs(shape) * (size_t)self->agent->actor_batch[0]->stride;
    block *b = &self->blocks[index];
    b->envs = su_training_envs(&self->training, first, lanes);
    b->random = SU_STATE(arena, su_random, 1);
    b->scaling = su_scaling_create(arena, shape->width[0]);
    b->records = SU_SCRATCH(arena, step_record, steps + 1);
    b->probability = SU_SCRATCH(arena, float, outputs);
    b->log_probability = SU_SCRATCH(arena, float, outputs);
    b->noise = SU_SCRATCH(arena, float, draws);
    b->ended = SU_SCRATCH(arena, ended_episode, steps * (size_t)lanes);
    if (arena->failed)
        return;
    const su_random actions = su_random_split_by_name(&self->training.random, "actions");
    *b->random = su_random_split(&actions, (uint64_t)index);
    su_scaling_absorb(self->scaling, b->scaling);
    stagger(self, b, first);
}

su_rollout *su_rollout_create(const su_training *training, const su_rollout_settings *settings,
                              const su_agent *agent) {
    su_arena *arena = training->arena;
    const int inputs = agent->policy->shape.width[0];
    su_rollout self = {.training = *training, .settings = settings, .agent = agent};
    self.observation_at = SU_ACTION + (is_categorical(agent) ? 1 : agent->policy->control_size);
    self.sample_size = self.observation_at + inputs;
    const size_t floats = (size_t)su_rollout_samples(settings) * (size_t)self.sample_size;
    self.samples = SU_STATE(arena, float, floats);
    self.scaling = su_scaling_create(arena, inputs);
    self.tally = su_tally_create(arena, settings->envs);
    self.block_count = SU_DIVIDE_UP(settings->envs, SU_LANES);
    self.blocks = SU_SCRATCH(arena, block, (size_t)self.block_count);
    if (arena->failed)
        return NULL;
    su_scaling_guess(self.scaling, training->task, 0.1 * su_rollout_samples(settings) + 10);
    if (settings->normalize_observations)
        su_scaling_apply(self.scaling, agent->policy);
    for (int i = 0; i < self.block_count && !arena->failed; i++)
        create_block(&self, i);
    return arena->failed ? NULL : su_arena_copy(arena, &self, sizeof self);
}

static float *block_samples(const su_rollout *self, int index) {
    return self->samples +
           (size_t)index * SU_LANES * (size_t)self->steps * (size_t)self->sample_size;
}

static void draw_categorical(const su_rollout *self, block *b, float *sample, const float *logits,
                             int stride, const float *units) {
    const su_policy *policy = self->agent->policy;
    const int actions = su_shape_outputs(&policy->shape), lanes = b->envs->count;
    su_softmax(b->probability, b->log_probability, logits, actions, stride, lanes);
    for (int lane = 0; lane < lanes; lane++, sample += self->sample_size) {
        const int action = su_draw_action(b->probability + lane, actions, stride, units[lane]);
        su_take_action(b->envs, lane, policy, action);
        sample[SU_ACTION] = (float)action;
        sample[SU_LOG_PROBABILITY] = b->log_probability[action * stride + lane];
    }
}

// Actions span [−1, 1], and the task clips what lies beyond. The log-probability leaves out its
// constant term.
static void draw_gaussian(const su_rollout *self, block *b, float *samples, const float *means,
                          int stride, const float *noise) {
    const su_policy *policy = self->agent->policy;
    for (int i = 0; i < policy->control_size; i++, means += stride, noise += b->envs->count) {
        const float log_deviation = self->agent->log_deviation[i], deviation = expf(log_deviation);
        const float low = policy->control_low[i], high = policy->control_high[i];
        float *control = (float *)b->envs->control + i * SU_LANES;
        float *sample = samples;
        for (int lane = 0; lane < b->envs->count; lane++, sample += self->sample_size) {
            const float action = sample[SU_ACTION + i] = means[lane] + deviation * noise[lane];
            control[lane] = (high + low) / 2 + action * (high - low) / 2;
            sample[SU_LOG_PROBABILITY] = (i ? sample[SU_LOG_PROBABILITY] : 0) -
                                         noise[lane] * noise[lane] / 2 - log_deviation;
        }
    }
}

static void act(const su_rollout *self, block *b, float *samples, const float *noise, int thread) {
    su_batch *batch = self->agent->actor_batch[thread];
    const int lanes = b->envs->count;
    su_observe_into(batch, b->envs, self->agent->policy);
    for (int i = 0; i < batch->shape.width[0]; i++) {
        const float *input = su_batch_input(batch) + i * batch->stride;
        for (int lane = 0; lane < lanes; lane++)
            samples[lane * self->sample_size + self->observation_at + i] = input[lane];
    }
    if (self->settings->normalize_observations)
        su_scaling_observe(b->scaling, b->envs);
    const float *outputs = su_forward(batch, self->agent->actor, lanes);
    (is_categorical(self->agent) ? draw_categorical : draw_gaussian)(self, b, samples, outputs,
                                                                     batch->stride, noise);
}

static void value_observations(float *values, const su_rollout *self, const block *b, int thread) {
    su_batch *batch = self->agent->critic_batch[thread];
    su_observe_into(batch, b->envs, self->agent->policy);
    memcpy(values, su_forward(batch, self->agent->critic, b->envs->count),
           (size_t)b->envs->count * sizeof *values);
}

static void end_episodes(const su_rollout *self, block *b, int step, int thread) {
    su_envs *envs = b->envs;
    step_record *record = &b->records[step];
    record->ended = envs->terminated | envs->truncated;
    if (envs->truncated)
        value_observations(record->final_value, self, b, thread);
    for (uint64_t left = record->ended; left;) {
        const int lane = su_pop_lane(&left);
        if (envs->terminated >> lane & 1)
            record->final_value[lane] = 0;
        b->ended[b->ended_count++] = (ended_episode){su_envs_score(envs, lane), step, lane};
    }
    su_envs_reset(envs, record->ended);
}

static void play_block(void *context, int index, int thread) {
    const su_rollout *self = context;
    block *b = &self->blocks[index];
    float *samples = block_samples(self, index);
    const size_t draws = draws_a_step(self, b->envs->count);
    if (is_categorical(self->agent))
        su_random_fill_uniform(b->random, b->noise, (size_t)self->steps * draws, 0, 1);
    else
        su_random_fill_normal(b->random, b->noise, (size_t)self->steps * draws);
    b->ended_count = b->reported = 0;
    for (int step = 0; step < self->steps; step++, samples += b->envs->count * self->sample_size) {
        act(self, b, samples, b->noise + (size_t)step * draws, thread);
        const su_divergence diverged = su_step_checked(b->envs);
        b->diverged = b->diverged ? b->diverged : diverged;
        memcpy(b->records[step].reward, b->envs->reward, (size_t)b->envs->count * sizeof(float));
        su_scaling_reward(b->scaling, b->envs, self->settings->gamma);
        end_episodes(self, b, step, thread);
    }
    value_observations(b->records[self->steps].value, self, b, thread);
}

// Generalised advantage estimation (Schulman et al., 2016), which replaces each reward by the
// advantage. `records` has steps + 1 entries; only the last one's value matters.
static void estimate_advantages(step_record *records, int steps, int lanes, float reward_factor,
                                float gamma, float lambda) {
    float later[SU_LANES] = {0}; // the next step's advantage
    for (step_record *record = records + steps - 1; record >= records; record--) {
        float next_value[SU_LANES];
        memcpy(next_value, record[1].value, sizeof next_value);
        for (uint64_t left = record->ended; left;) {
            const int lane = su_pop_lane(&left);
            next_value[lane] = record->final_value[lane];
            later[lane] = 0;
        }
        for (int lane = 0; lane < lanes; lane++) {
            const float delta = reward_factor * record->reward[lane] + gamma * next_value[lane] -
                                record->value[lane];
            record->reward[lane] = later[lane] = delta + gamma * lambda * later[lane];
        }
    }
}

// After the rollout, so that few environments still make full batches.
static void value_samples(const su_rollout *self, const block *b, const float *sample, int thread) {
    su_batch *batch = self->agent->critic_batch[thread];
    const int lanes = b->envs->count, steps_a_pass = batch->stride / lanes;
    for (int first = 0; first < self->steps; first += steps_a_pass) {
        const int steps = SU_MIN(steps_a_pass, self->steps - first);
        for (int i = 0; i < steps * lanes; i++, sample += self->sample_size)
            su_batch_put(batch, i, sample + self->observation_at);
        const float *values = su_forward(batch, self->agent->critic, steps * lanes);
        for (int step = first; step < first + steps; step++, values += lanes)
            memcpy(b->records[step].value, values, (size_t)lanes * sizeof *values);
    }
}

static void value_block(void *context, int index, int thread) {
    const su_rollout *self = context;
    const block *b = &self->blocks[index];
    float *sample = block_samples(self, index);
    value_samples(self, b, sample, thread);
    estimate_advantages(b->records, self->steps, b->envs->count, self->reward_factor,
                        (float)self->settings->gamma, (float)self->settings->gae_lambda);
    for (const step_record *record = b->records; record < b->records + self->steps; record++)
        for (int lane = 0; lane < b->envs->count; lane++, sample += self->sample_size) {
            sample[SU_ADVANTAGE] = record->reward[lane];
            sample[SU_VALUE_TARGET] = record->reward[lane] + record->value[lane];
        }
}

// In the order in which they ended, whichever thread played them.
static void count_episodes(su_rollout *self) {
    su_progress *progress = self->training.progress;
    for (int step = 0; step < self->steps; step++) {
        progress->steps += self->settings->envs;
        for (block *b = self->blocks; b < self->blocks + self->block_count; b++)
            while (b->reported < b->ended_count && b->ended[b->reported].step == step) {
                const ended_episode ended = b->ended[b->reported++];
                su_tally_end(self->tally, progress, (int)(b - self->blocks) * SU_LANES + ended.lane,
                             ended.score);
            }
    }
}

int su_rollout_collect(su_rollout *self, int steps) {
    if (self->settings->normalize_observations)
        su_scaling_apply(self->scaling, self->agent->policy);
    self->steps = steps;
    su_parallel_for(self->training.worker, self->block_count, play_block, self);

    count_episodes(self);
    for (block *b = self->blocks; b < self->blocks + self->block_count; b++) {
        su_scaling_absorb(self->scaling, b->scaling);
        su_progress_diverge(self->training.progress, b->diverged);
    }
    const double normalizer =
        self->settings->normalize_rewards ? su_scaling_reward_factor(self->scaling) : 1;
    self->reward_factor = (float)(self->settings->reward_scale * normalizer);
    su_parallel_for(self->training.worker, self->block_count, value_block, self);
    return steps * self->settings->envs;
}
