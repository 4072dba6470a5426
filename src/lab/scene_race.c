// A race on a scene.
#include "lab/scene_race.h"

#include "lab/naming.h"
#include "lab/old_progress.h"
#include "lab/race.h"
#include "lab/supply.h"
#include "render/estimator.h"
#include "scene/guarding.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Experiment *experiment;
    Renderer *renderer;
    const SceneRace *wanted;
    Race *race;
    bool is_warm;
} Track;

typedef struct {
    Experiment *experiment;
    Error *error;
} Watch;

static bool watch_render(void *context, const RenderProgress *progress) {
    (void)progress;
    const Watch *watch = context;
    return experiment_tell(watch->experiment, watch->error);
}

static bool render_image(const Track *track, RenderSettings *settings, Image *image, double *seconds,
                         Error *error) {
    Watch watch = {track->experiment, error};
    settings->observer = (RenderObserver){.on_progress = watch_render, .context = &watch};
    RenderResult result = {0};
    const bool rendered = render(track->renderer, settings, &result, error) && !result.was_stopped;
    settings->observer = (RenderObserver){0};
    if (rendered) {
        *image = result.images.image;
        result.images.image = (Image){0};
        *seconds = result.render_seconds;
        if (result.dropped_samples > 0) {
            warn(&track->race->warnings, "dropped", "Samples that were not finite were dropped.");
        }
    }
    const bool is_whole = rendered && result.checkpoint_error.kind == ERROR_NONE;
    if (rendered && !is_whole) {
        *error = result.checkpoint_error;
    }
    render_result_free(&result);
    return is_whole;
}

static bool render_request(const Track *track, RunRequest request, Image *image, double *seconds,
                           Error *error) {
    RenderSettings settings = render_settings_default(&track->wanted->view);
    settings.end_sample = request.total;
    // A pilot would be most of a short render's seconds, and light paths draw from no entrant.
    settings.guiding = track->wanted->is_guided ? USE_ON : USE_OFF;
    settings.light_tracing = track->wanted->traces_light ? USE_ON : USE_OFF;
    Supply supply;
    const SupplyRequest wanted = {request.entrant->source, request.seed, request.frame};
    bool done = supply_open(&supply, wanted, track->renderer, &settings, error);
    settings.first_sample = request.first_index;
    settings.end_sample = request.first_index + request.count;
    done = done && render_image(track, &settings, image, seconds, error) && supply_check(&supply, error);
    supply_close(&supply);
    return done;
}

// The first render also loads kernels and fills caches, so it is made twice.
static bool render_run(void *context, RunRequest request, Image *image, double *seconds, Error *error) {
    Track *track = context;
    if (!track->is_warm) {
        track->is_warm = true;
        if (!render_request(track, request, image, seconds, error)) {
            return false;
        }
        image_free(image);
    }
    return render_request(track, request, image, seconds, error);
}

static bool take_reference(Race *race, const SceneRace *wanted, const RenderSettings *settings,
                           Error *error) {
    const Image *given = wanted->reference;
    const ImageRegion region = settings->region;
    const bool is_frame = given->width == settings->view.width && given->height == settings->view.height;
    if (!is_frame && (given->width != region.width || given->height != region.height)) {
        return FAIL_INPUT(error, "the sizes differ: %s is %ux%u and the render is %ux%u; set `resolution`",
                          wanted->reference_name, given->width, given->height, region.width, region.height);
    }
    snprintf(race->reference_origin, sizeof race->reference_origin, "%s", wanted->reference_name);
    return image_copy_rgb(given, is_frame ? region : (ImageRegion){0}, &race->reference, error);
}

static bool render_reference(const Track *track, RenderSettings *settings, Error *error) {
    Experiment *experiment = track->experiment;
    experiment->progress.task = "the reference";
    experiment->progress.count = settings->end_sample;
    double seconds;
    return experiment_tell(experiment, error) &&
           render_image(track, settings, &track->race->reference, &seconds, error);
}

