// Two tests. Sums over squares of several sizes find bias, and the squared difference finds detail that
// moved.
#include "lab/noise.h"

#include <math.h>

// A renderer's variance is an estimate, so differences must pass it by this factor.
static const double VARIANCE_ALLOWANCE = 2;
static const double ROUNDING = 1e-3;            // covers half-precision files
static const double FALSE_ALARM_CHANCE = 0.005; // of each test

static double variance_at(const ImagePair *pair, const Image *variance, size_t index) {
    const double rounding = ROUNDING * pair->reference.floats[index];
    return fmax(0, variance->floats[index]) + rounding * rounding;
}

static double region_chance(const ImagePair *pair, const Image *variance, ImageRegion region,
                            size_t channel) {
    double difference = 0;
    double variances = 0;
    double squared_differences = 0;
    for (size_t y = region.y; y < region.y + region.height; y++) {
        for (size_t x = region.x; x < region.x + region.width; x++) {
            const size_t index = 3 * (y * variance->width + x) + channel;
            const double change = (double)pair->image.floats[index] - pair->reference.floats[index];
            difference += change;
            squared_differences += change * change;
            variances += variance_at(pair, variance, index);
        }
    }
    // A pixel whose variance missed a rare path must not count as proof, so the differences' own squares are
    // a floor. It takes many pixels that agree to pass it.
    const double spread = sqrt(fmax(VARIANCE_ALLOWANCE * variances, squared_differences));
    return difference == 0 ? 1 : erfc(fabs(difference) / spread / M_SQRT2);
}

static void test_squares(const ImagePair *pair, const Image *variance, NoiseTest *test) {
    double least_chance = INFINITY;
    double count = 0;
    for (uint32_t side = 8; side == 8 || side < 2 * fmax(variance->width, variance->height); side *= 2) {
        for (uint32_t y = 0; y < variance->height; y += side) {
            for (uint32_t x = 0; x < variance->width; x += side) {
                const ImageRegion region = {x, y, (uint32_t)fmin(side, variance->width - x),
                                            (uint32_t)fmin(side, variance->height - y)};
                for (size_t channel = 0; channel < 3; channel++, count++) {
                    const double chance = region_chance(pair, variance, region, channel);
                    test->worst = chance < least_chance ? region : test->worst;
                    least_chance = fmin(least_chance, chance);
                }
            }
        }
    }
    test->chance = fmin(1, least_chance * count); // Bonferroni
}

static bool squared_difference_is_too_large(const ImagePair *pair, const Image *variance, NoiseTest *test) {
    double observed = 0;
    double predicted = 0;
    double squared_excesses = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(variance); pixel++) {
        double excess = 0;
        for (size_t index = 3 * pixel; index < 3 * pixel + 3; index++) {
            const double first = pair->reference.floats[index];
            const double second = pair->image.floats[index];
            const double weight = 1 / ((first * first + second * second) / 2 + RELMSE_FLOOR);
            const double squared = weight * (second - first) * (second - first);
            const double expected = weight * variance_at(pair, variance, index);
            observed += squared;
            predicted += expected;
            excess += squared - VARIANCE_ALLOWANCE * expected;
        }
        squared_excesses += excess * excess;
    }
    test->error_ratio = observed > 0 ? observed / predicted : 0;
    const double excess = observed - VARIANCE_ALLOWANCE * predicted;
    return excess > 0 && erfc(excess / sqrt(2 * squared_excesses)) / 2 < FALSE_ALARM_CHANCE;
}

NoiseTest noise_test(const ImagePair *pair, const Image *variance) {
    NoiseTest test = {0};
    test_squares(pair, variance, &test);
    test.differs = squared_difference_is_too_large(pair, variance, &test) || test.chance < FALSE_ALARM_CHANCE;
    return test;
}
