// One view of a loaded scene, from its options to its result.
#include "api/advice.h"
#include "api/callbacks.h"
#include "api/result.h"
#include "api/sampling.h"
#include "api/sequence.h"
#include "api/truth.h"
#include "base/files.h"
#include "render/denoise.h"
#include "scene/spectra.h"

typedef struct {
    evr_renderer *renderer;
    const evr_options *options;
    evr_result *result;
} Rendering;

// What it takes to move the scene counts as loading.
static bool go_to_frame(evr_renderer *renderer, Caller *caller, View *view, Error *error) {
    const double start = clock_seconds();
    Warnings warnings = {0};
    const bool done = renderer_go_to_frame(renderer, &caller->options->request, view, &warnings, error);
    if (done) {
        warn_of_lens(&renderer->own_view, view, &warnings);
    }
    renderer->uncounted_load_seconds += clock_seconds() - start;
    caller_warn(caller, &warnings);
    return done;
}

static bool choose_background(const Scene *scene, const Request *request, RenderSettings *settings,
                              Error *error) {
    const BackgroundKind kind = request->background.kind;
    const bool has_shadow_floor = scene->floor.kind == FLOOR_SHADOW;
    settings->hides_sky = has_shadow_floor || kind == BACKGROUND_TRANSPARENT || kind == BACKGROUND_COLOR;
    if (settings->hides_sky && settings->view.lens) {
        return FAIL_INPUT(error, "a camera with a lens file takes no `%s`; give `fov` to use a thin lens",
                          has_shadow_floor ? "floor=shadow" : "background");
    }
    if (has_shadow_floor && kind == BACKGROUND_SKY) {
        return fail_for_sky_behind_floor(error);
    }
    return settings->hides_sky || !request->layers.is_named[RESULT_ALPHA] ||
           FAIL_INPUT(error,
                      "a picture with a sky has no alpha; add `background=transparent`, or ask for coverage");
}

static bool choose_settings(evr_renderer *renderer, Caller *caller, View view, Sampling *sampling,
                            RenderSettings *settings, Error *error) {
    const Request *request = &caller->options->request;
    const uint32_t frame = sequence_noise_frame(renderer, request);
    if (frame > 0) {
        view_record_change(&view, "frame", (const double[]){frame}, 1);
    }
    *settings = render_settings_default(&view);
    settings->guiding = request->guiding;
    settings->light_tracing = request->light_tracing;
    settings->target_error = request->target_error;
    settings->film.shown_exposure = request->grade.exposure;
    settings->time_limit = request->time_limit;
    settings->checkpoint_path = request->checkpoint;
    settings->checkpoint_interval = request->checkpoint_interval;
    if (request->samples > 0 || render_is_adaptive(settings)) {
        settings->end_sample = request->samples > 0 ? request->samples : UINT32_MAX;
    } else if (request->range.end > settings->end_sample) {
        settings->end_sample = request->range.end;
    }
    // The parts of a split render all lay their points out for the whole.
    if (!choose_background(&renderer->core.scene, request, settings, error) ||
        !sampling_open(sampling, caller, &renderer->core, frame, settings, error)) {
        return false;
    }
    if (request->range.end > 0) {
        settings->whole_end = settings->end_sample;
        settings->first_sample = request->range.first;
        settings->end_sample = request->range.end;
    }
    return true;
}

static bool check_options(const evr_renderer *renderer, const evr_options *options, Error *error) {
    const Request *request = &options->request;
    const bool is_leader = options->team.rank == 0;
    return options_check_against_load(options, renderer->options, error) &&
           (!is_leader || (request_check(request, error) &&
                           (!request->checkpoint || file_is_read_only(request->checkpoint) ||
                            output_check(request->checkpoint, error))));
}

static LayerChoice layers_to_render(const Request *request) {
    LayerChoice choice = request->layers;
    choice.is_named[RESULT_ALBEDO] |= request->denoises;
    choice.is_named[RESULT_NORMAL] |= request->denoises;
    return choice;
}

static bool denoise_picture(evr_result *result, Error *error) {
    Image *layers = result->layers;
    Image denoised = {0};
    if (!denoise(&result->picture, &layers[RESULT_ALBEDO], &layers[RESULT_NORMAL], &denoised, error)) {
        image_free(&denoised);
        return false;
    }
    layers[RESULT_NOISY] = result->picture;
    result->picture = denoised;
    return true;
}

typedef struct {
    evr_renderer *renderer;
    Caller *caller;
} Watching;

static void show_in_viewer(void *context, const Image *picture) {
    const Watching *watching = context;
    const char *path = watching->renderer->path;
    Error error;
    if (!viewer_show(&watching->renderer->viewer, &watching->caller->options->request.viewer,
                     path ? path_name(path) : "evenray", picture, &error)) {
        Warnings warnings = {0};
        warn(&warnings, "viewer", "%.500s", error.message);
        caller_warn(watching->caller, &warnings);
    }
}

