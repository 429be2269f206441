// A Python environment as a task. Its settings are `max_steps` and its keyword arguments. Creating
// one starts Python, and imports the module of an id such as "my_module:My-v0".
#pragma once

#include "env/task.h"

// `kind` is "gymnasium" or "envpool". An argument may change the spaces, so give all of them here,
// as a JSON object or NULL. A module is looked for in `folder`, unless that is NULL, and then in
// the present one.
su_task *su_task_create_python(const char *kind, const char *id, const char *arguments,
                               const char *folder, su_error *error);

// The same from settings as text, such as a policy's.
su_task *su_task_recreate_python(const char *kind, const char *id, const su_pair *settings,
                                 size_t count, su_error *error);
