// Add a row whenever the same input comes to give other samples, be it through a kernel or a loader. Never
// change or remove one: checkpoints hold their numbers.
#include "base/memory.h"
#include "render/estimator.h"

static const EstimatorRevision revisions[] = {
    {.changed_mean = false, .change = "nothing, being the first"},
    {.changed_mean = false,
     .change = "other hashes for alpha, rough glass, coats and media, and no samples of dark triangles"},
    {.changed_mean = true, .change = "the energy, normals and textures of models' materials"},
    {.changed_mean = true, .change = "what some OBJ, MTL, PLY, Radiance and pbrt-v3 files mean"},
    {.changed_mean = false, .change = "light paths, which a checkpoint without any goes on without"},
    {.changed_mean = true,
     .change = "panes, volumes, back faces, unlit materials and shadows' edges in models"},
    {.changed_mean = false, .change = "other choices among many suns"},
    {.changed_mean = true, .change = "the studio for models whose only light is a glowing label"},
    {.changed_mean = true,
     .change = "dispersion, spectra, hair, curves, subsurface, measured materials, lens files and NanoVDB"},
    {.changed_mean = false, .change = "where rays are aimed in a lens with a shaped aperture"},
};

EstimatorHistory estimator_history(void) {
    return (EstimatorHistory){revisions, COUNT_OF(revisions)};
}
