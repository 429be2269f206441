// The threads that train: they ask for packs, and send back progress, checkpoints and records.
#pragma once

#include "run/message.h"

// Returns when no pack is left, or on a stop. Failures go down the channel.
void su_train_packs(const su_study *study, const su_platform *platform, const su_channel *channel,
                    int threads);

void su_tell_failure(const su_channel *channel, const su_error *error);
