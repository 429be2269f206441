#pragma once

#include "env/task.h"

// Ends with NULL. All copies list the same types in the same order.
typedef const su_task_type *const *su_task_registry;

SU_DECLARE_VARIANTS(su_task_registry, su_task_registry, f32);
SU_DECLARE_VARIANTS(su_task_registry, su_task_registry, f64);
