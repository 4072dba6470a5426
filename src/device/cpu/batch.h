// A batch of paths, taken through the steps of path_advance() in one short loop for each. A bounce is a long
// chain of roots, divisions and loads, and this way the processor overlaps those of several paths. Rays are
// traced in groups, and the sampler fills the vector lanes. No path's value depends on the others.
#ifndef DEVICE_CPU_BATCH_H
#define DEVICE_CPU_BATCH_H

#include "device/cpu/variant.h"
#include "kernels/path/whole.h"

// Each stage has all that it calls inlined, except under the masks where that would be a great deal of code.
#ifdef FLATTENS_STAGES
#define BATCH_STAGE static __attribute__((noinline, flatten))
#else
#define BATCH_STAGE static __attribute__((noinline))
#endif

enum {
    BATCH_SIZE = 256,
};

// Some of a batch's paths.
typedef struct {
    uint32_t count;
    uint16_t paths[BATCH_SIZE];
} PathList;

// A pair of numbers for each entry of a list.
typedef struct {
    float x[BATCH_SIZE], y[BATCH_SIZE];
} Pairs;

// The first arrays have an element for each path.
typedef struct {
    const SceneTables *scene;
    const Pass *pass;
    const CpuTracer *tracer;
    uint32_t first_slot;
    uint32_t depth; // which all living paths share

    uint32_t sampler_keys[BATCH_SIZE], sample_indices[BATCH_SIZE];
    Path paths[BATCH_SIZE];
    Outcome outcomes[BATCH_SIZE];
    Surface surfaces[BATCH_SIZE];
    Scatterer scatterers[BATCH_SIZE];

    Ray rays[BATCH_SIZE]; // of the list that is being traced
} Batch;

// Lists the chosen entries of a list. In a loop of its own and without a branch, it holds up no other work.
static inline void list_select(const PathList *list, const bool *are_chosen, PathList *chosen) {
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < list->count; entry++) {
        chosen->paths[count] = list->paths[entry];
        count += are_chosen[entry];
    }
    chosen->count = count;
}

static inline Vec2 pair_at(const Pairs *pairs, uint32_t entry) {
    return make_vec2(pairs->x[entry], pairs->y[entry]);
}

static inline SampleSlot *batch_slot(const Batch *batch, uint32_t path) {
    return &batch->pass->slots[batch->first_slot + path];
}

// The compiler turns the last loop into vector instructions.
static __attribute__((noinline, flatten)) void draw_default_pairs(const Batch *restrict batch,
                                                                  const PathList *restrict list,
                                                                  uint32_t dimension, Pairs *restrict pairs) {
    uint32_t keys[BATCH_SIZE + LANE_COUNT];
    uint32_t indices[BATCH_SIZE + LANE_COUNT];
    for (uint32_t entry = 0; entry < list->count; entry++) {
        keys[entry] = batch->sampler_keys[list->paths[entry]];
        indices[entry] = batch->sample_indices[list->paths[entry]];
    }
    memset(keys + list->count, 0, LANE_COUNT * sizeof *keys);
    memset(indices + list->count, 0, LANE_COUNT * sizeof *indices);
    for (size_t first = 0; first < list->count; first += LANE_COUNT) {
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            const evr_sampler stream = {
                .key = keys[first + lane], .index = indices[first + lane], .kind = EVR_SAMPLER_EVEN};
            const evr_float2 pair = evr_sample_2d(stream, dimension & ~1U);
            pairs->x[first + lane] = pair.x;
            pairs->y[first + lane] = pair.y;
        }
    }
}

static inline void draw_pairs(const Batch *batch, const PathList *list, uint32_t dimension, Pairs *pairs) {
    if (!HAS(FEATURE_ANY_SAMPLER)) {
        draw_default_pairs(batch, list, dimension, pairs);
        return;
    }
    for (uint32_t entry = 0; entry < list->count; entry++) {
        const PathSampler sampler = sampler_in_slot(batch->pass, batch->first_slot + list->paths[entry]);
        const Vec2 pair = path_sample_pair(&batch->pass->sampler, &sampler, dimension);
        pairs->x[entry] = pair.x;
        pairs->y[entry] = pair.y;
    }
}

