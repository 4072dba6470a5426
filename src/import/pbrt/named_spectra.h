// The spectra that pbrt knows by name.
#ifndef IMPORT_PBRT_NAMED_SPECTRA_H
#define IMPORT_PBRT_NAMED_SPECTRA_H

#include "kernels/math/vector.h"

typedef enum {
    NAMED_METAL, // known only by its colour
    NAMED_GLASS,
    NAMED_DAYLIGHT,
    NAMED_HOT_BODY,
    NAMED_FLUORESCENT,
} NamedKind;

typedef struct {
    const char *name;
    NamedKind kind;
    Vec3 numbers; // a colour; Cauchy's coefficients for micrometres; a temperature; or a lamp's number
} NamedSpectrum;

// Ends with a row that has no name.
extern const NamedSpectrum NAMED_SPECTRA[];

// Not for a metal. A light's is in any unit.
float named_spectrum_at(const NamedSpectrum *spectrum, float wavelength);

#endif
