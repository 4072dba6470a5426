// Compiled under each of the shading and relaying masks, with KERNEL_FEATURES and VARIANT_NAME set. So a hit
// that is routed to a kernel which lacks its features is as wrong here as on a card.
#include "device/emulated/stages.h"

#ifndef VARIANT_NAME
#define VARIANT_NAME emulated_shade_GENERIC
#endif

void VARIANT_NAME(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    for (uint32_t number = first; number < end; number++) {
        Bounce bounce;
        const Step next = HAS(FEATURE_LIGHT_PATHS) ? stage_relay(launch, number, &bounce)
                                                   : stage_shade(launch, number, &bounce);
        enqueue(launch, &bounce, next);
    }
}
