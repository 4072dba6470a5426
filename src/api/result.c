#include "api/result.h"

#include "api/call.h"
#include "api/figures.h"
#include "api/images.h"
#include "lab/text.h"

#include <evenray/version.h>
#include <string.h>

const char *evr_render_version(void) {
    return EVR_VERSION;
}

evr_result *result_create(const evr_options *options, Error *error) {
    evr_result *result = memory_allocate(1, sizeof *result, error);
    if (result && !(result->options = evr_options_copy(options, error))) {
        free(result);
        return NULL;
    }
    return result;
}

static Figure figure_list_if(bool is_known, const char *key, const double *list, size_t length) {
    return is_known ? figure_list(key, list, length) : figure_text(key, NULL);
}

// From ids to names. NULL if memory ran out.
static json_t *objects_json(const Labels *objects) {
    json_t *names = objects->names.count > 0 ? json_object() : json_null();
    for (size_t index = 0; index < objects->names.count; index++) {
        char id[24];
        snprintf(id, sizeof id, "%zu", index + 1);
        if (objects->names.items[index] &&
            json_object_set_new(names, id, json_from_text(objects->names.items[index])) != 0) {
            json_decref(names);
            return NULL;
        }
    }
    return names;
}

static evr_figures *statistics(const evr_result *result, const RenderResult *rendered,
                               const Circumstances *circumstances, Error *error) {
    const Image *picture = &result->picture;
    const Request *request = &result->options->request;
    const Projection *camera = &result->camera;
    const bool has_flat_camera = result->has_camera && projection_is_flat(camera);
    const bool was_clamped = circumstances->sample_ceiling > 0;
    const Figure figures[] = {
        figure_text("version", EVR_VERSION),
        figure_text("device", circumstances->device_name),
        figure_count("ranks", (double)circumstances->ranks),
        figure_count("width", picture->width),
        figure_count("height", picture->height),
        figure_count("frames", 1),
        figure_text("sampler", circumstances->sampler_name),
        figure_count("seed", circumstances->seed),
        figure_count("spp", rendered->mean_samples),
        figure_count("resumed_spp", rendered->resumed_samples),
        figure_count("relative_error", rendered->relative_error),
        figure_number("load_seconds", circumstances->load_seconds),
        figure_number("render_seconds", rendered->render_seconds),
        figure_count("peak_device_bytes", (double)circumstances->peak_device_bytes),
        figure_count("rays", rendered->rays),
        figure_count("dropped_samples", rendered->dropped_samples),
        result->has_camera ? figure_truth("spectral", circumstances->was_spectral)
                           : figure_text("spectral", NULL),
        figure_truth("guided", rendered->was_guided),
        figure_truth("light_traced", rendered->light_paths > 0),
        figure_number("light_paths", rendered->light_paths),
        figure_number("clamp", was_clamped ? circumstances->sample_ceiling : NAN),
        figure_truth("denoised", circumstances->was_denoised),
        figure_truth("regularized", rendered->was_regularized),
        figure_truth("biased", was_clamped || rendered->was_regularized || circumstances->was_denoised),
        figure_truth("interrupted", rendered->was_stopped),
        figure_count("frame", request->frame),
        figure_number("exposure", result->exposure),
        figure_text("camera", result->has_camera ? camera_kind_name(camera->kind) : NULL),
        figure_list_if(result->has_camera, "camera_to_world", camera->camera_to_world, 16),
        figure_list_if(result->has_camera, "world_to_camera", camera->world_to_camera, 16),
        figure_list_if(has_flat_camera, "world_to_pixel", camera->world_to_pixel, 16),
        figure_list_if(has_flat_camera, "intrinsics", camera->intrinsics, 4),
        figure_json("objects", objects_json(&result->objects)),
    };
    return figures_create(figures, COUNT_OF(figures), error);
}

bool result_cut_out(const evr_result *result, Image *cutout, Error *error) {
    return background_cut_out(&result->options->request.background, &result->layers[RESULT_ALPHA],
                              &result->picture, cutout, error);
}

