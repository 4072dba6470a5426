// Sampling the pixel filter. Each warp rises with its sample, so strata stay whole.
#ifndef KERNELS_CAMERA_FILTER_H
#define KERNELS_CAMERA_FILTER_H

#include "kernels/camera/tables.h"

typedef struct {
    float offset; // from the pixel's centre, in radii
    float weight; // its mean is 1
} FilterSample;

KERNEL FilterSample filter_sample_axis(FilterWarp warp, const FilterTable *table, float sample) {
    const float centered = 2 * sample - 1;
    FilterSample result = {centered, 1};
    if (warp == FILTER_WARP_BOX) {
        return result;
    }
    // Filters fall to zero at their edge as the triangle does, so what remains to tabulate is smooth.
    float distance = 1 - safe_sqrt(1 - fabsf(centered));
    if (warp == FILTER_WARP_TABLE) {
        const float place = distance * FILTER_SEGMENTS;
        const int segment = (int)minimum(place, FILTER_SEGMENTS - 1);
        distance = blend(table->offsets[segment], table->offsets[segment + 1], place - (float)segment);
        result.weight = table->weights[segment];
    }
    result.offset = copysignf(distance, centered);
    return result;
}

#endif
