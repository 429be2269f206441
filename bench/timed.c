// timed COMMAND...
// Runs a command without its output, and prints its wall seconds, CPU seconds and peak bytes.
// A child's peak starts at its parent's size, so the parent has to be as small as this.
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/numeric.h"

static double seconds(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: timed COMMAND...\n", stderr);
        return 2;
    }
    const double began = su_now();
    const pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(argv[1], argv + 1);
    }
    int status;
    struct rusage usage;
    if (child <= 0 || wait4(child, &status, 0, &usage) < 0) {
        perror(argv[1]);
        return 1;
    }
    printf("%.9g %.9g %ld\n", su_now() - began, seconds(usage.ru_utime) + seconds(usage.ru_stime),
           usage.ru_maxrss * 1024);
    return status != 0;
}
