#include "core/numeric.h"
#include "nn/activation.h"
#include "policy/population.h"

// What one group works on. Activations are [unit][vectors].
typedef struct {
    const su_policy *policy;
    const lanes *own; // [vectors][size], or NULL if all lanes have the policy's parameters
    size_t size;
    int vectors;
} group;

SU_INLINE lanes parameter(group g, int v, size_t index) {
    return g.own ? g.own[(size_t)v * g.size + index] : splat(g.policy->parameters[index]);
}

// Sums that are under way together: enough to keep two multipliers busy.
enum { SUMS = 8 };

// Some neighbouring outputs of a layer, for some of the group's vectors.
typedef struct {
    int unit, units, vector, vectors;
} tile;

// A hidden layer's sums are activated while they are still in registers.
SU_INLINE void weigh(lanes *restrict out, const lanes *in, group g, su_layer layer, tile t) {
    const size_t inputs = (size_t)layer.inputs, row = layer.weights + (size_t)t.unit * inputs;
    lanes sum[SUMS];
    EACH (u, t.units)
        EACH (v, t.vectors)
            sum[u * t.vectors + v] =
                parameter(g, t.vector + v, layer.biases + (size_t)(t.unit + u));
    in += t.vector;
    for (size_t i = row; i < row + inputs; i++, in += g.vectors)
        EACH (u, t.units)
            EACH (v, t.vectors)
                sum[u * t.vectors + v] = mul_add(parameter(g, t.vector + v, i + (size_t)u * inputs),
                                                 in[v], sum[u * t.vectors + v]);
    if (layer.biases + (size_t)layer.outputs < g.size)
        activate_vectors(sum, g.policy->shape.activation, t.units * t.vectors);
    EACH (u, t.units)
        EACH (v, t.vectors)
            out[(t.unit + u) * g.vectors + t.vector + v] = sum[u * t.vectors + v];
}

// As many bands of `units` outputs as fit from `unit` on. Returns the first unit that is left.
SU_INLINE int weigh_bands(lanes *out, const lanes *in, group g, su_layer layer, int unit,
                          int units) {
    const int vectors = SU_MIN(SUMS / units, g.vectors);
    for (; unit + units <= layer.outputs; unit += units)
        for (int vector = 0; vector < g.vectors; vector += vectors)
            weigh(out, in, g, layer, (tile){unit, units, vector, vectors});
    return unit;
}

// The outputs that compete for one control, and the value that each stands for.
typedef struct {
    int first, count, value_stride;
    const float *values;
} contest;

// `last` is that of the control before, or zeroed for the first.
SU_INLINE contest contest_for(const su_policy *policy, int dimension, contest last) {
    if (policy->head == SU_HEAD_ARGMAX)
        return (contest){0, su_shape_outputs(&policy->shape), policy->control_size,
                         policy->controls + dimension};
    const int first = last.first + last.count;
    return (contest){first, policy->choices[dimension], 1, policy->controls + first};
}

// The first of equal outputs wins.
SU_INLINE lanes pick_control(contest c, const lanes *output, int stride) {
    output += c.first * stride;
    lanes best = output[0], control = splat(c.values[0]);
    for (int i = 1; i < c.count; i++) {
        output += stride;
        control = choose(*output > best, splat(c.values[i * c.value_stride]), control);
        best = lanes_max(*output, best);
    }
    return control;
}

// From `n` vectors of one output to the range of its control.
SU_INLINE void bound_control(lanes *control, const su_policy *policy, const lanes *output, int n,
                             int dimension) {
    lanes unit[BUNDLE];
    EACH (v, n)
        unit[v] = output[v];
    if (policy->head == SU_HEAD_TANH)
        bundle_tanh(unit, n);
    else
        EACH (v, n)
            unit[v] = lanes_clamp(unit[v], -1, 1);
    const real low = policy->control_low[dimension], high = policy->control_high[dimension];
    EACH (v, n)
        control[v] = lanes_clamp((high + low) / 2 + unit[v] * ((high - low) / 2), low, high);
}

SU_INLINE void scale_inputs(lanes *in, const su_policy *policy, const lanes *observation, int n,
                            int index) {
    const real shift = policy->obs_shift[index], scale = policy->obs_scale[index];
    EACH (v, n)
        in[v] = (observation[v] - shift) * scale;
}

// Returns whichever of the two buffers holds the outputs.
SU_INLINE const lanes *forward(lanes *in, lanes *out, group g) {
    const su_shape *shape = &g.policy->shape;
    su_layer layer = {0};
    for (int depth = 1; depth <= shape->depth; depth++) {
        layer.weights = layer.biases + (size_t)layer.outputs;
        layer.inputs = shape->width[depth - 1];
        layer.outputs = shape->width[depth];
        layer.biases = layer.weights + (size_t)layer.inputs * (size_t)layer.outputs;
        // A lane's own weights are each loaded once, so a tall tile saves on loading its inputs.
        int unit = g.own || g.vectors == 1 ? weigh_bands(out, in, g, layer, 0, SUMS) : 0;
        unit = weigh_bands(out, in, g, layer, unit, 2);
        weigh_bands(out, in, g, layer, unit, 1);
        lanes *filled = out;
        out = in;
        in = filled;
    }
    return in;
}

