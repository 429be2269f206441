// The header is drafted with @ for its prefix and $ for the same in capitals.
#include <ctype.h>
#include <string.h>

#include "core/random.h"
#include "policy/c_source.h"
#include "policy/formats.h"
#include "policy/history.h"
#include "policy/identifier.h"
#include "policy/probes.h"

enum { VALUES_PER_LINE = 5, COUNTS_PER_LINE = 16 };

static void put(su_text *c, const char *text) {
    su_text_append(c, text, strlen(text));
}

// Only characters that can neither end a comment nor continue its line.
static void put_in_comment(su_text *c, const char *text) {
    for (; *text; text++)
        su_text_append(c, isalnum((unsigned char)*text) || strchr(" .,+-_[]:", *text) ? text : "_",
                       1);
}

// Nine digits name a float exactly.
static void put_values(su_text *c, const float *values, size_t count) {
    su_text_printf(c, "[%zu] = {", count);
    for (size_t i = 0; i < count; i++)
        su_text_printf(c, "%s% .8ef,", i % VALUES_PER_LINE ? " " : "\n    ", values[i]);
    put(c, "\n};\n");
}

// Returns the count.
static size_t put_array(su_text *c, const char *name, const float *values, size_t count) {
    su_text_printf(c, "static const float @_%s", name);
    put_values(c, values, count);
    return count;
}

// They are as large as floats. Returns the count.
static size_t put_counts(su_text *c, const char *name, const int *counts, size_t count) {
    su_text_printf(c, "static const int32_t @_%s[%zu] = {", name, count);
    for (size_t i = 0; i < count; i++)
        su_text_printf(c, "%s%d,", i % COUNTS_PER_LINE ? " " : "\n    ", counts[i]);
    put(c, "\n};\n");
    return count;
}

static void describe(su_text *c, const su_policy *policy) {
    su_text_printf(c, "/* A controller exported by swingup " SU_VERSION ": a %d",
                   policy->shape.width[0]);
    for (int i = 1; i <= policy->shape.depth; i++)
        su_text_printf(c, "-%d", policy->shape.width[i]);
    su_text_printf(c, " %s network with the head %s.\n * Trained on ",
                   su_activation_names[policy->shape.activation], su_head_names[policy->head]);
    put_in_comment(c, policy->task);
    for (size_t i = 0; i < policy->task_setting_count; i++) {
        put(c, "\n *     ");
        put_in_comment(c, policy->task_settings[i].key);
        put(c, ": ");
        put_in_comment(c, policy->task_settings[i].value);
    }
    put(c, "\n");
    put(c, policy->history > 1 ? USAGE_WITH_HISTORY : USAGE);
    put(c, ABOUT);
}

// Returns how many floats they are.
static size_t put_constants(su_text *c, const su_policy *policy) {
    const su_shape *shape = &policy->shape;
    const size_t inputs = (size_t)shape->width[0], controls = (size_t)policy->control_size;
    size_t count = su_shape_parameters(shape);
    count += put_array(c, "obs_shift", policy->obs_shift, inputs);
    count += put_array(c, "obs_scale", policy->obs_scale, inputs);
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        su_text_printf(c, "static const float @_weight%d", i);
        put_values(c, policy->parameters + layer.weights, layer.biases - layer.weights);
        su_text_printf(c, "static const float @_bias%d", i);
        put_values(c, policy->parameters + layer.biases, (size_t)layer.outputs);
    }
    if (policy->head == SU_HEAD_CHOICES)
        count += put_counts(c, "choices", policy->choices, controls);
    if (!su_head_squashes(policy->head))
        return count + put_array(c, "controls", policy->controls, su_policy_table_size(policy));
    count += put_array(c, "control_low", policy->control_low, controls);
    return count + put_array(c, "control_high", policy->control_high, controls);
}

