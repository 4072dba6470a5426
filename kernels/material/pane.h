// Smooth, thin walls of glTF's material. They bend no light, so shadow rays go through them.
#ifndef KERNELS_MATERIAL_PANE_H
#define KERNELS_MATERIAL_PANE_H

#include "kernels/material/bsdf.h"

// The share of light that goes straight through, for a viewer who looks along `direction`. It is 0 where a
// texture makes the pane rough.
KERNEL_RARE Spectrum pane_clarity(const SceneTables *scene, const Camera *camera, uint32_t material,
                                  Surface surface, Vec3 direction, bool regularize, Band band) {
    Finish finish = finish_at(scene, material, &surface, regularize, 0, band);
    if (finish_needs_maps(&finish)) {
        finish_apply_maps(scene, camera, &surface, &finish);
    }
    Bsdf bsdf;
    bsdf_prepare(scene, FAMILY_PRINCIPLED, &finish, &surface, negated(normalize(direction)), 0, &bsdf);
    return principled_clarity(&bsdf.principled, bsdf.outgoing);
}

#endif