SU_INLINE void act_group(su_population *population, lane_row *control, const lane_row *observation,
                         int first, int vectors) {
    const su_policy *policy = population->policy;
    lanes *in = population->activations[0], *out = population->activations[1];
    for (int i = 0; i < policy->shape.width[0]; i++)
        scale_inputs(in + i * vectors, policy, observation[i] + first, vectors, i);

    // Two calls, so that each is compiled for its own kind of parameters.
    const lanes *own = population->parameters;
    const size_t size = population->size;
    const lanes *output = own ? forward(in, out, (group){policy, own + first * size, size, vectors})
                              : forward(in, out, (group){policy, NULL, size, vectors});
    contest c = {0};
    for (int i = 0; i < policy->control_size; i++)
        if (su_head_squashes(policy->head)) {
            bound_control(control[i] + first, policy, output + i * vectors, vectors, i);
        } else {
            c = contest_for(policy, i, c);
            EACH (v, vectors)
                control[i][first + v] = pick_control(c, output + v, vectors);
        }
}

static void act(su_population *population, void *control, const void *observation, int count) {
    const int vectors = vectors_for(count);
    int first = 0;
    for (; first + BUNDLE <= vectors; first += BUNDLE)
        act_group(population, control, observation, first, BUNDLE);
    for (; first < vectors; first++)
        act_group(population, control, observation, first, 1);
}

static void control_once(double *control, const su_policy *policy, const real *output) {
    contest c = {0};
    for (int i = 0; i < policy->control_size; i++) {
        if (su_head_squashes(policy->head)) {
            lanes bounded;
            bound_control(&bounded, policy, &(lanes){output[i]}, 1, i);
            control[i] = bounded[0];
            continue;
        }
        c = contest_for(policy, i, c);
        int best = 0;
        for (int k = 1; k < c.count; k++)
            best = output[c.first + k] > output[c.first + best] ? k : best;
        control[i] = c.values[best * c.value_stride];
    }
}

// With one observation the lanes hold neighbouring units. Each sum has the order of `weigh`.
static void act_once(const su_policy *policy, double *control, const float *observation) {
    real buffers[2][SU_MAX_WIDTH + WIDTH], *in = buffers[0], *out = buffers[1];
    const su_shape *shape = &policy->shape;
    for (int i = 0; i < shape->width[0]; i++) {
        lanes scaled = splat(observation[i]);
        scale_inputs(&scaled, policy, &scaled, 1, i);
        in[i] = scaled[0];
    }
    for (int depth = 0; depth < shape->depth; depth++) {
        const su_layer layer = su_shape_layer(shape, depth);
        for (int first = 0; first < layer.outputs; first += WIDTH) {
            const float *row[WIDTH];
            lanes sum = {0};
            for (int u = 0; u < WIDTH; u++) {
                size_t unit = (size_t)SU_MIN(first + u, layer.outputs - 1);
                row[u] = policy->parameters + layer.weights + unit * (size_t)layer.inputs;
                sum[u] = policy->parameters[layer.biases + unit];
            }
            for (int i = 0; i < layer.inputs; i++) {
                lanes weight = {0};
                for (int u = 0; u < WIDTH; u++)
                    weight[u] = row[u][i];
                sum = mul_add(weight, splat(in[i]), sum);
            }
            if (depth + 1 < shape->depth)
                activate_vectors(&sum, shape->activation, 1);
            store(out + first, sum);
        }
        real *filled = out;
        out = in;
        in = filled;
    }
    control_once(control, policy, in);
}

// A lane's parameters lie WIDTH apart.
static real *lane_parameters(const su_population *population, int lane) {
    size_t vector = (size_t)lane / WIDTH;
    return (real *)population->parameters + vector * population->size * WIDTH + lane % WIDTH;
}

static void load_lane(su_population *population, int lane, const float *parameters) {
    real *to = lane_parameters(population, lane);
    for (size_t i = 0; i < population->size; i++)
        to[i * WIDTH] = parameters[i];
}

static void move_lane(su_population *population, int to, int from) {
    real *target = lane_parameters(population, to);
    const real *source = lane_parameters(population, from);
    for (size_t i = 0; i < population->size; i++)
        target[i * WIDTH] = source[i * WIDTH];
}

const struct su_population_kernels SU_VARIANT(su_population_kernels) = {
    load_lane, move_lane, act, act_once, WIDTH,
};
