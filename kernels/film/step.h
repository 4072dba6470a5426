// The film's work on a device: one call for each index.
#ifndef KERNELS_FILM_STEP_H
#define KERNELS_FILM_STEP_H

#include "kernels/platform.h"

typedef struct {
    uint32_t kind;
} FilmStep;

KERNEL void film_step_run(const FilmStep *step, uint32_t index) {
    (void)step;
    (void)index;
}

#endif
