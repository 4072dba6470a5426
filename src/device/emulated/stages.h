// The stages of a wave on the CPU. Each takes a range of its entries, and its context is a Launch.
#ifndef DEVICE_EMULATED_STAGES_H
#define DEVICE_EMULATED_STAGES_H

#include "device/host.h"
#include "kernels/path/stages.h"

#define DECLARE_TRACER(NAME) RangeTask emulated_trace_##NAME;
TRACING_MASKS(DECLARE_TRACER)
#undef DECLARE_TRACER

#define DECLARE_SHADER(NAME) RangeTask emulated_shade_##NAME;
SHADING_MASKS(DECLARE_SHADER)
SHORTCUT_MASKS(DECLARE_SHADER)
#undef DECLARE_SHADER

#define DECLARE_RELAY(NAME) RangeTask emulated_relay_##NAME;
RELAYING_MASKS(DECLARE_RELAY)
#undef DECLARE_RELAY

static inline void enqueue(const Launch *launch, const Bounce *bounce, Step next) {
    const Wave *wave = &launch->wave;
    if (next == STEP_TRACE) {
        queue_put_next(launch, atomic_add(&wave->counts[1].paths, 1), bounce);
    }
    if (bounce->shadow.step == SHADOW_TEST) {
        queue_put_shadow(wave, atomic_add(&wave->counts[1].shadows, 1), &bounce->shadow);
    }
}

#endif
