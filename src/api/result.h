// A picture with its layers and figures, from a render or a merge.
#ifndef API_RESULT_H
#define API_RESULT_H

#include "api/options.h"
#include "api/projection.h"

struct evr_result {
    evr_options *options;             // of its making
    Image picture;                    // in the end, with its background or its alpha
    Image layers[RESULT_LAYER_COUNT]; // without pixels where there is none
    bool has_camera;                  // a merge has none
    Projection camera;
    KeptImages kept;
    Names inputs;   // the scene's files, which saving must not replace
    Labels objects; // if a layer has needed them

    double exposure; // in stops, from result_add_background()

    // From result_finish():
    evr_image shown_picture;
    evr_image shown_layers[RESULT_LAYER_COUNT];
    evr_figures *figures;
};

// What the statistics say that a RenderResult does not know.
typedef struct {
    const char *device_name;
    size_t peak_device_bytes;
    double load_seconds;
    size_t ranks;
    const char *sampler_name;
    uint32_t seed;
    float sample_ceiling;
    bool was_spectral; // a merge cannot tell
    bool was_denoised;
} Circumstances;

// With no images yet, and with a copy of the options.
evr_result *result_create(const evr_options *options, Error *error);

// Once its images are there. It also settles the exposure.
bool result_add_background(evr_result *result, Error *error);

// After that. It then forgets the callbacks, whose contexts it may outlive.
bool result_finish(evr_result *result, const RenderResult *rendered, const Circumstances *circumstances,
                   Error *error);

static inline bool result_has_color_behind(const evr_result *result) {
    return result->options->request.background.kind == BACKGROUND_COLOR;
}

// The picture without that colour, as RGBA.
bool result_cut_out(const evr_result *result, Image *cutout, Error *error);

// Fails if there is no layer of that name, or the result lacks it.
bool result_find_layer(const evr_result *result, const char *name, ResultLayer *layer, Error *error);
bool fail_for_lack_of_layer(const char *name, Error *error);

#endif
