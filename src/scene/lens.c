#include "scene/lens.h"

#include "scene/pivot.h"
#include "scene/reframe.h"

static bool check_lens(const View *view, Lens lens, Error *error) {
    if (view->kind != CAMERA_PERSPECTIVE) {
        return FAIL_INPUT(
            error, "only a perspective camera takes `aperture` and `focus`, and this scene's is not one");
    }
    const double largest = 1e12;
    if (lens.aperture > largest || lens.focus > largest || (lens.focus > 0 && lens.focus < 1 / largest)) {
        return FAIL_INPUT(error, "`aperture` must be below %g, and `focus` from %g to that", largest,
                          1 / largest);
    }
    return lens.has_aperture || view->lens_radius > 0 ||
           FAIL_INPUT(
               error,
               "the scene's camera is a pinhole, which is sharp at any `focus`; add `aperture=RADIUS`");
}

// The view has them in camera space, which may be scaled.
bool view_set_lens(View *view, const Scene *scene, Lens lens, Error *error) {
    if (!lens.has_aperture && !lens.has_focus) {
        return true;
    }
    if (!check_lens(view, lens, error)) {
        return false;
    }
    const bool keeps_focus = !lens.has_focus && (view->lens_radius > 0 || lens.aperture == 0);
    float distance = (float)lens.focus;
    if (!keeps_focus && lens.focus == 0 && !view_find_focus(view, scene, &distance, error)) {
        return false;
    }
    view->focal_distance = keeps_focus ? view->focal_distance : distance / length(view->to_world.z);
    view->lens_radius =
        lens.has_aperture ? (float)lens.aperture / length(view->to_world.x) : view->lens_radius;
    view_record_change(
        view, "lens",
        (const double[]){lens.has_aperture ? lens.aperture : -1, lens.has_focus ? lens.focus : -1}, 2);
    return !view->lens || lens_design_check_focus(view->lens, view->focal_distance, error);
}
