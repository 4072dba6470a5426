// Turns glTF's materials and their extensions into principled materials, emitters and media.
#include "import/gltf/materials.h"

#include "import/stage.h"
#include "scene/colorimetry.h"
#include "scene/spectra.h"

#include <float.h>

// Of an index of refraction of 1.5, at normal incidence.
static const float GLASS_REFLECTANCE = 0.04F;
// Stands in for the infinite index that glTF writes as 0.
static const float HUGE_INDEX = 1e4F;
// In nanometres. No fringes are left long before this.
static const float THICKEST_FILM = 1e5F;

// A material being made. Faults collect in the document.
typedef struct {
    GltfMaterials *materials;
    GltfItem item;
    Material material;
    Mesh mesh;
    GltfUvSets uv_sets;
    bool has_alpha; // so its vertices' alpha counts
} Builder;

static Texture color_texture(void) {
    Texture texture = texture_default(TEXTURE_IMAGE);
    texture.encoding = ENCODING_SRGB;
    return texture;
}

static Texture data_texture(TextureChannel channel) {
    Texture texture = texture_default(TEXTURE_IMAGE);
    texture.encoding = ENCODING_LINEAR;
    texture.channel = channel;
    return texture;
}

// The place of one of the file's uv sets among the material's, or NONE if there is no room for it.
static uint32_t place_of_uv_set(GltfUvSets *sets, size_t number) {
    uint32_t place = 0;
    while (place < sets->count && sets->numbers[place] != number) {
        place++;
    }
    if (place == COUNT_OF(sets->numbers)) {
        return NONE;
    }
    sets->numbers[place] = number;
    sets->count += place == sets->count;
    return place;
}

// Gives NONE if `owner` has no such texture.
static uint32_t add_texture(Builder *builder, GltfItem owner, const char *key, Texture texture) {
    const GltfItem reference = gltf_member(owner, key);
    if (!reference.json || !gltf_is_sound(owner.document) ||
        !gltf_describe_texture(builder->materials, reference, &texture)) {
        return NONE;
    }
    const size_t own_set = gltf_whole(reference, "texCoord", 0);
    const size_t uv_set = gltf_whole(gltf_extension(reference, "KHR_texture_transform"), "texCoord", own_set);
    texture.uv_set = place_of_uv_set(&builder->uv_sets, uv_set);
    if (texture.uv_set == NONE) {
        gltf_warn(owner,
                  "a material reads more than 8 sets of texture coordinates, and the rest are skipped");
        return NONE;
    }
    Scene *scene = builder->materials->scene;
    return ARRAY_PUSH(&scene->textures, texture, &owner.document->error) ? (uint32_t)scene->textures.count - 1
                                                                         : NONE;
}

static float unit_number(GltfItem owner, const char *key, float fallback) {
    return clamp(gltf_number(owner, key, fallback), 0, 1);
}

static FloatSlot float_slot(Builder *builder, GltfItem owner, float factor, const char *key,
                            TextureChannel channel) {
    return (FloatSlot){factor, factor > 0 ? add_texture(builder, owner, key, data_texture(channel)) : NONE};
}

static ColorSlot color_slot(Builder *builder, GltfItem owner, Vec3 factor, const char *key) {
    factor = minimum_each(maximum_each(factor, splat(0)), splat(FLT_MAX));
    return (ColorSlot){factor, is_zero(factor) ? NONE : add_texture(builder, owner, key, color_texture())};
}

// The colour and the alpha share a factor and a texture.
static void read_base_color(Builder *builder, GltfItem owner, const char *factor_key,
                            const char *texture_key) {
    float factor[] = {1, 1, 1, 1};
    gltf_numbers(owner, factor_key, factor, 4);
    builder->material.color =
        color_slot(builder, owner, make_vec3(factor[0], factor[1], factor[2]), texture_key);

    const char *mode = gltf_text(builder->item, "alphaMode", "OPAQUE");
    const bool is_masked = strcmp(mode, "MASK") == 0;
    const float cutoff = gltf_number(builder->item, "alphaCutoff", 0.5F);
    if (!is_masked && strcmp(mode, "BLEND") != 0 && strcmp(mode, "OPAQUE") != 0) {
        gltf_fault(owner, "\"alphaMode\" must be OPAQUE, MASK or BLEND, not %s", mode);
    }
    if (is_masked ? cutoff <= 0 : strcmp(mode, "BLEND") != 0) {
        return;
    }
    Mesh *mesh = &builder->mesh;
    mesh->alpha = float_slot(builder, owner, clamp(factor[3], 0, 1), texture_key, CHANNEL_ALPHA);
    mesh->alpha_cutoff = is_masked ? cutoff : 0;
    if (is_masked && mesh->alpha.value < cutoff) {
        mesh->alpha = constant_float(0);
    } else if (is_masked && mesh->alpha.texture == NONE) {
        // With the factor in the cutoff, a mesh whose vertices have no alpha is not cut at all.
        mesh->alpha_cutoff /= mesh->alpha.value;
        mesh->alpha.value = 1;
    }
    builder->has_alpha = true;
}

