// What pbrt takes a scattering solid's colour to be, which tells what its "reflectance" asks for.
#ifndef IMPORT_PBRT_DIFFUSION_H
#define IMPORT_PBRT_DIFFUSION_H

// Of the light that has entered a thick block, the share that comes out again. `albedo` is the share of
// collisions that scatter.
float diffusion_reflectance(float albedo, float asymmetry, float index);

// Of a smooth boundary from outside, weighted by the cosine.
float mean_transmittance(float index);

#endif
