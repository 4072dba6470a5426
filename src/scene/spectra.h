// A scene's tabulated spectra, and whether it is rendered with them.
#ifndef SCENE_SPECTRA_H
#define SCENE_SPECTRA_H

#include "scene/scene.h"

// Whether its paths carry wavelengths. That is known once it has been read.
bool scene_is_spectral(const Scene *scene);

// The spectrum that was added under this key, or NO_SPECTRUM.
uint32_t scene_find_spectrum(const Scene *scene, Digest key);

bool scene_add_spectrum(Scene *scene, Digest key, const float values[WAVELENGTH_COUNT], uint32_t *spectrum,
                        Error *error);

// Once a file has been read. In RGB, it turns each spectrum into its colour, and gives the warnings that
// were put off.
void scene_settle_spectra(Scene *scene, Warnings *warnings);

#endif
