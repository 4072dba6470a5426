// A sample of all the lights for each bounce, as light_sample() draws it.
#ifndef DEVICE_CPU_LANES_LIGHTS_H
#define DEVICE_CPU_LANES_LIGHTS_H

#include "device/cpu/lanes/local_lights.h"
#include "device/cpu/lanes/sky.h"

LANE_STEP void choose_far_lights(const LightTables *lights, const Lanes *receivers, Lanes *choices) {
    for (uint32_t index = 0; index < lights->far_count; index++) {
        const FarLight light = lights->far_lights[index];
        EACH_LANE (lane) {
            const float share = far_light_share(&light, &LANE_GET(Receiver, receivers, lane));
            LANE_PUT(choices, lane, far_choice_consider(LANE_GET(FarChoice, choices, lane), index, share));
        }
    }
}

// Picks a far light, the only local one, or the tree's root, and starts each light sample as a failure.
LANE_STEP Lanes pick_lights(const LightTables *shared, Bounces *restrict bounces, size_t first) {
    const LightTables lights = *shared;
    Lanes receivers[WORDS_IN(Receiver)];
    EACH_LANE (lane) {
        LANE_PUT(receivers, lane, receiver_of_entry(bounces, first + lane));
    }
    float totals[LANE_COUNT];
    find_total_shares(&lights, receivers, totals);
    Lanes choices[WORDS_IN(FarChoice)];
    EACH_LANE (lane) {
        const float sample = LANE_GET(Draws, bounces->draws, first + lane).for_light.x;
        LANE_PUT(choices, lane, far_choice_begin(lights.local_share, totals[lane], sample));
    }
    choose_far_lights(&lights, receivers, choices);
    const uint32_t first_local = lights.leaf_count == 1 ? lights.clusters[0].light : 0;
    const uint32_t local_kind = lights.leaf_count == 1 ? PICKED_LOCAL_LIGHT : PICKED_CLUSTERS;
    const uint32_t unless_far = lights.leaf_count == 0 ? PICKED_NOTHING : local_kind;
    const uint32_t left = bounces->list.count - (uint32_t)first;
    Lanes picked;
    EACH_LANE (lane) {
        const FarChoice choice = LANE_GET(FarChoice, choices, lane);
        const bool is_far = choice.light != NONE;
        const LightPick pick = {{choice.sample, LANE_GET(Draws, bounces->draws, first + lane).for_light.y},
                                is_far ? choice.light : first_local,
                                (is_far ? 1 : lights.local_share) / totals[lane]};
        LANE_PUT(bounces->picks, first + lane, pick);
        LANE_PUT(LANES_OF_MEMBER(bounces->lights, LightSample, density), first + lane, 0.0F);
        picked.of[lane] =
            lane < left && totals[lane] > 0 ? (is_far ? PICKED_FAR_LIGHT : unless_far) : PICKED_NOTHING;
    }
    return picked;
}

LANE_STEP void sample_sun(Bounces *restrict bounces, size_t first, const FarLight *sun,
                          const Lanes *has_picked) {
    const LightSample sample = sun_sample(sun);
    EACH_LANE (lane) {
        const float chance = LANE_GET(LightPick, bounces->picks, first + lane).chance;
        offer_light(bounces, first + lane, has_picked->of[lane], light_sample_chosen(sample, chance));
    }
}

// Returns the lanes that have picked `sky`, which are left for later.
LANE_STEP uint32_t sample_far_lights(const Batch *restrict batch, Bounces *restrict bounces, size_t first,
                                     const Lanes *picked, const FarLight *sky) {
    const LightTables *lights = &batch->scene->lights;
    uint32_t for_sky = 0;
    for (uint32_t index = 0; index < lights->far_count; index++) {
        Lanes has_picked;
        EACH_LANE (lane) {
            const uint32_t light = LANE_GET(LightPick, bounces->picks, first + lane).light;
            has_picked.of[lane] = light == index ? picked->of[lane] & PICKED_FAR_LIGHT : 0;
        }
        const uint32_t set = lanes_with(&has_picked, PICKED_FAR_LIGHT);
        const FarLight *light = &lights->far_lights[index];
        if (light == sky) {
            for_sky = set;
        } else if (light->kind == FAR_SUN) {
            sample_sun(bounces, first, light, &has_picked);
        } else {
            sample_lights_singly(batch, bounces, first, set, batch->launch->singly->sample_far_light);
        }
    }
    return for_sky;
}

LANE_STAGE void sample_lights(const Batch *restrict batch, Bounces *restrict bounces) {
    const LightTables *lights = &batch->scene->lights;
    const FarLight *sky = sky_for_lanes(lights);
    SiblingLanes root;
    take_root_clusters(lights, &root);
    Lanes locals[WORDS_IN(LocalLight)];
    if (lights->leaf_count == 1) {
        lanes_fill(locals, &lights->locals[lights->clusters[0].light], sizeof(LocalLight));
    }
    PathList for_sky;
    for_sky.count = 0;
    EACH_GROUP (first, &bounces->list) {
        Lanes picked = pick_lights(lights, bounces, first);
        walk_light_tree(lights, bounces, first, &root, &picked);
        if (lanes_with(&picked, PICKED_LOCAL_LIGHT)) {
            if (lights->leaf_count > 1) {
                const Lanes numbers = picked_lights(bounces, first, &picked, PICKED_LOCAL_LIGHT);
                LANES_LOAD(locals, lights->locals, &numbers);
            }
            sample_local_lights(batch, bounces, first, locals, &picked);
        }
        list_add_entries(&for_sky, first, sample_far_lights(batch, bounces, first, &picked, sky));
    }
    if (sky) {
        sample_sky(lights, sky, bounces, &for_sky);
    }
}

#endif
