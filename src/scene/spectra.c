#include "scene/spectra.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[2 * sizeof(Digest) + 1];
} KeyText;

static KeyText key_text(Digest key) {
    KeyText name;
    snprintf(name.text, sizeof name.text, "%" PRIx64, key);
    return name;
}

bool scene_is_spectral(const Scene *scene) {
    return scene->choices.spectral == USE_AUTO ? scene->spectra.are_needed
                                               : scene->choices.spectral == USE_ON;
}

uint32_t scene_find_spectrum(const Scene *scene, Digest key) {
    const uint32_t spectrum = names_find(&scene->spectra.keys, key_text(key).text);
    return spectrum != NONE ? spectrum : NO_SPECTRUM;
}

bool scene_add_spectrum(Scene *scene, Digest key, const float values[WAVELENGTH_COUNT], uint32_t *spectrum,
                        Error *error) {
    SceneSpectra *spectra = &scene->spectra;
    if (!ARRAY_RESERVE(&spectra->values, WAVELENGTH_COUNT, error)) {
        return false;
    }
    memcpy(spectra->values.items + spectra->values.count, values, WAVELENGTH_COUNT * sizeof *values);
    spectra->values.count += WAVELENGTH_COUNT;
    *spectrum = (uint32_t)(spectra->values.count / WAVELENGTH_COUNT);
    return names_set(&spectra->keys, key_text(key).text, *spectrum, error);
}

// Files often define glass that nothing uses.
static bool has_dispersion(const Scene *scene) {
    if (scene->spectra.values.count == 0) {
        return false;
    }
    bool has_mix = false;
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Material *material = &scene->materials.items[scene->meshes.items[index].material];
        has_mix |= material->kind == MATERIAL_MIX;
        if (material->index_spectrum != NO_SPECTRUM) {
            return true;
        }
    }
    for (size_t index = 0; has_mix && index < scene->materials.count; index++) {
        if (scene->materials.items[index].index_spectrum != NO_SPECTRUM) {
            return true;
        }
    }
    return false;
}

static void fold_slot(const Scene *scene, ColorSlot *slot) {
    const Texture *texture = slot->texture != NONE ? &scene->textures.items[slot->texture] : NULL;
    if (texture && texture->kind == TEXTURE_SPECTRUM) {
        *slot = constant_color(multiply(slot->value, texture->inputs[0].value));
    }
}

static void fold_material(const Scene *scene, Material *material) {
    ColorSlot *const slots[] = {&material->color,
                                &material->transmittance,
                                &material->eta,
                                &material->k,
                                &material->coat.albedo,
                                &material->fibre.absorption,
                                &material->subsurface.absorption,
                                &material->subsurface.scattering,
                                &material->subsurface.free_path};
    for (size_t index = 0; index < COUNT_OF(slots); index++) {
        fold_slot(scene, slots[index]);
    }
    material->index_spectrum = NO_SPECTRUM;
}

void scene_settle_spectra(Scene *scene, Warnings *warnings) {
    SceneSpectra *spectra = &scene->spectra;
    if (has_dispersion(scene)) {
        spectra->are_needed = true;
        warn(&spectra->rgb_warnings, "dispersion",
             "with `spectral=off`, glass is drawn with one index, without dispersion");
    }
    if (scene_is_spectral(scene)) {
        scene->view.color = spectra->sensor ? transform_identity() : scene->view.color;
        return;
    }
    for (size_t index = 0; index < scene->materials.count; index++) {
        fold_material(scene, &scene->materials.items[index]);
    }
    for (size_t index = 0; index < scene->textures.count; index++) {
        for (size_t input = 0; input < COUNT_OF(scene->textures.items->inputs); input++) {
            fold_slot(scene, &scene->textures.items[index].inputs[input]);
        }
    }
    warnings_append(warnings, &spectra->rgb_warnings);
}
