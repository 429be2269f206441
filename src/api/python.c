#include "swingup/python.h"

#include "env/task.h"

const char *su_python_spaces(const su_task *task) {
    return task->plant->spaces;
}

const char *su_python_built_in_task(size_t index) {
    const su_task_type *const *type = su_task_types();
    for (; *type && index > 0; index--)
        type++;
    return *type ? (*type)->name : NULL;
}

const char *su_python_package_version(void) {
    return SU_VERSION;
}
