// How the lanes of a warp take entries from a queue, and find places in the next.
#ifndef DEVICE_CUDA_WARPS_CUH
#define DEVICE_CUDA_WARPS_CUH

#include "device/cuda/kernels.h"
#include "kernels/path/stages.h"

constexpr uint32_t WARP_SIZE = 32;
constexpr uint32_t WHOLE_WARP = 0xffffffffU;

KERNEL uint32_t lane_number() {
    return threadIdx.x % WARP_SIZE;
}

// How many of the marked lanes come before this one.
KERNEL uint32_t rank_among(uint32_t lanes) {
    return __popc(lanes & ((1U << lane_number()) - 1));
}

// The whole warp calls it. The two counts lie side by side, so one atomic claims places in both queues.
KERNEL void enqueue(const Launch *launch, const Bounce *bounce, Step next) {
    const Wave *wave = &launch->wave;
    const uint32_t continuing = __ballot_sync(WHOLE_WARP, next == STEP_TRACE);
    const uint32_t shadowing = __ballot_sync(WHOLE_WARP, bounce->shadow.step == SHADOW_TEST);
    unsigned long long firsts = 0;
    if (lane_number() == 0 && (continuing | shadowing) != 0) {
        const unsigned long long added = (unsigned long long)__popc(shadowing) << 32 | __popc(continuing);
        firsts = atomicAdd(reinterpret_cast<unsigned long long *>(&wave->counts[1].paths), added);
    }
    firsts = __shfl_sync(WHOLE_WARP, firsts, 0);
    if (next == STEP_TRACE) {
        queue_put_next(launch, (uint32_t)firsts + rank_among(continuing), bounce);
    }
    if (bounce->shadow.step == SHADOW_TEST) {
        queue_put_shadow(wave, (uint32_t)(firsts >> 32) + rank_among(shadowing), &bounce->shadow);
    }
}

#endif
