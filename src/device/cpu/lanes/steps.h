// The usual cases of the steps of kernels/path/steps.h, in vector lanes. Each fetches the rows that its step
// would read from tables, makes constants of what the step would branch on, and calls it. Lanes that it does
// not serve go on waiting, and are then taken singly.
#ifndef DEVICE_CPU_LANES_STEPS_H
#define DEVICE_CPU_LANES_STEPS_H

#include "device/cpu/lanes/drawn.h"
#include "device/cpu/lanes/images.h"
#include "device/cpu/lanes/lights.h"

// The last two are constants. Copies of the tables and the pass tell the compiler that no lane changes them.
LANE_STEP void draw_from(Round *restrict round, Step step, uint32_t kind) {
    const SceneTables scene = *round->scene;
    Pass pass = *round->pass;
    pass.sampler.kind = kind;
    EACH_WAITING (group, round, step) {
        EACH_LANE (lane) {
            Bounce bounce = BOUNCE_IN(group, lane);
            const Step next =
                step == STEP_AIM ? step_aim(&scene, &pass, &bounce) : step_draw(&scene, &pass, &bounce);
            settle(group, lane, step, true, &bounce, next);
        }
    }
}

// The other samplers have loops of varying length, or tables.
LANE_STEP void draw_from_any(Round *restrict round, Step step) {
    const uint32_t kinds[] = {SAMPLER_EVEN,   SAMPLER_BLUE_NOISE, SAMPLER_OWEN,
                              SAMPLER_RANDOM, SAMPLER_BLUE_MASK,  SAMPLER_ZSOBOL};
    UNROLLED
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (round->pass->sampler.kind == kinds[index]) {
            draw_from(round, step, kinds[index]);
        }
    }
    if (round->pass->sampler.kind == SAMPLER_DRAWN) {
        draw_from_user(round, step);
    }
}

LANE_STAGE void aim_in_lanes(Round *restrict round) {
    draw_from_any(round, STEP_AIM);
}

LANE_STAGE void draw_in_lanes(Round *restrict round) {
    draw_from_any(round, STEP_DRAW);
}

LANE_STAGE void camera_in_lanes(Round *restrict round) {
    const Pass pass = *round->pass;
    if (camera_features(&pass.camera) != 0 || pass.camera.filter.warp == FILTER_WARP_SIGNED) {
        return;
    }
    EACH_WAITING (group, round, STEP_CAMERA) {
        EACH_LANE (lane) {
            Bounce bounce = BOUNCE_IN(group, lane);
            const Step next = step_camera(NULL, &pass, &bounce);
            settle(group, lane, STEP_CAMERA, true, &bounce, next);
        }
    }
}

// For instances that stand still.
LANE_STEP void place_surfaces(const GeometryTables *geometry, BounceLanes *restrict group,
                              const Lanes *instances, const Lanes *are_served) {
    Lanes placements[WORDS_IN(Placement)];
    lanes_load(placements, &geometry->instances->placement, sizeof(Instance), sizeof(Placement), instances);
    EACH_LANE (lane) {
        const Surface local = BOUNCE_IN(group, lane).surface;
        Surface placed = local;
        surface_place(&placed, &LANE_GET(Placement, placements, lane));
        LANE_PUT(BOUNCE_LANES(group, surface), lane, are_served->of[lane] ? placed : local);
    }
}

typedef struct {
    Lanes of[3][WORDS_IN(Vertex)];
} CornerLanes;

// `are_served` has all bits set in the lanes whose primitives are triangles.
LANE_STEP void fetch_corners(const Vertex *vertices, const Lanes *triangles, const Lanes *are_served,
                             CornerLanes *corners) {
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        Lanes numbers;
        EACH_LANE (lane) {
            numbers.of[lane] = triangles[corner].of[lane] & are_served->of[lane];
        }
        LANES_LOAD(corners->of[corner], vertices, &numbers);
    }
}

LANE_STEP Vertex corner_in(const CornerLanes *corners, int corner, uint32_t lane) {
    return LANE_GET(Vertex, corners->of[corner], lane);
}

LANE_STEP void find_triangle_surfaces(const Pass *pass, const Vertex *vertices, BounceLanes *restrict group,
                                      const Lanes *triangles, const Lanes *routes, const Lanes *are_served) {
    CornerLanes corners;
    fetch_corners(vertices, triangles, are_served, &corners);
    EACH_LANE (lane) {
        Bounce bounce = BOUNCE_IN(group, lane);
        const Route route = LANE_GET(Route, routes, lane);
        Surface surface = surface_between(corner_in(&corners, 0, lane), corner_in(&corners, 1, lane),
                                          corner_in(&corners, 2, lane), route.flags, bounce.hit.weights);
        surface.mesh = LANE_GET(Primitive, triangles, lane).mesh;
        surface.hit = bounce.hit;
        surface.time = bounce.path.time;
        const Step next = take_surface(pass, &bounce, route, surface);
        settle(group, lane, STEP_SURFACE, are_served->of[lane], &bounce, next);
    }
}

