#include "algos/learn/rollout.h"

#include <string.h>

#include "core/numeric.h"

struct su_rollout_block {
    su_envs *envs;
    int first; // the number of its first environment
    su_random *random;
    su_scaling *scaling;                  // what the rollout's has not absorbed yet
    float *probability, *log_probability; // [outputs][stride]
    float *noise;                         // [rollout][draws]: what makes the actions random
};
typedef struct su_rollout_block block;

static size_t draws_a_step(const su_rollout *self, const block *b) {
    return (size_t)b->envs->count * (size_t)(self->observation_at - SU_ACTION);
}

// Environments that all began together would all be in the same phase of a fixed-length episode,
// and each update would see that phase alone. So their first episodes end at different times.
static void stagger(su_rollout *self, block *b) {
    const int64_t max_steps = su_task_max_steps(b->envs->task);
    for (int lane = 0; lane < b->envs->count; lane++) {
        const int64_t head_start = (b->first + lane) * max_steps / self->settings->envs;
        su_envs_put(b->envs, b->envs->steps, 0, lane, (double)head_start);
        if (head_start == 0)
            su_tally_begin(self->tally, b->first + lane);
    }
}

static void create_block(su_rollout *self, int index) {
    su_arena *arena = self->training.arena;
    const su_shape *shape = &self->agent->policy->shape;
    const size_t outputs =
        (size_t)su_shape_outputs(shape) * (size_t)self->agent->actor_batch[0]->stride;
    block *b = &self->blocks[index];
    b->first = index * self->block_lanes;
    b->envs = su_training_envs(&self->training, b->first,
                               SU_MIN(self->block_lanes, self->settings->envs - b->first));
    if (!b->envs)
        return;
    b->random = SU_STATE(arena, su_random, 1);
    b->scaling = su_scaling_create(arena, shape->width[0]);
    b->probability = SU_SCRATCH(arena, float, outputs);
    b->log_probability = SU_SCRATCH(arena, float, outputs);
    b->noise = SU_SCRATCH(arena, float, (size_t)self->settings->rollout *draws_a_step(self, b));
    if (arena->failed)
        return;
    const su_random actions = su_random_split_by_name(&self->training.random, "actions");
    *b->random = su_random_split(&actions, (uint64_t)index);
    su_scaling_absorb(self->scaling, b->scaling); // so that they share their origins
    stagger(self, b);
}

static void begin_scaling(su_rollout *self) {
    const su_training *training = &self->training;
    const double weight = 0.1 * su_rollout_samples(self->settings) + 10;
    const bool guessed = su_scaling_guess(self->scaling, training->task, weight);
    if (training->start_from)
        su_take_over(self->agent->policy, self->scaling, training->start_from);
    if (self->settings->normalize_observations) {
        su_scaling_apply(self->scaling, self->agent->policy);
        self->begins_blind = !guessed && !training->start_from;
    }
}

su_rollout *su_rollout_create(const su_training *training, const su_rollout_settings *settings,
                              const su_agent *agent) {
    su_arena *arena = training->arena;
    const su_policy *policy = agent->policy;
    const size_t samples = (size_t)su_rollout_samples(settings);
    su_rollout self = {.training = *training, .settings = settings, .agent = agent};
    self.observation_at = SU_ACTION + su_action_size(policy);
    self.sample_size = self.observation_at + policy->shape.width[0];
    self.samples = SU_STATE(arena, float, samples *(size_t)self.sample_size);
    self.reward = SU_SCRATCH(arena, float, samples);
    self.value = SU_SCRATCH(arena, float, samples + (size_t)settings->envs);
    self.ended = SU_SCRATCH(arena, bool, samples);
    self.final_value = SU_SCRATCH(arena, float, samples);
    self.score = SU_SCRATCH(arena, double, samples);
    self.scaling = su_scaling_create(arena, policy->shape.width[0]);
    self.tally = su_tally_create(arena, settings->envs);
    self.block_lanes = su_task_block_lanes(training->task);
    self.block_count = SU_DIVIDE_UP(settings->envs, self.block_lanes);
    self.blocks = SU_SCRATCH(arena, block, (size_t)self.block_count);
    if (arena->failed)
        return NULL;
    begin_scaling(&self);
    for (int i = 0; i < self.block_count && !arena->failed; i++)
        create_block(&self, i);
    return arena->failed ? NULL : su_arena_copy(arena, &self, sizeof self);
}

