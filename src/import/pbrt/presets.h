// The media that pbrt knows by name.
#ifndef IMPORT_PBRT_PRESETS_H
#define IMPORT_PBRT_PRESETS_H

#include "kernels/math/vector.h"

// The coefficients are for a millimetre.
typedef struct {
    const char *name;
    Vec3 scattering;
    Vec3 absorption;
} MediumPreset;

// Ends with a row that has no name.
extern const MediumPreset MEDIUM_PRESETS[];

#endif