LANE_STAGE void surface_in_lanes(Round *restrict round) {
    const GeometryTables *geometry = &round->scene->geometry;
    const Pass pass = *round->pass;
    EACH_WAITING (group, round, STEP_SURFACE) {
        const Lanes met = where_waiting(group, STEP_SURFACE, BOUNCE_LANES(group, hit.primitive));
        Lanes triangles[WORDS_IN(Primitive)];
        Lanes routes[WORDS_IN(Route)];
        LANES_LOAD(triangles, geometry->primitives, &met);
        LANES_LOAD(routes, geometry->routes, LANES_OF_MEMBER(triangles, Primitive, mesh));
        Lanes are_served;
        Lanes instances;
        Lanes met_instances;
        EACH_LANE (lane) {
            const uint32_t features = LANE_GET(Route, routes, lane).features;
            const uint32_t instance = BOUNCE_LANES(group, hit.instance)->of[lane];
            const Flag is_served = group->steps.of[lane] == STEP_SURFACE &&
                                   !(features & (FEATURE_QUADRICS | FEATURE_CURVES | FEATURE_MOTION));
            are_served.of[lane] = is_served ? UINT32_MAX : 0;
            instances.of[lane] = is_served && instance != NONE ? instance : 0;
            met_instances.of[lane] = is_served && instance != NONE;
        }
        if (lanes_with(&are_served, UINT32_MAX)) {
            find_triangle_surfaces(&pass, geometry->vertices, group, triangles, routes, &are_served);
        }
        if (lanes_with(&met_instances, true)) {
            place_surfaces(geometry, group, &instances, &met_instances);
        }
    }
}

LANE_STEP Flag lanes_can_finish(const MaterialRecord *record) {
    return !(record->flags & (RECORD_IS_RARE | RECORD_VARIES | RECORD_COLOR_GIVES_K)) &&
           (record->color.texture == NONE || (record->flags & RECORD_HAS_BYTE_IMAGE));
}

// Gives the image that each lane's colour is to have, or NONE.
LANE_STEP Lanes fetch_records(const MaterialTables *tables, BounceLanes *group) {
    const Lanes materials = where_waiting(group, STEP_FINISH, BOUNCE_LANES(group, route.material));
    LANES_LOAD(BOUNCE_LANES(group, finish.record), tables->records, &materials);
    if (lanes_at(BOUNCE_LANES(group, finish.record.kind), MATERIAL_PRINCIPLED) &&
        tables->principled_records) {
        LANES_LOAD(BOUNCE_LANES(group, finish.principled), tables->principled_records, &materials);
    }
    Lanes images;
    EACH_LANE (lane) {
        const MaterialRecord record = BOUNCE_IN(group, lane).finish.record;
        const Flag is_wanted = group->steps.of[lane] == STEP_FINISH && lanes_can_finish(&record);
        images.of[lane] = is_wanted ? record.color.texture : NONE;
    }
    return images;
}

LANE_STEP void color_records(const SceneTables *scene, BounceLanes *restrict group, const TexelOrder *order) {
    Lanes colors[WORDS_IN(Vec3)];
    blend_texels(scene, order, colors);
    EACH_LANE (lane) {
        const ColorSlot slot = BOUNCE_IN(group, lane).finish.record.color;
        const Vec3 textured = color_slot_textured(slot, LANE_GET(Vec3, colors, lane));
        LANE_PUT(BOUNCE_LANES(group, finish.record.color.value), lane,
                 slot.texture != NONE ? textured : slot.value);
    }
}

LANE_STAGE void finish_in_lanes(Round *restrict round) {
    const Pass pass = *round->pass;
    TexelOrder orders[BATCH_SIZE / LANE_COUNT];
    bool have_images[BATCH_SIZE / LANE_COUNT] = {0};
    EACH_WAITING (group, round, STEP_FINISH) {
        const Lanes images = fetch_records(&round->scene->materials, group);
        if (lanes_at(&images, NONE) != first_lanes(LANE_COUNT)) {
            order_texels(round->scene, group, &images, &orders[group - round->groups]);
            have_images[group - round->groups] = true;
        }
    }
    EACH_WAITING (group, round, STEP_FINISH) {
        if (have_images[group - round->groups]) {
            color_records(round->scene, group, &orders[group - round->groups]);
        }
        EACH_LANE (lane) {
            Bounce bounce = BOUNCE_IN(group, lane);
            Finish finish = bounce.finish;
            finish.material = bounce.route.material;
            finish.coat_normal = splat(0);
            finish.band = BAND_OF_RGB;
            finish_regularize(&finish, path_is_regularized(&pass, &bounce.path));
            const Step next = take_finish(&pass, &bounce, finish);
            settle(group, lane, STEP_FINISH, lanes_can_finish(&finish.record), &bounce, next);
        }
    }
}

