// The materials of pbrt-v4.
#include "import/pbrt/materials.h"

#include "import/pbrt/colors.h"
#include "import/pbrt/textures.h"

static const float LARGEST_ROUGHNESS = 100;
static const float LARGEST_OPTICAL_CONSTANT = 1e4F;

// The names are those for both axes, for u and for v.
static Roughness read_roughness_named(Parser *parser, const char *const names[3], float fallback) {
    FloatSlot slots[3];
    for (int index = 0; index < 3; index++) {
        const bool is_own = index == 0 || find_parameter(parser, names[index]);
        slots[index] =
            is_own ? read_float_slot(parser, names[index], fallback, 0, LARGEST_ROUGHNESS) : slots[0];
    }
    return (Roughness){slots[1], slots[2]};
}

static RoughnessRule read_roughness_rule(Parser *parser, RoughnessRule rule) {
    return read_bool(parser, "remaproughness", true) ? rule : ROUGHNESS_IS_ALPHA;
}

static const char *const ROUGHNESS_NAMES[] = {"roughness", "uroughness", "vroughness"};

void read_roughness(Parser *parser, float fallback, RoughnessRule rule, Material *material) {
    material->roughness = read_roughness_named(parser, ROUGHNESS_NAMES, fallback);
    material->roughness_rule = read_roughness_rule(parser, rule);
}

void read_eta_and_k(Parser *parser, const char *eta_name, const char *k_name, Material *material) {
    const float least_eta = 1e-4F; // Fresnel's formula divides by it
    material->eta =
        read_color_slot(parser, eta_name, named_metal_color("metal-Cu-eta"), LARGEST_OPTICAL_CONSTANT);
    material->eta.value = maximum_each(material->eta.value, splat(least_eta));
    material->k = read_color_slot(parser, k_name, named_metal_color("metal-Cu-k"), LARGEST_OPTICAL_CONSTANT);
}

void read_bump(Parser *parser, Material *material) {
    const char *name = either_name(parser, "bumpmap", "displacement");
    material->bump = read_float_slot(parser, name, 0, -LARGEST_VALUE, LARGEST_VALUE);
    Texture normals = texture_default(TEXTURE_IMAGE);
    normals.image = read_image(parser, "normalmap");
    if (normals.image != NONE) {
        normals.encoding = image_obeys_encoding(parser, normals.image) ? ENCODING_LINEAR : ENCODING_OF_FILE;
        material->normal_map = add_texture(parser, &normals).texture;
    }
}

static void read_metal_color(Parser *parser, const char *eta_name, const char *k_name, Material *material) {
    material->is_given_by_color = find_parameter(parser, "reflectance") != NULL;
    if (!material->is_given_by_color) {
        read_eta_and_k(parser, eta_name, k_name, material);
    } else if (find_parameter(parser, eta_name) || find_parameter(parser, k_name)) {
        parser_refuse(parser, parser->place,
                      "give a conductor either \"reflectance\" or \"%s\" and \"%s\", not both", eta_name,
                      k_name);
    } else {
        material->color = read_color_slot(parser, "reflectance", splat(1), 1);
    }
}

static void read_coat(Parser *parser, const char *index_name, const char *const roughness_names[3],
                      Material *material) {
    Coat *coat = &material->coat;
    coat->index = read_index(parser, index_name, coat->index);
    material->index_spectrum = read_index_spectrum(parser, index_name);
    coat->roughness = read_roughness_named(parser, roughness_names, 0);
    coat->thickness = read_float_slot(parser, "thickness", coat->thickness.value, 0, LARGEST_VALUE);
    coat->albedo = read_color_slot(parser, "albedo", splat(0), 1);
    coat->asymmetry = read_float_slot(parser, "g", 0, -0.99F, 0.99F);
    coat->step_limit = read_count(parser, "maxdepth", coat->step_limit, 0, DEEPEST_PATH);
    IGNORE(parser, "nsamples");
    material->roughness_rule = read_roughness_rule(parser, ROUGHNESS_PBRT_V4);
}

Material read_diffuse(Parser *parser) {
    Material material = material_default(MATERIAL_DIFFUSE);
    material.color = read_color_slot(parser, "reflectance", splat(0.5F), 1);
    return material;
}

Material read_coated_diffuse(Parser *parser) {
    Material material = read_diffuse(parser);
    material.kind = MATERIAL_COATED_DIFFUSE;
    read_coat(parser, "eta", ROUGHNESS_NAMES, &material);
    return material;
}

