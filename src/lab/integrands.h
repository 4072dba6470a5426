// Races on functions whose integrals are known. Each pixel of a small image is one estimate of the integral.
#ifndef LAB_INTEGRANDS_H
#define LAB_INTEGRANDS_H

#include "lab/experiment.h"

#define INTEGRAND_NAMES "smooth, disc or product"

// With no name, each integrand gets a race.
bool integrands_race(Experiment *experiment, const char *name, Error *error);

#endif
