// Tasks from shared objects, as include/swingup/plugin.h describes them. su_task_load_plugin checks
// all that the file declares. The task has its default settings, and its `plugin` is the absolute
// path. Loading a file that is still open is cheap.
#pragma once

#include "env/task.h"