static float *block_samples(const su_rollout *self, const block *b) {
    return self->samples + (size_t)b->first * (size_t)self->steps * (size_t)self->sample_size;
}

// Where a block's step lies in the arrays that are [steps][envs].
static size_t place_of(const su_rollout *self, const block *b, int step) {
    return (size_t)step * (size_t)self->settings->envs + (size_t)b->first;
}

// A blind actor sees zeros, and so acts at random. Its samples are scaled once that is measured.
static bool is_blind(const su_rollout *self) {
    return self->begins_blind && self->training.progress->steps == 0;
}

static void draw_categorical(const su_rollout *self, block *b, float *samples, const float *logits,
                             int stride, const float *units) {
    const su_policy *policy = self->agent->policy;
    const int lanes = b->envs->count;
    for (int choice = 0, first = 0; choice < su_action_size(policy); choice++, units += lanes) {
        const int options = su_options(policy, choice);
        su_softmax(b->probability, b->log_probability, logits + first * stride, options, stride,
                   lanes);
        float *sample = samples;
        for (int lane = 0; lane < lanes; lane++, sample += self->sample_size) {
            const int option = su_draw_action(b->probability + lane, options, stride, units[lane]);
            su_take_option(b->envs, lane, policy, choice, first + option);
            sample[SU_ACTION + choice] = (float)option;
            sample[SU_LOG_PROBABILITY] = (choice ? sample[SU_LOG_PROBABILITY] : 0) +
                                         b->log_probability[option * stride + lane];
        }
        first += options;
    }
}

// An action is what the head then squashes; the task does the clipping. The log-probability leaves
// out its constant term.
static void draw_gaussian(const su_rollout *self, block *b, float *samples, const float *means,
                          int stride, const float *noise) {
    const su_policy *policy = self->agent->policy;
    const int lanes = b->envs->count;
    for (int i = 0; i < policy->control_size; i++, means += stride, noise += lanes) {
        const float log_deviation = self->agent->log_deviation[i], deviation = expf(log_deviation);
        const float low = policy->control_low[i], high = policy->control_high[i];
        float *control = (float *)b->envs->control + i * SU_LANES;
        float *sample = samples;
        for (int lane = 0; lane < lanes; lane++, sample += self->sample_size) {
            control[lane] = sample[SU_ACTION + i] = means[lane] + deviation * noise[lane];
            sample[SU_LOG_PROBABILITY] = (i ? sample[SU_LOG_PROBABILITY] : 0) -
                                         noise[lane] * noise[lane] / 2 - log_deviation;
        }
        if (policy->head == SU_HEAD_TANH)
            su_tanh_each(control, lanes);
        for (int lane = 0; lane < lanes; lane++)
            control[lane] = (high + low) / 2 + control[lane] * (high - low) / 2;
    }
}

static void act(const su_rollout *self, block *b, float *samples, const float *noise, int thread) {
    su_batch *batch = self->agent->actor_batch[thread];
    const int lanes = b->envs->count;
    su_observe_into(batch, b->envs, self->agent->policy);
    const float *kept = is_blind(self) ? b->envs->observation : su_batch_input(batch);
    const int stride = is_blind(self) ? SU_LANES : batch->stride;
    for (int i = 0; i < batch->shape.width[0]; i++, kept += stride)
        for (int lane = 0; lane < lanes; lane++)
            samples[lane * self->sample_size + self->observation_at + i] = kept[lane];
    if (self->settings->normalize_observations)
        su_scaling_observe(b->scaling, b->envs);
    const float *outputs =
        su_forward_again(batch, self->agent->actor, lanes, samples == block_samples(self, b));
    (su_head_squashes(self->agent->policy->head) ? draw_gaussian : draw_categorical)(
        self, b, samples, outputs, batch->stride, noise);
}

static void value_observations(float *values, const su_rollout *self, const block *b, int thread) {
    su_batch *batch = self->agent->critic_batch[thread];
    su_observe_into(batch, b->envs, self->agent->policy);
    memcpy(values, su_forward(batch, self->agent->critic, b->envs->count),
           (size_t)b->envs->count * sizeof *values);
}

