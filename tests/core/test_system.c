// Containers' quotas, on control groups laid out as the kernel's documentation describes them.
#include "core/file.h"
#include "core/system.h"
#include "store/studies.h"

static void put(const char *folder, const char *name, const char *text) {
    su_path path;
    assert_true(su_make_folder(folder, NULL));
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    write_file(path.text, text);
}

static void version_2_takes_the_least_quota_on_the_way_up(void **state) {
    (void)state;
    write_file("self", "0::/pods/mine\n");
    put("mount/pods/mine", "cpu.max", "max 100000\n");
    assert_true(isinf(su_cpu_quota("self", "mount")));
    put("mount/pods", "cpu.max", "200000 100000\n");
    put("mount/pods/other", "cpu.max", "1000 100000\n");
    assert_true(su_cpu_quota("self", "mount") == 2);
    put("mount", "cpu.max", "25000 50000\n");
    assert_true(su_cpu_quota("self", "mount") == 0.5);
}

// A container sees its own group at the mount's root, under the host's name for it.
static void version_1_is_read_inside_a_container(void **state) {
    (void)state;
    write_file("self", "5:memory:/docker/a1\n4:cpu,cpuacct:/docker/a1\n3:cpuset:/\n");
    put("mount/cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
    put("mount/cpu,cpuacct", "cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(su_cpu_quota("self", "mount")));
    put("mount/cpu,cpuacct", "cpu.cfs_quota_us", "250000\n");
    assert_true(su_cpu_quota("self", "mount") == 2.5);
    assert_true(isinf(su_cpu_quota("absent", "mount")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(version_2_takes_the_least_quota_on_the_way_up),
        scratch_test(version_1_is_read_inside_a_container),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
