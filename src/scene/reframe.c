// Moves the camera and resizes the film.
#include "scene/reframe.h"

#include "scene/floor.h"
#include "scene/matrix.h"
#include "scene/pivot.h"
#include "scene/sky.h"
#include "scene/spectra.h"

// Embree takes no ray from beyond 1.8e18, and an orbit may triple the distance.
static const float FARTHEST_EYE = 1e17F;

bool scene_restage(Scene *scene, const Reframing *reframing, ThreadPool *threads, Error *error) {
    const Staging *staging = &reframing->staging;
    scene_take_chosen_up(scene);
    if (scene_is_spectral(scene) != scene->spectra.are_needed) {
        provenance_add(&scene->provenance, PART_FILM,
                       digest_text(0, scene->spectra.are_needed ? "in RGB" : "spectral"));
    }
    return (!reframing->environment || scene_replace_sky(scene, reframing->environment, threads, error)) &&
           scene_adjust_sky(scene, staging->sky_rotation,
                            staging->has_sky_strength ? staging->sky_strength : 1, error) &&
           (staging->floor == FLOOR_NONE || scene_add_floor(scene, staging->floor, error));
}

static bool resize(View *view, const Reframing *reframing, Error *error) {
    if (reframing->shot && reframing->shot->size.width > 0) {
        view->width = reframing->shot->size.width;
        view->height = reframing->shot->size.height;
    }
    const bool has_resolution = reframing->resolution.width > 0;
    const double scale = reframing->scale > 0 ? reframing->scale : 1;
    const double width = fmax(round(scale * (has_resolution ? reframing->resolution.width : view->width)), 1);
    const double height =
        fmax(round(scale * (has_resolution ? reframing->resolution.height : view->height)), 1);
    if (width > LONGEST_FRAME_SIDE || height > LONGEST_FRAME_SIDE) {
        return FAIL_INPUT(error, "a resolution of %.0fx%.0f is past the limit of %d pixels a side", width,
                          height, LONGEST_FRAME_SIDE);
    }
    view->width = (uint32_t)width;
    view->height = (uint32_t)height;
    return true;
}

// Half a pixel short, so that rounding it up gives the pixel whatever the division's error.
static double crop_fraction(uint32_t pixel, uint32_t size) {
    return pixel == 0 ? 0 : pixel == size ? 1 : (pixel - 0.5) / size;
}

static bool crop(View *view, ImageRegion region, Error *error) {
    if ((uint64_t)region.x + region.width > view->width ||
        (uint64_t)region.y + region.height > view->height) {
        return FAIL_INPUT(error, "a crop of %ux%u pixels from %u,%u reaches outside the %ux%u frame",
                          region.width, region.height, region.x, region.y, view->width, view->height);
    }
    view->crop = (CropWindow){
        .left = crop_fraction(region.x, view->width),
        .right = crop_fraction(region.x + region.width, view->width),
        .top = crop_fraction(region.y, view->height),
        .bottom = crop_fraction(region.y + region.height, view->height),
    };
    return true;
}

static void to_file_space(const Scene *scene, Vec3 point, double result[3]) {
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = (double)component(point, axis) + component(scene->origin, axis);
    }
}

bool view_look_at(View *view, Vec3 origin, const LookAt *look_at, Error *error) {
    const Vec3 eye = to_scene_space(origin, look_at->eye);
    const Vec3 target = to_scene_space(origin, look_at->target);
    const Vec3 up = normalize_or(look_at->up, view_up_axis(view));
    const float distance = length(subtract(target, eye));
    if (!(distance > 0 && distance < INFINITY)) {
        return FAIL_INPUT(error, "the eye and the target must be two places, within the range of a float");
    }
    if (maximum(length(eye), length(target)) > FARTHEST_EYE) {
        return FAIL_INPUT(error, "the eye or the target is past the limit of %g from the scene's own camera",
                          FARTHEST_EYE);
    }
    Transform camera;
    if (!transform_look_at(eye, target, up, &camera)) {
        return FAIL_INPUT(error, "the line of sight is along the up direction %g,%g,%g; give another one",
                          up.x, up.y, up.z);
    }
    // The old axes' lengths hold a mirror, and an orthographic camera's zoom.
    const float handedness = transform_is_mirror(&view->to_world) ? -1 : 1;
    const Transform stretch = transform_scaling(
        make_vec3(handedness * length(view->to_world.x), length(view->to_world.y), length(view->to_world.z)));
    view->to_world = view->to_world_at_end = transform_compose(&camera, &stretch);
    view->is_moving = false;
    view->up = up;
    view->pivot_distance = distance;
    view_record_change(view, "eye", look_at->eye, 3);
    view_record_change(view, "target", look_at->target, 3);
    view_record_change(view, "up", (const double[]){look_at->up.x, look_at->up.y, look_at->up.z}, 3);
    return true;
}