static void record_step(const su_rollout *self, block *b, size_t place, int thread) {
    su_envs *envs = b->envs;
    const uint64_t ended = envs->terminated | envs->truncated;
    memcpy(self->reward + place, envs->reward, (size_t)envs->count * sizeof(float));
    memset(self->ended + place, false, (size_t)envs->count * sizeof(bool));
    su_scaling_reward(b->scaling, envs, self->settings->gamma);
    if (envs->truncated)
        value_observations(self->final_value + place, self, b, thread);
    for (uint64_t left = ended; left;) {
        const int lane = su_pop_lane(&left);
        const size_t at = place + (size_t)lane;
        self->ended[at] = true;
        self->score[at] = su_envs_score(envs, lane);
        if (envs->terminated >> lane & 1)
            self->final_value[at] = 0;
    }
    su_envs_reset(envs, ended);
}

static void play_block(void *context, int index, int thread) {
    const su_rollout *self = context;
    block *b = &self->blocks[index];
    float *samples = block_samples(self, b);
    const size_t draws = draws_a_step(self, b);
    if (su_head_squashes(self->agent->policy->head))
        su_random_fill_normal(b->random, b->noise, (size_t)self->steps * draws);
    else
        su_random_fill_uniform(b->random, b->noise, (size_t)self->steps * draws, 0, 1);
    for (int step = 0; step < self->steps; step++, samples += b->envs->count * self->sample_size) {
        act(self, b, samples, b->noise + (size_t)step * draws, thread);
        su_envs_step(b->envs);
        record_step(self, b, place_of(self, b, step), thread);
    }
}

// After the rollout, so that few environments still make full batches.
static void value_block(void *context, int index, int thread) {
    const su_rollout *self = context;
    const block *b = &self->blocks[index];
    su_batch *batch = self->agent->critic_batch[thread];
    const float *sample = block_samples(self, b);
    const int lanes = b->envs->count, steps_a_pass = batch->stride / lanes;
    for (int first = 0; first < self->steps; first += steps_a_pass) {
        const int steps = SU_MIN(steps_a_pass, self->steps - first);
        const float *samples[SU_LONGEST_PASS] = {0};
        for (int i = 0; i < steps * lanes; i++, sample += self->sample_size)
            samples[i] = sample;
        su_batch_gather(batch, samples, self->observation_at, steps * lanes);
        const float *values = su_forward(batch, self->agent->critic, steps * lanes);
        for (int step = first; step < first + steps; step++, values += lanes)
            memcpy(self->value + place_of(self, b, step), values, (size_t)lanes * sizeof *values);
    }
    value_observations(self->value + place_of(self, b, self->steps), self, b, thread);
}

static void scale_samples(su_rollout *self) {
    su_policy *policy = self->agent->policy;
    su_scaling_apply(self->scaling, policy);
    float *input = self->samples + self->observation_at;
    for (int left = self->steps * self->settings->envs; left > 0;
         left--, input += self->sample_size)
        for (int i = 0; i < policy->shape.width[0]; i++)
            input[i] = (input[i] - policy->obs_shift[i]) * policy->obs_scale[i];
}

// In the order in which they ended, whichever thread played them.
static void count_episodes(su_rollout *self) {
    su_progress *progress = self->training.progress;
    const int envs = self->settings->envs;
    for (int step = 0, at = 0; step < self->steps; step++) {
        progress->steps += envs;
        for (int env = 0; env < envs; env++, at++)
            if (self->ended[at])
                su_tally_end(self->tally, progress, env, self->score[at]);
    }
}

int su_rollout_collect(su_rollout *self, int steps) {
    const su_rollout_settings *settings = self->settings;
    su_before_steps(&self->training, (int64_t)steps * settings->envs);
    if (settings->normalize_observations)
        su_scaling_apply(self->scaling, self->agent->policy);
    self->steps = steps;
    su_parallel_for(self->training.worker, self->block_count, play_block, self);

    for (block *b = self->blocks; b < self->blocks + self->block_count; b++) {
        su_scaling_absorb(self->scaling, b->scaling);
        su_progress_diverge(self->training.progress, su_divergence_in(b->envs));
    }
    if (is_blind(self))
        scale_samples(self);
    count_episodes(self);
    self->reward_factor = settings->normalize_rewards ? su_scaling_reward_factor(self->scaling) : 1;
    su_parallel_for(self->training.worker, self->block_count, value_block, self);
    return steps * settings->envs;
}

void su_rollout_fill(const su_rollout *self, int field, const float *values) {
    float *sample = self->samples;
    for (const block *b = self->blocks; b < self->blocks + self->block_count; b++)
        for (int step = 0; step < self->steps; step++) {
            const float *row = values + place_of(self, b, step);
            for (int lane = 0; lane < b->envs->count; lane++, sample += self->sample_size)
                sample[field] = row[lane];
        }
}
