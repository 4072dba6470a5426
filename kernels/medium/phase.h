// The phase function of Henyey and Greenstein (1941). A positive asymmetry scatters forwards.
#ifndef KERNELS_MEDIUM_PHASE_H
#define KERNELS_MEDIUM_PHASE_H

#include "evenray/trig.h"
#include "kernels/math/vector.h"

#define ASYMMETRY_LIMIT 0.99F

// Both the function's value and the density of phase_sample(). Both directions point away from the event.
KERNEL float phase_density(float asymmetry, Vec3 outgoing, Vec3 incoming) {
    const float g = clamp(asymmetry, -ASYMMETRY_LIMIT, ASYMMETRY_LIMIT);
    // 1 + g^2 + 2 g cos, without its cancellation at the peak.
    const float spread = length_squared(add_scaled(incoming, outgoing, g));
    return 0.25F * INVERSE_PI * (1 - g * g) / (spread * sqrtf(spread));
}

KERNEL Vec3 phase_sample(float asymmetry, Vec3 outgoing, Vec2 sample) {
    const float g = clamp(asymmetry, -ASYMMETRY_LIMIT, ASYMMETRY_LIMIT);
    // The inverse of the distribution, arranged so that it does not divide by g.
    const float even = 2 * sample.x - 1;
    const float shifted = (even + g) / (1 + g * even);
    const float forward = clamp(shifted + 0.5F * g * (1 - square(shifted)), -1, 1);
    const float sideways = safe_sqrt(1 - square(forward));
    float sine;
    float cosine;
    evr_sincospif(2 * sample.y, &sine, &cosine);
    const Frame frame = frame_around(negated(outgoing));
    return frame_to_world(&frame, make_vec3(sideways * cosine, sideways * sine, forward));
}

#endif
