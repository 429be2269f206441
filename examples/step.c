// Steps 100 Acrobots with a heavier second link, under a rule that pumps energy into the swing.
#include <stdio.h>

#include <swingup/swingup.h>

enum { COUNT = 100, STEPS = 2000, OBSERVATIONS = 6, ELBOW_SPEED = 5 };

static void play(su_simulator *simulator) {
    const su_timestep *now = su_simulator_timestep(simulator);
    double torques[COUNT], total = 0;
    int episodes = 0;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < COUNT; i++)
            torques[i] = now->observations[i * OBSERVATIONS + ELBOW_SPEED] > 0 ? 1 : -1;
        su_simulator_step(simulator, torques);
        for (int i = 0; i < COUNT; i++)
            if (now->terminated[i] || now->truncated[i]) {
                total += now->scores[i];
                episodes++;
            }
    }
    printf("%d episodes, mean return %.1f\n", episodes, total / episodes);
}

int main(void) {
    su_error error;
    su_task *task = su_task_create("Acrobot-v1", &error);
    su_simulator *simulator = task && su_task_set(task, "mass2", "1.2", &error)
                                  ? su_simulator_create(task, COUNT, SU_FLOAT32, 0, &error)
                                  : NULL;
    const int status = simulator ? 0 : 1;
    if (simulator)
        play(simulator);
    else
        fprintf(stderr, "%s\n", error.message);
    su_simulator_destroy(simulator);
    su_task_destroy(task);
    return status;
}
