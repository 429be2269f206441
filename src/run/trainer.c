#include "run/trainer.h"

#include <stdlib.h>

#include "core/numeric.h"
#include "policy/policy_file.h"
#include "run/conclusion.h"
#include "store/record.h"

// A large checkpoint is written less often, so that one run asks no more than this of the disk.
static const double CHECKPOINT_SECONDS = 2, CHECKPOINT_BYTES_PER_SECOND = 5e6;

typedef struct {
    const su_study *study;
    const su_platform *platform;
    const su_channel *channel;
} shared_plan;

typedef struct {
    const shared_plan *plan;
    su_message message; // its head describes the pack throughout
    su_pack *pack;
    double reported_steps, reported_runs;
} trainer;

// False on a stop.
static bool exchange(trainer *t, su_request request, int member) {
    t->message.head.request = request;
    t->message.head.member = member;
    t->plan->channel->exchange(t->plan->channel->context, &t->message);
    return !t->message.head.stop;
}

// What has happened since the last call.
static void take_stock(double *steps, double *runs, trainer *t, bool finished) {
    double all_steps = 0, all_runs = 0;
    for (int i = 0; i < t->message.head.pack.count; i++) {
        const su_progress *progress = su_pack_progress(t->pack, i);
        all_steps += (double)progress->steps;
        all_runs += finished ? 1 : su_progress_fraction(progress);
    }
    *steps = all_steps - t->reported_steps;
    *runs = all_runs - t->reported_runs;
    t->reported_steps = all_steps;
    t->reported_runs = all_runs;
}

static bool report_progress(trainer *t, bool finished) {
    su_message_head *head = &t->message.head;
    take_stock(&head->steps, &head->trained, t, finished);
    const bool going = exchange(t, SU_TELL_PROGRESS, 0);
    head->inherited = 0;
    return going;
}

static void restore_members(trainer *t) {
    su_message *message = &t->message;
    for (int i = 0; i < message->head.pack.count; i++) {
        if (!message->head.checkpointed[i])
            continue;
        exchange(t, SU_ASK_CHECKPOINT, i);
        if (su_pack_fits(t->pack, i, message->body.bytes, message->body.length))
            su_pack_restore(t->pack, i, message->body.bytes);
        su_text_free(&message->body);
    }
    double earlier_steps;
    t->reported_steps = t->reported_runs = 0;
    take_stock(&earlier_steps, &message->head.inherited, t, false);
}

static bool save_members(trainer *t, int first, su_error *error) {
    for (int i = first; i < t->message.head.pack.count; i++) {
        const size_t size = su_pack_checkpoint_size(t->pack, i);
        char *state = malloc(size + 1);
        if (!state)
            return su_fail_memory(error);
        su_pack_save(t->pack, i, state);
        state[size] = '\0';
        su_text_free(&t->message.body);
        t->message.body = (su_text){.bytes = state, .length = size, .capacity = size + 1};
        // The last checkpoint of a task that has failed stays as it is.
        if (!su_pack_check(t->pack, error))
            return false;
        t->message.head.checkpointed[i] = true;
        exchange(t, SU_TELL_CHECKPOINT, i);
    }
    return true;
}

// Until the pack has finished or a stop comes.
static bool train(trainer *t, bool *finished, su_error *error) {
    const su_message_head *head = &t->message.head;
    const double bytes = (double)su_pack_checkpoint_size(t->pack, 0) * head->pack.count;
    const double interval = CHECKPOINT_SECONDS + bytes / CHECKPOINT_BYTES_PER_SECOND;
    double reported = su_now(), saved = reported;
    while (su_pack_advance(t->pack)) {
        const double now = su_now();
        if (!head->restless && now - reported < t->plan->channel->report_seconds)
            continue;
        reported = now;
        if (!report_progress(t, false))
            return true;
        if (!head->restless && now - saved < interval)
            continue;
        if (!save_members(t, 0, error))
            return false;
        saved = su_now();
    }
    if (!su_pack_check(t->pack, error))
        return false;
    *finished = true;
    report_progress(t, true);
    return true;
}

