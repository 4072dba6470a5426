// Materials that Evenray lacks, each drawn as a glossy surface of about the same colour.
#include "import/pbrt/colors.h"
#include "import/pbrt/materials.h"
#include "import/pbrt/presets.h"

static Material stand_in(Parser *parser, const char *kind, const char *look) {
    parser_warn(parser, parser->place, kind, "%s is drawn as %s", kind, look);
    return material_default(MATERIAL_PRINCIPLED);
}

// A texture counts as its factor, which is all that is known before its image is read.
static Vec3 read_constant_color(Parser *parser, const char *name, Vec3 fallback) {
    return read_color_slot(parser, name, fallback, LARGEST_VALUE).value;
}

static float read_constant(Parser *parser, const char *name, float fallback, float low, float high) {
    return clamp(read_float_slot(parser, name, fallback, low, high).value, low, high);
}

static Vec3 read_hair_absorption(Parser *parser) {
    const Vec3 of_eumelanin = {0.419F, 0.697F, 1.37F};
    const Vec3 of_pheomelanin = {0.187F, 0.4F, 1.05F};
    const float eumelanin =
        read_constant(parser, "eumelanin", find_parameter(parser, "pheomelanin") ? 0 : 1.3F, 0, 1e3F);
    const float pheomelanin = read_constant(parser, "pheomelanin", 0, 0, 1e3F);
    return read_constant_color(parser, "sigma_a",
                               add_scaled(scaled(of_eumelanin, eumelanin), of_pheomelanin, pheomelanin));
}

// Chiang et al. 2016, equation 9, solved for the colour of many fibres together.
static Vec3 hair_color(Vec3 absorption, float roughness) {
    static const float coefficients[] = {0.245F, 5.574F, -10.73F, 2.532F, -0.215F, 5.969F};
    float factor = 0;
    for (size_t index = 0; index < COUNT_OF(coefficients); index++) {
        factor = factor * roughness + coefficients[index];
    }
    return make_vec3(expf(-factor * sqrtf(absorption.x)), expf(-factor * sqrtf(absorption.y)),
                     expf(-factor * sqrtf(absorption.z)));
}

Material read_hair(Parser *parser) {
    Material material = stand_in(parser, "hair", "a glossy surface of its colour");
    const Vec3 color = hair_color(read_hair_absorption(parser), read_constant(parser, "beta_n", 0.3F, 0, 1));
    material.color = read_color_slot(parser, either_name(parser, "color", "reflectance"), color, 1);
    material.index = read_index(parser, "eta", 1.55F);
    material.roughness.u = material.roughness.v = read_float_slot(parser, "beta_m", 0.3F, 0, 1);
    IGNORE(parser, "alpha");
    return material;
}

// The dipole's total diffuse reflectance: Jensen et al. 2001, section 2.4.
static float diffuse_reflectance(float scattering, float absorption, float index) {
    const float albedo = absorption > 0 ? scattering / (scattering + absorption) : 1;
    const float trapped =
        clamp(-1.440F / square(index) + 0.710F / index + 0.668F + 0.0636F * index, 0, 0.99F);
    const float boundary = (1 + trapped) / (1 - trapped);
    const float decay = safe_sqrt(3 * (1 - albedo));
    return albedo / 2 * (1 + expf(-4.0F / 3 * boundary * decay)) * expf(-decay);
}

static Vec3 read_subsurface_color(Parser *parser, float index) {
    const NameTable presets = NAME_TABLE(MEDIUM_PRESETS);
    const MediumPreset *preset =
        &MEDIUM_PRESETS[read_choice(parser, "name", presets, table_find(presets, "Wholemilk"))];
    const Vec3 absorption = read_constant_color(parser, "sigma_a", preset->absorption);
    const Vec3 scattering = scaled(read_constant_color(parser, "sigma_s", preset->scattering),
                                   1 - read_clamped(parser, "g", 0, -1, 1));
    return make_vec3(diffuse_reflectance(scattering.x, absorption.x, index),
                     diffuse_reflectance(scattering.y, absorption.y, index),
                     diffuse_reflectance(scattering.z, absorption.z, index));
}

Material read_subsurface(Parser *parser) {
    Material material = stand_in(parser, "subsurface scattering", "an opaque glossy surface of its colour");
    material.index = read_index(parser, "eta", 1.33F);
    const Vec3 color = read_subsurface_color(parser, material.index);
    material.color = read_color_slot(parser, either_name(parser, "Kd", "reflectance"), color, 1);
    read_roughness(parser, 0, ROUGHNESS_PBRT_V4, &material);
    IGNORE(parser, "scale", "mfp", "Kr", "Kt");
    return material;
}

Material read_measured(Parser *parser) {
    Material material = stand_in(parser, "a measured material", "a glossy grey surface");
    material.roughness.u = material.roughness.v = constant_float(0.2F);
    IGNORE(parser, "filename", "bsdffile");
    return material;
}
