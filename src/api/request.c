#include "api/request.h"

#include "api/picture_values.h"
#include "api/request_values.h"
#include "api/sequence.h"
#include "lab/integrands.h"
#include "render/denoise.h"

enum {
    LOAD = EVR_FOR_LOAD,
    RENDER = EVR_FOR_RENDER,
    SAVE = EVR_FOR_SAVE,
    MERGE = EVR_FOR_MERGE,
    DIFF = EVR_FOR_DIFF,
    VIEW = EVR_FOR_VIEW,
    PROGRAMS_ONLY = EVR_FOR_PROGRAMS_ONLY,
    COMPARE = EVR_FOR_COMPARE,
};

#define INTO(member) offsetof(Request, member)

// From these rows the commands, their help, the manual page and other languages all learn of an option.
// clang-format off
const OptionRow option_rows[] = {
    {{"output", "FOLDER", "for the report, and for the work that a later run goes on from", COMPARE},
     parse_text, INTO(compare.folder)},
    {{"samplers", "A,B", "names, and files of your own (default " DEFAULT_SAMPLERS ")", COMPARE},
     parse_text, INTO(compare.samplers)},
    {{"seeds", "N", "runs of each sampler at each count (default 8)", COMPARE},
     parse_seed_count, INTO(compare.seed_count)},
    {{"metric", "A,B", "relmse (default), mse, rmse (default for integrands), mae, ssim, flip or blurred_mse",
      COMPARE},
     parse_metric_list, INTO(compare.metrics)},
    {{"reference", "FILE", "an image to measure against (default: render one)", COMPARE},
     parse_text, INTO(compare.reference_path)},
    {{"reference-spp", "N", "samples in a rendered reference (default 16 times `spp`)", COMPARE},
     parse_count, INTO(compare.reference_count)},
    {{"integrand", "NAME", "with no scene: " INTEGRAND_NAMES " (default: all)", COMPARE},
     parse_text, INTO(compare.integrand)},
    {{"picture-spp", "N", "the count that the report's pictures show (default: the highest)", COMPARE},
     parse_count, INTO(compare.picture_count)},
    {{"counts", "A,B", "the sample counts, in place of the powers of two up to `spp`", COMPARE},
     parse_count_list, INTO(compare.counts)},
    {{"over-frames", "N", "measure a moving average after this many frames", COMPARE},
     parse_count, INTO(compare.frames.count)},
    {{"advance", "WHAT", "from frame to frame: the sample's index (default), or the frame", COMPARE},
     parse_advance, INTO(compare.frames.advance)},
    {{"baseline", "NAME", "the sampler that ratios are to (default: the first)", COMPARE},
     parse_text, INTO(compare.baseline)},
    {{"names", "A=NAME,B=NAME", "what tables and figures call the samplers", COMPARE},
     parse_text, INTO(compare.display_names)},
    {{"inset", "X,Y,W,H", "what the contact sheets enlarge; up to four, with : between", COMPARE},
     parse_inset_list, INTO(compare.insets)},
    {{"save-runs", NULL, "write each run's image into the report's folder, as EXR", COMPARE},
     parse_switch, INTO(compare.saves_runs)},

    {{"spp", "N", "samples a pixel (default: the scene's); with the next two, the most", RENDER | COMPARE},
     parse_count, INTO(samples)},
    {{"target-error", "E", "sample adaptively down to this relative error, such as 0.02", RENDER},
     parse_positive_number, INTO(target_error)},
    {{"time", "SECONDS", "sample adaptively for this long", RENDER},
     parse_positive_number, INTO(time_limit)},
    {{"sampler", "NAME", "one of `evenray samplers` (default: the best), or a file of your own", RENDER},
     parse_sampler, INTO(sampler)},
    {{"scramble", "NAME", "for your points and matrices: owen (default), shift or none", RENDER | COMPARE},
     parse_scramble, INTO(scramble)},
    {{"seed", "N", "for other noise (default: 0)", RENDER | COMPARE},
     parse_unsigned, INTO(seed)},
    {{"device", "NAME", DEVICE_NAMES " (default auto)", LOAD | COMPARE},
     parse_device, INTO(device)},
    {{"device-memory", "MB", "the most to take on each card (default: what is free)", LOAD | COMPARE},
     parse_positive_number, INTO(device.memory_megabytes)},
    {{"threads", "N", "of the CPU (default: all cores)", LOAD | DIFF | COMPARE},
     parse_thread_count, INTO(device.thread_count)},
    {{"max-depth", "N", "the most bounces of a path (default: the scene's)", RENDER | COMPARE},
     parse_depth, INTO(max_depth)},
    {{"guiding", "WHEN", "learn where light comes from first: auto (default), on or off", RENDER | COMPARE},
     parse_use, INTO(guiding)},
    {{"light-tracing", "WHEN", "trace paths from the lights too: auto (default), on or off", RENDER | COMPARE},
     parse_use, INTO(light_tracing)},
    {{"spectral", "WHEN", "trace wavelengths: auto (default) where RGB would look wrong, on or off", LOAD | VIEW},
     parse_use, INTO(reframing.staging.choices.spectral)},
    {{"clamp", "VALUE", "dim each sample to at most this, against fireflies; biased", RENDER},
     parse_positive_number, INTO(sample_ceiling)},
    {{"denoise", NULL, "pass the picture through Intel Open Image Denoise; biased", RENDER},
     parse_switch, INTO(denoises)},

    {{"resolution", "WxH", "the frame's size in pixels", RENDER | VIEW},
     parse_resolution, INTO(reframing.resolution)},
    {{"scale", "FACTOR", "multiply the frame's size, such as by 0.5", RENDER | VIEW},
     parse_positive_number, INTO(reframing.scale)},
    {{"crop", "X,Y,W,H", "only these pixels, counted from the top left", RENDER | VIEW | DIFF},
     parse_region, INTO(reframing.crop)},
    {{"look-at", "EYE,TARGET[,UP]", "place the camera: six or nine numbers, as `evenray info` prints them",
      RENDER | VIEW},
     parse_look_at, INTO(reframing.look_at)},
    {{"fov", "DEGREES", "the field of view across the shorter side", RENDER | VIEW},
     parse_field_of_view, INTO(reframing.field_of_view)},
    {{"orbit", "RIGHT[,UP]", "move the camera around what it looks at, in degrees", RENDER | VIEW},
     parse_orbit, INTO(reframing.orbit)},
    {{"aperture", "RADIUS", "of the lens, in the scene's units, for depth of field", RENDER | VIEW},
     parse_aperture, INTO(reframing.lens)},
    {{"focus", "DISTANCE", "at which the lens is sharp, or auto for the middle of the picture", RENDER | VIEW},
     parse_focus, INTO(reframing.lens)},
    {{"camera", "NAME", "one of a glTF file's, by name or number, as `evenray info` lists them", LOAD | VIEW},
     parse_text, INTO(reframing.staging.choices.wanted[OFFER_CAMERA])},
    {{"variant", "NAME", "of a glTF file's materials, likewise", LOAD | VIEW},
     parse_text, INTO(reframing.staging.choices.wanted[OFFER_VARIANT])},
    {{"up", "AXIS", "y or z: the way that the model stands (default: y)", LOAD | VIEW},
     parse_up_axis, INTO(reframing.staging.choices.up)},
    {{"environment", "IMAGE", "light the scene with this panorama, or with studio, in place of its sky", LOAD | VIEW},
     parse_text, INTO(reframing.environment)},
    {{"environment-rotation", "DEGREES", "turn the sky about the vertical, the way that `orbit` goes", LOAD | VIEW},
     parse_number, INTO(reframing.staging.sky_rotation)},
    {{"environment-strength", "FACTOR", "multiply the sky's light", LOAD | VIEW},
     parse_sky_strength, INTO(reframing.staging)},
    {{"floor", "KIND", "none (default), matte for a ground under the model, or shadow for only its shadow", LOAD},
     parse_floor, INTO(reframing.staging.floor)},
    {{"background", "WHAT", "sky (default), or in its place transparent, linear R,G,B or #rrggbb", RENDER | MERGE},
     parse_background, INTO(background)},

    {{"turntable", "N", "N frames once around the scene, numbered from NAME-000", RENDER},
     parse_count, INTO(turntable_frames)},
    {{"views", "N", "N frames from all over the upper hemisphere, with their transforms.json", RENDER},
     parse_count, INTO(view_count)},
    {{"cameras", "FILE", "a frame for each camera of a transforms.json, as NeRF and nerfstudio have it", RENDER},
     parse_text, INTO(cameras)},
    {{"animation", "NAME", "the frames of a glTF file's animation, by name or number", LOAD},
     parse_text, INTO(reframing.staging.choices.wanted[OFFER_ANIMATION])},
    {{"frames", "FIRST:END", "only these frames (default: all)", RENDER},
     parse_frame_range, INTO(frames)},
    {{"fps", "N", "an animation's frames a second (default: 24)", RENDER},
     parse_frame_rate, INTO(frame_rate)},
    {{"shutter", "FRACTION", "of a frame's time that blurs an animation, such as 0.5 (default: 0)", RENDER},
     parse_shutter, 0},
    {{"frame", "N", "which of several frames to render (default: 0)", RENDER | PROGRAMS_ONLY},
     parse_unsigned, INTO(frame)},

    {{"layers", "A,B", "the layers to go with the picture, or all", RENDER | SAVE | MERGE | PROGRAMS_ONLY},
     parse_layers, INTO(layers)},
    {{"keep-on-card", NULL, "leave the picture and its layers in the card's memory too", RENDER | PROGRAMS_ONLY},
     parse_switch, INTO(keeps_on_card)},
    {{"exposure", "STOPS", "brighten or darken PNG and JPEG pictures, or auto; the error is that at a given one",
      RENDER | MERGE | SAVE | COMPARE},
     parse_exposure, INTO(grade)},
    {{"tonemap", "NAME", "for the same: " TONE_MAP_NAMES, SAVE | COMPARE},
     parse_tone_map, INTO(grade.tone_map)},
    {{"png-bits", "N", PNG_BITS_HELP, SAVE},
     parse_png_bits, INTO(encoding.has_deep_png)},
    {{"exr-bits", "N", EXR_BITS_HELP, SAVE},
     parse_exr_bits, INTO(encoding.has_half_exr)},
    {{"exr-compression", "NAME", EXR_COMPRESSION_HELP, SAVE},
     parse_exr_compression, INTO(encoding.exr_compression)},
    {{"jpeg-quality", "N", JPEG_QUALITY_HELP, SAVE},
     parse_jpeg_quality, INTO(encoding.jpeg_quality)},
    {{"no-legend", NULL, "write data as PNGs of plain 16-bit values, with no false colour or scale", SAVE},
     parse_switch, INTO(has_no_legend)},
    {{"data-range", "LOW,HIGH", "the values of black and white in those (default: each image's own)", SAVE},
     parse_data_range, INTO(data_range)},
    {{"viewer", "HOST:PORT", "show the picture in tev as it renders, such as at localhost:14158", RENDER},
     parse_viewer, INTO(viewer)},

    {{"checkpoint", "FILE", "save the work here, for a render to resume from", RENDER | MERGE},
     parse_text, INTO(checkpoint)},
    {{"checkpoint-interval", "SECONDS", "between saves (default: growing to a minute)", RENDER},
     parse_positive_number, INTO(checkpoint_interval)},
    {{"sample-range", "FIRST:END", "only these samples, into a `checkpoint` for `evenray merge`", RENDER},
     parse_sample_range, INTO(range)},
    {{"strict", NULL, "fail if the scene asks for what is approximated or skipped", LOAD},
     parse_switch, INTO(is_strict)},
};
// clang-format on

