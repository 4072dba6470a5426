// The kernels of the .cu files, as the C code that launches them sees them.
#ifndef DEVICE_CUDA_KERNELS_H
#define DEVICE_CUDA_KERNELS_H

#include "kernels/film/step.h"
#include "kernels/path/queues.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BLOCK_SIZE = 128,
};

// Each takes a Launch, and loops over its whole queue whatever the size of its grid.
extern const void *const cuda_start, *const cuda_emit, *const cuda_splat;
extern const void *const cuda_follow_shadows, *const cuda_route, *const cuda_travel, *const cuda_sense;

#define DECLARE_TRACER(NAME) extern const void *const cuda_trace_##NAME;
TRACING_MASKS(DECLARE_TRACER)
#undef DECLARE_TRACER

#define DECLARE_SHADER(NAME) extern const void *const cuda_shade_##NAME;
SHADING_MASKS(DECLARE_SHADER)
SHORTCUT_MASKS(DECLARE_SHADER)
#undef DECLARE_SHADER

#define DECLARE_RELAY(NAME) extern const void *const cuda_relay_##NAME;
RELAYING_MASKS(DECLARE_RELAY)
#undef DECLARE_RELAY

cudaError_t cuda_film_step(const FilmStep *step, uint32_t count);
cudaError_t cuda_guide_step(const GuideStep *step, uint32_t count);

// As CUB's own calls do, it only sets `scratch_size` if `scratch` is NULL.
cudaError_t cuda_sum(void *scratch, size_t *scratch_size, const double *values, uint32_t count,
                     double *total);

#ifdef __cplusplus
}
#endif

#endif
