#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "core/numeric.h"

// Launchers such as timeout and mpirun may deliver one signal twice.
enum { PATIENCE_SECONDS = 3 };

// A signal handler has no other way to speak. The second of the first signal, or 0.
static atomic_long first_signal;

static void exit_now(int signal_number) {
    (void)signal_number;
    static const char message[] = "\nswingup: stopped; " SU_HOW_TO_CONTINUE "\n";
    const ssize_t ignored = write(STDERR_FILENO, message, sizeof message - 1);
    (void)ignored;
    _exit(SU_EXIT_INTERRUPTED);
}

static void request_stop(int signal_number) {
    const long now = (long)su_now() + 1;
    long first = 0;
    if (!atomic_compare_exchange_strong(&first_signal, &first, now) &&
        now - first >= PATIENCE_SECONDS)
        exit_now(signal_number);
}

static void handle_with(void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void su_catch_interrupts(void) {
    handle_with(request_stop);
}

bool su_interrupted(void) {
    return atomic_load(&first_signal) != 0;
}

void su_exit_on_interrupt(void) {
    handle_with(exit_now);
}
