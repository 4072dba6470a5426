// Lights are sampled and weighed in RGB. These turn what they have sent into a band's values.
#ifndef KERNELS_LIGHT_SPECTRA_H
#define KERNELS_LIGHT_SPECTRA_H

#include "kernels/light/light.h"

KERNEL Spectrum local_light_spectrum(const SceneTables *scene, const LocalLight *light, Vec3 color,
                                     Band band) {
    return colored_spectrum(&scene->spectra, color, light->flags >> LIGHT_SPECTRUM_SHIFT, band);
}

KERNEL Spectrum far_light_spectrum(const SceneTables *scene, const FarLight *light, Vec3 color, Band band) {
    return colored_spectrum(&scene->spectra, color, light->spectrum, band);
}

KERNEL_RARE Spectrum each_sky_spectrum(const SceneTables *scene, Vec3 position, Vec3 incoming, Band band) {
    const LightTables *lights = &scene->lights;
    Spectrum sum = splat(0);
    for (uint32_t index = 0; index < lights->far_count; index++) {
        const FarLight *light = &lights->far_lights[index];
        if (light->kind == FAR_SKY) {
            const SkyDirection direction = sky_direction(light, incoming);
            const Vec3 color = sky_value(lights, light, position, &direction).radiance;
            sum = add(sum, far_light_spectrum(scene, light, color, band));
        }
    }
    return sum;
}

// `color` is that of all the skies together.
KERNEL Spectrum skies_spectrum(const SceneTables *scene, Vec3 position, Vec3 incoming, Vec3 color,
                               Band band) {
    return band_is_spectral(band) && scene->lights.has_sky_spectra
               ? each_sky_spectrum(scene, position, incoming, band)
               : amount_spectrum(&scene->spectra, color, band);
}

KERNEL Spectrum light_sample_spectrum(const SceneTables *scene, Vec3 position, const LightSample *sample,
                                      Band band) {
    const LightTables *lights = &scene->lights;
    if (!band_is_spectral(band) || !(sample->density > 0)) {
        return sample->radiance;
    }
    if (sample->is_far && !sample->is_delta && lights->has_sky_spectra) {
        return each_sky_spectrum(scene, position, sample->incoming, band);
    }
    const uint32_t spectrum = sample->is_far ? lights->far_lights[sample->light].spectrum
                                             : lights->locals[sample->light].flags >> LIGHT_SPECTRUM_SHIFT;
    return colored_spectrum(&scene->spectra, sample->radiance, spectrum, band);
}

// Sources are numbered as in an EmissionMap.
KERNEL Spectrum source_spectrum(const SceneTables *scene, uint32_t source, Vec3 color, Band band) {
    const LightTables *lights = &scene->lights;
    if (!band_is_spectral(band)) {
        return color;
    }
    return source < lights->far_count
               ? far_light_spectrum(scene, &lights->far_lights[source], color, band)
               : local_light_spectrum(scene, &lights->locals[source - lights->far_count], color, band);
}

#endif