// The tables that rounding and a history need. Returns how many floats of them each step reads.
static size_t put_limits(su_text *c, const su_policy *policy) {
    const size_t controls = (size_t)policy->control_size;
    float low[SU_MAX_WIDTH], high[SU_MAX_WIDTH], rest[SU_MAX_WIDTH];
    for (int i = 0; i < policy->control_size; i++) {
        const su_bounds bounds = su_policy_bounds(policy, i);
        low[i] = bounds.low;
        high[i] = bounds.high;
        rest[i] = su_history_rest(policy, i);
    }
    if (policy->levels && !su_head_squashes(policy->head)) {
        put_array(c, "control_low", low, controls);
        put_array(c, "control_high", high, controls);
    }
    if (policy->levels)
        put_counts(c, "levels", policy->levels, controls);
    return (su_policy_rounds(policy) ? controls : 0) +
           (policy->history > 1 ? put_array(c, "control_rest", rest, controls) : 0);
}

static void put_sizes(su_text *c, const su_policy *policy, size_t constants) {
    int units = 0;
    for (int i = 0; i <= policy->shape.depth; i++)
        units += policy->shape.width[i];
    su_text_printf(c,
                   "#define $_OBSERVATIONS %d\n"
                   "#define $_HISTORY %d\n"
                   "#define $_INPUTS %d\n"
                   "#define $_OUTPUTS %d\n"
                   "#define $_CONTROLS %d\n\n"
                   "/* What a step needs: read-only tables, and arrays on the stack. */\n"
                   "#define $_CONSTANT_BYTES %zu\n"
                   "#define $_STACK_BYTES (%d * sizeof(@_real))\n\n",
                   su_policy_reading_size(policy), policy->history, policy->shape.width[0],
                   su_shape_outputs(&policy->shape), policy->control_size,
                   constants * sizeof(float), units);
}

// Macros for the places in an array. Names that differ only in their punctuation are numbered.
static void put_names(su_text *c, su_arena *arena, const char *array, const char *const *names,
                      int count) {
    su_word *words = names ? SU_SCRATCH(arena, su_word, (size_t)count) : NULL;
    for (int i = 0; words && i < count; i++) {
        words[i] = su_identifier(names[i]);
        int twin = 0;
        while (strcmp(words[twin].text, words[i].text) != 0)
            twin++;
        su_text_printf(c, "#define $_%s_", array);
        for (const char *letter = words[i].text; *letter; letter++)
            su_text_printf(c, "%c", toupper(*letter));
        if (twin < i)
            su_text_printf(c, "__%d", i);
        su_text_printf(c, " %d\n%s", i, i + 1 < count ? "" : "\n");
    }
}

static void put_network(su_text *c, const su_shape *shape) {
    put(c, "static inline void @_network(@_real *output, const float *observation) {\n");
    for (int i = 0; i < shape->depth; i++)
        su_text_printf(c, "    @_real x%d[%d];\n", i, shape->width[i]);
    put(c, "    for (int i = 0; i < $_INPUTS; i++)\n"
           "        x0[i] = ((@_real)observation[i] - (@_real)@_obs_shift[i]) *\n"
           "                (@_real)@_obs_scale[i];\n");
    const int last = shape->depth - 1;
    for (int i = 0; i < last; i++) {
        su_text_printf(c, "    @_layer(x%d, x%d, @_weight%d, @_bias%d, %d, %d);\n", i + 1, i, i, i,
                       shape->width[i + 1], shape->width[i]);
        su_text_printf(c, "    for (int i = 0; i < %d; i++)\n", shape->width[i + 1]);
        if (shape->activation == SU_TANH)
            su_text_printf(c, "        x%d[i] = $_TANH(x%d[i]);\n", i + 1, i + 1);
        else
            su_text_printf(c, "        x%d[i] = x%d[i] < 0 ? 0 : x%d[i];\n", i + 1, i + 1, i + 1);
    }
    su_text_printf(c, "    @_layer(output, x%d, @_weight%d, @_bias%d, $_OUTPUTS, %d);\n}\n\n", last,
                   last, last, shape->width[last]);
}

