// Calls into every public header, from C++.
#include <cstdio>
#include <memory>

#include <swingup/plugin.h>
#include <swingup/swingup.h>

template <typename T> std::unique_ptr<T, void (*)(T *)> own(T *pointer, void (*destroy)(T *)) {
    return {pointer, destroy};
}

int main() {
    su_error error{};
    const int widths[] = {2, 1};
    const bool works =
        own(su_task_create("Acrobot-v1", &error), su_task_destroy) &&
        own(su_network_create(widths, 2, SU_RELU, 1, 0, &error), su_network_destroy) &&
        own(su_optimizer_create("cma-es", 2, nullptr, 0, 0, &error), su_optimizer_destroy) &&
        own(su_study_load("compare", nullptr, 0, &error), su_study_destroy) &&
        !own(su_policy_load("", &error), su_policy_destroy);
    if (!works)
        std::fprintf(stderr, "%s\n", error.message);
    return works ? 0 : 1;
}
