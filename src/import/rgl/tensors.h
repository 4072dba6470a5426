// The container of the Realistic Graphics Lab's .bsdf files: named arrays of several dimensions.
#ifndef IMPORT_RGL_TENSORS_H
#define IMPORT_RGL_TENSORS_H

#include "base/files.h"

#include <stdint.h>

enum {
    TENSOR_RANK_LIMIT = 8
};

typedef struct {
    const unsigned char *data; // little-endian floats, not aligned; NULL if the file has no such field
    uint32_t rank;
    size_t extents[TENSOR_RANK_LIMIT];
    size_t count;
} Tensor;

// Of the field with this name, which must hold floats if it is there.
bool tensor_find(const Bytes *file, const char *name, Tensor *tensor, Error *error);

float tensor_value(const Tensor *tensor, size_t index);

#endif
