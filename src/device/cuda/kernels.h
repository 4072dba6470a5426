// The kernels of the .cu files, as the C code that launches them sees them.
#ifndef DEVICE_CUDA_KERNELS_H
#define DEVICE_CUDA_KERNELS_H

#include "kernels/film/step.h"
#include "kernels/pass.h"
#include "kernels/path/queues.h"
#include "kernels/scene.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BLOCK_SIZE = 128,
};

// The one argument of each path-tracing kernel.
typedef struct {
    SceneTables scene;
    Pass pass;
    Wave wave;
    uint32_t new_paths; // for `start`, and for `finish` if the pass is traced whole
    bool traces_paths;  // for `trace`: false after the last round, when only shadow rays are left to it
} Launch;

typedef enum {
    STAGE_START,
    STAGE_TRACE,
    STAGE_SHADE,
    STAGE_FINISH,
    STAGE_COUNT,
} Stage;

// Each kernel loops over its whole queue, whatever the size of its grid. Only the generic variant is sure to
// have STAGE_FINISH.
typedef struct {
    const void *kernels[STAGE_COUNT];
} CudaVariant;

extern const CudaVariant cuda_variant_PLAIN, cuda_variant_COMMON, cuda_variant_LARGE, cuda_variant_RICH,
    cuda_variant_GENERIC;

cudaError_t cuda_film_step(const FilmStep *step, uint32_t count);
cudaError_t cuda_guide_step(const GuideStep *step, uint32_t count);

// As CUB's own calls do, it only sets `scratch_size` if `scratch` is NULL.
cudaError_t cuda_sum(void *scratch, size_t *scratch_size, const double *values, uint32_t count,
                     double *total);

#ifdef __cplusplus
}
#endif

#endif
