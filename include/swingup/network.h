// A multilayer perceptron in float32, to train on a loss of your own.
#ifndef SWINGUP_NETWORK_H
#define SWINGUP_NETWORK_H

#include "common.h"

SU_BEGIN_DECLARATIONS

typedef struct su_network su_network;

// `widths` lists the inputs, each hidden layer and the outputs. The weights start orthogonal, and
// the biases at 0. `batch` is the most samples in one pass.
SU_API su_network *su_network_create(const int *widths, size_t width_count,
                                     su_activation activation, size_t batch, uint64_t seed,
                                     su_error *error);
SU_API void su_network_destroy(su_network *network);

// The parameters are one flat vector: for each layer the weights, [outputs][inputs], then the
// biases. The gradient has the same layout. You may write to both.
SU_API size_t su_network_size(const su_network *network);
SU_API float *su_network_parameters(su_network *network);
SU_API float *su_network_gradient(su_network *network);

// From [count][inputs] to [count][outputs]. Fails if `count` is above the network's batch.
SU_API bool su_network_forward(su_network *network, float *outputs, const float *inputs,
                               size_t count, su_error *error);

// Takes the loss's derivative by each output of the last forward pass, [count][outputs], and adds
// its derivative by each parameter to the gradient.
SU_API void su_network_backward(su_network *network, const float *output_gradient);

// Both move the parameters against the gradient, and then zero it.
SU_API void su_network_adam_step(su_network *network, double rate);
SU_API void su_network_sgd_step(su_network *network, double rate);

SU_END_DECLARATIONS

#endif