static bool recall_or_render_reference(const Track *track, RenderSettings settings, Error *error) {
    const char *folder = track->experiment->folder;
    Race *race = track->race;
    const uint64_t identity = identity_add(race->identity, &settings.end_sample, sizeof settings.end_sample);
    if (!old_progress_adopt_reference(folder, race, track->renderer, &settings, identity, error)) {
        return false;
    }
    if (progress_load_reference(folder, identity, race)) {
        return !race->has_old_progress || progress_save_reference(folder, identity, &race->reference, error);
    }
    const ProgressPath checkpoint = progress_path(folder, identity, ".checkpoint");
    settings.checkpoint_path = checkpoint.text;
    if (!render_reference(track, &settings, error) ||
        !progress_save_reference(folder, identity, &race->reference, error)) {
        return false;
    }
    unlink(checkpoint.text);
    return true;
}

static bool make_reference(const Track *track, RenderSettings settings, Error *error) {
    Experiment *experiment = track->experiment;
    Race *race = track->race;
    snprintf(race->reference_origin, sizeof race->reference_origin,
             "%u samples of %s, with a seed of its own", settings.end_sample, settings.sampler_name);
    if (!experiment->folder) {
        return render_reference(track, &settings, error);
    }
    OutputPath path;
    return naming_output(experiment, race, NULL, "reference.exr", &path, error) &&
           image_check_output(path.text, error) && recall_or_render_reference(track, settings, error) &&
           image_write(path.text, &race->reference, error);
}

// A correction of the mean makes the reference stale, and with it all that was measured against it.
static bool identify(Race *race, const Scene *scene, const RenderSettings *settings, Error *error) {
    RenderIdentity identity;
    const bool done = render_identity(scene, settings, &identity, error);
    race->identity = digest_number(identity_digest(&identity), estimator_last_correction());
    identity_free(&identity);
    return done;
}

static const char *name_estimator(const SceneRace *wanted) {
    if (wanted->traces_light) {
        return wanted->is_guided ? "camera and light paths, guided" : "camera and light paths, unguided";
    }
    return wanted->is_guided ? "camera paths, guided" : "camera paths, unguided";
}

bool scene_race(Experiment *experiment, Renderer *renderer, const SceneRace *wanted, Error *error) {
    if (renderer->helper_count > 0) {
        return FAIL_INPUT(error, "samplers are timed on one device; give `device` one card");
    }
    snprintf(experiment->device, sizeof experiment->device, "%s", renderer->device->name);
    experiment->estimator = name_estimator(wanted);
    if (!guard_each_input(&experiment->guard, &renderer->scene.provenance.files, error)) {
        return false;
    }
    Race *race = experiment_add_race(experiment, wanted->name, error);
    RenderSettings settings = render_settings_default(&wanted->view);
    settings.end_sample = wanted->reference_count;
    // The reference must have just the caustics that the entrants can find.
    settings.light_tracing = wanted->traces_light ? USE_ON : USE_OFF;
    if (!race || !progress_make_folder(experiment->folder, error) ||
        !render_choose_sampler(renderer, NULL, REFERENCE_SEED, &settings, error) ||
        !identify(race, &renderer->scene, &settings, error)) {
        return false;
    }
    race->identity = wanted->traces_light ? identity_add_text(race->identity, "light paths") : race->identity;
    race->dimensions = supply_dimensions(&wanted->view);
    race->own_size[0] = wanted->own_size.width;
    race->own_size[1] = wanted->own_size.height;
    Track track = {.experiment = experiment, .renderer = renderer, .wanted = wanted, .race = race};
    if (!(wanted->reference ? take_reference(race, wanted, &settings, error)
                            : make_reference(&track, settings, error))) {
        return false;
    }
    race->identity = identity_add_fact(race->identity, fact_of_image(&race->reference));
    if (wanted->is_guided || wanted->traces_light) {
        race->identity = identity_add_text(race->identity, experiment->estimator);
    }
    return race_run(experiment, race, render_run, &track, error);
}
