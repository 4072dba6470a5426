// A scene's images in the GPU's texture units.
#ifndef DEVICE_CUDA_TEXTURES_H
#define DEVICE_CUDA_TEXTURES_H

#include "compile/compiled.h"

#ifdef __cplusplus
extern "C" {
#endif

struct cudaArray;

// Empty when zeroed.
typedef struct {
    ImageLookup *lookups; // on the host: the scene's, with their texture objects
    size_t lookup_count;
    struct cudaArray **arrays; // for each grid; NULL where software reads it
    size_t array_count;
    size_t device_bytes;
} CudaTextures;

// On the current device. Free the result also after a failure.
bool cuda_textures_create(const CompiledScene *compiled, CudaTextures *textures, Error *error);

// What to upload in place of one of the scene's tables: the lookups with their texture objects, an empty
// table for the texels that the arrays hold, and any other as it is.
CompiledTable cuda_textures_substitute(const CudaTextures *textures, CompiledTable table);

void cuda_textures_free(CudaTextures *textures);

#ifdef __cplusplus
}
#endif

#endif