static void read_metallic_roughness(Builder *builder) {
    const GltfItem pbr = gltf_member(builder->item, "pbrMetallicRoughness");
    const char *key = "metallicRoughnessTexture";
    Material *material = &builder->material;
    read_base_color(builder, pbr, "baseColorFactor", "baseColorTexture");
    material->metallic = float_slot(builder, pbr, unit_number(pbr, "metallicFactor", 1), key, CHANNEL_BLUE);
    material->roughness.u =
        float_slot(builder, pbr, unit_number(pbr, "roughnessFactor", 1), key, CHANNEL_GREEN);

    const float index = gltf_number(gltf_extension(builder->item, "KHR_materials_ior"), "ior", 1.5F);
    material->index = index == 0 ? HUGE_INDEX : clamp(index, 1, HUGE_INDEX);
    const GltfItem specular = gltf_extension(builder->item, "KHR_materials_specular");
    material->specular_weight = float_slot(builder, specular, unit_number(specular, "specularFactor", 1),
                                           "specularTexture", CHANNEL_ALPHA);
    material->specular = color_slot(builder, specular, gltf_vector(specular, "specularColorFactor", splat(1)),
                                    "specularColorTexture");
}

// The older model is a dielectric whose reflectance at normal incidence is the specular colour.
static void read_specular_glossiness(Builder *builder, GltfItem pbr) {
    const char *key = "specularGlossinessTexture";
    Material *material = &builder->material;
    read_base_color(builder, pbr, "diffuseFactor", "diffuseTexture");
    const Vec3 specular = gltf_vector(pbr, "specularFactor", splat(1));
    material->specular = color_slot(builder, pbr, scaled(specular, 1 / GLASS_REFLECTANCE), key);

    Texture roughness = data_texture(CHANNEL_ALPHA);
    roughness.scale = unit_number(pbr, "glossinessFactor", 1);
    roughness.is_inverted = true;
    const uint32_t texture = add_texture(builder, pbr, key, roughness);
    material->roughness.u = (FloatSlot){texture == NONE ? 1 - roughness.scale : 1, texture};
}

static void read_coat_and_sheen(Builder *builder) {
    Material *material = &builder->material;
    const GltfItem clearcoat = gltf_extension(builder->item, "KHR_materials_clearcoat");
    Coat *coat = &material->coat;
    coat->weight = float_slot(builder, clearcoat, unit_number(clearcoat, "clearcoatFactor", 0),
                              "clearcoatTexture", CHANNEL_RED);
    coat->roughness.u = float_slot(builder, clearcoat, unit_number(clearcoat, "clearcoatRoughnessFactor", 0),
                                   "clearcoatRoughnessTexture", CHANNEL_GREEN);
    coat->roughness.v = coat->roughness.u;
    coat->normal_map = add_texture(builder, clearcoat, "clearcoatNormalTexture", data_texture(CHANNEL_COLOR));
    coat->normal_scale = gltf_number(gltf_member(clearcoat, "clearcoatNormalTexture"), "scale", 1);

    const GltfItem sheen = gltf_extension(builder->item, "KHR_materials_sheen");
    material->sheen =
        color_slot(builder, sheen, gltf_vector(sheen, "sheenColorFactor", splat(0)), "sheenColorTexture");
    material->sheen_roughness = float_slot(builder, sheen, unit_number(sheen, "sheenRoughnessFactor", 0),
                                           "sheenRoughnessTexture", CHANNEL_ALPHA);
}

static void read_anisotropy(Builder *builder) {
    const GltfItem item = gltf_extension(builder->item, "KHR_materials_anisotropy");
    const char *key = "anisotropyTexture";
    const float angle = gltf_number(item, "anisotropyRotation", 0);
    Anisotropy *anisotropy = &builder->material.anisotropy;
    anisotropy->strength =
        float_slot(builder, item, unit_number(item, "anisotropyStrength", 0), key, CHANNEL_BLUE);
    if (anisotropy->strength.value > 0) {
        anisotropy->direction_map = add_texture(builder, item, key, data_texture(CHANNEL_COLOR));
        anisotropy->turn = make_vec2(cosf(angle), sinf(angle));
    }
}

