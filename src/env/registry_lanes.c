#include "env/registry.h"

#include "core/lanes.h"

// One line a task.
#define TASKS(X)                                                                                   \
    X(su_acrobot)                                                                                  \
    X(su_acrobot_height)                                                                           \
    X(su_cartpole)                                                                                 \
    X(su_pendulum)                                                                                 \
    X(su_mountain_car)                                                                             \
    X(su_mountain_car_continuous)

#define DECLARE(task) extern const su_task_type SU_VARIANT(task);
#define LIST(task) &SU_VARIANT(task),

TASKS(DECLARE)
static const su_task_type *const types[] = {TASKS(LIST) NULL};
const su_task_registry SU_VARIANT(su_task_registry) = types;
