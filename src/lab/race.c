// Runs each heat of a race, and measures its images.
#include "lab/race.h"

#include "lab/progress.h"
#include "lab/standings.h"

#include <evenray/version.h>
#include <math.h>

typedef struct {
    Experiment *experiment;
    Race *race;
    RunFunction *run;
    void *context;
} Runner;

// Sums over the seeds of one heat.
typedef struct {
    Image image;
    Image errors;
} Means;

static void add_share(Image *mean, const Image *image, size_t count) {
    for (size_t index = 0; index < image_pixel_count(mean) * mean->channels; index++) {
        mean->floats[index] += image->floats[index] / (float)count;
    }
}

static Metric squared_metric(Metric metric) {
    return metric == METRIC_MSE || metric == METRIC_RMSE ? METRIC_MSE : METRIC_RELMSE;
}

static bool check_pair(const ImagePair *pair, RunRequest request, Error *error) {
    if (pair->finite_pixels < image_pixel_count(&pair->image)) {
        const bool in_reference = pair->nan_pixels[0] + pair->infinite_pixels[0] > 0;
        return in_reference
                   ? FAIL_INPUT(error, "the reference has NaN or infinite pixels")
                   : FAIL_INPUT(error, "the image of %s at %u samples, seed %u, has NaN or infinite pixels",
                                request.entrant->name, request.count, request.seed);
    }
    return true;
}

static bool measure_run(const Runner *runner, RunRequest request, const Image *image, Score *run,
                        Means *means, Error *error) {
    const Experiment *experiment = runner->experiment;
    const Metric metric = experiment->metric == METRIC_RMSE ? METRIC_MSE : experiment->metric;
    ImagePair pair;
    Image map = {0};
    const bool measured =
        pair_create(&pair, &runner->race->reference, "the reference", image, "the image", (ImageRegion){0},
                    error) &&
        check_pair(&pair, request, error) &&
        pair_measure(&pair, metric, experiment->threads, &run->error, &map, error) &&
        pair_measure(&pair, squared_metric(metric), experiment->threads, &run->squared, NULL, error) &&
        (!isnan(run->error) || FAIL_INPUT(error, "SSIM needs an image of at least 11 x 11 pixels"));
    if (measured) {
        run->error = metric == METRIC_SSIM ? fmax(0, 1 - run->error) : run->error;
        add_share(&means->image, pair.kind == PAIR_ENCODED ? &pair.stored[1] : &pair.image,
                  request.entrant->seed_count);
        means->image.is_encoded = pair.kind == PAIR_ENCODED;
        add_share(&means->errors, &map, request.entrant->seed_count);
        if (pair.kind == PAIR_MIXED) {
            warn(&runner->race->warnings, "converted",
                 "sRGB images were converted to linear, and linear ones clamped to [0, 1].");
        }
    }
    image_free(&map);
    pair_free(&pair);
    return measured;
}

static double concentration(const Image *errors) {
    const float threshold = image_quantile(errors, 0.99);
    double total = 0;
    double worst = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(errors); pixel++) {
        total += errors->floats[pixel];
        worst += errors->floats[pixel] > threshold ? errors->floats[pixel] : 0;
    }
    return total > 0 ? worst / total : 0;
}

static bool measure_means(const Runner *runner, const Means *means, Heat *heat, Error *error) {
    heat->concentration = concentration(&means->errors);
    ImagePair pair;
    const bool measured = pair_create(&pair, &runner->race->reference, "the reference", &means->image,
                                      "the image", (ImageRegion){0}, error) &&
                          pair_measure(&pair, squared_metric(runner->experiment->metric), 1,
                                       &heat->squared_of_mean, NULL, error);
    pair_free(&pair);
    return measured;
}

// `picture`, unless NULL, gets the first seed's image.
static bool run_heat(const Runner *runner, RunRequest request, Heat *heat, Image *picture, Error *error) {
    const Image *reference = &runner->race->reference;
    Means means = {0};
    bool done = image_create(&means.image, reference->width, reference->height, 3, error) &&
                image_create(&means.errors, reference->width, reference->height, 1, error);
    for (size_t seed = 0; seed < request.entrant->seed_count && done; seed++) {
        request.seed = request.entrant->seeds[seed];
        Image image = {0};
        done = runner->run(runner->context, request, &image, &heat->runs[seed].seconds, error) &&
               measure_run(runner, request, &image, &heat->runs[seed], &means, error);
        if (seed == 0 && picture) {
            *picture = image;
        } else {
            image_free(&image);
        }
    }
    done = done && measure_means(runner, &means, heat, error);
    image_free(&means.image);
    image_free(&means.errors);
    return done;
}

static uint64_t heat_identity(const Runner *runner, RunRequest request) {
    const Entrant *entrant = request.entrant;
    uint64_t identity = identity_add_text(runner->race->identity, EVR_VERSION);
    identity = identity_add_text(identity, runner->experiment->device);
    identity = identity_add_text(identity, metric_key(runner->experiment->metric));
    identity = identity_add(identity, &entrant->identity, sizeof entrant->identity);
    identity = identity_add(identity, entrant->seeds, entrant->seed_count * sizeof *entrant->seeds);
    return identity_add(identity, &request.count, sizeof request.count);
}

static bool resume_or_run_heat(const Runner *runner, size_t lane_index, size_t level, Error *error) {
    Experiment *experiment = runner->experiment;
    const RunRequest request = {.entrant = &experiment->entrants[lane_index],
                                .count = experiment->counts[level]};
    const size_t seed_count = request.entrant->seed_count;
    Lane *lane = &runner->race->lanes[lane_index];
    Heat *heat = &lane->heats[level];
    Image *picture = level == experiment_picture_level(experiment) ? &lane->picture : NULL;

    const bool is_kept = runner->race->identity != 0;
    const ProgressPath heat_path = progress_path(experiment->folder, heat_identity(runner, request), ".json");
    const ProgressPath picture_path =
        progress_path(experiment->folder, heat_identity(runner, request), ".pfm");
    Error ignored;
    if (is_kept && progress_load_heat(heat_path.text, seed_count, heat) &&
        (!picture || image_read(picture_path.text, picture, &ignored))) {
        experiment->resumed_runs += seed_count;
        return true;
    }
    if (experiment->announce) {
        experiment->announce(request.entrant->name, request.count);
    }
    if (!run_heat(runner, request, heat, picture, error)) {
        return false;
    }
    return !is_kept || ((!picture || image_write(picture_path.text, picture, error)) &&
                        progress_save_heat(heat_path.text, seed_count, heat, error));
}

// The entrants take turns, so that a machine that slows down does so for all of them.
bool race_run(Experiment *experiment, Race *race, RunFunction *run, void *context, Error *error) {
    const Runner runner = {experiment, race, run, context};
    for (size_t level = 0; level < experiment->level_count; level++) {
        for (size_t lane = 0; lane < experiment->entrant_count; lane++) {
            if (!resume_or_run_heat(&runner, lane, level, error)) {
                return false;
            }
        }
    }
    standings_compute(experiment, race);
    return true;
}
