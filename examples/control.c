// control POLICY
// Loads a policy, asks it for one control, and scores it on the task that trained it.
#include <stdio.h>

#include <swingup/swingup.h>

static bool try_out(const su_policy *policy, const su_task *task, su_error *error) {
    su_simulator *simulator = su_simulator_create(task, 1, SU_FLOAT64, 0, error);
    su_evaluation scores;
    // This also checks that the policy's sizes are the task's.
    const bool scored = simulator && su_policy_evaluate(&scores, policy, task, 0, 100, error);
    if (scored) {
        double control; // built-in tasks have one
        su_policy_act(policy, &control, su_simulator_timestep(simulator)->observations);
        printf("first control %.3f\n", control);
        printf("%s: mean %.3f, sd %.3f\n", su_task_describe(task).name, scores.mean, scores.sd);
    }
    su_simulator_destroy(simulator);
    return scored;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: control POLICY\n");
        return 2;
    }
    su_error error;
    su_policy *policy = su_policy_load(argv[1], &error);
    su_task *task = policy ? su_policy_create_task(policy, &error) : NULL;
    const bool scored = task && try_out(policy, task, &error);
    if (!scored)
        fprintf(stderr, "%s\n", error.message);
    su_task_destroy(task);
    su_policy_destroy(policy);
    return scored ? 0 : 1;
}
