// Turns pbrt's spectra and colour spaces into linear sRGB.
#ifndef IMPORT_PBRT_SPECTRA_H
#define IMPORT_PBRT_SPECTRA_H

#include "kernels/math/transform.h"
#include "scene/colorimetry.h"

// Pairs of a wavelength in nanometres and a value; the wavelengths rise. Zero outside them, linear between.
typedef struct {
    const float *pairs;
    size_t pair_count;
    bool keeps_ends; // beyond its samples, as in pbrt-v3; else it is 0 there
} PbrtSpectrum;

float spectrum_at(PbrtSpectrum spectrum, float wavelength);

// The colour of light with this spectrum. A spectrum of 1 everywhere has luminance 1.
Vec3 spectrum_as_light(PbrtSpectrum spectrum);

// The colour of a surface with this spectrum, in daylight. A spectrum of 1 everywhere is white.
Vec3 spectrum_as_surface(PbrtSpectrum spectrum);

// Whether light of this spectrum gives surfaces other colours than its RGB would.
bool spectrum_is_spiky(PbrtSpectrum spectrum);

// Daylight, or a black body where that is not defined, in any unit.
float white_light_at(float kelvin, float wavelength);

typedef enum {
    COLOR_SPACE_SRGB,
    COLOR_SPACE_DCI_P3,
    COLOR_SPACE_REC2020,
    COLOR_SPACE_ACES,
} ColorSpace;

// The result has negative parts if the colour lies outside sRGB.
Vec3 color_to_srgb(Vec3 color, ColorSpace space);

// The linear map of sRGB that makes light of this temperature white.
Transform white_balance(float kelvin);

#endif
