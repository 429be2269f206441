// Tasks from shared objects, as include/swingup/plugin.h describes them.
#pragma once

#include "env/task.h"

// Loads the file, which runs its code, and checks all that it declares. The task has its default
// settings, and its `plugin` is the absolute path. Loading a file that is still open is cheap.
su_task *su_task_load_plugin(const char *path, su_error *error);
