// Writes a result's picture, or one of its layers, to a file.
#include "api/advice.h"
#include "api/callbacks.h"
#include "api/cryptomatte.h"
#include "api/drawing.h"
#include "api/images.h"
#include "api/result.h"
#include "scene/guarding.h"

#include <evenray/version.h>
#include <unistd.h>

enum {
    OWN_ATTRIBUTES = 5
};

typedef struct {
    const evr_result *result;
    const char *layer_name; // NULL for the picture
    const char *path;
    const evr_options *options;
} Saving;

// The extras may have Cryptomatte's attributes.
static bool write_linear(const Saving *saving, const Image *image, ImageExtras extras, Error *error) {
    const evr_figures *figures = saving->result->figures;
    const double clamp = evr_figures_number(figures, "clamp");
    char seed[16];
    char samples[32];
    char ceiling[48];
    snprintf(seed, sizeof seed, "%.0f", evr_figures_number(figures, "seed"));
    snprintf(samples, sizeof samples, "%.10g", evr_figures_number(figures, "spp"));
    snprintf(ceiling, sizeof ceiling, "%g (biased)", clamp);
    ImageAttribute attributes[OWN_ATTRIBUTES + CRYPTOMATTE_ATTRIBUTES] = {
        {"software", "evenray " EVR_VERSION},
        {"sampler", evr_figures_text(figures, "sampler")},
        {"seed", seed},
        {"samples", samples},
        {"clamp", ceiling}};
    const Projection *camera = &saving->result->camera;
    double world_to_camera[16];
    double world_to_ndc[16];
    if (saving->result->has_camera) {
        projection_for_exr(camera, world_to_camera, world_to_ndc);
        extras.world_to_camera = world_to_camera;
        extras.world_to_ndc = projection_is_flat(camera) ? world_to_ndc : NULL;
    }
    extras.encoding = saving->options->request.encoding;
    const size_t own_count = OWN_ATTRIBUTES - (isnan(clamp) ? 1 : 0);
    for (size_t index = 0; index < extras.attribute_count; index++) {
        attributes[own_count + index] = extras.attributes[index];
    }
    extras.attributes = attributes;
    extras.attribute_count += own_count;
    return image_write_with_extras(saving->path, image, &extras, error);
}

static bool write_with_layers(const Saving *saving, Error *error) {
    const evr_result *result = saving->result;
    const LayerChoice *choice = &saving->options->request.layers;
    ImageLayer layers[RESULT_LAYER_COUNT];
    size_t count = 0;
    for (ResultLayer layer = 0; layer < RESULT_LAYER_COUNT; layer++) {
        const char *name = layer_rows[layer].info.name;
        if (layer == RESULT_ALPHA && image_has_alpha(&result->picture)) {
            continue;
        }
        if (layer_is_chosen(choice, layer) && result->layers[layer].floats) {
            layers[count++] = (ImageLayer){name, &result->layers[layer], layer_is_data(layer)};
        } else if (choice->is_named[layer] && !layer_is_chosen(&result->options->request.layers, layer)) {
            return fail_for_lack_of_layer(name, error); // but one that a failed render lost is only left out
        }
    }
    const bool has_mattes =
        layer_is_chosen(choice, RESULT_MATTES_0) && result->layers[RESULT_MATTES_0].floats;
    ImageAttribute attributes[CRYPTOMATTE_ATTRIBUTES];
    const ImageExtras extras = {.layers = layers,
                                .layer_count = count,
                                .attributes = attributes,
                                .attribute_count = has_mattes ? CRYPTOMATTE_ATTRIBUTES : 0};
    char *manifest = NULL;
    const bool done = (!has_mattes || cryptomatte_describe(&result->objects, attributes, &manifest, error)) &&
                      write_linear(saving, &result->picture, extras, error);
    free(manifest);
    return done;
}

static void advise_on_exposure(const Saving *saving, const Image *picture, Warnings *warnings) {
    if (!evr_options_get(saving->options, "exposure")) {
        warn_of_exposure(picture, warnings);
    }
}

// The colour is laid under the picture after that is graded, so that white stays white.
static bool write_over_color(const Saving *saving, Warnings *warnings, Error *error) {
    const Request *request = &saving->options->request;
    Image cutout = {0};
    Image flat = {0};
    if (!result_cut_out(saving->result, &cutout, error)) {
        return false;
    }
    advise_on_exposure(saving, &cutout, warnings);
    image_regrade(&cutout, request->grade);
    const bool done =
        background_flatten(&saving->result->options->request.background, &cutout, &flat, error) &&
        image_write_with_extras(saving->path, &flat, &(ImageExtras){.encoding = request->encoding}, error);
    image_free(&cutout);
    image_free(&flat);
    return done;
}

static bool write_picture(const Saving *saving, Warnings *warnings, Error *error) {
    const Image *picture = &saving->result->picture;
    if (!image_path_is_for_display(saving->path)) {
        return write_with_layers(saving, error);
    }
    if (result_has_color_behind(saving->result)) {
        return write_over_color(saving, warnings, error);
    }
    if (image_has_alpha(picture) && image_path_is_jpeg(saving->path)) {
        warn(warnings, "alpha",
             "%s lies over white, since a JPEG has no alpha; `background=R,G,B` names a colour",
             saving->path);
    }
    advise_on_exposure(saving, picture, warnings);
    return image_write_graded(saving->path, picture, &saving->options->request, error);
}

static bool write_layer(const Saving *saving, ResultLayer layer, Warnings *warnings, Error *error) {
    const LayerRow *row = &layer_rows[layer];
    const Image *values = &saving->result->layers[layer];
    const Request *request = &saving->options->request;
    if (!image_path_is_for_display(saving->path) || row->look == SHOWN_AS_COLOR) {
        return write_linear(saving, values, (ImageExtras){.is_data = layer_is_data(layer)}, error);
    }
    return row->look == SHOWN_AS_PICTURE ? image_write_graded(saving->path, values, request, error)
                                         : layer_draw(saving->path, row, values, request, warnings, error);
}

static bool spares_inputs(const Saving *saving, Error *error) {
    if (access(saving->path, F_OK) != 0) {
        return true;
    }
    FileGuard guard = {0};
    const bool done =
        guard_each_input(&guard, &saving->result->inputs, error) && guard_allows(&guard, saving->path, error);
    guard_free(&guard);
    return done;
}

static bool save(Call *call, void *arguments, Error *error) {
    const Saving *saving = arguments;
    if (!spares_inputs(saving, error)) {
        return false;
    }
    Warnings warnings = {0};
    ResultLayer layer;
    const bool done = saving->layer_name
                          ? result_find_layer(saving->result, saving->layer_name, &layer, error) &&
                                write_layer(saving, layer, &warnings, error)
                          : write_picture(saving, &warnings, error);
    caller_warn(&(Caller){call, saving->options}, &warnings);
    return done;
}

bool evr_result_save(const evr_result *result, const char *layer, const char *path,
                     const evr_options *options, evr_error *error) {
    error = OR_IGNORED(error);
    return IS_GIVEN(result, error) && IS_GIVEN(path, error) &&
           call_apart(save, &(Saving){result, layer, path, options ? options : result->options}, error);
}
