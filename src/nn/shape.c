#include "nn/shape.h"

#include "core/numeric.h"

const char *const su_activation_names[] = {"relu", "tanh", NULL};

su_shape su_shape_make(int inputs, const su_widths *hidden, int outputs, su_activation activation) {
    su_shape shape = {.depth = hidden->count + 1, .width = {inputs}, .activation = activation};
    for (int i = 0; i < hidden->count; i++)
        shape.width[i + 1] = hidden->width[i];
    shape.width[shape.depth] = outputs;
    return shape;
}

static size_t parameters_before(const su_shape *shape, int layer) {
    size_t count = 0;
    for (int i = 0; i < layer; i++)
        count += ((size_t)shape->width[i] + 1) * (size_t)shape->width[i + 1];
    return count;
}

su_layer su_shape_layer(const su_shape *shape, int index) {
    su_layer layer = {.inputs = shape->width[index], .outputs = shape->width[index + 1]};
    layer.weights = parameters_before(shape, index);
    layer.biases = layer.weights + (size_t)layer.inputs * (size_t)layer.outputs;
    return layer;
}

size_t su_shape_parameters(const su_shape *shape) {
    return parameters_before(shape, shape->depth);
}

int su_shape_widest(const su_shape *shape) {
    int widest = 0;
    for (int i = 0; i <= shape->depth; i++)
        widest = SU_MAX(widest, shape->width[i]);
    return widest;
}

bool su_shape_check(const su_shape *shape, su_error *error) {
    for (int i = 0; i <= shape->depth; i++)
        if (shape->width[i] < 1 || shape->width[i] > SU_MAX_WIDTH)
            return su_fail(error, SU_INVALID, "a layer has %d units; the limits are 1 and %d",
                           shape->width[i], SU_MAX_WIDTH);
    return su_shape_parameters(shape) <= SU_MAX_PARAMETERS ||
           su_fail(error, SU_INVALID, "the network has %zu parameters; the limit is %d",
                   su_shape_parameters(shape), SU_MAX_PARAMETERS);
}
