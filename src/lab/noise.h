// Whether two renders with independent noise differ by more than that noise.
#ifndef LAB_NOISE_H
#define LAB_NOISE_H

#include "image/metrics.h"

typedef struct {
    bool differs;       // renders of the same picture are said to differ at most once in a hundred
    double error_ratio; // the relative squared difference over what the variances predict
    double chance;      // of a square as different as the worst, anywhere, by noise alone
    ImageRegion worst;
} NoiseTest;

// `variance` is the sum of both images' variances, as linear RGB of the pair's size.
NoiseTest noise_test(const ImagePair *pair, const Image *variance);

#endif
