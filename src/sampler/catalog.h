// The samplers that a user can name, and the tables that some of them need.
#ifndef SAMPLER_CATALOG_H
#define SAMPLER_CATALOG_H

#include "base/error.h"
#include "kernels/samplers/setup.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    const char *purpose;
    uint32_t kind;
    bool independent;  // its samples are, so the usual variance formula holds
    bool needs_curand; // SamplerSetup.sobol must be filled
    bool needs_count;  // its points depend on SamplerSetup.sample_count
} NamedSampler;

// The first is the default.
extern const NamedSampler named_samplers[];
extern const size_t named_sampler_count;

// NULL and "default" give the default. Letter case is ignored.
const NamedSampler *sampler_find(const char *name, Error *error);

// NULL for SAMPLER_TABLE, which has no name.
const NamedSampler *sampler_of_kind(uint32_t kind);

// The sizes of SamplerSetup.sobol's arrays, for a device that must upload them.
#define SOBOL_VECTOR_BYTES ((size_t)EVR_SOBOL_DIMENSIONS * 64 * sizeof(evr_uint64))
#define SOBOL_CONSTANT_BYTES ((size_t)EVR_SOBOL_DIMENSIONS * sizeof(evr_uint64))
#define SOBOL_TABLE_BYTES (SOBOL_VECTOR_BYTES + SOBOL_CONSTANT_BYTES)

// Fills `setup->sobol` with host pointers if `setup->kind` needs them, and else does nothing. They come from
// the installed cuRAND, which needs no GPU, and last as long as the process.
bool sampler_load_tables(SamplerSetup *setup, Error *error);

#ifdef __cplusplus
}
#endif

#endif
