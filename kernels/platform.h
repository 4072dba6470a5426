// What lets one source be both C for the CPU and CUDA C++ for the GPU, and the feature masks.
#ifndef KERNELS_PLATFORM_H
#define KERNELS_PLATFORM_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// KERNEL_RARE marks large functions that few paths reach, to keep them out of the hot code.
// KERNEL_TABLE declares a constant array that kernels read.
#ifdef __CUDACC__
#define KERNEL static __device__ __forceinline__
#define KERNEL_RARE [[maybe_unused]] static __device__ __noinline__
#define KERNEL_TABLE [[maybe_unused]] static __device__ const
#define ALIGNED(bytes) alignas(bytes)
#define UNROLLED _Pragma("unroll")
#else
#define KERNEL static inline
#define KERNEL_RARE static inline
#define KERNEL_TABLE static const
#ifdef __cplusplus
#define ALIGNED(bytes) alignas(bytes)
#else
#define ALIGNED(bytes) _Alignas(bytes)
#endif
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif
#endif

// A truth value in a struct that the CPU spreads over vector lanes, which hold whole words.
typedef uint32_t Flag;

// An index that names nothing.
#define NONE 0xffffffffU

// What only some scenes need. Kernels are compiled under a few masks of these, and a scene runs under the
// smallest mask that covers it. Triangles, area lights and plain diffuse, conductor and dielectric are always
// in.
enum {
    FEATURE_QUADRICS = 1 << 0,
    FEATURE_INSTANCES = 1 << 1,
    FEATURE_MOTION = 1 << 2,
    FEATURE_ALPHA = 1 << 3,
    FEATURE_MEDIA = 1 << 4,
    FEATURE_IMAGE_TEXTURES = 1 << 5, // an image at a mesh's uv
    FEATURE_TEXTURE_GRAPHS = 1 << 6, // every other texture
    FEATURE_BUMP = 1 << 7,           // bump and normal maps
    FEATURE_COATED_DIFFUSE = 1 << 8, // those that have a closed form
    FEATURE_RARE_MATERIALS = 1 << 9, // every other material
    FEATURE_FAR_LIGHTS = 1 << 10,    // distant lights and environments
    FEATURE_RARE_LIGHTS = 1 << 11,   // points, spots, portals and textured emitters
    FEATURE_RARE_CAMERAS = 1 << 12,  // all but the perspective camera
    FEATURE_LAYERS = 1 << 13,        // albedo, normal and depth in place of radiance
    FEATURE_ANY_SAMPLER = 1 << 14,   // every sampler but the default
    FEATURE_CURVES = 1 << 15,        // strips that face each ray
    FEATURE_GUIDING = 1 << 16,
    FEATURE_INTERFACES = 1 << 17, // surfaces that only bound a medium
    FEATURE_DEEP_COATS = 1 << 18, // more bounces under a coat than usual
    FEATURES_ALL = (1 << 19) - 1,
};

// The masks, each of which covers the one before.
enum {
    MASK_PLAIN = 0,
    MASK_COMMON = FEATURE_QUADRICS | FEATURE_IMAGE_TEXTURES | FEATURE_BUMP | FEATURE_COATED_DIFFUSE |
                  FEATURE_DEEP_COATS | FEATURE_FAR_LIGHTS | FEATURE_GUIDING,
    MASK_LARGE = MASK_COMMON | FEATURE_INSTANCES | FEATURE_RARE_LIGHTS | FEATURE_RARE_CAMERAS,
    MASK_RICH = FEATURES_ALL & ~(FEATURE_MOTION | FEATURE_INTERFACES | FEATURE_LAYERS | FEATURE_ANY_SAMPLER),
    MASK_GENERIC = FEATURES_ALL,
};

// What the CPU does for several paths at once, in any scene.
enum {
    MASK_LANES = FEATURE_QUADRICS | FEATURE_COATED_DIFFUSE | FEATURE_FAR_LIGHTS | FEATURE_GUIDING,
};

#ifndef KERNEL_FEATURES
#define KERNEL_FEATURES FEATURES_ALL
#endif

#define HAS(features) (((KERNEL_FEATURES) & (features)) != 0)

#endif