// Normal maps of bytes, on the world's triangles.
typedef struct {
    TexelOrder texels;
    Lanes rules[WORDS_IN(NormalMapRule)];
    Lanes are_served;
} BendOrder;

LANE_STEP void order_normal_maps(const SceneTables *scene, const BounceLanes *group, BendOrder *order) {
    Lanes maps;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        const Bounce bounce = BOUNCE_IN(group, lane);
        const bool is_served =
            group->steps.of[lane] == STEP_BEND && (bounce.finish.record.flags & RECORD_HAS_BYTE_NORMALS) &&
            !(bounce.route.features & (FEATURE_QUADRICS | FEATURE_CURVES | FEATURE_INSTANCES));
        const Material *material = &scene->materials.materials[is_served ? bounce.finish.material : 0];
        maps.of[lane] = is_served ? material->normal_map : NONE;
        order->are_served.of[lane] = is_served ? UINT32_MAX : 0;
        LANE_PUT(order->rules, lane,
                 is_served ? normal_map_rule(&scene->textures, material->normal_map, material->normal_scale,
                                             material->normal_map_follows_uv)
                           : (NormalMapRule){0});
    }
    if (lanes_with(&order->are_served, UINT32_MAX)) {
        order_texels(scene, group, &maps, &order->texels);
    }
}

LANE_STEP void bend_group(const SceneTables *scene, const Pass *pass, BounceLanes *restrict group,
                          const BendOrder *order) {
    const Lanes met = where_waiting(group, STEP_BEND, BOUNCE_LANES(group, hit.primitive));
    Lanes triangles[WORDS_IN(Primitive)];
    Lanes colors[WORDS_IN(Vec3)];
    CornerLanes corners;
    LANES_LOAD(triangles, scene->geometry.primitives, &met);
    fetch_corners(scene->geometry.vertices, triangles, &order->are_served, &corners);
    blend_texels(scene, &order->texels, colors);
    EACH_LANE (lane) {
        Bounce bounce = BOUNCE_IN(group, lane);
        const SurfaceTangents tangents =
            tangents_between(corner_in(&corners, 0, lane), corner_in(&corners, 1, lane),
                             corner_in(&corners, 2, lane), bounce.route.flags, bounce.hit.weights);
        const ShadingAxes mapped =
            normal_mapped_axes(LANE_GET(NormalMapRule, order->rules, lane), LANE_GET(Vec3, colors, lane),
                               &bounce.surface, &tangents);
        finish_take_axes(&bounce.finish, &bounce.surface, unit_axes(mapped, &bounce.surface));
        const Step next = take_receiver(pass, &bounce);
        settle(group, lane, STEP_BEND, order->are_served.of[lane], &bounce, next);
    }
}

LANE_STAGE void bend_in_lanes(Round *restrict round) {
    const Pass pass = *round->pass;
    BendOrder orders[BATCH_SIZE / LANE_COUNT];
    EACH_WAITING (group, round, STEP_BEND) {
        order_normal_maps(round->scene, group, &orders[group - round->groups]);
    }
    EACH_WAITING (group, round, STEP_BEND) {
        if (lanes_with(&orders[group - round->groups].are_served, UINT32_MAX)) {
            bend_group(round->scene, &pass, group, &orders[group - round->groups]);
        }
    }
}

LANE_STAGE void guide_in_lanes(Round *restrict round) {
    const Pass pass = *round->pass;
    EACH_WAITING (group, round, STEP_GUIDE) {
        EACH_LANE (lane) {
            Bounce bounce = BOUNCE_IN(group, lane);
            const Step next = step_guide(NULL, &pass, &bounce);
            settle(group, lane, STEP_GUIDE, true, &bounce, next);
        }
        for (uint32_t lane = 0; pass.guide.steps && lane < LANE_COUNT; lane++) {
            __builtin_prefetch(pass.guide.steps +
                               guide_rows_start(BOUNCE_LANES(group, guide_cell)->of[lane]));
        }
    }
}

LANE_STAGE void light_in_lanes(Round *restrict round) {
    sample_lights(round);
    EACH_WAITING (group, round, STEP_LIGHT) {
        EACH_LANE (lane) {
            const Bounce bounce = BOUNCE_IN(group, lane);
            settle(group, lane, STEP_LIGHT, true, &bounce, step_after_light(&bounce));
        }
    }
}

#endif
