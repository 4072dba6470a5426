// Everything that kernels know of a scene: flat tables of indices.
#ifndef KERNELS_SCENE_H
#define KERNELS_SCENE_H

#include "kernels/camera/tables.h"
#include "kernels/geometry/tables.h"
#include "kernels/light/tables.h"
#include "kernels/material/tables.h"
#include "kernels/medium/tables.h"
#include "kernels/spectrum/tables.h"
#include "kernels/texture/tables.h"

typedef struct {
    GeometryTables geometry;
    TextureTables textures;
    MaterialTables materials;
    LightTables lights;
    MediumTables media;
    SpectrumTables spectra;
    LensTables lens;
    uint32_t features;        // all that the scene has
    uint32_t shared_features; // that every hit needs, such as its lights'
} SceneTables;

#endif
