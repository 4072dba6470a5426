// Reads the parameters that are spectra, and keeps them in the scene for spectral renders.
#ifndef IMPORT_PBRT_SPECTRUM_PARAMETERS_H
#define IMPORT_PBRT_SPECTRUM_PARAMETERS_H

#include "import/pbrt/named_spectra.h"
#include "import/pbrt/parameters.h"

typedef enum {
    USE_SURFACE,          // a reflectance or a coefficient
    USE_LIGHT,            // in pbrt-v4 a spectrum or a black body gives only the hue, at luminance 1
    USE_LIGHT_AS_WRITTEN, // it keeps its brightness, as in pbrt's light with a portal
    USE_INDEX,
} ColorUse;

// It has neither if the parameter is no spectrum, or was refused.
typedef struct {
    PbrtSpectrum spectrum;
    const NamedSpectrum *metal;
} WrittenSpectrum;

WrittenSpectrum read_written_spectrum(Parser *parser, const Parameter *parameter);
void written_spectrum_free(WrittenSpectrum *written);

// Both give its number in the scene. `color` is what stands for it, and `high` its largest value.
uint32_t keep_color_spectrum(Parser *parser, const char *name, PbrtSpectrum spectrum, ColorUse use,
                             Vec3 color, float high);

// NO_SPECTRUM for one that is flat.
uint32_t keep_index_spectrum(Parser *parser, PbrtSpectrum spectrum);

#endif
