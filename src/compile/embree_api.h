// Embree 3 or 4, whichever the build found, and its status as an Error.
#ifndef COMPILE_EMBREE_API_H
#define COMPILE_EMBREE_API_H

#include "base/error.h"
#include "scene/shapes.h"

#if EMBREE_VERSION == 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

// Release it with rtcReleaseDevice().
RTCDevice embree_open(int thread_count, Error *error);

// Whether all of this thread's calls since the last check succeeded.
bool embree_check(RTCDevice embree, Error *error);

static inline struct RTCBounds embree_bounds(Box box) {
    return (struct RTCBounds){box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, 0};
}

#endif
