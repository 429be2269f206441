#include "env/python/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/numeric.h"
#include "swingup/python.h"

extern char **environ; // NOLINT(readability-redundant-declaration): macOS declares none

static const double SPIN_SECONDS = 200e-6;

enum { CHANNEL = 3 };                   // the worker's descriptor
enum { ANSWER = '\0', REFUSAL = '\1' }; // first bytes; any other begins a traceback

// The worker's modules: names and sources by turns, with a NUL after each.
static const char modules[] =
#include "env/python/modules.h"
    ;

// Runs the first module, with nothing imported from the current folder.
static const char bootstrap[] =
    "import sys; sys.path[:] = filter(None, sys.path); import socket, types; "
    "c = socket.socket(fileno=3); "
    "m = c.recv(int(sys.argv.pop()), socket.MSG_WAITALL).decode().split('\\0')[:-1]; "
    "s = sys.modules['swingup_bridge.start'] = types.ModuleType('swingup_bridge.start'); "
    "exec(compile(m[1], '<swingup_bridge.start>', 'exec'), vars(s)); s.main(c, m[2:])";

struct su_process {
    pid_t id; // also its group's; 0 once it has been waited for
    int channel;
    su_process *next_idle;
};

// Processes are the program's, as every cell of a sweep makes a task of its own.
static struct {
    pthread_mutex_t lock;
    su_process *idle;
    int holders;
    su_python_host host;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

void su_python_set_host(const su_python_host *host) {
    shared.host = *host;
}

const char *su_python_definition(const char *id) {
    return shared.host.define ? shared.host.define(id) : NULL;
}

static const char *interpreter(void) {
    const char *chosen = shared.host.interpreter;
    if (!chosen)
        chosen = getenv("SWINGUP_PYTHON");
    return chosen && chosen[0] ? chosen : "python3";
}

static void send_parts(const su_process *process, struct iovec *parts, int count) {
    while (count > 0) {
        const struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
        ssize_t sent = sendmsg(process->channel, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent < 0)
            return;
        for (; count > 0 && (size_t)sent >= parts->iov_len; parts++, count--)
            sent -= (ssize_t)parts->iov_len;
        if (count > 0)
            *parts = (struct iovec){(char *)parts->iov_base + sent, parts->iov_len - (size_t)sent};
    }
}

// In a group of its own, so that Ctrl-C passes it by and its children can be ended with it.
static int spawn(pid_t *id, int channel) {
    char size[24];
    snprintf(size, sizeof size, "%zu", sizeof modules - 1);
    char *const arguments[] = {(char *)interpreter(), "-c", (char *)bootstrap, size, NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, channel, CHANNEL);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int refusal = posix_spawnp(id, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return refusal;
}

// Called with the lock held, so that no other worker inherits this one's channel.
static bool start(su_process *process, su_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return su_fail_errno(error, "cannot start Python");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    const int refusal = spawn(&process->id, ends[1]);
    close(ends[1]);
    process->channel = ends[0];
    if (!refusal)
        return true;
    close(ends[0]);
    return su_fail(error, refusal == ENOENT ? SU_INVALID : SU_FAILED,
                   "cannot start %s (%s); SWINGUP_PYTHON names a Python that has Gymnasium",
                   interpreter(), strerror(refusal));
}

su_process *su_process_take(su_error *error) {
    pthread_mutex_lock(&shared.lock);
    su_process *process = shared.idle;
    if (process) {
        shared.idle = process->next_idle;
        pthread_mutex_unlock(&shared.lock);
        return process;
    }
    process = calloc(1, sizeof *process);
    const bool started = process ? start(process, error) : su_fail_memory(error);
    pthread_mutex_unlock(&shared.lock);
    if (!started) {
        free(process);
        return NULL;
    }
    send_parts(process, &(struct iovec){(char *)modules, sizeof modules - 1}, 1);
    return process;
}

void su_process_give_back(su_process *process) {
    pthread_mutex_lock(&shared.lock);
    process->next_idle = shared.idle;
    shared.idle = process;
    pthread_mutex_unlock(&shared.lock);
}

// A worker exits when it is hung up on. Its id stays ours until it is reaped.
static siginfo_t await_exit(su_process *process) {
    siginfo_t ending = {0};
    shutdown(process->channel, SHUT_RDWR);
    while (process->id && waitid(P_PID, (id_t)process->id, &ending, WEXITED | WNOWAIT) != 0)
        if (errno != EINTR)
            process->id = 0; // the program reaps its children itself
    if (process->id) {
        kill(-process->id, SIGKILL);
        waitpid(process->id, NULL, 0);
    }
    process->id = 0;
    return ending;
}

void su_process_end(su_process *process) {
    if (!process)
        return;
    await_exit(process);
    close(process->channel);
    free(process);
}

void su_processes_hold(void) {
    pthread_mutex_lock(&shared.lock);
    shared.holders++;
    pthread_mutex_unlock(&shared.lock);
}

void su_processes_release(void) {
    pthread_mutex_lock(&shared.lock);
    su_process *ending = --shared.holders == 0 ? shared.idle : NULL;
    if (ending)
        shared.idle = NULL;
    pthread_mutex_unlock(&shared.lock);
    for (su_process *process = ending; process; process = process->next_idle)
        shutdown(process->channel, SHUT_RDWR); // so that all exit at once
    for (su_process *next; ending; ending = next) {
        next = ending->next_idle;
        su_process_end(ending);
    }
}

void su_process_send(su_process *process, su_python_request request, const void *body,
                     size_t size) {
    uint32_t header[] = {request, (uint32_t)size};
    struct iovec parts[] = {{header, sizeof header}, {(void *)body, size}};
    send_parts(process, parts, 2);
}

// Reads until the buffer is full or the worker has hung up, and gives the count.
static size_t read_fully(const su_process *process, void *buffer, size_t size) {
    size_t done = 0;
    while (done < size) {
        const ssize_t got = read(process->channel, (char *)buffer + done, size - done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}

static bool explain_silence(su_process *process, su_error *error) {
    const siginfo_t ending = await_exit(process);
    if (ending.si_code == CLD_EXITED)
        return su_fail(error, SU_FAILED, "%s exited with status %d", interpreter(),
                       ending.si_status);
    return su_fail(error, SU_FAILED, "%s was ended by a signal: %s", interpreter(),
                   strsignal(ending.si_status));
}

// A refusal is the setting at fault, perhaps empty, and on the next line the reason.
static bool pass_last_words(su_process *process, char first, su_error *error) {
    char words[sizeof error->message] = {first};
    size_t length = 1 + read_fully(process, words + 1, sizeof words - 2);
    const char *modules_listed = strstr(words, "\nExtension modules:"); // after a crash
    length = modules_listed ? (size_t)(modules_listed - words) : length;
    while (length > 0 && words[length - 1] == '\n')
        length--;
    words[length] = '\0';
    char *setting = words + 1, *reason = strchr(words, '\n');
    if (first != REFUSAL || !reason)
        return su_fail(error, SU_FAILED, "the environment failed:\n%s", words);
    *reason++ = '\0';
    return setting[0] ? su_fail_setting(error, setting, "%s", reason)
                      : su_fail(error, SU_INVALID, "%s", reason);
}

void su_process_spin(const su_process *process) {
    struct pollfd answer = {.fd = process->channel, .events = POLLIN};
    for (const double until = su_now() + SPIN_SECONDS;
         poll(&answer, 1, 0) == 0 && su_now() < until;)
        sched_yield();
}

bool su_process_receive(su_process *process, void *answer, size_t size, su_error *error) {
    char first;
    if (read_fully(process, &first, 1) == 0)
        return explain_silence(process, error);
    if (first != ANSWER)
        return pass_last_words(process, first, error);
    return read_fully(process, answer, size) == size || explain_silence(process, error);
}

bool su_process_receive_text(su_process *process, su_text *answer, su_error *error) {
    uint32_t left;
    if (!su_process_receive(process, &left, sizeof left, error))
        return false;
    for (char piece[4096]; left > 0;) {
        const size_t got = read_fully(process, piece, left < sizeof piece ? left : sizeof piece);
        if (got == 0)
            return explain_silence(process, error);
        su_text_append(answer, piece, got);
        left -= (uint32_t)got;
    }
    return !answer->failed || su_fail_memory(error);
}
