// Student's t, and estimates that carry their own uncertainty.
#include "lab/statistics.h"

#include <math.h>

static double log_gamma(double value) {
    int sign;
    return lgamma_r(value, &sign);
}

// I_x(a, b) by its continued fraction (DLMF 8.17.22), which converges quickly for x below the mean.
static double incomplete_beta(double x, double a, double b) {
    const int depth = 200;
    double tail = 1;
    for (int m = depth; m >= 0; m--) {
        tail = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / tail;
        if (m > 0) {
            tail = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / tail;
        }
    }
    return exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) / (a * tail);
}

double student_tails(double t, double freedom) {
    const double x = freedom / (freedom + t * t);
    const double a = freedom / 2;
    return x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5) : 1 - incomplete_beta(1 - x, 0.5, a);
}

double student_critical(double chance, double freedom) {
    double low = 1e-6;
    double high = 1e12;
    for (int step = 0; step < 40; step++) {
        const double middle = sqrt(low * high);
        *(student_tails(middle, freedom) > chance ? &low : &high) = middle;
    }
    return freedom > 0 ? high : NAN;
}

Uncertain jackknife(double value, const double *left_out, size_t count) {
    const double trials = (double)count;
    double mean = 0;
    for (size_t index = 0; index < count; index++) {
        mean += left_out[index] / trials;
    }
    double squares = 0;
    for (size_t index = 0; index < count; index++) {
        squares += (left_out[index] - mean) * (left_out[index] - mean);
    }
    return (Uncertain){value, count > 1 ? squares * (trials - 1) / trials : NAN, trials - 1};
}

Uncertain uncertain_difference(Uncertain first, Uncertain second) {
    const double variance = first.variance + second.variance;
    const double first_share = variance > 0 ? first.variance / variance : 0.5;
    const double second_share = 1 - first_share;
    const double freedom =
        1 / (first_share * first_share / first.freedom + second_share * second_share / second.freedom);
    return (Uncertain){first.value - second.value, variance, freedom};
}

Estimate uncertain_interval(Uncertain uncertain) {
    const double margin = student_critical(0.05, uncertain.freedom) * sqrt(uncertain.variance);
    return (Estimate){uncertain.value, uncertain.value - margin, uncertain.value + margin};
}

double uncertain_chance(Uncertain uncertain) {
    return uncertain.value == 0
               ? 1
               : student_tails(uncertain.value / sqrt(uncertain.variance), uncertain.freedom);
}

double fitted_slope(const double *x, const double *y, size_t count) {
    double mean_x = 0;
    for (size_t index = 0; index < count; index++) {
        mean_x += x[index] / (double)count;
    }
    double products = 0;
    double squares = 0;
    for (size_t index = 0; index < count; index++) {
        products += (x[index] - mean_x) * y[index];
        squares += (x[index] - mean_x) * (x[index] - mean_x);
    }
    return count > 1 ? products / squares : NAN;
}
