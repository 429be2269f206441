// Fits a network to a sine wave by least squares.
#include <math.h>
#include <stdio.h>

#include <swingup/swingup.h>

enum { SAMPLES = 100, STEPS = 1000 };

int main(void) {
    su_error error;
    const int widths[] = {1, 16, 16, 1};
    su_network *network = su_network_create(widths, 4, SU_TANH, SAMPLES, 0, &error);
    if (!network) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    float x[SAMPLES], y[SAMPLES], slope[SAMPLES], loss = 0;
    for (int i = 0; i < SAMPLES; i++)
        x[i] = -3 + 6 * (float)i / SAMPLES;

    for (int step = 0; step < STEPS; step++) {
        su_network_forward(network, y, x, SAMPLES, NULL);
        loss = 0;
        for (int i = 0; i < SAMPLES; i++) {
            const float miss = y[i] - sinf(x[i]);
            loss += miss * miss / SAMPLES;
            slope[i] = 2 * miss / SAMPLES; // of the loss, by y[i]
        }
        su_network_backward(network, slope);
        su_network_adam_step(network, 3e-3);
    }
    printf("mean squared error %.2g\n", loss);
    su_network_destroy(network);
    return loss < 1e-3 ? 0 : 1;
}
