// The header is drafted with @ for its prefix and $ for the same in capitals.
#include <ctype.h>
#include <string.h>

#include "env/task.h"
#include "policy/formats.h"
#include "policy/probes.h"

enum { VALUES_PER_LINE = 5 };

static const char USAGE[] =
    " *\n"
    " *     float observation[$_OBSERVATIONS] = {...};\n"
    " *     @_real control[$_CONTROLS];\n"
    " *     @_act(control, observation);\n"
    " *\n"
    " * C99 or C++. It allocates nothing, keeps no state and needs only libm. The arithmetic is\n"
    " * float; define $_DOUBLE first for double, in which swingup scored it.\n"
    " */\n";

static const char ARITHMETIC[] = "#include <math.h>\n"
                                 "#include <stdbool.h>\n"
                                 "\n"
                                 "#ifdef $_DOUBLE\n"
                                 "typedef double @_real;\n"
                                 "#define $_TANH tanh\n"
                                 "#else\n"
                                 "typedef float @_real;\n"
                                 "#define $_TANH tanhf\n"
                                 "#endif\n\n";

static const char HELPERS[] =
    "static inline @_real @_clip(@_real x, @_real low, @_real high) {\n"
    "    return x < low ? low : x > high ? high : x;\n"
    "}\n"
    "\n"
    "static inline void @_layer(@_real *out, const @_real *in,\n"
    "        const float *weight, const float *bias, int outputs, int inputs) {\n"
    "    for (int unit = 0; unit < outputs; unit++) {\n"
    "        @_real sum = (@_real)bias[unit];\n"
    "        for (int i = 0; i < inputs; i++)\n"
    "            sum += (@_real)*weight++ * in[i];\n"
    "        out[unit] = sum;\n"
    "    }\n"
    "}\n\n";

static const char ARGMAX_HEAD[] =
    "    int best = 0;\n"
    "    for (int i = 1; i < $_OUTPUTS; i++)\n"
    "        best = output[i] > output[best] ? i : best;\n"
    "    for (int i = 0; i < $_CONTROLS; i++)\n"
    "        control[i] = (@_real)@_controls[best * $_CONTROLS + i];\n";

static const char SQUASHING_HEAD[] =
    "    for (int i = 0; i < $_CONTROLS; i++) {\n"
    "        const @_real low = (@_real)@_control_low[i];\n"
    "        const @_real high = (@_real)@_control_high[i];\n"
    "        const @_real unit = %s;\n"
    "        control[i] = @_clip((high + low) / 2 + unit * ((high - low) / 2), low, high);\n"
    "    }\n";

static const char ACT[] = "/* From a raw observation to the control. */\n"
                          "static inline void @_act(@_real control[$_CONTROLS],\n"
                          "        const float observation[$_OBSERVATIONS]) {\n"
                          "    @_real output[$_OUTPUTS];\n"
                          "    @_network(output, observation);\n"
                          "    @_head(control, output);\n"
                          "}\n\n";

static const char ROUND[] =
    "/* The task is discrete, and took the nearest of its controls; a tie takes the lower. Call\n"
    " * this after @_act for the behaviour that was scored. */\n"
    "static inline void @_round(@_real control[$_CONTROLS]) {\n"
    "    for (int i = 0; i < $_CONTROLS; i++) {\n"
    "        const float *level = @_levels + i * $_LEVELS, *last = level + $_LEVELS - 1;\n"
    "        while (level < last && control[i] > (@_real)(level[0] + level[1]) / 2)\n"
    "            level++;\n"
    "        control[i] = (@_real)*level;\n"
    "    }\n"
    "}\n\n";

static const char SELF_TEST[] =
    "static inline bool @_near(@_real x, float expected, float tolerance) {\n"
    "    return fabsf((float)x - expected) <= tolerance;\n"
    "}\n"
    "\n"
    "/* True if this build computes what swingup did. */\n"
    "static inline bool @_self_test(void) {\n"
    "    bool passed = true;\n"
    "    for (int test = 0; test < %d; test++) {\n"
    "        const float *right_output = @_test_outputs + test * $_OUTPUTS;\n"
    "        const float *right_control = @_test_controls + test * $_CONTROLS;\n"
    "        @_real output[$_OUTPUTS], control[$_CONTROLS];\n"
    "        @_network(output, @_test_observations + test * $_OBSERVATIONS);\n"
    "        for (int i = 0; i < $_OUTPUTS; i++) {\n"
    "            passed = passed && @_near(output[i], right_output[i], %.2ef);\n"
    "            output[i] = (@_real)right_output[i]; /* rounding must not turn a close call */\n"
    "        }\n"
    "        @_head(control, output);\n"
    "        for (int i = 0; i < $_CONTROLS; i++)\n"
    "            passed = passed && @_near(control[i], right_control[i],\n"
    "                %s);\n"
    "    }\n"
    "    return passed;\n"
    "}\n";

