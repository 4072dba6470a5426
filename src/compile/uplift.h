// The table that turns colours into smooth spectra.
#ifndef COMPILE_UPLIFT_H
#define COMPILE_UPLIFT_H

#include "base/threads.h"
#include "kernels/spectrum/tables.h"

enum {
    UPLIFT_NODE_COUNT = 3 * UPLIFT_SIDE * UPLIFT_SIDE * UPLIFT_SIDE
};

// Each node's spectrum has its colour in daylight, or comes as near as such a spectrum can.
void fit_uplift(UpliftNode nodes[UPLIFT_NODE_COUNT], ThreadPool *threads);

#endif
