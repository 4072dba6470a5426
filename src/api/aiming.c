#include "api/aiming.h"

#include "import/stage.h"
#include "scene/matrix.h"
#include "scene/pivot.h"
#include "scene/reframe.h"

#include <string.h>

static Vec3 to_vector(const double values[3]) {
    return make_vec3((float)values[0], (float)values[1], (float)values[2]);
}

bool aim_camera(const evr_camera *camera, View *view, Vec3 *origin, Error *error) {
    const bool is_orthographic = camera->kind == EVR_CAMERA_ORTHOGRAPHIC;
    const float zoom = is_orthographic ? camera->extent / 2 : 1;
    *origin = to_vector(camera->eye);
    *view = model_view();
    view->kind = is_orthographic ? CAMERA_ORTHOGRAPHIC : CAMERA_PERSPECTIVE;
    view->field_of_view = camera->field_of_view;
    view->lens_radius = camera->lens_radius;
    view->to_world = transform_scaling(make_vec3(-zoom, zoom, 1)); // camera space is left-handed

    LookAt look_at = {.is_set = true, .up = to_vector(camera->up)};
    memcpy(look_at.eye, camera->eye, sizeof look_at.eye);
    memcpy(look_at.target, camera->target, sizeof look_at.target);
    if (!view_look_at(view, *origin, &look_at, error)) {
        return false;
    }
    view->focal_distance = camera->focus_distance > 0 ? camera->focus_distance : view->pivot_distance;
    return true;
}

// It is placed as `environment` would be for a camera that faces the light's direction.
static bool aim_sky(const evr_light *light, Placement *placement, Error *error) {
    View view = {.up = normalize_or(to_vector(light->up), splat(0))};
    if (!transform_look_at(splat(0), to_vector(light->direction), view.up, &view.to_world)) {
        return FAIL_INPUT(error, "a sky's direction and up must not be zero, nor along each other");
    }
    view.to_world.x = negated(view.to_world.x);
    *placement = view_sky_placement(&view);
    return true;
}

bool aim_light(const evr_light *light, Vec3 origin, Placement *placement, Error *error) {
    if (light->kind == EVR_LIGHT_SKY) {
        return aim_sky(light, placement, error);
    }
    const Vec3 direction = light->kind == EVR_LIGHT_POINT
                               ? make_vec3(0, 0, 1)
                               : normalize_or(to_vector(light->direction), splat(0));
    const Frame frame = frame_around(direction);
    const Transform to_world = {frame.x, frame.y, direction, to_scene_space(origin, light->position)};
    return (!is_zero(direction) && placement_from(&to_world, placement)) ||
           FAIL_INPUT(error, "its direction must not be zero");
}