// The exposure is measured in between, where the picture has its alpha and no colour behind it.
bool result_add_background(evr_result *result, Error *error) {
    const Request *request = &result->options->request;
    const Image *alpha = &result->layers[RESULT_ALPHA];
    Image cutout = {0};
    if (alpha->floats && !background_cut_out(&(Background){0}, alpha, &result->picture, &cutout, error)) {
        return false;
    }
    result->exposure = request->grade.is_automatic
                           ? image_auto_exposure(alpha->floats ? &cutout : &result->picture)
                           : request->grade.exposure;
    if (alpha->floats) {
        kept_images_drop(&result->kept, &result->picture);
        kept_images_drop(&result->kept, &result->layers[RESULT_NOISY]);
    }
    if (result_has_color_behind(result)) {
        background_lay_under(&request->background, alpha, &result->picture);
        background_lay_under(&request->background, alpha, &result->layers[RESULT_NOISY]);
        image_free(&cutout);
    } else if (alpha->floats) {
        image_free(&result->picture);
        result->picture = cutout;
    }
    return true;
}

bool result_finish(evr_result *result, const RenderResult *rendered, const Circumstances *circumstances,
                   Error *error) {
    result->options->callbacks = (Callbacks){0};
    kept_images_add(&result->kept, &result->picture);
    result->shown_picture = image_for_caller(&result->picture);
    for (ResultLayer layer = 0; layer < RESULT_LAYER_COUNT; layer++) {
        if (!layer_is_chosen(&result->options->request.layers, layer) && layer != RESULT_ALPHA) {
            kept_images_drop(&result->kept, &result->layers[layer]);
            image_free(&result->layers[layer]); // it served only the denoiser, or another layer
        }
        kept_images_add(&result->kept, &result->layers[layer]);
        result->shown_layers[layer] = image_for_caller(&result->layers[layer]);
    }
    result->figures = statistics(result, rendered, circumstances, error);
    return result->figures != NULL;
}

static bool free_kept_images(Call *call, void *kept, Error *error) {
    (void)call;
    (void)error;
    kept_images_free(kept);
    return true;
}

void evr_result_free(evr_result *result) {
    if (!result) {
        return;
    }
    // Apart if it can be, since it makes their card its thread's current one.
    if (result->kept.images.count > 0 && !call_apart(free_kept_images, &result->kept, NULL)) {
        kept_images_free(&result->kept);
    }
    image_free(&result->picture);
    for (ResultLayer layer = 0; layer < RESULT_LAYER_COUNT; layer++) {
        image_free(&result->layers[layer]);
    }
    labels_free(&result->objects);
    names_free(&result->inputs);
    evr_figures_free(result->figures);
    evr_options_free(result->options);
    free(result);
}

bool fail_for_lack_of_layer(const char *name, Error *error) {
    return FAIL_INPUT(error, "the result has no layer %s; ask for it in `layers` before rendering", name);
}

bool result_find_layer(const evr_result *result, const char *name, ResultLayer *layer, Error *error) {
    return layer_find(name, layer, error) &&
           (result->layers[*layer].floats || fail_for_lack_of_layer(name, error));
}

static const evr_image *find_image(const evr_result *result, const char *name, Error *error) {
    if (!name) {
        return &result->shown_picture;
    }
    ResultLayer layer;
    return result_find_layer(result, name, &layer, error) ? &result->shown_layers[layer] : NULL;
}

const evr_image *evr_result_image(const evr_result *result, const char *layer) {
    Error ignored;
    return result ? find_image(result, layer, &ignored) : NULL;
}

float *evr_result_on_card(const evr_result *result, const char *layer, int *card) {
    const evr_image *shown = evr_result_image(result, layer);
    const LastingMemory *memory = shown ? kept_images_find(&result->kept, shown->floats) : NULL;
    if (card) {
        *card = memory ? memory->card : NO_CARD;
    }
    return memory ? (float *)memory->bytes : NULL;
}

const evr_figures *evr_result_figures(const evr_result *result) {
    return result ? result->figures : NULL;
}

const char *evr_result_object_name(const evr_result *result, uint32_t id) {
    return result && id > 0 && id <= result->objects.names.count ? result->objects.names.items[id - 1] : NULL;
}

bool evr_result_read(const evr_result *result, const char *layer, float *values, size_t capacity,
                     evr_error *error) {
    error = OR_IGNORED(error);
    const evr_image *image =
        IS_GIVEN(result, error) && IS_GIVEN(values, error) ? find_image(result, layer, error) : NULL;
    if (!image) {
        return false;
    }
    const size_t count = (size_t)image->width * image->height * image->channels;
    if (capacity < count) {
        return FAIL_INPUT(error, "%u x %u pixels of %u channels need room for %zu floats, not %zu",
                          image->width, image->height, image->channels, count, capacity);
    }
    memcpy(values, image->floats, count * sizeof *values);
    return true;
}
