// Spectra as data.
//
// The visible range is cut into wavelengths that each matter about as much to the eye. A path's band names
// three of them, a third of the way round from each other, and a Spectrum holds its values there. Light is
// counted relative to daylight, so a grey is flat whether it shines or reflects.
#ifndef KERNELS_SPECTRUM_TABLES_H
#define KERNELS_SPECTRUM_TABLES_H

#include "kernels/math/vector.h"

enum {
    WAVELENGTH_COUNT = 768,
    UPLIFT_SIDE = 32,
};

// From 1 to WAVELENGTH_COUNT, or BAND_OF_RGB for a path that carries red, green and blue.
typedef uint32_t Band;

#define BAND_OF_RGB 0U

// Spectra are numbered from 1. Without one, a colour stands for the smooth spectrum that looks like it.
#define NO_SPECTRUM 0U

// In nanometres.
#define SHORTEST_WAVELENGTH 360.0F
#define LONGEST_WAVELENGTH 830.0F

typedef struct {
    ALIGNED(16) Vec3 response; // what a Spectrum's 1 at this wavelength adds to a sample's colour
    float daylight;            // as bright as a spectrum that is 1 everywhere
} Wavelength;

// Of a colour's spectrum, as in uplift_curve(), times the root of the colour's largest component.
typedef struct {
    ALIGNED(16) Vec3 coefficients;
} UpliftNode;

typedef struct {
    ALIGNED(16) Vec3 nanometres;
} BandRow;

// All NULL for a scene that is rendered in RGB.
typedef struct {
    const BandRow *bands;
    const Wavelength *wavelengths;
    const UpliftNode *uplift; // by the largest component, its size, and the next two as shares of it
    const float *values;      // WAVELENGTH_COUNT of each spectrum
} SpectrumTables;

#endif
