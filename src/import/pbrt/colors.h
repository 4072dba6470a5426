// Reads parameters that are colours, spectra or textures. Every result is finite and within its range.
#ifndef IMPORT_PBRT_COLORS_H
#define IMPORT_PBRT_COLORS_H

#include "import/pbrt/spectrum_parameters.h"

// A colour, and the spectrum that it was written as, if any.
typedef struct {
    Vec3 color;
    uint32_t spectrum;
} Shade;

Shade read_shade(Parser *parser, const char *name, Vec3 fallback, float high, ColorUse use);

// A reflectance or a coefficient, from 0 to `high`.
Vec3 read_color(Parser *parser, const char *name, Vec3 fallback, float high);

// An index of refraction: a number, or a spectrum's value at 550 nm.
float read_index(Parser *parser, const char *name, float fallback);

// NO_SPECTRUM unless it depends on the wavelength.
uint32_t read_index_spectrum(Parser *parser, const char *name);

// The ranges hold for constants. The kernels limit what textures give.
ColorSlot read_color_slot(Parser *parser, const char *name, Vec3 fallback, float high);
FloatSlot read_float_slot(Parser *parser, const char *name, float fallback, float low, float high);

// For a name that is built in.
Vec3 named_metal_color(const char *name);

#endif
