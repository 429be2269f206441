// The fixed parts of an exported header, with @ for its prefix and $ for the same in capitals.
#pragma once

static const char USAGE[] = " *\n"
                            " *     float observation[$_OBSERVATIONS] = {...};\n"
                            " *     @_real control[$_CONTROLS];\n"
                            " *     @_act(control, observation);\n";

static const char USAGE_WITH_HISTORY[] = " *\n"
                                         " *     @_state state;\n"
                                         " *     @_reset(&state);\n"
                                         " *\n"
                                         " * Then, once in each control period:\n"
                                         " *\n"
                                         " *     float observation[$_OBSERVATIONS] = {...};\n"
                                         " *     @_real control[$_CONTROLS];\n"
                                         " *     @_step(&state, control, observation);\n";

static const char ABOUT[] =
    " *\n"
    " * C99 or C++. It allocates nothing, has no variables of its own and needs only libm. The\n"
    " * arithmetic is float; define $_DOUBLE first for double, in which swingup scored it.\n"
    " */\n";

static const char ARITHMETIC[] = "#include <math.h>\n"
                                 "#include <stdbool.h>\n"
                                 "#include <stdint.h>\n"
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

static const char CHOICES_HEAD[] =
    "    for (int i = 0, first = 0; i < $_CONTROLS; first += (int)@_choices[i++]) {\n"
    "        int best = first;\n"
    "        for (int k = first + 1; k < first + @_choices[i]; k++)\n"
    "            best = output[k] > output[best] ? k : best;\n"
    "        control[i] = (@_real)@_controls[best];\n"
    "    }\n";

static const char SQUASHING_HEAD[] =
    "    for (int i = 0; i < $_CONTROLS; i++) {\n"
    "        const @_real low = (@_real)@_control_low[i];\n"
    "        const @_real high = (@_real)@_control_high[i];\n"
    "        const @_real unit = %s;\n"
    "        control[i] = @_clip((high + low) / 2 + unit * ((high - low) / 2), low, high);\n"
    "    }\n";

static const char WHEN_TO_ROUND[] =
    "/* Call this after a step, for the behaviour that was scored. */\n";

static const char ROUND[] =
    "/* The task is discrete, and takes the nearest of its controls; a tie takes the lower. */\n"
    "static inline void @_round(@_real control[$_CONTROLS]) {\n"
    "    for (int i = 0; i < $_CONTROLS; i++) {\n"
    "        const @_real low = (@_real)@_control_low[i];\n"
    "        const @_real high = (@_real)@_control_high[i];\n"
    "        const int32_t last = @_levels[i] - 1;\n"
    "        const @_real gap = last ? (high - low) / (@_real)last : 0;\n"
    "        int32_t level = 0;\n"
    "        while (level < last && control[i] > low + gap * (@_real)(level + 1) - gap / 2)\n"
    "            level++;\n"
    "        control[i] = @_clip(low + gap * (@_real)level, low, high);\n"
    "    }\n"
    "}\n\n";

static const char ACT[] = "/* From a raw observation to the control. */\n"
                          "static inline void @_act(@_real control[$_CONTROLS],\n";

// It has another name, so that firmware that passes one observation fails to compile.
static const char ACT_STACKED[] =
    "/* From raw observations, oldest first and with the controls between them, to the next. */\n"
    "static inline void @_act_stacked(@_real control[$_CONTROLS],\n";

static const char ACT_BODY[] = "        const float observation[$_INPUTS]) {\n"
                               "    @_real output[$_OUTPUTS];\n"
                               "    @_network(output, observation);\n"
                               "    @_head(control, output);\n"
                               "%s"
                               "}\n\n";

static const char STEP[] =
    "/* The history of one plant. One that is zeroed has been reset. */\n"
    "typedef struct {\n"
    "    float input[$_INPUTS];\n"
    "    bool started;\n"
    "} @_state;\n"
    "\n"
    "/* Forgets the history, as at the start of an episode. */\n"
    "static inline void @_reset(@_state *state) {\n"
    "    state->started = false;\n"
    "}\n"
    "\n"
    "/* From the latest raw observation to the control. */\n"
    "static inline void @_step(@_state *state, @_real control[$_CONTROLS],\n"
    "        const float observation[$_OBSERVATIONS]) {\n"
    "    const int period = $_OBSERVATIONS + $_CONTROLS;\n"
    "    const int latest = $_INPUTS - $_OBSERVATIONS;\n"
    "    for (int i = state->started ? latest : 0; i < $_INPUTS; i++) {\n"
    "        const int k = i % period;\n"
    "        state->input[i] = k < $_OBSERVATIONS ? observation[k]\n"
    "                                             : @_control_rest[k - $_OBSERVATIONS];\n"
    "    }\n"
    "    state->started = true;\n"
    "    @_act_stacked(control, state->input);\n"
    "    for (int i = period; i < $_INPUTS; i++)\n"
    "        state->input[i - period] = state->input[i];\n"
    "    for (int i = 0; i < $_CONTROLS; i++)\n"
    "        state->input[latest - $_CONTROLS + i] = (float)control[i];\n"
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
    "        @_network(output, @_test_observations + test * $_INPUTS);\n"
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
