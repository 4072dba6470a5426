// Which wavelengths a sample carries, and how its slot becomes a colour once its pass is over.
#ifndef KERNELS_SPECTRUM_BAND_H
#define KERNELS_SPECTRUM_BAND_H

#include "kernels/dimensions.h"
#include "kernels/pass.h"
#include "kernels/scene.h"
#include "kernels/spectrum/spectrum.h"

// Paths that only look, for the layers, stay in RGB.
KERNEL bool pass_is_spectral(const SceneTables *scene, const Pass *pass) {
    return (scene->features & FEATURE_SPECTRA) &&
           (pass->purpose == PASS_GATHERS_LIGHT || pass->purpose == PASS_SPREADS_LIGHT);
}

// From the default sampler, whichever the camera uses.
KERNEL Band sample_band(const SceneTables *scene, const Pass *pass, SampleAddress sample) {
    if (!HAS(FEATURE_SPECTRA) || !pass_is_spectral(scene, pass)) {
        return BAND_OF_RGB;
    }
    const SamplerSetup *setup = &pass->sampler;
    const evr_sampler stream = evr_sampler_make(sample.x, sample.y, setup->frame, sample.index, setup->seed);
    return 1 + evr_sample_below(stream, DIMENSION_BAND, WAVELENGTH_COUNT);
}

KERNEL Band slot_band(const SceneTables *scene, const Pass *pass, uint32_t slot) {
    return HAS(FEATURE_SPECTRA) && pass_is_spectral(scene, pass)
               ? sample_band(scene, pass, sample_in_slot(pass, slot))
               : BAND_OF_RGB;
}

KERNEL bool pass_needs_sensing(const SceneTables *scene, const Pass *pass) {
    return pass_is_spectral(scene, pass) && pass->purpose == PASS_GATHERS_LIGHT;
}

// A floor that shows only shadows has put a share into its slot, and no light.
KERNEL void slot_sense(const SceneTables *scene, const Pass *pass, uint32_t slot) {
    if (!pass->backdrops || pass->backdrops[slot].open_light == 0) {
        SampleSlot sensed = pass->slots[slot];
        sensed.value = spectrum_color(&scene->spectra, sensed.value, slot_band(scene, pass, slot));
        pass->slots[slot] = sensed;
    }
}

#endif
