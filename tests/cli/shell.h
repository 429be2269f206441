// The program as a user meets it: arguments in; output, files and exit codes out.
#pragma once

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/studies.h"

#define POLICY " results/study/runs/a/0.safetensors "

typedef struct {
    char out[1 << 15], err[1 << 12];
} output;

// In the script, `swingup` is the program under test.
static inline pid_t start(const char *script) {
    const pid_t child = fork();
    if (child > 0)
        return child;
    assert_true(child == 0 && freopen("out", "w", stdout) && freopen("err", "w", stderr));
    execlp("bash", "bash", "-c", "PATH=${0%/*}:$PATH; eval \"$1\"", PROGRAM, script, (char *)NULL);
    _exit(127);
}

static inline output collect(pid_t child, int exit_code) {
    const int outcome = await_child(child);
    su_text out = read_file("out"), err = read_file("err");
    output o;
    snprintf(o.out, sizeof o.out, "%s", out.bytes);
    snprintf(o.err, sizeof o.err, "%s", err.bytes);
    su_text_free(&out);
    su_text_free(&err);
    if (outcome != exit_code)
        fail_msg("exit code %d, not %d: %s", outcome, exit_code, o.err);
    return o;
}

static inline output shell(int exit_code, const char *script) {
    return collect(start(script), exit_code);
}

static inline void assert_prints(const char *script, const char *part) {
    const output o = shell(0, script);
    assert_contains(o.out, part);
}

static inline void assert_fails(int exit_code, const char *script, const char *message) {
    const output o = shell(exit_code, script);
    assert_contains(o.err, message);
}

static inline double printed_number(const char *script, const char *key) {
    const output o = shell(0, script);
    json_t *line = json_loads(o.out, 0, NULL);
    const json_t *value = json_object_get(line, key);
    value = value ? value : json_object_get(json_object_get(line, "settings"), key);
    assert_true(json_is_number(value));
    const double number = json_number_value(value);
    json_decref(line);
    return number;
}
