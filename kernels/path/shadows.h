// The steps of a shadow ray, whose light must be in its slot before its path's next step.
#ifndef KERNELS_PATH_SHADOWS_H
#define KERNELS_PATH_SHADOWS_H

#include "kernels/path/transport.h"

// Of boundaries between media.
#define SHADOW_CROSSING_LIMIT 1024U

#define ROUTES_THAT_SHADOWS_PASS (ROUTE_IS_INTERFACE | ROUTE_IS_PANE)

// `blocker` is any primitive that the ray met, or NONE.
KERNEL ShadowStep shadow_after_test(const SceneTables *scene, const Pass *pass, uint32_t medium,
                                    uint32_t blocker) {
    const bool is_to_lens = pass->purpose == PASS_SPREADS_LIGHT;
    const ShadowStep arrival = is_to_lens ? SHADOW_SPLAT : SHADOW_ADMIT;
    if (!(scene->features & FEATURE_MEDIA)) {
        return blocker == NONE ? arrival : SHADOW_DONE;
    }
    if (blocker == NONE) {
        return medium == NONE && pass->camera_medium == NONE ? arrival : SHADOW_CROSS;
    }
    const bool may_pass =
        !is_to_lens && (primitive_route(&scene->geometry, blocker).flags & ROUTES_THAT_SHADOWS_PASS);
    return may_pass ? SHADOW_SEEK : SHADOW_DONE;
}

// Light paths cross no boundary, and start and end in the camera's medium. Other rays have no rival.
KERNEL ShadowStep shadow_after_media(const Pass *pass, Shadow *shadow) {
    const bool is_rivalled = shadow->crossings == 0 && shadow->medium == pass->camera_medium;
    if (pass->purpose == PASS_SPREADS_LIGHT) {
        return is_rivalled ? SHADOW_SPLAT : SHADOW_DONE;
    }
    shadow->radiance = scaled(shadow->radiance, is_rivalled ? 1 : 1 / shadow->share);
    return SHADOW_ADMIT;
}

// Through its medium to the nearest hit, and through that if it is a pane or only bounds a medium. Without a
// SHADOW_SEEK, the hit is hit_nothing().
KERNEL ShadowStep shadow_cross(const SceneTables *scene, const Pass *pass, Shadow *shadow, Hit hit) {
    if (hit.primitive != NONE &&
        !(primitive_route(&scene->geometry, hit.primitive).flags & ROUTES_THAT_SHADOWS_PASS)) {
        return SHADOW_DONE;
    }
    const Band band = slot_band(scene, pass, shadow->slot);
    if (shadow->medium != NONE) {
        shadow_dim(scene, shadow, hit.distance, band);
    }
    if (hit.primitive == NONE || is_zero(shadow->radiance)) {
        return shadow_after_media(pass, shadow);
    }
    const Surface surface = surface_at(&scene->geometry, &shadow->ray, hit);
    const Route route = primitive_route(&scene->geometry, hit.primitive);
    if (route.flags & ROUTE_IS_PANE) {
        shadow->radiance =
            multiply(shadow->radiance, pane_clarity(scene, &pass->camera, route.material, surface,
                                                    shadow->ray.direction, pass->regularize, band));
    }
    shadow->medium = medium_beyond(scene, &surface, shadow->ray.direction, shadow->medium);
    ray_pass_surface(&shadow->ray, &surface, hit.distance);
    const bool goes_on = ++shadow->crossings < SHADOW_CROSSING_LIMIT && shadow->ray.reach > 0;
    return goes_on ? SHADOW_SEEK : shadow_after_media(pass, shadow);
}

KERNEL void shadow_admit(const Pass *pass, const Shadow *shadow) {
    slot_add(pass->slots, shadow->slot, shadow->radiance);
}

KERNEL void shadow_splat(const SceneTables *scene, const Pass *pass, const Shadow *shadow,
                         Channels channels) {
    splat_land(pass, shadow->slot, &shadow->ray,
               spectrum_color(&scene->spectra, shadow->radiance, slot_band(scene, pass, shadow->slot)),
               channels);
}

#endif
