// Lambertian reflection.
#ifndef KERNELS_MATERIAL_DIFFUSE_H
#define KERNELS_MATERIAL_DIFFUSE_H

#include "kernels/material/basic.h"

KERNEL BasicLobes diffuse_lobes(Vec3 reflectance) {
    return make_basic_lobes(MATERIAL_DIFFUSE, make_vec2(0, 0), clamp_each(reflectance, 0, 1), splat(1), 0);
}

#endif