const size_t option_row_count = COUNT_OF(option_rows);

static bool check_sample_range(const Request *request, Error *error) {
    const SampleRange range = request->range;
    if (request->target_error > 0 || request->time_limit > 0) {
        return FAIL_INPUT(error,
                          "`sample-range` is for uniform renders; leave out `target-error` and `time`");
    }
    if (request->samples > 0 && range.end > request->samples) {
        return FAIL_INPUT(error, "`sample-range=%u:%u` reaches past `spp=%u`", range.first, range.end,
                          request->samples);
    }
    return range.first == 0 || !layer_is_chosen(&request->layers, RESULT_VARIANCE) ||
           FAIL_INPUT(error, "a part that starts after sample 0 does not know its variance; ask for that, or "
                             "for `layers`, when the parts are merged");
}

bool request_check(const Request *request, Error *error) {
    if (request->range.end > 0 && !check_sample_range(request, error)) {
        return false;
    }
    if (request->checkpoint_interval > 0 && !request->checkpoint) {
        return FAIL_INPUT(error, "`checkpoint-interval` needs `checkpoint=FILE`");
    }
    if (request->background.kind == BACKGROUND_SKY && request->reframing.staging.floor == FLOOR_SHADOW) {
        return fail_for_sky_behind_floor(error);
    }
    if (!sequence_check(request, error)) {
        return false;
    }
    if (request->layers.is_named[RESULT_NOISY] && !request->denoises) {
        return FAIL_INPUT(error, "the layer noisy is the picture before it is denoised, and needs `denoise`");
    }
    return !request->denoises || denoise_check(error);
}

bool request_needs_animation(const Request *request) {
    const bool has_path = sequence_plain_count(request) > 0 || request->cameras;
    return request->frame_rate > 0 || request->has_shutter || (request->frames.end > 0 && !has_path);
}

bool fail_for_lack_of_frames(const Request *request, Error *error) {
    return FAIL_INPUT(
        error, "`frame=%u` needs a `turntable` of more frames, or more `views`, since they count from 0",
        request->frame);
}
