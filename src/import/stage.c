// Gives a model its settings, and a studio sky unless it lights itself.
#include "import/stage.h"

#include "image/color.h"
#include "import/framing.h"
#include "import/glow.h"
#include "scene/pivot.h"
#include "scene/shapes.h"
#include "scene/sky.h"
#include "scene/solids.h"
#include "scene/twins.h"

// Emitters that would give less radiance than this, spread over all the model's surface, are only ornaments.
static const double LEAST_MEAN_GLOW = 0.02;

// An image that glows no brighter than white, in a model with no camera, is mostly a label or a screen. It
// must cover far more of the model to be its light.
static const double LABEL_WEIGHT = 0.1;

enum {
    MEAN_TEXEL_COUNT = 4093
};

View model_view(void) {
    View view = view_default();
    view.samples = 128;
    view.max_depth = 12;
    view.up = make_vec3(0, 1, 0);
    return view;
}

Material model_material(void) {
    Material material = material_default(MATERIAL_PRINCIPLED);
    material.roughness_rule = ROUGHNESS_GLTF;
    material.roughness = (Roughness){constant_float(0.5F), constant_float(0.5F)};
    return material;
}

bool model_tint_by_vertices(Scene *scene, ColorSlot *slot, Error *error) {
    const uint32_t colors = (uint32_t)scene->textures.count;
    if (!ARRAY_PUSH(&scene->textures, texture_default(TEXTURE_VERTEX_COLORS), error)) {
        return false;
    }
    if (slot->texture == NONE) {
        slot->texture = colors;
        return true;
    }
    Texture product = texture_default(TEXTURE_PRODUCT);
    product.inputs[0].texture = slot->texture;
    product.inputs[1].texture = colors;
    slot->texture = colors + 1;
    return ARRAY_PUSH(&scene->textures, product, error);
}

bool model_add_plain_material(Scene *scene, bool has_colors, Mesh *mesh, Error *error) {
    Material material = model_material();
    material.color.value = has_colors ? splat(1) : material.color.value;
    *mesh = mesh_default();
    mesh->material = (uint32_t)scene->materials.count;
    return (!has_colors || model_tint_by_vertices(scene, &material.color, error)) &&
           ARRAY_PUSH(&scene->materials, material, error);
}

Vec3 model_image_mean(const Image *image, bool decode) {
    const size_t count = image_pixel_count(image);
    const size_t step = (count / MEAN_TEXEL_COUNT) | 1;
    float sums[3] = {0};
    float taken = 0;
    for (size_t pixel = 0; pixel < count; pixel += step) {
        for (size_t channel = 0; channel < 3; channel++) {
            const size_t place = pixel * image->channels + (image->channels < 3 ? 0 : channel);
            const float value = image->bytes ? (float)image->bytes[place] / UINT8_MAX : image->floats[place];
            sums[channel] += decode ? srgb_decode(value) : value;
        }
        taken++;
    }
    return scaled(make_vec3(sums[0], sums[1], sums[2]), 1 / taken);
}

// One who placed a camera and a plain emitter has lit the scene, however dimly.
static bool lights_itself(const Scene *scene, bool has_camera) {
    double area = 0;
    double power = 0;
    for (size_t index = 0; scene->emitters.count > 0 && index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        const double own_area = mesh->object == WORLD_OBJECT ? mesh_area(scene, mesh) : 0;
        area += own_area;
        if (mesh->emitter == NONE) {
            continue;
        }
        const ColorSlot radiance = scene->emitters.items[mesh->emitter].radiance;
        if (radiance.texture == NONE && has_camera) {
            return true;
        }
        const bool is_label =
            radiance.texture != NONE && !has_camera && largest_component(radiance.value) <= 1;
        power += own_area * glow_of(scene, mesh, own_area) * (is_label ? LABEL_WEIGHT : 1);
    }
    return scene->lights.count > 0 || power > LEAST_MEAN_GLOW * area;
}

bool model_stage(Scene *scene, bool has_camera, Error *error) {
    scene_take_chosen_up(scene);
    return scene_nest_solids(scene, error) && scene_part_twins(scene, error) &&
           (has_camera || model_frame(scene, error)) &&
           (lights_itself(scene, has_camera) || scene_add_studio_sky(scene, error));
}
