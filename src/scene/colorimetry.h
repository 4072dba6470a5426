// The CIE's observer and daylight, and the wavelengths that spectral renders use. Lengths are in nanometres.
#ifndef SCENE_COLORIMETRY_H
#define SCENE_COLORIMETRY_H

#include "kernels/spectrum/tables.h"

// The integral of the observer's y-bar over wavelength.
#define CIE_Y_INTEGRAL 106.857F

// Values at even steps of wavelength, which are linear between those and keep their ends beyond.
typedef struct {
    const float *values;
    size_t count;
    float first, step;
} EvenSpectrum;

float even_spectrum_at(EvenSpectrum spectrum, float wavelength);

// X, Y and Z.
Vec3 observer_at(float wavelength);

// Linear sRGB.
Vec3 color_from_xyz(Vec3 xyz);

// The chromaticity of the CIE's daylight of this temperature, from 4000 K on.
Vec2 daylight_chromaticity(float kelvin);

// In any unit.
float daylight_of_chromaticity(Vec2 chromaticity, float wavelength);

// D65, as bright as a spectrum that is 1 everywhere.
float daylight_at(float wavelength);

// Of Planck's spectrum, scaled to peak at 1.
Vec3 blackbody_xyz(float kelvin);
Vec3 blackbody_color(float kelvin);

// Wavelength w of kernels/spectrum/tables.h stands for those from place w to place w + 1.
float wavelength_at(float place);

// A mean over one of them is taken at this many places.
enum {
    WAVELENGTH_PROBES = 6
};

float wavelength_probe(uint32_t wavelength, int probe);

#endif
