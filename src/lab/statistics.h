// Student's t, and estimates that carry their own uncertainty.
#ifndef LAB_STATISTICS_H
#define LAB_STATISTICS_H

#include <stddef.h>

// The chance that |T| is above |t|. The degrees of freedom need not be whole.
double student_tails(double t, double freedom);

// The t above which |T| lies with this chance.
double student_critical(double chance, double freedom);

// NaN stands for what is not known.
typedef struct {
    double value;
    double low; // of the 95% confidence interval
    double high;
} Estimate;

typedef struct {
    double value;
    double variance; // of `value`
    double freedom;  // of `variance`
} Uncertain;

// Tukey's jackknife: `left_out[i]` is the statistic `value` computed without the i-th of `count` trials.
Uncertain jackknife(double value, const double *left_out, size_t count);

// Of independent values, with the freedom of Welch and Satterthwaite.
Uncertain uncertain_difference(Uncertain first, Uncertain second);

Estimate uncertain_interval(Uncertain uncertain);

// The chance of a value so far from 0 if the truth were 0.
double uncertain_chance(Uncertain uncertain);

// Of the least-squares line through the points.
double fitted_slope(const double *x, const double *y, size_t count);

#endif
