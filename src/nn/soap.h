// SOAP (Vyas et al., 2024): Adam in each layer's own eigenbasis, that of its gradients' row and
// column covariances. A step costs six matrix products a layer, which large minibatches repay
// where a controller has to be precise. Here a layer's biases are one more column of its weights,
// the bases are exact eigenvectors, and the first 31 steps are taken in the identity basis.
#pragma once

#include "nn/descent.h"
#include "nn/shape.h"

typedef struct su_soap su_soap;

// The layers lie in a vector of `size` parameters, and any others take plain Adam steps. NULL if
// the arena fails.
su_soap *su_soap_create(su_arena *arena, size_t size, const su_layer *layers, int layer_count);

// Overwrites the gradient.
void su_soap_step(su_soap *soap, float *parameters, float *gradient, double rate);
