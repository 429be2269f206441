// What all of libswingup's headers share.
#ifndef SWINGUP_COMMON_H
#define SWINGUP_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "error.h"

#ifdef __cplusplus
#define SU_BEGIN_DECLARATIONS extern "C" {
#define SU_END_DECLARATIONS }
#else
#define SU_BEGIN_DECLARATIONS
#define SU_END_DECLARATIONS
#endif

// The arithmetic of physics and policies. Every held-out score is computed in float64.
typedef enum { SU_FLOAT32, SU_FLOAT64 } su_precision;

// Of a network's hidden layers; the last layer is linear.
typedef enum { SU_RELU, SU_TANH } su_activation;

typedef struct su_task su_task;
typedef struct su_policy su_policy;

#endif
