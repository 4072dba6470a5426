#include "cli/render_request.h"

#include "base/files.h"
#include "base/spelling.h"
#include "base/threads.h"
#include "cli/figures.h"
#include "cli/view_options.h"
#include "render/denoise.h"
#include "sampler/catalog.h"

#include <string.h>

static bool parse_sample_range(const char *text, void *destination, Error *error) {
    double ends[2];
    if (!parse_number_list(text, ":", ends, 2) || ends[0] != floor(ends[0]) || ends[1] != floor(ends[1]) ||
        ends[0] < 0 || ends[0] >= ends[1] || ends[1] > UINT32_MAX) {
        return FAIL_INPUT(error, "expected FIRST:END, such as 64:128 for the second 64 samples");
    }
    *(SampleRange *)destination = (SampleRange){(uint32_t)ends[0], (uint32_t)ends[1]};
    return true;
}

static bool parse_depth(const char *text, void *destination, Error *error) {
    return (parse_unsigned(text, destination, error) && *(uint32_t *)destination <= DEEPEST_PATH) ||
           FAIL_INPUT(error, "expected a whole number from 0 to %d", DEEPEST_PATH);
}

static bool parse_guiding(const char *text, void *destination, Error *error) {
    const char *const names[] = {[GUIDING_AUTO] = "auto", [GUIDING_ON] = "on", [GUIDING_OFF] = "off"};
    const int found = spelling_find(text, names, COUNT_OF(names));
    if (found < 0) {
        return FAIL_INPUT(error, "expected auto, on or off");
    }
    *(Guiding *)destination = (Guiding)found;
    return true;
}

static bool parse_thread_count(const char *text, void *destination, Error *error) {
    uint32_t count;
    if (!parse_count(text, &count, error) || count > THREAD_LIMIT) {
        return FAIL_INPUT(error, "expected a whole number from 1 to %d", THREAD_LIMIT);
    }
    *(int *)destination = (int)count;
    return true;
}

// The scene's name without folder and extension, in the current folder.
static void name_default_output(RenderRequest *request) {
    static const int longest_stem = NAME_MAX - 32;
    char stem[NAME_MAX + 1];
    snprintf(stem, sizeof stem, "%s", path_name(request->scene_path));
    for (int extensions = path_has_extension(stem, ".gz") ? 2 : 1; extensions > 0; extensions--) {
        char *dot = strrchr(stem, '.');
        if (dot && dot > stem) {
            *dot = '\0';
        }
    }
    snprintf(request->default_output, sizeof request->default_output, "%.*s.png", longest_stem, stem);
    request->outputs.pictures = (TextList){{request->default_output}, 1};
}

static const char description[] = "Renders a pbrt, glTF, OBJ or PLY file. With no -o, a PNG named after the "
                                  "scene goes into the current folder.\n"
                                  "Ctrl-C ends a render early and still writes the image.";

void render_request_parse(RenderRequest *request, int count, char **arguments) {
    *request = (RenderRequest){.max_depth = NONE};
    Outputs *outputs = &request->outputs;
    const Option options[] = {
        OUTPUT_OPTIONS(outputs),
        {"spp", "N", "samples a pixel (default: the scene's); with the next two, the most", parse_count,
         &request->samples, 0},
        {"target-error", "E", "sample adaptively down to this relative error, such as 0.02",
         parse_positive_number, &request->target_error, 0},
        {"time", "SECONDS", "sample adaptively for this long", parse_positive_number, &request->time_limit,
         0},
        {"sampler", "NAME", "one of `evenray samplers` (default: the best)", parse_text, &request->sampler,
         0},
        {"seed", "N", "for other noise (default: 0)", parse_unsigned, &request->seed, 0},
        {"device", "NAME", "auto (default), cpu, cuda, cuda:N or emulated", parse_device, &request->device,
         0},
        {"threads", "N", "of the CPU (default: all cores)", parse_thread_count, &request->device.thread_count,
         0},
        {"max-depth", "N", "the most bounces of a path (default: the scene's)", parse_depth,
         &request->max_depth, 0},
        {"guiding", "WHEN", "learn where light comes from first: auto (default), on or off", parse_guiding,
         &request->guiding, 0},
        {"clamp", "VALUE", "dim each sample to at most this, against fireflies; biased",
         parse_positive_number, &request->sample_ceiling, 0},
        {"denoise", NULL, "pass the picture through Intel Open Image Denoise; biased", parse_flag,
         &request->denoises, 0},
        VIEW_OPTIONS(&request->reframing),
        {"turntable", "N", "N frames once around the scene, numbered from NAME-000", parse_count,
         &request->turntable_frames, 0},
        {"albedo", "FILE", "the colour of the surfaces seen", parse_text, &outputs->extras[EXTRA_ALBEDO], 0},
        {"normal", "FILE", "their normals, in world space", parse_text, &outputs->extras[EXTRA_NORMAL], 0},
        {"depth", "FILE", "their distance", parse_text, &outputs->extras[EXTRA_DEPTH], 0},
        {"reference", "FILE", "print how far the picture is from this image", parse_text, &request->reference,
         0},
        {"checkpoint", "FILE", "save the work here as it goes, and resume from it", parse_text,
         &outputs->checkpoint, 0},
        {"checkpoint-interval", "SECONDS", "between saves (default: growing to a minute)",
         parse_positive_number, &request->checkpoint_interval, 0},
        {"sample-range", "FIRST:END", "only these samples, into a --checkpoint for `evenray merge`",
         parse_sample_range, &request->range, 0},
        {"strict", NULL, "fail if the scene asks for what is approximated or skipped", parse_flag,
         &request->is_strict, 0},
    };
    const CommandSyntax syntax = {
        "evenray render SCENE [options]", description, options, COUNT_OF(options), 1, 1};
    request->scene_path = options_parse(&syntax, count, arguments).items[0];
    if (outputs->pictures.count == 0 && request->range.end == 0) {
        name_default_output(request);
    }
}

static bool check_sample_range(const RenderRequest *request, Error *error) {
    const SampleRange range = request->range;
    const Outputs *outputs = &request->outputs;
    if (request->target_error > 0 || request->time_limit > 0) {
        return FAIL_INPUT(error,
                          "--sample-range is for uniform renders; leave out --target-error and --time");
    }
    if (request->samples > 0 && range.end > request->samples) {
        return FAIL_INPUT(error, "--sample-range %u:%u reaches past --spp %u", range.first, range.end,
                          request->samples);
    }
    if (range.first > 0 && outputs_want(outputs, EXTRA_VARIANCE)) {
        return FAIL_INPUT(error,
                          "a part that starts after sample 0 does not know its variance; give --variance or "
                          "--layers to `evenray merge`");
    }
    return outputs->checkpoint || outputs->pictures.count > 0 ||
           FAIL_INPUT(error, "--sample-range needs --checkpoint FILE, the part that `evenray merge` reads");
}

bool render_request_check(const RenderRequest *request, Error *error) {
    if (request->range.end > 0 && !check_sample_range(request, error)) {
        return false;
    }
    if (request->checkpoint_interval > 0 && !request->outputs.checkpoint) {
        return FAIL_INPUT(error, "--checkpoint-interval needs --checkpoint FILE");
    }
    if (request->reference && request->turntable_frames > 0) {
        return FAIL_INPUT(error, "--reference is for one image, and --turntable makes several");
    }
    return sampler_find(request->sampler, error) && (!request->denoises || denoise_check(error));
}