BATCH_STAGE void start_paths(Batch *restrict batch, uint32_t count, PathList *restrict living) {
    living->count = count;
    for (uint32_t path = 0; path < count; path++) {
        const PathSampler sampler = sampler_in_slot(batch->pass, batch->first_slot + path);
        batch->sampler_keys[path] = sampler.stream.key;
        batch->sample_indices[path] = sampler.stream.index;
        living->paths[path] = (uint16_t)path;
    }
    Pairs in_pixel;
    draw_pairs(batch, living, DIMENSION_PIXEL, &in_pixel);
    for (uint32_t path = 0; path < count; path++) {
        batch->paths[path] =
            path_start_at(batch->scene, batch->pass, batch->first_slot + path, pair_at(&in_pixel, path));
        batch_slot(batch, path)->value = splat(0);
    }
}

static inline void prefetch_corners(const GeometryTables *geometry, uint32_t primitive) {
    const uint32_t *corners = geometry->primitives[primitive].corners;
    if (!primitive_is_quadric(geometry, primitive)) {
        __builtin_prefetch(geometry->vertices + corners[0]);
        __builtin_prefetch(geometry->vertices + corners[1]);
        __builtin_prefetch(geometry->vertices + corners[2]);
    }
}

// Lists the paths whose rays reach a surface, and leaves the hit in it.
BATCH_STAGE void trace_paths(Batch *restrict batch, const PathList *restrict living,
                             PathList *restrict arrived) {
    Ray *rays = batch->rays;
    Hit hits[BATCH_SIZE];
    for (uint32_t entry = 0; entry < living->count; entry++) {
        rays[entry] = batch->paths[living->paths[entry]].ray;
    }
    cpu_trace_closest(batch->tracer, rays, living->count, hits);
    arrived->count = 0;
    for (uint32_t entry = 0; entry < living->count; entry++) {
        const uint32_t path = living->paths[entry];
        if (path_is_logged(batch->pass, &batch->paths[path])) {
            path_log(batch->pass, &batch->paths[path], batch_slot(batch, path)->value);
        }
        if (path_reaches_surface(batch->scene, batch->pass, &batch->paths[path], hits[entry],
                                 &batch->outcomes[path])) {
            prefetch_corners(&batch->scene->geometry, hits[entry].primitive);
            batch->surfaces[path].hit = hits[entry];
            arrived->paths[arrived->count++] = (uint16_t)path;
        }
    }
}

// The two rows of texels that the material's colour will most likely be blended from.
static inline void prefetch_color(const SceneTables *scene, const Surface *surface) {
    const TextureTables *tables = &scene->textures;
    const uint32_t texture =
        scene->materials.records[scene->geometry.meshes[surface->mesh].material].color.texture;
    if (!slot_has_texture(texture) || texture_needs_graph(tables, texture)) {
        return;
    }
    const ImageLookup *lookup = &tables->lookups[texture];
    const TexelGrid grid = tables->grids[lookup->first_grid];
    const Vec2 point = image_point_of_uv(lookup, surface->uv);
    const TexelPair across = texels_around(point.x, grid.width, WRAP_REPEAT, false);
    const TexelPair down = texels_around(point.y, grid.height, WRAP_REPEAT, false);
    __builtin_prefetch(texel_address(tables, grid, across.low, down.low));
    __builtin_prefetch(texel_address(tables, grid, across.low, down.high));
}

// Lists the paths that bounce.
BATCH_STAGE void meet_surfaces(Batch *restrict batch, const PathList *restrict arrived,
                               PathList *restrict bouncing) {
    for (uint32_t entry = 0; entry < arrived->count; entry++) {
        const uint32_t path = arrived->paths[entry];
        batch->surfaces[path] =
            surface_at(&batch->scene->geometry, &batch->paths[path].ray, batch->surfaces[path].hit);
    }
    bool bounces[BATCH_SIZE];
    for (uint32_t entry = 0; entry < arrived->count; entry++) {
        const uint32_t path = arrived->paths[entry];
        const Surface *surface = &batch->surfaces[path];
        prefetch_color(batch->scene, surface);
        bounces[entry] = path_meets_surface(batch->scene, batch->pass, &batch->paths[path], surface,
                                            &batch->outcomes[path]);
    }
    list_select(arrived, bounces, bouncing);
}

// Lists the paths that can use a sample of the lights.
BATCH_STAGE void prepare_scatterers(Batch *restrict batch, const PathList *restrict bouncing,
                                    PathList *restrict rough) {
    bool is_rough[BATCH_SIZE];
    for (uint32_t entry = 0; entry < bouncing->count; entry++) {
        const uint32_t path = bouncing->paths[entry];
        Scatterer *scatterer = &batch->scatterers[path];
        scatterer_prepare(batch->scene, batch->pass, &batch->paths[path], &batch->surfaces[path], scatterer);
        is_rough[entry] = !bsdf_is_specular(&scatterer->bsdf);
    }
    list_select(bouncing, is_rough, rough);
}

