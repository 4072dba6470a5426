/* A running mean and variance that can be merged, for C99, C++ and CUDA.
 * Chan, Golub and LeVeque 1979, "Updating Formulae and a Pairwise Algorithm for Computing Sample Variances".
 */
#ifndef EVR_MOMENTS_H
#define EVR_MOMENTS_H

#include "arithmetic.h"

/* All zeros is the empty set. */
typedef struct {
    unsigned long long count;
    double mean;
    double squared_deviations; /* their sum, about the mean */
} evr_moments;

EVR_MATH evr_moments evr_moments_of(double value) {
    const evr_moments moments = {1, value, 0.0};
    return moments;
}

/* The moments of both sets together. The order changes only the rounding. */
EVR_MATH evr_moments evr_moments_merge(evr_moments a, evr_moments b) {
    if (a.count == 0 || b.count == 0) {
        return a.count == 0 ? b : a;
    }
    const double share = (double)b.count / (double)(a.count + b.count);
    const double gap = b.mean - a.mean;
    evr_moments merged;
    merged.count = a.count + b.count;
    merged.mean = fma(gap, share, a.mean);
    merged.squared_deviations =
        fma(gap * gap, share * (double)a.count, a.squared_deviations + b.squared_deviations);
    return merged;
}

EVR_MATH evr_moments evr_moments_add(evr_moments moments, double value) {
    return evr_moments_merge(moments, evr_moments_of(value));
}

/* The unbiased variance of one value; 0 for fewer than two values. */
EVR_MATH double evr_moments_variance(evr_moments moments) {
    return moments.count < 2 ? 0.0 : moments.squared_deviations / (double)(moments.count - 1);
}

/* True only for independent values. The points of one low-discrepancy sequence are not independent, so add
 * one mean for each seed. */
EVR_MATH double evr_moments_variance_of_mean(evr_moments moments) {
    return moments.count < 2 ? 0.0 : evr_moments_variance(moments) / (double)moments.count;
}

#endif