static Vec3 shot_axis(const Shot *shot, int column) {
    const Vec3 axis =
        make_vec3(shot->to_world[0][column], shot->to_world[1][column], shot->to_world[2][column]);
    return normalize_or(axis, splat(0));
}

bool shot_check(const Shot *shot, Error *error) {
    const Vec3 eye = make_vec3(shot->to_world[0][3], shot->to_world[1][3], shot->to_world[2][3]);
    const float volume = dot(cross(shot_axis(shot, 0), shot_axis(shot, 1)), shot_axis(shot, 2));
    if (!(fabsf(volume) > 0.999F)) {
        return FAIL_INPUT(error, "the axes of the camera's matrix must be at right angles, and not zero");
    }
    return largest_component(absolute(eye)) < FARTHEST_EYE ||
           FAIL_INPUT(error, "the camera is past the limit of %g from the origin", FARTHEST_EYE);
}

// At 90 degrees, the screen window lies at a distance of 1.
static void take_shot(View *view, Vec3 origin, const Shot *shot) {
    const double eye[3] = {shot->to_world[0][3], shot->to_world[1][3], shot->to_world[2][3]};
    const double half_height = 0.5 * view->height / view->width;
    view->lens_radius = view->kind == CAMERA_PERSPECTIVE ? view->lens_radius : 0;
    view->kind = CAMERA_PERSPECTIVE;
    view->lens = NULL;
    view->to_world = view->to_world_at_end = (Transform){
        shot_axis(shot, 0), shot_axis(shot, 1), negated(shot_axis(shot, 2)), to_scene_space(origin, eye)};
    view->is_moving = false;
    view->pivot_distance = 0;
    view->field_of_view = 90;
    view->has_screen_window = true;
    view->screen_window =
        (ScreenWindow){.left = (float)((-0.5 - shot->shift[0]) / shot->focal_length[0]),
                       .right = (float)((0.5 - shot->shift[0]) / shot->focal_length[0]),
                       .bottom = (float)((shot->shift[1] - half_height) / shot->focal_length[1]),
                       .top = (float)((shot->shift[1] + half_height) / shot->focal_length[1])};
    for (int row = 0; row < 3; row++) {
        view_record_change(view, "shot", shot->to_world[row], 4);
    }
    view_record_change(view, "focal length", shot->focal_length, 2);
    view_record_change(view, "shift", shot->shift, 2);
}

static bool zoom(View *view, double degrees, Error *error) {
    if (view->kind != CAMERA_PERSPECTIVE) {
        return FAIL_INPUT(error,
                          "only a perspective camera has a field of view, and this scene's is not one");
    }
    view->lens = NULL;
    view->field_of_view = (float)degrees;
    view->given_field_of_view = (float)degrees;
    return true;
}

static void swing(View *view, Vec3 pivot, Vec3 axis, double degrees) {
    if (remainder(degrees, 360) == 0) {
        return;
    }
    Transform turn = view_turn(view, axis, degrees);
    turn.origin = subtract(pivot, transform_vector(&turn, pivot));
    view->to_world = transform_compose(&turn, &view->to_world);
    view->to_world_at_end = transform_compose(&turn, &view->to_world_at_end);
}

