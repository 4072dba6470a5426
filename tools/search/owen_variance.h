// The exact variance of an Owen-scrambled digital net, averaged over a family of random 2D functions.
//
// After scrambling, two points are uniform but for the number of leading digits that they share on each axis
// (Owen 1997). In a digital net, those numbers are the leading zeros of a third point. So with K the mean of
// f(p) f(q) at those depths, the variance is the mean of K over the net's points, less 1. A product of
// independent functions has the product of their Ks.
#ifndef TOOLS_SEARCH_OWEN_VARIANCE_H
#define TOOLS_SEARCH_OWEN_VARIANCE_H

#include <math.h>
#include <stdint.h>

enum {
    DEPTH_COUNT = 33, // the last is that of equal coordinates
    QUADRATURE_NODES = 32,
};

// How alike a function is at two points, from their distances along the axes; only the shape matters.
typedef double Likeness(double x, double y);

// A random line parts two points with a chance in proportion to their distance (Crofton's formula). Here
// about half the lines follow the axes, as many edges in pictures do.
static inline double edge_likeness(double x, double y) {
    return -hypot(x, y) - 0.75 * (x + y);
}

// Gaussian bumps about as wide as the square.
static inline double smooth_likeness(double x, double y) {
    return expm1(-1.3 * (x * x + y * y));
}

typedef struct {
    double at[DEPTH_COUNT][DEPTH_COUNT];
} Covariance;

static inline uint8_t depth_of(uint32_t digits) {
    return digits == 0 ? DEPTH_COUNT - 1 : (uint8_t)__builtin_clz(digits);
}

// Points in opposite halves of an interval are apart by a triangular distribution over its length.
static inline double mean_likeness(Likeness *likeness, double width, double height) {
    double sum = 0;
    double total_weight = 0;
    for (int row = 0; row < QUADRATURE_NODES; row++) {
        for (int column = 0; column < QUADRATURE_NODES; column++) {
            const double x = (column + 0.5) / QUADRATURE_NODES;
            const double y = (row + 0.5) / QUADRATURE_NODES;
            const double weight = fmin(x, 1 - x) * fmin(y, 1 - y);
            sum += weight * likeness(x * width, y * height);
            total_weight += weight;
        }
    }
    return sum / total_weight;
}

// For functions of mean 1 whose single samples have the variance given.
static inline void covariance_fill(Covariance *covariance, Likeness *likeness, double variance) {
    double mean = 0;
    for (int x = 0; x < DEPTH_COUNT; x++) {
        for (int y = 0; y < DEPTH_COUNT; y++) {
            covariance->at[x][y] = mean_likeness(likeness, ldexp(1, -x), ldexp(1, -y));
            const int finest_axes = (x == DEPTH_COUNT - 1) + (y == DEPTH_COUNT - 1);
            mean += ldexp(covariance->at[x][y], finest_axes - x - y - 2);
        }
    }
    for (int x = 0; x < DEPTH_COUNT; x++) {
        for (int y = 0; y < DEPTH_COUNT; y++) {
            covariance->at[x][y] = 1 + variance * (1 - covariance->at[x][y] / mean);
        }
    }
}

#endif