static void put(su_text *c, const char *text) {
    su_text_append(c, text, strlen(text));
}

// Only characters that can neither end a comment nor continue its line.
static void put_in_comment(su_text *c, const char *text) {
    for (; *text; text++)
        su_text_append(c, isalnum((unsigned char)*text) || strchr(" .,+-_[]", *text) ? text : "_",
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
    put(c, USAGE);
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
    if (policy->head == SU_HEAD_ARGMAX)
        return count +
               put_array(c, "controls", policy->controls, su_shape_outputs(shape) * controls);
    count += put_array(c, "control_low", policy->control_low, controls);
    return count + put_array(c, "control_high", policy->control_high, controls);
}

static void put_sizes(su_text *c, const su_policy *policy, size_t constants) {
    int units = 0;
    for (int i = 0; i <= policy->shape.depth; i++)
        units += policy->shape.width[i];
    su_text_printf(c,
                   "#define $_OBSERVATIONS %d\n"
                   "#define $_OUTPUTS %d\n"
                   "#define $_CONTROLS %d\n\n"
                   "/* What @_act needs: read-only tables, and arrays on the stack. */\n"
                   "#define $_CONSTANT_BYTES %zu\n"
                   "#define $_STACK_BYTES (%d * sizeof(@_real))\n\n",
                   policy->shape.width[0], su_shape_outputs(&policy->shape), policy->control_size,
                   constants * sizeof(float), units);
}

static void put_network(su_text *c, const su_shape *shape) {
    put(c, "static inline void @_network(@_real *output, const float *observation) {\n");
    for (int i = 0; i < shape->depth; i++)
        su_text_printf(c, "    @_real x%d[%d];\n", i, shape->width[i]);
    put(c, "    for (int i = 0; i < $_OBSERVATIONS; i++)\n"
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
    if (head == SU_HEAD_ARGMAX)
        put(c, ARGMAX_HEAD);
    else
        su_text_printf(c, SQUASHING_HEAD,
                       head == SU_HEAD_TANH ? "$_TANH(output[i])" : "@_clip(output[i], -1, 1)");
    put(c, "}\n\n");
}

// A plug-in's levels are in its code, which a policy file never loads.
static const su_task_type *discrete_built_in_task(const su_policy *policy) {
    for (const su_task_type *const *type = su_task_types(); *type; type++)
        if (strcmp((*type)->name, policy->task) == 0 && (*type)->control_levels &&
            (*type)->control_size == policy->control_size)
            return *type;
    return NULL;
}

static void put_rounding(su_text *c, su_arena *arena, const su_task_type *type) {
    const int levels = type->control_levels, count = type->control_size * levels;
    float *table = SU_SCRATCH(arena, float, (size_t)count);
    if (!table)
        return;
    for (int i = 0; i < count; i++) {
        const float low = type->control_low[i / levels], high = type->control_high[i / levels];
        table[i] = low + (high - low) * (i % levels) / (levels - 1);
    }
    su_text_printf(c, "#define $_LEVELS %d\n", levels);
    put_array(c, "levels", table, (size_t)count);
    su_text_printf(c, "\n%s", ROUND);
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
    const char *slack = policy->head == SU_HEAD_ARGMAX
                            ? "0"
                            : "1e-5f * (fabsf(@_control_low[i]) + fabsf(@_control_high[i]))";
    su_text_printf(c, SELF_TEST, SU_PROBES, probes.tolerance, slack);
}

static void draft_body(su_text *c, su_arena *arena, const su_policy *policy) {
    su_text tables = {0};
    put(c, ARITHMETIC);
    put_sizes(c, policy, put_constants(&tables, policy));
    su_text_append(c, tables.bytes, tables.length);
    c->failed |= tables.failed;
    su_text_free(&tables);
    su_text_printf(c, "\n%s", HELPERS);
    put_network(c, &policy->shape);
    put_head(c, policy->head);
    put(c, ACT);
    const su_task_type *discrete = discrete_built_in_task(policy);
    if (discrete)
        put_rounding(c, arena, discrete);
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

bool su_write_c_header(su_text *out, const su_policy *policy, const char *prefix, su_error *error) {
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
        put_with_prefix(out, draft.bytes, prefix);
    su_text_free(&body);
    su_text_free(&draft);
    su_arena_free(&arena);
    return drafted || su_fail_memory(error);
}