bool view_orbit(View *view, const Scene *scene, Orbit degrees, Error *error) {
    if (!view_find_pivot(view, scene, error)) {
        return false;
    }
    const Vec3 pivot = view_pivot(view);
    // Inferred again after the move, they could come out otherwise.
    view->up = view_up_axis(view);
    view->pivot_distance = length(subtract(pivot, view->to_world.origin));
    swing(view, pivot, negated(view->to_world.x), degrees.up);
    swing(view, pivot, view->up, degrees.around);
    const double turns[] = {remainder(degrees.around, 360), remainder(degrees.up, 360)};
    if (turns[0] != 0 || turns[1] != 0) {
        view_record_change(view, "orbit", turns, 2);
    }
    return true;
}

// A spiral of equal areas that turns by the golden angle (Vogel 1979).
bool view_spread(View *view, const Scene *scene, uint32_t index, uint32_t count, Error *error) {
    const double golden_angle = 180 * (3 - sqrt(5));
    if (!view_find_pivot(view, scene, error)) {
        return false;
    }
    const Vec3 up = view_up_axis(view);
    const Vec3 pivot = view_pivot(view);
    const Vec3 offset = subtract(view->to_world.origin, pivot);
    const Vec3 level = normalize_or(add_scaled(offset, up, -dot(offset, up)), frame_around(up).x);
    const Transform turn = view_turn(view, up, golden_angle * index);
    const double height = (index + 0.5) / count;
    const Vec3 direction = add_scaled(
        scaled(transform_vector(&turn, level), (float)sqrt(1 - height * height)), up, (float)height);
    LookAt look_at = {.is_set = true, .up = up};
    to_file_space(scene, add_scaled(pivot, direction, length(offset)), look_at.eye);
    to_file_space(scene, pivot, look_at.target);
    const Digest changes = view->changes; // these places were computed, and may round otherwise elsewhere
    const bool done = view_look_at(view, scene->origin, &look_at, error);
    view->changes = changes;
    view_record_change(view, "spread", (const double[]){index, count}, 2);
    return done;
}

bool view_reframe(View *view, const Scene *scene, const Reframing *reframing, Error *error) {
    if (!resize(view, reframing, error) ||
        (reframing->crop.width > 0 && !crop(view, reframing->crop, error))) {
        return false;
    }
    if (reframing->shot) {
        take_shot(view, scene->origin, reframing->shot);
    }
    return (!reframing->look_at.is_set || view_look_at(view, scene->origin, &reframing->look_at, error)) &&
           (reframing->field_of_view == 0 || zoom(view, reframing->field_of_view, error)) &&
           (!reframing_orbits(reframing) || view_orbit(view, scene, reframing->orbit, error));
}

bool scene_reframe(Scene *scene, const Reframing *reframing, ThreadPool *threads, Error *error) {
    return scene_restage(scene, reframing, threads, error) &&
           view_reframe(&scene->view, scene, reframing, error) &&
           view_set_lens(&scene->view, scene, reframing->lens, error);
}

bool scene_look_at(const Scene *scene, LookAt *look_at, Error *error) {
    View view = scene->view;
    if (!view_find_pivot(&view, scene, error)) {
        return false;
    }
    const Transform *camera = &view.to_world;
    const Vec3 own_up = normalize_or(camera->y, splat(0));
    const Vec3 axis = view_up_axis(&view);
    const bool is_level =
        fabsf(dot(axis, normalize_or(camera->x, splat(0)))) < 1e-6F && dot(axis, own_up) > 0.1F;
    *look_at = (LookAt){.is_set = true, .up = is_level ? axis : own_up};
    to_file_space(scene, camera->origin, look_at->eye);
    to_file_space(scene, view_pivot(&view), look_at->target);
    return true;
}

void view_record_change(View *view, const char *option, const double *values, size_t count) {
    view->changes = digest_text(view->changes, option);
    for (size_t index = 0; index < count; index++) {
        view->changes = digest_number(view->changes, values[index]);
    }
}

const char *camera_kind_name(CameraKind kind) {
    static const char *const names[] = {
        [CAMERA_PERSPECTIVE] = "perspective",
        [CAMERA_ORTHOGRAPHIC] = "orthographic",
        [CAMERA_EQUIRECTANGULAR] = "equirectangular",
        [CAMERA_EQUAL_AREA] = "equal_area",
    };
    return names[kind];
}