static void read_iridescence(Builder *builder) {
    const GltfItem item = gltf_extension(builder->item, "KHR_materials_iridescence");
    const float factor = unit_number(item, "iridescenceFactor", 0);
    Iridescence *film = &builder->material.iridescence;
    film->weight = float_slot(builder, item, factor, "iridescenceTexture", CHANNEL_RED);
    film->index = clamp(gltf_number(item, "iridescenceIor", 1.3F), 1, HUGE_INDEX);
    film->thinnest = clamp(gltf_number(item, "iridescenceThicknessMinimum", 100), 0, THICKEST_FILM);
    film->thickest = clamp(gltf_number(item, "iridescenceThicknessMaximum", 400), 0, THICKEST_FILM);
    film->thickness =
        float_slot(builder, item, factor > 0 ? 1 : 0, "iridescenceThicknessTexture", CHANNEL_GREEN);
}

static void read_diffuse_transmission(Builder *builder) {
    const GltfItem item = gltf_extension(builder->item, "KHR_materials_diffuse_transmission");
    Material *material = &builder->material;
    material->diffuse_transmission =
        float_slot(builder, item, unit_number(item, "diffuseTransmissionFactor", 0),
                   "diffuseTransmissionTexture", CHANNEL_ALPHA);
    if (material->diffuse_transmission.value > 0) {
        material->transmittance =
            color_slot(builder, item, gltf_vector(item, "diffuseTransmissionColorFactor", splat(1)),
                       "diffuseTransmissionColorTexture");
    }
}

// Beer's law, solved for the coefficient that leaves `share` after `distance`.
static float absorption_for(float share, float distance) {
    return minimum(-logf(clamp(share, FLT_MIN, 1)) / distance, FLT_MAX);
}

// The extension's formula, from the Abbe number 20 / dispersion.
static void read_dispersion(Builder *builder) {
    const GltfItem extension = gltf_extension(builder->item, "KHR_materials_dispersion");
    const float dispersion = clamp(gltf_number(extension, "dispersion", 0), 0, 1e3F);
    Material *material = &builder->material;
    if (dispersion == 0 || !material->is_solid || material->transmission.value == 0) {
        return;
    }
    Scene *scene = builder->materials->scene;
    const Digest key = digest_number(digest_number(0, material->index), dispersion);
    material->index_spectrum = scene_find_spectrum(scene, key);
    if (material->index_spectrum != NO_SPECTRUM) {
        return;
    }
    float indices[WAVELENGTH_COUNT];
    for (uint32_t number = 0; number < WAVELENGTH_COUNT; number++) {
        const float curve = 523655 / square(wavelength_at((float)number + 0.5F)) - 1.5168F;
        indices[number] = maximum(material->index + (material->index - 1) * dispersion / 20 * curve, 1);
    }
    scene_add_spectrum(scene, key, indices, &material->index_spectrum, &builder->item.document->error);
}

static void read_transmission(Builder *builder) {
    const GltfItem transmission = gltf_extension(builder->item, "KHR_materials_transmission");
    const GltfItem volume = gltf_extension(builder->item, "KHR_materials_volume");
    const float factor = unit_number(transmission, "transmissionFactor", 0);
    builder->material.transmission =
        float_slot(builder, transmission, factor, "transmissionTexture", CHANNEL_RED);
    const bool lets_light_in = factor > 0 || builder->material.diffuse_transmission.value > 0;
    builder->material.is_solid = gltf_number(volume, "thicknessFactor", 0) > 0 && lets_light_in;
    read_dispersion(builder);

    const Vec3 color = gltf_vector(volume, "attenuationColor", splat(1));
    const float distance = gltf_number(volume, "attenuationDistance", INFINITY);
    const Medium medium = {
        .absorption = {absorption_for(color.x, distance), absorption_for(color.y, distance),
                       absorption_for(color.z, distance)},
        .from_world = transform_identity(),
    };
    Scene *scene = builder->materials->scene;
    if (builder->material.is_solid && distance > 0 && !is_zero(medium.absorption) &&
        ARRAY_PUSH(&scene->media, medium, &volume.document->error)) {
        builder->mesh.inside_medium = (uint32_t)scene->media.count - 1;
    }
}

