// Lights as kernels read them. compile/lights.c makes these from the scene's emitters and light sources.
#ifndef KERNELS_LIGHT_TABLES_H
#define KERNELS_LIGHT_TABLES_H

#include "kernels/math/transform.h"

typedef struct {
    uint32_t light_count;
} LightTables;

#endif
