// From a request to the view of one frame.
#include "api/sequence.h"
#include "kernels/camera/lens.h"
#include "scene/pivot.h"

// Finding the pivot looks at the whole scene, so the frames of an orbit share one search.
static bool recall_pivot(evr_renderer *renderer, View *view, Error *error) {
    if (renderer->own_pivot_distance > 0) {
        view->pivot_distance = renderer->own_pivot_distance;
    }
    const bool is_found = view_find_pivot(view, &renderer->core.scene, error);
    renderer->own_pivot_distance = is_found ? view->pivot_distance : 0;
    return is_found;
}

static bool follow_animation(const Animation *animation, const Request *request, View *view, Error *error) {
    if (!animation->importer) {
        return true;
    }
    const Moment moment = sequence_moment(request);
    view_record_change(view, "moment", (const double[]){moment.time, moment.shutter}, 2);
    return animation->aim(animation->importer, moment, view, error);
}

static bool follow_path(const Scene *scene, const Request *request, View *view, Error *error) {
    if (request->turntable_frames > 0) {
        return view_orbit(view, scene, (Orbit){360.0 * request->frame / request->turntable_frames, 0}, error);
    }
    return request->view_count == 0 || view_spread(view, scene, request->frame, request->view_count, error);
}

// A lens file gives the film's irradiance and a thin lens radiance, and the scene's exposure suits the first.
static void keep_brightness(const View *own, View *view) {
    if (own->lens && !view->lens) {
        const float slope = own->lens_radius / METRES_IN_A_MILLIMETRE / own->lens->focal_length;
        view->exposure *= PI * square(slope) / (1 + square(slope));
    }
}

bool renderer_view(evr_renderer *renderer, const Request *request, View *view, Error *error) {
    const Scene *scene = &renderer->core.scene;
    Reframing reframing = request->reframing;
    reframing.shot = request->cameras ? &renderer->shots.items[request->frame] : NULL;
    *view = renderer->own_view;
    if (request->max_depth != NONE) {
        view->max_depth = request->max_depth;
    }
    if (request->sample_ceiling > 0) {
        view->sample_ceiling = (float)request->sample_ceiling;
    }
    const bool circles_own_pivot =
        !reframing.look_at.is_set && (reframing_orbits(&reframing) || sequence_plain_count(request) > 0);
    const bool done = (!circles_own_pivot || recall_pivot(renderer, view, error)) &&
                      follow_animation(&scene->animation, request, view, error) &&
                      view_reframe(view, scene, &reframing, error) &&
                      follow_path(scene, request, view, error) &&
                      view_set_lens(view, scene, reframing.lens, error);
    keep_brightness(&renderer->own_view, view);
    return done;
}

// The pivot is found among all the poses, before the first, so that it is the same from whichever frame a run
// starts. A pose's warnings depend only on its shutter, and so are not repeated for each frame.
static bool pose(evr_renderer *renderer, Moment moment, Warnings *warnings, Error *error) {
    Renderer *core = &renderer->core;
    const Animation *animation = &core->scene.animation;
    View view = renderer->own_view;
    const bool has_warned = animation->is_posed && animation->moment.shutter == moment.shutter;
    bool has_moved = false;
    const bool done =
        (!animation->pose || recall_pivot(renderer, &view, error)) &&
        scene_pose(&core->scene, moment, &has_moved, has_warned ? &(Warnings){0} : warnings, error);
    core->is_stale |= has_moved && core->compiled.scene != NULL;
    return done && (!core->is_stale || renderer_refresh(core, error));
}

bool renderer_go_to_frame(evr_renderer *renderer, const Request *request, View *view, Warnings *warnings,
                          Error *error) {
    return sequence_prepare(renderer, request, warnings, error) &&
           sequence_check_frame(renderer, request, error) &&
           pose(renderer, sequence_moment(request), warnings, error) &&
           renderer_view(renderer, request, view, error);
}
