// What lets one source be both C for the CPU and CUDA C++ for the GPU, and the feature masks.
#ifndef KERNELS_PLATFORM_H
#define KERNELS_PLATFORM_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// KERNEL_RARE marks large functions that few paths reach, to keep them out of the hot code. They take values,
// or pointers to tables: a pointer to a local would force it out of its registers, on the usual way too.
// KERNEL_TABLE declares a constant array that kernels read.
#ifdef __CUDACC__
#define KERNEL static __device__ __forceinline__
#define KERNEL_RARE [[maybe_unused]] static __device__ __noinline__
#define KERNEL_TABLE [[maybe_unused]] static __device__ const
#define ALIGNED(bytes) alignas(bytes)
#define UNROLLED _Pragma("unroll")
#else
#define KERNEL static inline
#ifdef FLATTENS_STEPS
#define KERNEL_RARE static __attribute__((noinline, flatten, unused))
#else
#define KERNEL_RARE static inline
#endif
#define KERNEL_TABLE static const
#ifdef __cplusplus
#define ALIGNED(bytes) alignas(bytes)
#else
#define ALIGNED(bytes) _Alignas(bytes)
#endif
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 256")
#endif
#endif

// A truth value in a struct that the CPU spreads over vector lanes, which hold whole words.
typedef uint32_t Flag;

#ifdef __cplusplus
#define STATIC_CHECK(condition, remedy) static_assert(condition, remedy)
#else
#define STATIC_CHECK(condition, remedy) _Static_assert(condition, remedy)
#endif

#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

// An index that names nothing.
#define NONE 0xffffffffU

// What only some paths meet. Kernels are compiled under a few masks of these, and each hit is shaded under
// the first mask that covers it. Triangles, area lights and plain diffuse, conductor and dielectric are
// always in.
enum {
    FEATURE_QUADRICS = 1 << 0,
    FEATURE_INSTANCES = 1 << 1,
    FEATURE_MOTION = 1 << 2,
    FEATURE_ALPHA = 1 << 3,
    FEATURE_CURVES = 1 << 4,             // strips that face each ray
    FEATURE_MEDIA = 1 << 5,              // scattering in one, and surfaces that have another on each side
    FEATURE_INTERFACES = 1 << 6,         // surfaces that only bound a medium
    FEATURE_IMAGE_TEXTURES = 1 << 7,     // an image at a mesh's uv
    FEATURE_TEXTURE_GRAPHS = 1 << 8,     // every other texture
    FEATURE_BUMP = 1 << 9,               // bump and normal maps, and tangents
    FEATURE_ANISOTROPY = 1 << 10,        // roughness that depends on the direction
    FEATURE_VARYING_MATERIALS = 1 << 11, // mixes, and textures on more than the colour
    FEATURE_COATED_DIFFUSE = 1 << 12,    // those that have a closed form
    FEATURE_DEEP_COATS = 1 << 13,        // more bounces under a coat than usual
    FEATURE_PRINCIPLED = 1 << 14,        // glTF's material
    FEATURE_RARE_MATERIALS = 1 << 15,    // the models of material/rare.h
    FEATURE_FAR_LIGHTS = 1 << 16,        // distant lights and environments
    FEATURE_RARE_LIGHTS = 1 << 17,       // points, spots, portals and textured emitters
    FEATURE_RARE_CAMERAS = 1 << 18,      // all but a perspective camera that stands still
    FEATURE_LAYERS = 1 << 19,
    FEATURE_GUIDING = 1 << 20,
    FEATURE_LONG_PATHS = 1 << 21, // the part of a path's state that media, motion and alpha need
    FEATURE_LIGHT_PATHS = 1 << 22,
    FEATURE_SPECTRA = 1 << 23,    // paths carry wavelengths
    FEATURE_SUBSURFACE = 1 << 24, // and walk about inside solids
    FEATURES_OF_LONG_PATHS = FEATURE_MEDIA | FEATURE_MOTION | FEATURE_ALPHA,
    FEATURES_ALL = (1 << 25) - 1,
};

// A card's kernels for shading hits, for shading those of light paths, and for tracing rays. Each list goes
// from the quickest to the one that covers all.
#define SHADING_MASKS(MASK) \
    MASK(PLAIN) MASK(COMMON) MASK(LAMPS) MASK(LARGE) MASK(RARE) MASK(MODELS) MASK(GENERIC)
#define RELAYING_MASKS(MASK) MASK(PLAIN) MASK(LAMPS) MASK(GENERIC)
#define TRACING_MASKS(MASK) MASK(TRIANGLES) MASK(QUADRICS) MASK(GENERIC)

// No hit is routed to these. They shade the whole of a scene that needs no more.
#define SHORTCUT_MASKS(MASK) MASK(SPECTRAL)

enum {
    MASK_PLAIN = 0,
    MASK_COMMON = FEATURE_QUADRICS | FEATURE_IMAGE_TEXTURES | FEATURE_BUMP | FEATURE_ANISOTROPY |
                  FEATURE_COATED_DIFFUSE | FEATURE_DEEP_COATS | FEATURE_FAR_LIGHTS | FEATURE_LAYERS |
                  FEATURE_GUIDING | FEATURE_LONG_PATHS,
    MASK_LAMPS = MASK_COMMON | FEATURE_RARE_LIGHTS | FEATURE_SPECTRA,
    MASK_LARGE = FEATURES_ALL & ~(FEATURE_PRINCIPLED | FEATURE_RARE_MATERIALS | FEATURE_SUBSURFACE |
                                  FEATURE_SPECTRA | FEATURE_LIGHT_PATHS),
    MASK_RARE = MASK_LARGE | FEATURE_RARE_MATERIALS,
    MASK_MODELS = MASK_LARGE | FEATURE_PRINCIPLED,
    MASK_GENERIC = FEATURES_ALL & ~FEATURE_LIGHT_PATHS,

    MASK_SPECTRAL = FEATURE_SPECTRA,

    MASK_TRIANGLES = FEATURE_LONG_PATHS,
    MASK_QUADRICS = MASK_TRIANGLES | FEATURE_QUADRICS,

    // What the CPU does for several paths at once, in any scene.
    MASK_LANES = FEATURE_QUADRICS | FEATURE_BUMP | FEATURE_MEDIA | FEATURE_INTERFACES |
                 FEATURE_COATED_DIFFUSE | FEATURE_PRINCIPLED | FEATURE_FAR_LIGHTS | FEATURE_LAYERS |
                 FEATURE_GUIDING | FEATURE_LONG_PATHS | FEATURE_LIGHT_PATHS | FEATURE_SUBSURFACE,
};

#ifndef KERNEL_FEATURES
#define KERNEL_FEATURES FEATURES_ALL
#endif

#define HAS(features) (((KERNEL_FEATURES) & (features)) != 0)

#endif
