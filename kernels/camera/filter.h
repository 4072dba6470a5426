// Sampling the pixel filter.
#ifndef KERNELS_CAMERA_FILTER_H
#define KERNELS_CAMERA_FILTER_H

#include "kernels/camera/tables.h"

typedef struct {
    Vec2 offset;  // from the pixel's centre, in radii
    float weight; // its mean is 1
} FilterSample;

// It rises with its sample, so strata stay whole.
KERNEL float filter_sample_axis(FilterWarp warp, const FilterTable *table, float sample) {
    const float centered = 2 * sample - 1;
    if (warp == FILTER_WARP_BOX) {
        return centered;
    }
    // Filters fall to zero at their edge as the triangle does, so what remains to tabulate is smooth.
    float distance = 1 - safe_sqrt(1 - fabsf(centered));
    if (warp == FILTER_WARP_TABLE) {
        const float place = distance * FILTER_SEGMENTS;
        const float below = floorf(minimum(place, FILTER_SEGMENTS - 1));
        distance = blend(table->offsets[(int)below], table->offsets[(int)below + 1], place - below);
    }
    return copysignf(distance, centered);
}

// The same among the lobes of one sign.
KERNEL float filter_sample_lobes(const FilterTable *table, bool is_negative, float sample) {
    const float *shares = table->shares[is_negative ? 1 : 0];
    const float centered = 2 * sample - 1;
    const float share = minimum(fabsf(centered), ALMOST_ONE);
    int segment = 0;
    for (int step = FILTER_SEGMENTS / 2; step > 0; step /= 2) {
        segment += shares[segment + step] <= share ? step : 0;
    }
    const float fraction = (share - shares[segment]) / (shares[segment + 1] - shares[segment]);
    return copysignf(blend(table->offsets[segment], table->offsets[segment + 1], fraction), centered);
}

// Whether `sample` falls below `probability`. It is stretched to be uniform again.
KERNEL bool filter_choose(float probability, float *sample) {
    const bool is_below = *sample < probability;
    *sample =
        minimum(is_below ? *sample / probability : (*sample - probability) / (1 - probability), ALMOST_ONE);
    return is_below;
}

// The weight depends only on which sixteenth of its range sample.x is in. So the weights of any 16 stratified
// samples sum to exactly 16, and a flat colour has no noise.
KERNEL FilterSample filter_sample_signed(const PixelFilter *filter, Vec2 sample) {
    const bool is_negative = filter_choose(filter->negative.probability, &sample.x);
    const FilterPart part = is_negative ? filter->negative : filter->positive;
    const bool is_positive_across = filter_choose(part.positive_across_share, &sample.x);
    const FilterSample result = {
        {filter_sample_lobes(&filter->across, !is_positive_across, sample.x),
         filter_sample_lobes(&filter->down, is_negative == is_positive_across, sample.y)},
        part.weight};
    return result;
}

KERNEL FilterSample filter_sample_unsigned(const PixelFilter *filter, Vec2 sample) {
    const FilterSample result = {{filter_sample_axis(filter->warp, &filter->across, sample.x),
                                  filter_sample_axis(filter->warp, &filter->down, sample.y)},
                                 1};
    return result;
}

KERNEL FilterSample filter_sample(const PixelFilter *filter, Vec2 sample) {
    return filter->warp == FILTER_WARP_SIGNED ? filter_sample_signed(filter, sample)
                                              : filter_sample_unsigned(filter, sample);
}

#endif
