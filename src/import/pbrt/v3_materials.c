// The materials of pbrt-v3, with that version's meanings and defaults.
#include "import/pbrt/colors.h"
#include "import/pbrt/materials.h"
#include "import/pbrt/textures.h"

static ColorSlot read_share(Parser *parser, const char *name, float fallback) {
    return read_color_slot(parser, name, splat(fallback), 1);
}

static FloatSlot read_fraction(Parser *parser, const char *name, float fallback) {
    return read_float_slot(parser, name, fallback, 0, 1);
}

static float read_either_index(Parser *parser) {
    return read_index(parser, either_name(parser, "index", "eta"), 1.5F);
}

Material read_matte(Parser *parser) {
    Material material = material_default(MATERIAL_DIFFUSE);
    material.color = read_share(parser, "Kd", 0.5F);
    if (read_float_slot(parser, "sigma", 0, 0, 90).value > 0) {
        parser_warn(parser, parameter_place(parser, "sigma"), "matte sigma",
                    "a matte material's \"sigma\" is taken as 0");
    }
    return material;
}

static Material read_glossy(Parser *parser, MaterialKind kind, float share) {
    Material material = material_default(kind);
    material.color = read_share(parser, "Kd", share);
    material.specular = read_share(parser, "Ks", share);
    read_roughness(parser, 0.1F, ROUGHNESS_PBRT_V3, &material);
    return material;
}

Material read_plastic(Parser *parser) {
    Material material = read_glossy(parser, MATERIAL_UBER, 0.25F);
    material.index = 1 / 1.5F; // pbrt-v3 has the denser side outside
    return material;
}

Material read_uber(Parser *parser) {
    Material material = read_glossy(parser, MATERIAL_UBER, 0.25F);
    material.mirror = read_share(parser, "Kr", 0);
    material.transmittance = read_share(parser, "Kt", 0);
    material.opacity = read_share(parser, "opacity", 1);
    material.index = read_either_index(parser);
    return material;
}

Material read_substrate(Parser *parser) {
    return read_glossy(parser, MATERIAL_SUBSTRATE, 0.5F);
}

Material read_metal(Parser *parser) {
    Material material = material_default(MATERIAL_CONDUCTOR);
    read_eta_and_k(parser, "eta", "k", &material);
    read_roughness(parser, 0.01F, ROUGHNESS_PBRT_V3, &material);
    return material;
}

Material read_mirror(Parser *parser) {
    Material material = material_default(MATERIAL_MIRROR);
    material.color = read_share(parser, "Kr", 0.9F);
    return material;
}

Material read_glass(Parser *parser) {
    Material material = material_default(MATERIAL_DIELECTRIC);
    material.specular = read_share(parser, "Kr", 1);
    material.transmittance = read_share(parser, "Kt", 1);
    material.index = read_either_index(parser);
    read_roughness(parser, 0, ROUGHNESS_PBRT_V3, &material);
    // Remapped, a roughness of 0 would not be smooth.
    if (material.roughness.u.value == 0 && material.roughness.v.value == 0) {
        material.roughness_rule = ROUGHNESS_IS_ALPHA;
    }
    return material;
}

Material read_translucent(Parser *parser) {
    Material material = material_default(MATERIAL_DIFFUSE_TRANSMISSION);
    const ColorSlot diffuse = read_share(parser, "Kd", 0.25F);
    material.color = multiply_slots(parser, diffuse, read_share(parser, "reflect", 0.5F));
    material.transmittance = multiply_slots(parser, diffuse, read_share(parser, "transmit", 0.5F));
    if (!is_zero(read_share(parser, "Ks", 0.25F).value)) {
        parser_warn(parser, parser->place, "translucent",
                    "the material \"translucent\" is drawn without its gloss");
    }
    IGNORE(parser, "roughness", "remaproughness");
    return material;
}

// glTF's material descends from Disney's (Burley 2012), whose clear coat is a quarter as strong.
Material read_disney(Parser *parser) {
    Material material = material_default(MATERIAL_PRINCIPLED);
    material.color = read_share(parser, "color", 0.5F);
    material.metallic = read_fraction(parser, "metallic", 0);
    material.transmission = read_fraction(parser, "spectrans", 0);
    material.is_solid = !read_bool(parser, "thin", false);
    material.index = read_index(parser, "eta", 1.5F);
    material.roughness.u = material.roughness.v = read_fraction(parser, "roughness", 0.5F);
    material.roughness_rule = ROUGHNESS_GLTF;
    material.coat.weight = read_fraction(parser, "clearcoat", 0);
    material.coat.weight.value *= 0.25F;
    const float coat_alpha =
        blend(0.1F, 0.001F, clamp(read_fraction(parser, "clearcoatgloss", 1).value, 0, 1));
    material.coat.roughness.u = material.coat.roughness.v = constant_float(sqrtf(coat_alpha));
    const FloatSlot sheen = read_fraction(parser, "sheen", 0);
    material.sheen = (ColorSlot){splat(maximum(sheen.value, 0)), sheen.texture};
    material.sheen_roughness = constant_float(0.3F);
    IGNORE(parser, "speculartint", "anisotropic", "sheentint", "scatterdistance", "flatness", "difftrans");
    parser_warn(parser, parser->place, "disney",
                "the material \"disney\" is drawn as glTF's metallic-roughness material");
    return material;
}

Material read_fourier(Parser *parser) {
    parser_warn(parser, parser->place, "fourier", "a fourier material is drawn as a glossy grey surface");
    Material material = material_default(MATERIAL_PRINCIPLED);
    material.roughness.u = material.roughness.v = constant_float(0.2F);
    IGNORE(parser, "bsdffile");
    return material;
}