static void put_head(su_text *c, su_head head) {
    put(c, "static inline void @_head(@_real *control, const @_real *output) {\n");
    if (!su_head_squashes(head))
        put(c, head == SU_HEAD_ARGMAX ? ARGMAX_HEAD : CHOICES_HEAD);
    else
        su_text_printf(c, SQUASHING_HEAD,
                       head == SU_HEAD_TANH ? "$_TANH(output[i])" : "@_clip(output[i], -1, 1)");
    put(c, "}\n\n");
}

static void put_action(su_text *c, const su_policy *policy) {
    const bool rounds = su_policy_rounds(policy);
    if (policy->levels)
        su_text_printf(c, "%s%s", rounds ? "" : WHEN_TO_ROUND, ROUND);
    put(c, policy->history > 1 ? ACT_STACKED : ACT);
    su_text_printf(c, ACT_BODY, rounds ? "    @_round(control);\n" : "");
    if (policy->history > 1)
        put(c, STEP);
}

static void put_self_test(su_text *c, su_arena *arena, const su_policy *policy) {
    su_probes probes;
    if (!su_probe_policy(&probes, arena, policy))
        return;
    const su_shape *shape = &policy->shape;
    put_array(c, "test_observations", probes.observations, SU_PROBES * shape->width[0]);
    put_array(c, "test_outputs", probes.outputs, SU_PROBES * su_shape_outputs(shape));
    put_array(c, "test_controls", probes.controls, SU_PROBES * policy->control_size);
    put(c, "\n");
    const char *slack = !su_head_squashes(policy->head)
                            ? "0"
                            : "1e-5f * (fabsf(@_control_low[i]) + fabsf(@_control_high[i]))";
    su_text_printf(c, SELF_TEST, SU_PROBES, probes.tolerance, slack);
}

static void draft_body(su_text *c, su_arena *arena, const su_policy *policy) {
    su_text tables = {0};
    put(c, ARITHMETIC);
    const size_t constants = put_constants(&tables, policy);
    put_sizes(c, policy, constants + put_limits(&tables, policy));
    put_names(c, arena, "OBSERVATION", policy->observation_names, su_policy_reading_size(policy));
    put_names(c, arena, "CONTROL", policy->control_names, policy->control_size);
    su_text_append(c, tables.bytes, tables.length);
    c->failed |= tables.failed;
    su_text_free(&tables);
    su_text_printf(c, "\n%s", HELPERS);
    put_network(c, &policy->shape);
    put_head(c, policy->head);
    put_action(c, policy);
}

static void put_with_prefix(su_text *out, const char *draft, const char *prefix) {
    while (*draft) {
        const size_t plain = strcspn(draft, "@$");
        su_text_append(out, draft, plain);
        draft += plain;
        if (!*draft)
            return;
        for (const char *letter = prefix; *letter; letter++)
            su_text_append(out, &(char){*draft == '$' ? toupper(*letter) : *letter}, 1);
        draft++;
    }
}

bool su_write_c_header(su_text *out, const su_policy *policy, const char *name, su_error *error) {
    su_arena arena = {0};
    su_text body = {0}, draft = {0};
    draft_body(&body, &arena, policy);
    const size_t self_test = body.length;
    put_self_test(&body, &arena, policy);
    if (!body.failed) {
        // With a hash of the self-test in the guard, two controllers of one name fail to compile
        // together. Without it, the first would silently stand in for the second.
        const su_random root = su_random_seed(0);
        su_random hash = su_random_split_by_name(&root, body.bytes + self_test);
        const unsigned guard = su_random_word(&hash);
        describe(&draft, policy);
        su_text_printf(&draft, "#ifndef $_%08X_H\n#define $_%08X_H\n\n%s\n#endif\n", guard, guard,
                       body.bytes);
    }
    const bool drafted = !arena.failed && !body.failed && !draft.failed;
    if (drafted)
        put_with_prefix(out, draft.bytes, su_identifier(name).text);
    su_text_free(&body);
    su_text_free(&draft);
    su_arena_free(&arena);
    return drafted || su_fail_memory(error);
}

void su_seal_c_header(su_text *out, const char *checksum) {
    su_text_printf(out, "/* Checksum %s: swingup replaces only an unedited file. */\n", checksum);
}