static bool deliver_member(trainer *t, int member, su_error *error) {
    su_run_output output;
    if (!su_pack_finish(t->pack, member, &output, error))
        return false;
    su_text *record = &t->message.body;
    su_message_head *head = &t->message.head;
    su_record_encode(record, head->key, &output, t->plan->platform);
    head->outcome.status = output.result.status;
    head->outcome.inexact = output.result.inexact;
    head->outcome.as_trial = su_trial_run_of(&output.result);
    su_run_output_free(&output);
    if (record->failed)
        return su_fail_memory(error);
    exchange(t, SU_TELL_RUN, member);
    return true;
}

// Each member ends up as a record or, after a stop, as a checkpoint.
static bool see_pack_through(trainer *t, su_error *error) {
    const su_message_head *head = &t->message.head;
    restore_members(t);
    bool finished = false;
    if (!su_pack_check(t->pack, error) || !train(t, &finished, error))
        return false;
    int delivered = 0;
    while (finished && !head->stop && delivered < head->pack.count)
        if (!deliver_member(t, delivered++, error))
            return false;
    return save_members(t, delivered, error);
}

static bool score_anew(trainer *t, const su_experiment *experiment, su_worker *worker,
                       su_error *error) {
    su_text *body = &t->message.body;
    if (!exchange(t, SU_ASK_POLICY, 0))
        return true;
    const su_test_settings *test = &t->plan->study->test;
    su_policy *policy = su_policy_decode(body->bytes, body->length, error);
    double *scores = calloc(experiment->robustness_count, sizeof *scores);
    const bool scored =
        policy && (scores || su_fail_memory(error)) &&
        su_score_robustness(scores, policy, experiment,
                            (su_exam){(uint64_t)test->seed, test->episodes, worker}, error);
    if (scored) {
        body->length = 0;
        su_text_append(body, scores, experiment->robustness_count * sizeof *scores);
        exchange(t, SU_TELL_SCORES, 0);
    }
    free(scores);
    su_policy_destroy(policy);
    return scored;
}

static bool do_duty(trainer *t, su_worker *worker, su_error *error) {
    const su_study *study = t->plan->study;
    const su_assignment *pack = &t->message.head.pack;
    const su_experiment experiment = su_assigned_experiment(study, pack->experiment, pack->trial);
    if (pack->duty == SU_SCORE_ANEW)
        return score_anew(t, &experiment, worker, error);
    t->pack = su_pack_open(study, &experiment, pack->duty == SU_TRY_SETTINGS, pack->runs,
                           pack->count, worker, error);
    const bool done = t->pack && see_pack_through(t, error);
    su_pack_destroy(t->pack);
    return done;
}

static void work(void *context, su_worker *worker) {
    trainer t = {.plan = context};
    const su_message_head *head = &t.message.head;
    while (exchange(&t, SU_ASK_PACK, 0) && (head->pack.count > 0 || head->wait)) {
        su_error error;
        if (head->wait) {
            nanosleep(
                &(struct timespec){.tv_nsec = (long)(0.5e9 * t.plan->channel->report_seconds)},
                NULL);
        } else if (!do_duty(&t, worker, &error)) {
            su_error_prefix(&error, "experiment '%.200s'",
                            t.plan->study->experiments[head->pack.experiment].name);
            su_tell_failure(t.plan->channel, &error);
        }
        su_text_free(&t.message.body);
    }
    su_text_free(&t.message.body);
}

void su_train_packs(const su_study *study, const su_platform *platform, const su_channel *channel,
                    int threads) {
    shared_plan plan = {study, platform, channel};
    su_error error;
    if (!su_pool_run(threads, work, &plan, &error))
        su_tell_failure(channel, &error);
}

void su_tell_failure(const su_channel *channel, const su_error *error) {
    su_message message = {.head.request = SU_TELL_FAILURE};
    su_text_append(&message.body, error, sizeof *error);
    channel->exchange(channel->context, &message);
    su_text_free(&message.body);
}