static void read_emission(Builder *builder) {
    const GltfItem item = builder->item;
    const float strength =
        gltf_number(gltf_extension(item, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    const Vec3 factor = scaled(gltf_vector(item, "emissiveFactor", splat(0)), strength);
    const Emitter emitter = {
        .radiance = color_slot(builder, item, factor, "emissiveTexture"),
        .is_two_sided = gltf_flag(item, "doubleSided"),
    };
    // Without its texture, the whole surface would glow.
    const bool lost_texture = gltf_has(item, "emissiveTexture") && emitter.radiance.texture == NONE;
    Scene *scene = builder->materials->scene;
    if (!is_zero(emitter.radiance.value) && !lost_texture && builder->mesh.alpha.value > 0 &&
        ARRAY_PUSH(&scene->emitters, emitter, &item.document->error)) {
        builder->mesh.emitter = (uint32_t)scene->emitters.count - 1;
    }
}

// To the light that falls on it and goes on to other things, it is matte.
static void make_unlit(Builder *builder) {
    const ColorSlot color = builder->material.color;
    builder->material = model_material();
    builder->material.color = color;
    builder->material.specular_weight = constant_float(0);
    builder->mesh.flags |= MESH_IS_UNLIT;
}

static void read_material(Builder *builder) {
    const GltfItem item = builder->item;
    Material *material = &builder->material;
    const GltfItem older = gltf_extension(item, "KHR_materials_pbrSpecularGlossiness");
    if (older.json) {
        read_specular_glossiness(builder, older);
    } else {
        read_metallic_roughness(builder);
    }
    if (gltf_extension(item, "KHR_materials_unlit").json) {
        make_unlit(builder);
        return;
    }
    material->roughness.v = material->roughness.u;
    material->normal_map = add_texture(builder, item, "normalTexture", data_texture(CHANNEL_COLOR));
    material->normal_scale = gltf_number(gltf_member(item, "normalTexture"), "scale", 1);
    material->normal_map_follows_uv = true;
    read_emission(builder);
    read_coat_and_sheen(builder);
    read_anisotropy(builder);
    read_iridescence(builder);
    read_diffuse_transmission(builder);
    read_transmission(builder);
}

static GltfLook look_from(const Builder *builder) {
    const Material *material = &builder->material;
    const bool has_directions = material->normal_map != NONE || material->coat.normal_map != NONE ||
                                material->anisotropy.strength.value > 0;
    return (GltfLook){.is_made = true,
                      .mesh = builder->mesh,

                      .uv_sets = builder->uv_sets,
                      .needs_tangents = has_directions,
                      .needs_alpha = builder->has_alpha};
}

const GltfLook *gltf_look_of(GltfMaterials *materials, GltfItem primitive) {
    const GltfItem item = gltf_follow(primitive, "material", "materials");
    const bool has_colors = gltf_has(gltf_member(primitive, "attributes"), "COLOR_0");
    GltfLook *look = &materials->looks[2 * (item.json ? item.index + 1 : 0) + has_colors];
    if (!look->is_made) {
        Builder builder = {
            .materials = materials, .item = item, .material = model_material(), .mesh = mesh_default()};
        read_material(&builder);
        // A volume has an inside, whatever "doubleSided" says.
        builder.mesh.flags |=
            gltf_flag(item, "doubleSided") || builder.material.is_solid ? 0 : MESH_HIDES_BACK;
        Scene *scene = materials->scene;
        Error *error = &materials->document->error;
        builder.mesh.material = (uint32_t)scene->materials.count;
        if ((has_colors && !model_tint_by_vertices(scene, &builder.material.color, error)) ||
            !ARRAY_PUSH(&scene->materials, builder.material, error)) {
            return NULL;
        }
        *look = look_from(&builder);
    }
    return gltf_is_sound(materials->document) ? look : NULL;
}

bool gltf_materials_open(GltfMaterials *materials, GltfDocument *document, Scene *scene) {
    const size_t look_count = 2 * ((size_t)gltf_length(gltf_root(document), "materials") + 1);
    const size_t image_count = gltf_length(gltf_root(document), "images");
    *materials = (GltfMaterials){.document = document, .scene = scene};
    if (!(materials->looks = memory_allocate(look_count, sizeof(GltfLook), &document->error)) ||
        !(materials->images = memory_allocate(image_count, sizeof(uint32_t), &document->error))) {
        return false;
    }
    for (size_t index = 0; index < image_count; index++) {
        materials->images[index] = NONE;
    }
    return true;
}

void gltf_materials_close(GltfMaterials *materials) {
    free(materials->looks);
    free(materials->images);
}