Material read_coated_conductor(Parser *parser) {
    static const char *const coat_names[] = {"interface.roughness", "interface.uroughness",
                                             "interface.vroughness"};
    static const char *const base_names[] = {"conductor.roughness", "conductor.uroughness",
                                             "conductor.vroughness"};
    Material material = material_default(MATERIAL_COATED_CONDUCTOR);
    read_metal_color(parser, "conductor.eta", "conductor.k", &material);
    material.roughness = read_roughness_named(parser, base_names, 0);
    read_coat(parser, "interface.eta", coat_names, &material);
    return material;
}

Material read_conductor(Parser *parser) {
    Material material = material_default(MATERIAL_CONDUCTOR);
    read_metal_color(parser, "eta", "k", &material);
    read_roughness(parser, 0, ROUGHNESS_PBRT_V4, &material);
    return material;
}

static void read_glass_index(Parser *parser, Material *material) {
    material->index = read_index(parser, "eta", 1.5F);
    material->index_spectrum = read_index_spectrum(parser, "eta");
}

Material read_dielectric(Parser *parser) {
    Material material = material_default(MATERIAL_DIELECTRIC);
    read_glass_index(parser, &material);
    read_roughness(parser, 0, ROUGHNESS_PBRT_V4, &material);
    return material;
}

Material read_thin_dielectric(Parser *parser) {
    Material material = material_default(MATERIAL_THIN_DIELECTRIC);
    read_glass_index(parser, &material);
    return material;
}

static ColorSlot read_scaled_share(Parser *parser, const char *name, float scale) {
    ColorSlot slot = read_color_slot(parser, name, splat(0.25F), 1);
    slot.value = minimum_each(scaled(slot.value, scale), splat(slot.texture == NONE ? 1 : LARGEST_VALUE));
    return slot;
}

Material read_diffuse_transmission(Parser *parser) {
    Material material = material_default(MATERIAL_DIFFUSE_TRANSMISSION);
    const float scale = read_clamped(parser, "scale", 1, 0, LARGEST_VALUE);
    material.color = read_scaled_share(parser, "reflectance", scale);
    material.transmittance = read_scaled_share(parser, "transmittance", scale);
    return material;
}

Material read_interface(Parser *parser) {
    (void)parser;
    return material_default(MATERIAL_INTERFACE);
}

static uint32_t mix_part(Parser *parser, const char *name) {
    const uint32_t definition = symbols_look_up(&parser->materials, name);
    if (definition == NONE) {
        Scene *scene = parser->scene;
        const bool is_excused =
            excuse_unknown(parser, parser->place, "material", name,
                           symbols_nearest(&parser->materials, name)) &&
            ARRAY_PUSH(&scene->materials, material_default(MATERIAL_DIFFUSE), &parser->error);
        return is_excused ? (uint32_t)scene->materials.count - 1 : 0;
    }
    const uint32_t part = parser->material_definitions.items[definition].material;
    if (part == NONE) {
        parser_refuse(parser, parser->place, "the mix \"%s\" must be defined before a mix that holds it",
                      name);
    } else if (parser->scene->materials.items[part].kind == MATERIAL_INTERFACE) {
        parser_refuse(parser, parser->place,
                      "a mix cannot hold the interface \"%s\"; give the shape an alpha", name);
    }
    return part;
}

// In pbrt-v3 the amount is a colour, and it weights the first material.
static void read_v3_mix(Parser *parser, Material *material) {
    material->parts[1] = mix_part(parser, read_string(parser, "namedmaterial1", ""));
    material->parts[0] = mix_part(parser, read_string(parser, "namedmaterial2", ""));
    const ColorSlot amount = read_color_slot(parser, "amount", splat(0.5F), 1);
    material->amount = (FloatSlot){mean_component(amount.value), amount.texture};
    if (largest_component(amount.value) > material->amount.value + 1e-4F) {
        parser_warn(parser, parser->place, "coloured mix",
                    "a mix's coloured \"amount\" is averaged to a grey");
    }
}

Material read_mix(Parser *parser) {
    Material material = material_default(MATERIAL_MIX);
    if (find_parameter(parser, "namedmaterial1")) {
        read_v3_mix(parser, &material);
        return material;
    }
    const Parameter *names = find_parameter(parser, "materials");
    if (!names || names->type != TYPE_STRING || names->count != 2) {
        parser_refuse(parser, parser->place, "a mix needs \"string materials\" with two names");
        return material;
    }
    for (size_t part = 0; part < 2; part++) {
        material.parts[part] = mix_part(parser, parameter_string(&parser->parameters, names, part));
    }
    material.amount = read_float_slot(parser, "amount", 0.5F, 0, 1);
    return material;
}
