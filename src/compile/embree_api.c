#include "compile/embree_api.h"

#include <stdio.h>

RTCDevice embree_open(int thread_count, Error *error) {
    char settings[32];
    snprintf(settings, sizeof settings, "threads=%d", thread_count);
    RTCDevice embree = rtcNewDevice(settings);
    if (!embree) {
        error_set(error, ERROR_SYSTEM, "Embree did not start (its error %d)", (int)rtcGetDeviceError(NULL));
    }
    return embree;
}

bool embree_check(RTCDevice embree, Error *error) {
    const enum RTCError status = rtcGetDeviceError(embree);
    if (status == RTC_ERROR_OUT_OF_MEMORY) {
        return FAIL_SYSTEM(error, "out of memory while building the tree of the scene's geometry");
    }
    return status == RTC_ERROR_NONE ||
           FAIL_SYSTEM(error, "Embree could not build the tree of the scene's geometry (its error %d)",
                       (int)status);
}
