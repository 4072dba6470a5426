// Hashed random numbers, for loops of unknown length (layer walks, media, alpha) that must use up no
// dimensions.
#ifndef KERNELS_MATH_RANDOM_H
#define KERNELS_MATH_RANDOM_H

#include "kernels/math/vector.h"

// One to one. The constants are those of Wellons's "lowbias32".
KERNEL uint32_t hash_bits(uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}

KERNEL uint32_t hash_pair(uint32_t hash, uint32_t bits) {
    return hash_bits(hash * 0x9e3779b9U + bits);
}

KERNEL uint32_t hash_vector(uint32_t hash, Vec3 vector) {
    return hash_pair(hash_pair(hash_pair(hash, float_bits(vector.x)), float_bits(vector.y)),
                     float_bits(vector.z));
}

// Each use of a path's hash names its purpose, which makes the uses independent. It is made of whole
// numbers alone, so devices that round differently still choose alike.
typedef enum {
    HASH_FOR_ALPHA,
    HASH_FOR_MEDIUM,
    HASH_FOR_SHADOW,
    HASH_FOR_MIX,
    HASH_FOR_COAT_TABLE,
    HASH_FOR_LOBE,
    HASH_FOR_WALK_IN,
    HASH_FOR_WALK_OUT,
    HASH_FOR_LENS_ECHO,
    HASH_FOR_ONWARD_ECHO,
    HASH_FOR_SUBSURFACE,
    HASH_FOR_EMERGENCE,
    HASH_FOR_LENS,
} HashPurpose;

KERNEL uint32_t hash_for(uint32_t hash, HashPurpose purpose) {
    return hash_pair(hash, purpose);
}

// In [0, 1).
KERNEL float unit_float(uint32_t bits) {
    return (float)(bits >> 8) * 0x1p-24F;
}

// Start it from any well-hashed state.
typedef struct {
    uint32_t state;
} RandomStream;

KERNEL float random_next(RandomStream *stream) {
    stream->state += 0x9e3779b9U;
    return unit_float(hash_bits(stream->state));
}

KERNEL Vec2 random_next_pair(RandomStream *stream) {
    const float first = random_next(stream);
    return make_vec2(first, random_next(stream));
}

#endif
