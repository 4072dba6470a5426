// Runs a race, whatever makes its images.
#ifndef LAB_RACE_H
#define LAB_RACE_H

#include "lab/experiment.h"

typedef struct {
    const Entrant *entrant;
    uint32_t count;
    uint32_t seed;
} RunRequest;

// Makes one image of the reference's size.
typedef bool RunFunction(void *context, RunRequest request, Image *image, double *seconds, Error *error);

// The race needs its reference. Runs that were finished before are read back and not made again.
bool race_run(Experiment *experiment, Race *race, RunFunction *run, void *context, Error *error);

#endif