BATCH_STAGE void sample_lights(Batch *restrict batch, const PathList *restrict rough) {
    Pairs samples;
    LightSample lights[BATCH_SIZE];
    draw_pairs(batch, rough, dimension_of_light(&batch->pass->camera, batch->depth), &samples);
    for (uint32_t entry = 0; entry < rough->count; entry++) {
        lights[entry] =
            light_sample(batch->scene, &batch->paths[rough->paths[entry]].receiver, pair_at(&samples, entry));
    }
    for (uint32_t entry = 0; entry < rough->count; entry++) {
        const uint32_t path = rough->paths[entry];
        scatter_light(batch->scene, &batch->paths[path], &batch->surfaces[path], &batch->scatterers[path],
                      &lights[entry], &batch->outcomes[path]);
    }
}

BATCH_STAGE void scatter_paths(Batch *restrict batch, const PathList *restrict bouncing) {
    Pairs samples;
    draw_pairs(batch, bouncing, dimension_of_direction(&batch->pass->camera, batch->depth), &samples);
    bool survives[BATCH_SIZE];
    Vec2 samples_left[BATCH_SIZE];
    for (uint32_t entry = 0; entry < bouncing->count; entry++) {
        const uint32_t path = bouncing->paths[entry];
        const Vec3 albedo = bsdf_albedo(&batch->scatterers[path].bsdf);
        survives[entry] = survives_roulette(&batch->paths[path], albedo, &samples.x[entry]);
        samples_left[path] = pair_at(&samples, entry);
    }
    PathList survivors;
    list_select(bouncing, survives, &survivors);
    for (uint32_t entry = 0; entry < survivors.count; entry++) {
        const uint32_t path = survivors.paths[entry];
        batch->outcomes[path].continues =
            scatter_path(batch->scene, &batch->paths[path], &batch->surfaces[path], &batch->scatterers[path],
                         samples_left[path]);
    }
}

// Takes the paths that have ended off the list, and lists those with a shadow ray.
BATCH_STAGE void settle_outcomes(Batch *restrict batch, PathList *restrict living,
                                 PathList *restrict shadowed) {
    bool has_shadow[BATCH_SIZE];
    bool continues[BATCH_SIZE];
    for (uint32_t entry = 0; entry < living->count; entry++) {
        const uint32_t path = living->paths[entry];
        Outcome *outcome = &batch->outcomes[path];
        dim_shadow(batch->scene, batch->pass, &batch->paths[path], outcome);
        batch->paths[path].rays += outcome->has_shadow;
        path_store(batch->pass, &batch->paths[path], add(batch_slot(batch, path)->value, outcome->emitted));
        has_shadow[entry] = outcome->has_shadow;
        continues[entry] = outcome->continues;
    }
    list_select(living, has_shadow, shadowed);
    list_select(living, continues, living);
}

BATCH_STAGE void trace_shadows(Batch *restrict batch, const PathList *restrict shadowed) {
    Ray *rays = batch->rays;
    bool are_clear[BATCH_SIZE];
    for (uint32_t entry = 0; entry < shadowed->count; entry++) {
        rays[entry] = batch->outcomes[shadowed->paths[entry]].shadow.ray;
    }
    cpu_trace_clear(batch->tracer, rays, shadowed->count, are_clear);
    PathList lit;
    list_select(shadowed, are_clear, &lit);
    for (uint32_t entry = 0; entry < lit.count; entry++) {
        SampleSlot *slot = batch_slot(batch, lit.paths[entry]);
        slot->value = add(slot->value, batch->outcomes[lit.paths[entry]].shadow.radiance);
    }
}

// Fills up to BATCH_SIZE slots with radiance, in a scene without interfaces.
static inline void batch_trace(const CpuLaunch *launch, uint32_t first_slot, uint32_t count) {
    Batch batch;
    batch.scene = launch->scene;
    batch.pass = launch->pass;
    batch.tracer = launch->tracer;
    batch.first_slot = first_slot;
    PathList living;
    PathList arrived;
    PathList bouncing;
    PathList rough;
    PathList shadowed;
    start_paths(&batch, count, &living);
    for (batch.depth = 0; living.count > 0; batch.depth++) {
        trace_paths(&batch, &living, &arrived);
        meet_surfaces(&batch, &arrived, &bouncing);
        prepare_scatterers(&batch, &bouncing, &rough);
        sample_lights(&batch, &rough);
        scatter_paths(&batch, &bouncing);
        settle_outcomes(&batch, &living, &shadowed);
        trace_shadows(&batch, &shadowed);
    }
}

#endif