// It counts as rendering.
static bool add_truth(evr_renderer *renderer, const RenderSettings *settings, RenderResult *rendered,
                      evr_result *result, Error *error) {
    const double start = clock_seconds();
    const bool done = result_add_truth(result, &renderer->core, settings, error);
    rendered->render_seconds += clock_seconds() - start;
    return done;
}

static Circumstances circumstances_of(const evr_renderer *renderer, const RenderSettings *settings,
                                      const RenderResult *rendered) {
    return (Circumstances){.device_name = renderer->core.device->name,
                           .peak_device_bytes = renderer->core.device->peak_bytes,
                           .load_seconds = renderer->uncounted_load_seconds + rendered->setup_seconds,
                           .ranks = settings->team ? settings->team->size : 1,
                           .sampler_name = settings->sampler_name,
                           .seed = settings->seed,
                           .sample_ceiling = settings->view.sample_ceiling,
                           .was_spectral = scene_is_spectral(&renderer->core.scene)};
}

static bool add_background(evr_result *result, Caller *caller, Error *error) {
    const Request *request = &result->options->request;
    if (!result_add_background(result, error)) {
        return false;
    }
    if (request->grade.is_automatic && request->target_error > 0) {
        Warnings warnings = {0};
        warn_of_late_exposure(result->exposure, &warnings);
        caller_warn(caller, &warnings);
    }
    return true;
}

// A picture that was made is worth having, whatever fails after it. So the result may be finished even though
// this returns false.
static bool fill_result(evr_renderer *renderer, const RenderSettings *settings, Caller *caller,
                        evr_result *result, Error *error) {
    const Request *request = &result->options->request;
    const LayerChoice layers = layers_to_render(request);
    RenderSettings keeping = *settings;
    keeping.film.kept = request->keeps_on_card ? &result->kept : NULL;
    RenderResult rendered;
    bool done = render_with_layers(&renderer->core, &keeping, &layers, &rendered, result->layers, error);
    if (rendered.images.image.floats) {
        warn_of_result(&renderer->core.scene, settings, &rendered, &rendered.warnings);
        caller_warn(caller, &rendered.warnings);
        result->picture = rendered.images.image;
        rendered.images.image = (Image){0};
        result->has_camera = true;
        result->camera = projection_of(&settings->view, renderer->core.scene.origin);
        done = done && add_truth(renderer, settings, &rendered, result, error) &&
               (!request->denoises || denoise_picture(result, error));
        if (settings->observer.on_glimpse) {
            settings->observer.on_glimpse(settings->observer.glimpse_context, &result->picture);
        }
        Circumstances circumstances = circumstances_of(renderer, settings, &rendered);
        circumstances.was_denoised = done && request->denoises;
        done &=
            add_background(result, caller, error) && result_finish(result, &rendered, &circumstances, error);
        done = done && names_add_all(&result->inputs, &renderer->core.scene.provenance.files, error);
        renderer->uncounted_load_seconds = 0;
    }
    render_result_free(&rendered);
    return done;
}

static bool render_view(Call *call, void *arguments, Error *error) {
    Rendering *rendering = arguments;
    evr_renderer *renderer = rendering->renderer;
    rendering->result = result_create(rendering->options, error);
    if (!rendering->result) {
        return false;
    }
    // The result's copy, since a callback may edit the caller's options.
    const evr_options *options = rendering->result->options;
    Caller caller = {call, options};
    View view;
    Sampling sampling = {0};
    RenderSettings settings = {0};
    const bool is_ready = check_options(renderer, options, error) &&
                          go_to_frame(renderer, &caller, &view, error) &&
                          choose_settings(renderer, &caller, view, &sampling, &settings, error);
    const RenderTeam team = caller_as_team(&caller);
    settings.observer = caller_as_observer(&caller);
    settings.observer.on_glimpse = options->request.viewer.host[0] ? show_in_viewer : NULL;
    settings.observer.glimpse_context = &(Watching){renderer, &caller};
    settings.team = team.size > 1 ? &team : NULL;
    const bool done = is_ready && fill_result(renderer, &settings, &caller, rendering->result, error) &&
                      supply_check(&sampling.supply, error);
    sampling_close(&sampling);
    return done;
}

bool evr_render(evr_renderer *renderer, const evr_options *options, evr_result **result, evr_error *error) {
    error = OR_IGNORED(error);
    if (!IS_GIVEN(result, error)) {
        return false;
    }
    *result = NULL;
    if (!IS_GIVEN(renderer, error)) {
        return false;
    }
    Rendering rendering = {.renderer = renderer, .options = options ? options : renderer->options};
    const bool done = renderer_call(renderer, render_view, &rendering, error);
    if (evr_result_figures(rendering.result)) {
        *result = rendering.result;
    } else {
        evr_result_free(rendering.result);
    }
    return done;
}
