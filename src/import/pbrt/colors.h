// Reads parameters that are colours, spectra or textures. Every result is finite and within its range.
#ifndef IMPORT_PBRT_COLORS_H
#define IMPORT_PBRT_COLORS_H

#include "import/pbrt/parameters.h"

// A reflectance or a coefficient, from 0 to `high`.
Vec3 read_color(Parser *parser, const char *name, Vec3 fallback, float high);

// A light's colour. In pbrt-v4 a spectrum or a black body gives only the hue, at luminance 1.
Vec3 read_emission(Parser *parser, const char *name, Vec3 fallback);

// The same, but a spectrum keeps its brightness, as it does in pbrt's light with a portal.
Vec3 read_emission_as_written(Parser *parser, const char *name, Vec3 fallback);

// An index of refraction: a number, or a spectrum's value at 550 nm.
float read_index(Parser *parser, const char *name, float fallback);

// The ranges hold for constants. The kernels limit what textures give.
ColorSlot read_color_slot(Parser *parser, const char *name, Vec3 fallback, float high);
FloatSlot read_float_slot(Parser *parser, const char *name, float fallback, float low, float high);

// Zero if the name is not built in.
Vec3 named_spectrum_color(const char *name);

#endif
