// From a scene's emitters and light sources to the kernels' tables, and each kind's share of the samples.
#include "compile/lights.h"

#include "compile/compile.h"
#include "kernels/light/tree.h"

enum {
    PROBE_COUNT = 64
};

// Shadows are not known here, so no share is less than this fraction of those it competes with.
static const float LEAST_SHARE = 0.05F;

LightCluster light_leaf_at(Vec3 centre, float power) {
    return (LightCluster){.centre = centre, .power = power, .slack = 1, .first_child = NONE, .parent = NONE};
}

bool lights_add_local(LightBuilder *builder, LocalLight light, LightCluster leaf, Error *error) {
    light.cluster = NONE;
    leaf.light = (uint32_t)builder->locals.count;
    if (isinf(leaf.power) || !is_finite(light.radiance)) {
        return FAIL_INPUT(error,
                          "a light's power is beyond the range of floats; lower its colour or its scale");
    }
    return ARRAY_PUSH(&builder->locals, light, error) &&
           (!(leaf.power > 0) || ARRAY_PUSH(&builder->leaves, leaf, error));
}

static bool copy_texels(LightBuilder *builder, const Image *linear, const SceneImage *file, Error *error) {
    const size_t count = image_pixel_count(linear);
    if (builder->texels.count + count > UINT32_MAX) {
        return FAIL_INPUT(error, "%s: the lights' images pass 2^32 texels in all; use smaller ones",
                          file->path);
    }
    if (!ARRAY_RESERVE(&builder->texels, count, error)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        const float *values = &linear->floats[3 * index];
        const Vec3 color = make_vec3(values[0], values[1], values[2]);
        builder->texels.items[builder->texels.count++] =
            is_finite(color) ? maximum_each(color, splat(0)) : splat(0);
    }
    return true;
}

bool lights_add_image(LightBuilder *builder, const LightSource *source, LightImage *image, Error *error) {
    *image = (LightImage){0};
    if (source->image == NONE) {
        return true;
    }
    const SceneImage *file = &builder->compiled->scene->images.items[source->image];
    *image = (LightImage){(uint32_t)builder->texels.count, file->pixels.width, file->pixels.height,
                          source->is_latitude_longitude && source->kind != LIGHT_PROJECTION};
    Image linear = {0};
    const bool copied =
        image_to_linear_rgb(&file->pixels, &linear, error) && copy_texels(builder, &linear, file, error);
    image_free(&linear);
    if (!copied && file->named_at) {
        error_prepend(error, "%s: ", file->named_at);
    }
    return copied;
}

static bool add_sun(LightBuilder *builder, const LightSource *source, Error *error) {
    const FarLight sun = {
        .kind = FAR_SUN,
        .share = mean_component(source->color) / 2, // the mean cosine on the side that faces it
        .color = source->color,
        .spectrum = source->spectrum,
        .direction = normalize_or(negated(source->placement.to_world.z), make_vec3(0, 0, -1)),
    };
    return ARRAY_PUSH(&builder->far_lights, sun, error);
}

static bool add_source(LightBuilder *builder, LightSource source, Error *error) {
    source.color = maximum_each(source.color, splat(0));
    if (is_zero(source.color)) {
        return true;
    }
    if (!is_finite(source.color)) {
        return FAIL_INPUT(error, "a light's colour is beyond the range of floats; lower it or its scale");
    }
    switch (source.kind) {
    case LIGHT_DISTANT:
        return add_sun(builder, &source, error);
    case LIGHT_SKY:
        return lights_add_sky(builder, &source, error);
    default:
        return lights_add_lamp(builder, &source, error);
    }
}

// The mean root of what the tree expects at the middles of some primitives that do not emit.
static float local_root_irradiance(const LightBuilder *builder) {
    const Scene *scene = builder->compiled->scene;
    float sum = 0;
    int count = 0;
    const size_t stride = scene->primitives.count / PROBE_COUNT + 1;
    for (size_t primitive = 0; primitive < scene->primitives.count; primitive += stride) {
        const Mesh *mesh = &scene->meshes.items[scene->primitives.items[primitive].mesh];
        if (mesh->emitter == NONE && mesh->object == WORLD_OBJECT) {
            const Box box = primitive_bounds(scene, (uint32_t)primitive);
            const Receiver receiver = {blend_vectors(box.low, box.high, 0.5F), splat(0)};
            float irradiance = 0;
            for (int place = 0; place < LIGHT_TREE_WIDTH; place++) {
                irradiance += cluster_importance(&builder->clusters.items[place], &receiver);
            }
            sum += sqrtf(irradiance / 2);
            count++;
        }
    }
    return count > 0 && isfinite(sum) ? sum / (float)count : 0;
}

// Far lights lie behind the same walls, so they share by irradiance, as is best without shadows. Between them
// and the local lights, whose shadows differ, shares go by its root: halfway to equal ones.
static void settle_shares(LightBuilder *builder, LightTables *tables) {
    double far_irradiance = 0;
    for (size_t index = 0; index < builder->far_lights.count; index++) {
        far_irradiance += builder->far_lights.items[index].share;
    }
    for (size_t index = 0; index < builder->far_lights.count; index++) {
        float *share = &builder->far_lights.items[index].share;
        *share = *share > 0 ? maximum((float)(*share / far_irradiance), LEAST_SHARE) : 0;
    }
    if (builder->leaves.count > 0) {
        const float ratio =
            far_irradiance > 0 ? local_root_irradiance(builder) / (float)sqrt(far_irradiance) : 0;
        tables->local_share = ratio > 0 ? clamp(ratio, LEAST_SHARE, 1 / LEAST_SHARE) : 1;
    }
}

static bool build(LightBuilder *builder, Error *error) {
    const Scene *scene = builder->compiled->scene;
    bool built = lights_add_emitters(builder, error);
    for (size_t index = 0; built && index < scene->lights.count; index++) {
        built = add_source(builder, scene->lights.items[index], error);
    }
    if (!built || !lights_crowd_suns(builder, error) || !lights_build_tree(builder, error)) {
        return false;
    }
    SceneTables *tables = &builder->compiled->tables;
    settle_shares(builder, &tables->lights);
    tables->lights.far_count = (uint32_t)builder->far_lights.count;
    tables->lights.local_count = (uint32_t)builder->locals.count;
    tables->lights.leaf_count = (uint32_t)builder->leaves.count;
    tables->features |= builder->far_lights.count > 0 ? FEATURE_FAR_LIGHTS : 0;
    return lights_append_crowded_suns(builder, error);
}

// The array is the compiled scene's, or freed, whatever happens.
static bool hand_over(CompiledScene *compiled, bool sound, void *field, void *items, size_t size,
                      Error *error) {
    if (!sound || !items) {
        free(items);
        return sound;
    }
    return compiled_adopt(compiled, field, items, size, error);
}

#define HAND_OVER(name)                                                           \
    hand_over(compiled, sound, &compiled->tables.lights.name, builder.name.items, \
              builder.name.count * sizeof *builder.name.items, error)

bool compile_lights(CompiledScene *compiled, ThreadPool *threads, Error *error) {
    LightBuilder builder = {.compiled = compiled, .threads = threads};
    bool sound = build(&builder, error);
    free(builder.leaves.items);
    free(builder.crowded_suns.items);
    sound = HAND_OVER(locals);
    sound = HAND_OVER(first_light_of_mesh);
    sound = HAND_OVER(clusters);
    sound = HAND_OVER(lamps);
    sound = HAND_OVER(far_lights);
    sound = HAND_OVER(texels);
    return HAND_OVER(steps);
}
