#include "cli/summary.h"

#include "base/files.h"
#include "cli/messages.h"

#include <evenray/version.h>
#include <jansson.h>

static void print_files(const Outputs *outputs) {
    const char *separator = " -> ";
    for (size_t index = 0; index < outputs->pictures.count; index++, separator = ", ") {
        print_escaped(stdout, "%s%s", separator, outputs->pictures.items[index]);
    }
    if (outputs->checkpoint) {
        print_escaped(stdout, "%s%s", separator, outputs->checkpoint);
    }
}

void print_closing_line(const Outputs *outputs, const Rendering *rendering, const char *how) {
    const RenderResult *result = rendering->result;
    const double samples = result->mean_samples;
    printf("%s%ux%u at %.*f spp", result->was_stopped ? "interrupted: " : "", rendering->picture->width,
           rendering->picture->height, samples == floor(samples) ? 0 : 1, samples);
    if (result->resumed_samples > 0) {
        printf(" (%.0f resumed)", result->resumed_samples);
    }
    print_escaped(stdout, " %s, ", how);
    if (isnan(result->relative_error)) {
        printf("error unknown");
    } else {
        printf("relative error %.3g", result->relative_error);
    }
    if (rendering->sample_ceiling > 0) {
        printf(", clamped (biased)");
    }
    if (rendering->extras[EXTRA_NOISY]) {
        printf(", then denoised");
    }
    print_files(outputs);
    printf("\n");
    fflush(stdout);
}

// Whole numbers are written without a point, and NaN as null.
static json_t *json_figure(double value) {
    if (!isfinite(value)) {
        return json_null();
    }
    return value == floor(value) && value < 0x1p63 ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *stats_to_json(const Rendering *rendering, const RunCosts *costs) {
    const RenderResult *result = rendering->result;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"version", json_string(EVR_VERSION)},
        {"device", json_string(costs->device_name)},
        {"ranks", json_integer(costs->ranks)},
        {"width", json_integer(rendering->picture->width)},
        {"height", json_integer(rendering->picture->height)},
        {"frames", json_integer(costs->frames)},
        {"sampler", json_string(rendering->sampler_name)},
        {"seed", json_integer(rendering->seed)},
        {"spp", json_figure(result->mean_samples)},
        {"resumed_spp", json_figure(result->resumed_samples)},
        {"relative_error", json_figure(result->relative_error)},
        {"load_seconds", json_real(costs->load_seconds)},
        {"render_seconds", json_real(costs->render_seconds)},
        {"peak_device_bytes", json_figure((double)costs->peak_device_bytes)},
        {"rays", json_figure(costs->rays)},
        {"dropped_samples", json_figure(result->dropped_samples)},
        {"guided", json_boolean(result->was_guided)},
        {"biased", json_boolean(rendering->sample_ceiling > 0 || rendering->extras[EXTRA_NOISY])},
        {"interrupted", json_boolean(result->was_stopped)},
    };
    json_t *stats = json_object();
    bool is_whole = true;
    for (size_t index = 0; index < COUNT_OF(members); index++) {
        is_whole &= json_object_set_new(stats, members[index].key, members[index].value) == 0;
    }
    if (!is_whole) {
        json_decref(stats);
        return NULL;
    }
    return stats;
}

bool write_stats(const char *path, const Rendering *rendering, const RunCosts *costs, Error *error) {
    json_t *stats = stats_to_json(rendering, costs);
    char *text = stats ? json_dumps(stats, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) : NULL;
    OutputFile output;
    bool done = text ? output_open(&output, path, error)
                     : FAIL_SYSTEM(error, "cannot make the statistics for %s", path);
    if (done) {
        fprintf(output.stream, "%s\n", text);
        done = output_commit(&output, error);
    }
    free(text);
    json_decref(stats);
    return done;
}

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
        return "the scene has no light; add one, or pass --environment IMAGE";
    }
    if (view->exposure == 0) {
        return "the film's ISO or the camera's shutter time is 0";
    }
    if (result->dropped_samples > 0) {
        return "its light is NaN or infinite; look for a huge scale in the scene";
    }
    if (view->max_depth == 0) {
        return "at depth 0 only lights themselves show; raise --max-depth";
    }
    if (result->rays <= samples + 0.5) {
        return "the camera probably faces away from everything; `evenray info` gives the scene's bounds, and "
               "--look-at aims the camera";
    }
    return "no light reaches what the camera sees; a light may face away or be shut in, or the camera be "
           "inside a "
           "shape";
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
        warn(warnings, "target", "the error of %g was not reached within --time or --spp",
             settings->target_error);
    }
    if (!render_is_adaptive(settings) &&
        result->resumed_samples > settings->end_sample - settings->first_sample) {
        warn(warnings, "surplus",
             "the checkpoint already had more samples than were asked for, and all are used");
    }
}
