// One result from the parts of a split render.
#include "api/callbacks.h"
#include "api/result.h"
#include "base/lock.h"
#include "base/threads.h"

typedef struct {
    const char *const *paths;
    size_t count;
    const evr_options *options;
    evr_result *result;
} Merging;

static bool fail_for_layer(ResultLayer layer, Error *error) {
    return FAIL_INPUT(
        error, "the parts do not hold the layer %s; to get it, render on from their merged `checkpoint`",
        layer_rows[layer].info.name);
}

static bool check_arguments(const Merging *merging, Error *error) {
    for (size_t index = 0; index < merging->count; index++) {
        if (!merging->paths[index]) {
            return FAIL_INPUT(error, "the path of part %zu is null", index);
        }
    }
    const LayerChoice *choice = &options_or_defaults(merging->options)->request.layers;
    for (ResultLayer layer = 0; layer < RESULT_LAYER_COUNT; layer++) {
        if (choice->is_named[layer] && !(layer_rows[layer].info.uses & EVR_FOR_MERGE)) {
            return fail_for_layer(layer, error);
        }
    }
    return merging->count > 0 || FAIL_INPUT(error, "there is no part to merge");
}

static bool check_layers(const LayerChoice *choice, const FilmRecord *record, Error *error) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (choice->is_named[result_layer_of(layer)] && !record->layers[layer]) {
            return fail_for_layer(result_layer_of(layer), error);
        }
    }
    return true;
}

static bool check_background(BackgroundKind kind, const FilmRecord *record, Error *error) {
    const bool hides_sky = record->layers[LAYER_ALPHA] != NULL;
    return kind == BACKGROUND_DEFAULT || (kind != BACKGROUND_SKY) == hides_sky ||
           FAIL_INPUT(error, "the parts were rendered %s their sky, which `background` cannot change now",
                      hides_sky ? "without" : "with");
}

static bool develop(const Merging *merging, const RenderIdentity *identity, FilmRecord *record, double start,
                    Error *error) {
    evr_result *result = merging->result;
    FilmSettings film = {.shown_exposure = result->options->request.grade.exposure};
    layers_ask_of_film(&result->options->request.layers, record->layers[LAYER_ALPHA] != NULL, &film);
    RenderResult developed;
    if (!check_background(result->options->request.background.kind, record, error) ||
        !check_layers(&result->options->request.layers, record, error) ||
        !render_develop_record(record, &film, &developed, error)) {
        return false;
    }
    result->picture = developed.images.image;
    layers_take_from_film(&developed.images, result->layers);
    const Circumstances circumstances = {.device_name = "cpu",
                                         .load_seconds = clock_seconds() - start,
                                         .ranks = merging->count,
                                         .sampler_name = identity->sampler,
                                         .seed = identity->seed,
                                         .sample_ceiling = identity->sample_ceiling};
    return result_add_background(result, error) && result_finish(result, &developed, &circumstances, error);
}

static bool merge(Call *call, void *arguments, Error *error) {
    const double start = clock_seconds();
    Merging *merging = arguments;
    if (!check_arguments(merging, error) || !(merging->result = result_create(merging->options, error))) {
        return false;
    }
    const evr_options *options = merging->result->options;
    const char *checkpoint = options->request.checkpoint;
    RenderIdentity identity = {0};
    FilmRecord record = {0};
    Warnings warnings = {0};
    WriterLock lock = {0};
    bool done =
        (!checkpoint || writer_lock_take(&lock, checkpoint, error)) &&
        checkpoint_merge((char *const *)merging->paths, merging->count, &identity, &record, &warnings, error);
    caller_warn(&(Caller){call, options}, &warnings);
    done = done && (!checkpoint || checkpoint_write(checkpoint, &identity, &record, error)) &&
           develop(merging, &identity, &record, start, error);
    writer_lock_release(&lock);
    record_free(&record);
    identity_free(&identity);
    return done;
}

evr_result *evr_merge(const char *const *paths, size_t count, const evr_options *options, evr_error *error) {
    error = OR_IGNORED(error);
    Merging merging = {paths, count, options, NULL};
    if (IS_GIVEN(paths, error) && call_apart(merge, &merging, error)) {
        return merging.result;
    }
    evr_result_free(merging.result);
    return NULL;
}
