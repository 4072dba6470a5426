#include "api/advice.h"

#include "image/color.h"
#include "kernels/camera/lens.h"

// With fewer samples a pixel than this, it is no news that one or two carry it.
static const double ENOUGH_TO_BE_FEW = 16;
static const double WORRYING_OUTLIER_SHARE = 0.05;

static bool is_black(const Image *image) {
    for (size_t index = 0; index < 3 * image_pixel_count(image); index++) {
        if (image->floats[index] != 0) {
            return false;
        }
    }
    return true;
}

static const char *cause_of_black(const Scene *scene, const View *view, const RenderResult *result) {
    const double samples = result->mean_samples * (double)image_pixel_count(&result->images.image);
    if (scene->lights.count == 0 && scene->emitters.count == 0) {
        return "the scene has no light; add one, or pass `environment=IMAGE`";
    }
    if (view->exposure == 0) {
        return "the film's ISO or the camera's shutter time is 0";
    }
    if (result->dropped_samples > 0) {
        return "its light is NaN or infinite; look for a huge scale in the scene";
    }
    if (view->max_depth == 0) {
        return "at depth 0 only lights themselves show; raise `max-depth`";
    }
    if (result->rays <= samples + 0.5) {
        return "the camera probably faces away from everything; `evenray info` gives the scene's bounds, and "
               "`look-at` aims the camera";
    }
    return "no light reaches what the camera sees; a light may face away or be shut in, or the camera be "
           "inside a shape";
}

void warn_of_result(const Scene *scene, const RenderSettings *settings, const RenderResult *result,
                    Warnings *warnings) {
    if (result->dropped_samples > 0) {
        warn(warnings, "dropped", "%.0f samples were NaN or infinite, and count as black",
             result->dropped_samples);
    }
    if (is_black(&result->images.image)) {
        warn(warnings, "black", "the image is all black: %s", cause_of_black(scene, &settings->view, result));
    }
    if (settings->target_error > 0 && !(result->relative_error <= settings->target_error) &&
        !result->was_stopped) {
        warn(warnings, "target", "the error of %g was not reached within `time` or `spp`",
             settings->target_error);
    }
    if (result->mean_samples >= ENOUGH_TO_BE_FEW && result->outlier_share > WORRYING_OUTLIER_SHARE) {
        warn(
            warnings, "outliers",
            "a few samples carry %.0f%% of the light, so the error cannot be trusted: more such paths may be "
            "unfound; take more samples, or `clamp` them",
            100 * result->outlier_share);
    }
    if (!render_is_adaptive(settings) &&
        result->resumed_samples > settings->end_sample - settings->first_sample) {
        warn(warnings, "surplus",
             "the checkpoint already had more samples than were asked for, and all are used");
    }
}

void warn_of_lens(const View *own, const View *view, Warnings *warnings) {
    if (!own->lens) {
        return;
    }
    const float widest = own->lens->widest_pupil * METRES_IN_A_MILLIMETRE;
    if (!view->lens) {
        warn(warnings, "thin lens",
             "with `fov` or `cameras`, a thin lens takes the place of the lens file, without its distortion, "
             "dark corners and aperture's shape");
    } else if (view->lens_radius > 1.001F * widest) {
        warn(warnings, "wide aperture", "the lens opens only to `aperture=%.3g`",
             widest * length(view->to_world.x));
    }
}

void warn_of_late_exposure(double stops, Warnings *warnings) {
    const double harmless_stops = 1;
    if (stops > harmless_stops) {
        warn(
            warnings, "late exposure",
            "`exposure=auto` is measured after sampling, so the picture is noisier than its error says; give "
            "`exposure=%.1f` in its place",
            stops);
    }
}

static void warn_of_glare(const Image *picture, Warnings *warnings) {
    const float glaring = 4;
    const double pleasant_mean = 0.4;
    size_t lit_count = 0;
    size_t glaring_count = 0;
    double sum = 0;
    for (size_t index = 0; index < image_pixel_count(picture) * picture->channels; index++) {
        if (index % picture->channels == 3) {
            continue;
        }
        lit_count += picture->floats[index] > 0;
        glaring_count += picture->floats[index] > glaring;
        sum += picture->floats[index];
    }
    if (2 * glaring_count > lit_count) {
        warn(warnings, "glare", "the picture is burnt out, as with lights in real units; try `exposure=%.0f`",
             log2(pleasant_mean * (double)lit_count / sum));
    }
}

// A lamp in the picture does not make the rest any easier to see.
static void warn_of_gloom(const Image *picture, Warnings *warnings) {
    const double dim = 0.09; // a stop under middle grey
    const double bright_part = image_lit_quantile(picture, 0.95);
    if (bright_part > 0 && bright_part < dim) {
        warn(warnings, "gloom", "the picture is very dim; try `exposure=auto`, which gives it %.1f stops",
             image_auto_exposure(picture));
    }
}

void warn_of_exposure(const Image *picture, Warnings *warnings) {
    warn_of_glare(picture, warnings);
    warn_of_gloom(picture, warnings);
}
