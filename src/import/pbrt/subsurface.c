// The materials "subsurface" and, of pbrt-v3, "kdsubsurface".
#include "kernels/material/subsurface.h"

#include "import/pbrt/colors.h"
#include "import/pbrt/diffusion.h"
#include "import/pbrt/materials.h"
#include "import/pbrt/presets.h"

static ColorSlot read_scaled(Parser *parser, const char *name, Vec3 fallback, float scale) {
    ColorSlot slot = read_color_slot(parser, name, fallback, LARGEST_VALUE);
    slot.value = minimum_each(scaled(slot.value, scale), splat(LARGEST_VALUE));
    return slot;
}

// A texture counts as its factor. It serves only the albedo layer.
static Vec3 look_of(const Subsurface *inside, float index) {
    float colors[3];
    for (int channel = 0; channel < 3; channel++) {
        const float albedo = share_of(component(inside->scattering.value, channel),
                                      component(inside->absorption.value, channel));
        colors[channel] = minimum(diffusion_reflectance(albedo, inside->asymmetry, index), 1);
    }
    return make_vec3(colors[0], colors[1], colors[2]);
}

static void read_coefficients(Parser *parser, int row, float scale, Material *material) {
    Subsurface *inside = &material->subsurface;
    const MediumPreset *preset =
        &MEDIUM_PRESETS[row >= 0 ? row : table_find(NAME_TABLE(MEDIUM_PRESETS), "Wholemilk")];
    if (row >= 0 && parser->version != VERSION_3) {
        inside->absorption = constant_color(scaled(preset->absorption, scale));
        inside->scattering = constant_color(scaled(preset->scattering, scale));
    } else {
        inside->absorption = read_scaled(parser, "sigma_a", preset->absorption, scale);
        inside->scattering = read_scaled(parser, "sigma_s", preset->scattering, scale);
    }
    // A preset's scattering is reduced, and so already allows for its asymmetry.
    inside->asymmetry = row >= 0 ? 0 : inside->asymmetry;
    material->color = constant_color(look_of(inside, material->index));
}

// Materials in a row often share one table.
static void tabulate_reflectances(Parser *parser, Material *material) {
    Scene *scene = parser->scene;
    Subsurface *inside = &material->subsurface;
    const Material *last =
        scene->materials.count > 0 ? &scene->materials.items[scene->materials.count - 1] : NULL;
    if (last && last->kind == MATERIAL_SUBSURFACE && last->is_given_by_color &&
        last->index == material->index && last->subsurface.asymmetry == inside->asymmetry) {
        inside->first_reflectance = last->subsurface.first_reflectance;
    } else if (parser_is_sound(parser) &&
               ARRAY_RESERVE(&scene->material_values, SUBSURFACE_ALBEDOS, &parser->error)) {
        inside->first_reflectance = (uint32_t)scene->material_values.count;
        for (int row = 0; row < SUBSURFACE_ALBEDOS; row++) {
            scene->material_values.items[scene->material_values.count++] = diffusion_reflectance(
                subsurface_albedo((float)row / (SUBSURFACE_ALBEDOS - 1)), inside->asymmetry, material->index);
        }
    }
}

static void read_inside(Parser *parser, Material *material) {
    const float scale = read_clamped(parser, "scale", 1, 0, LARGEST_VALUE);
    const int row = read_choice(parser, "name", NAME_TABLE(MEDIUM_PRESETS), -1);
    const char *color_name = either_name(parser, "Kd", "reflectance");
    material->subsurface.asymmetry = read_clamped(parser, "g", 0, -0.99F, 0.99F);
    material->subsurface.mean_transmittance = mean_transmittance(material->index);
    material->is_given_by_color = row < 0 && !find_parameter(parser, "sigma_a") &&
                                  !find_parameter(parser, "sigma_s") &&
                                  (find_parameter(parser, color_name) || find_parameter(parser, "mfp"));
    if (!material->is_given_by_color) {
        read_coefficients(parser, row, scale, material);
        return;
    }
    material->color = read_color_slot(parser, color_name, splat(0.5F), 1);
    material->subsurface.free_path = read_scaled(parser, "mfp", splat(1), scale);
    tabulate_reflectances(parser, material);
}

Material read_subsurface(Parser *parser) {
    Material material = material_default(MATERIAL_SUBSURFACE);
    material.index = read_index(parser, "eta", 1.33F);
    read_roughness(parser, 0, parser->version == VERSION_3 ? ROUGHNESS_PBRT_V3 : ROUGHNESS_PBRT_V4,
                   &material);
    if (parser->version == VERSION_3 && material.roughness.u.value == 0 && material.roughness.v.value == 0) {
        material.roughness_rule = ROUGHNESS_IS_ALPHA;
    }
    read_inside(parser, &material);
    if (parser->settings.ignores_media && parser->version != VERSION_3) {
        parser_warn(parser, parser->place, "ignored subsurface",
                    "pbrt's integrator here would draw a subsurface material as clear glass; it is drawn as "
                    "under \"volpath\"");
    }
    return material;
}
