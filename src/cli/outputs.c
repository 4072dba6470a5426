#include "cli/outputs.h"

#include "base/files.h"
#include "image/sheet.h"

#include <evenray/version.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

static const char *const extra_names[EXTRA_COUNT] = {"variance", "samples", "albedo",
                                                     "normal",   "depth",   "noisy"};

// The places in an Outputs that name a file: the images first, and the statistics last.
typedef struct {
    const char **items[COUNT_OF(((TextList *)NULL)->items) + EXTRA_COUNT + 2];
    size_t count;
    size_t image_count;
} PathFields;

static void add_field(PathFields *fields, const char **field) {
    if (*field) {
        fields->items[fields->count++] = field;
    }
}

static PathFields path_fields(Outputs *outputs) {
    PathFields fields = {0};
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        add_field(&fields, &outputs->pictures.items[index]);
    }
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        add_field(&fields, &outputs->extras[extra]);
    }
    fields.image_count = fields.count;
    add_field(&fields, &outputs->checkpoint);
    add_field(&fields, &outputs->stats);
    return fields;
}

static bool is_same_file(const char *first, const char *second) {
    struct stat first_status;
    struct stat second_status;
    if (stat(first, &first_status) != 0 || stat(second, &second_status) != 0) {
        return strcmp(first, second) == 0;
    }
    return S_ISREG(first_status.st_mode) && first_status.st_dev == second_status.st_dev &&
           first_status.st_ino == second_status.st_ino;
}

static bool has_picture(const Outputs *outputs, const char *extension) {
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        if (path_has_extension(outputs->pictures.items[index], extension)) {
            return true;
        }
    }
    return false;
}

bool outputs_check(const Outputs *outputs, Error *error) {
    Outputs copy = *outputs;
    const PathFields fields = path_fields(&copy);
    for (size_t index = 0; index < fields.count; index++) {
        const char *path = *fields.items[index];
        if (!(index < fields.image_count ? image_check_output(path, error) : output_check(path, error))) {
            return false;
        }
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (is_same_file(*fields.items[earlier], path)) {
                return FAIL_INPUT(error, "%s is named as two outputs; give each a file of its own", path);
            }
        }
    }
    return !outputs->has_layers || has_picture(outputs, ".exr") ||
           FAIL_INPUT(error, "only an EXR file holds layers; add -o FILE.exr to --layers");
}

void outputs_warn_of_idle_grade(const Outputs *outputs, Warnings *warnings) {
    if ((outputs->grade.exposure != 0 || outputs->grade.tone_map != TONE_MAP_NONE) &&
        !has_picture(outputs, ".png")) {
        warn(warnings, "idle grade",
             "--exposure and --tonemap change only PNG pictures, and none is written; `evenray convert` "
             "regrades the others");
    }
}

void outputs_warn_of_glare(const Outputs *outputs, const Image *picture, Warnings *warnings) {
    const float glaring = 4;
    const double pleasant_mean = 0.4;
    if (outputs->grade.exposure != 0 || !has_picture(outputs, ".png")) {
        return;
    }
    size_t lit_count = 0;
    size_t glaring_count = 0;
    double sum = 0;
    for (size_t index = 0; index < image_pixel_count(picture) * picture->channels; index++) {
        lit_count += picture->floats[index] > 0;
        glaring_count += picture->floats[index] > glaring;
        sum += picture->floats[index];
    }
    if (2 * glaring_count > lit_count) {
        warn(warnings, "glare", "the picture is burnt out, as with lights in real units; try --exposure %.0f",
             log2(pleasant_mean * (double)lit_count / sum));
    }
}

bool outputs_spare(const Outputs *outputs, const char *input, Error *error) {
    Outputs copy = *outputs;
    const PathFields fields = path_fields(&copy);
    for (size_t index = 0; input && index < fields.count; index++) {
        if (is_same_file(*fields.items[index], input)) {
            return FAIL_INPUT(error, "%s is an input, and would be overwritten; name another output", input);
        }
    }
    return true;
}

static char *numbered_path(const char *path, uint32_t frame, uint32_t count, Error *error) {
    static const int least_digits = 3;
    const int digits = snprintf(NULL, 0, "%u", count - 1);
    const char *dot = strrchr(path_name(path), '.');
    const int stem_length = (int)(dot ? (size_t)(dot - path) : strlen(path));
    return memory_print(error, "%.*s-%0*u%s", stem_length, path,
                        digits > least_digits ? digits : least_digits, frame, path + stem_length);
}

bool outputs_number(const Outputs *outputs, uint32_t frame, uint32_t count, NumberedOutputs *numbered,
                    Error *error) {
    *numbered = (NumberedOutputs){.outputs = *outputs};
    const PathFields fields = path_fields(&numbered->outputs);
    const size_t renamed = count == 0 ? 0 : fields.count - (outputs->stats ? 1 : 0);
    for (size_t index = 0; index < renamed; index++) {
        char *path = numbered_path(*fields.items[index], frame, count, error);
        if (!path || !ARRAY_PUSH(&numbered->paths, path, error)) {
            free(path);
            return false;
        }
        *fields.items[index] = path;
    }
    return true;
}

void numbered_outputs_free(NumberedOutputs *numbered) {
    for (size_t index = 0; index < numbered->paths.count; index++) {
        free(numbered->paths.items[index]);
    }
    free(numbered->paths.items);
}

static bool write_graded(const char *path, const Image *picture, Grade grade, Error *error) {
    if (grade.exposure == 0 && grade.tone_map == TONE_MAP_NONE) {
        return image_write(path, picture, error);
    }
    Image graded = {0};
    const bool done = image_grade(picture, grade, &graded, error) && image_write(path, &graded, error);
    image_free(&graded);
    return done;
}

static bool has_extra(const Rendering *rendering, int extra) {
    return rendering->extras[extra] && rendering->extras[extra]->floats;
}

static bool write_linear(const char *path, const Image *image, const Rendering *rendering, bool has_layers,
                         Error *error) {
    ImageLayer layers[EXTRA_COUNT];
    size_t layer_count = 0;
    for (int extra = 0; has_layers && extra < EXTRA_COUNT; extra++) {
        if (has_extra(rendering, extra)) {
            layers[layer_count++] = (ImageLayer){extra_names[extra], rendering->extras[extra]};
        }
    }
    char seed[16];
    char samples[32];
    char ceiling[48];
    snprintf(seed, sizeof seed, "%u", rendering->seed);
    snprintf(samples, sizeof samples, "%.10g", rendering->result->mean_samples);
    snprintf(ceiling, sizeof ceiling, "%g (biased)", rendering->sample_ceiling);
    const ImageAttribute attributes[] = {{"software", "evenray " EVR_VERSION},
                                         {"sampler", rendering->sampler_name},
                                         {"seed", seed},
                                         {"samples", samples},
                                         {"clamp", ceiling}};
    const size_t attribute_count = COUNT_OF(attributes) - (rendering->sample_ceiling > 0 ? 0 : 1);
    return image_write_with_extras(path, image,
                                   &(ImageExtras){layers, layer_count, attributes, attribute_count}, error);
}

// As in a normal map: the bytes run evenly from -1 to 1.
static bool picture_normals(const Image *normals, Image *picture, Error *error) {
    if (!image_create(picture, normals->width, normals->height, 3, error)) {
        return false;
    }
    for (size_t index = 0; index < 3 * image_pixel_count(normals); index++) {
        picture->floats[index] = srgb_decode(clamp_to_unit(0.5f + 0.5f * normals->floats[index]));
    }
    return true;
}

static bool write_extra(const char *path, Extra extra, const Rendering *rendering, Error *error) {
    const Image *values = rendering->extras[extra];
    if (!path_has_extension(path, ".png") || extra == EXTRA_ALBEDO) {
        return write_linear(path, values, rendering, false, error);
    }
    Image picture = {0};
    const bool done =
        (extra == EXTRA_NORMAL ? picture_normals(values, &picture, error)
                               : heatmap_create(values, 0, extra_names[extra], &picture, error)) &&
        image_write(path, &picture, error);
    image_free(&picture);
    return done;
}

bool outputs_write(const Outputs *outputs, const Rendering *rendering, Error *error) {
    Error later;
    bool done = true;
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        const char *path = outputs->pictures.items[index];
        Error *next = done ? error : &later;
        done &= path_has_extension(path, ".png")
                    ? write_graded(path, rendering->picture, outputs->grade, next)
                    : write_linear(path, rendering->picture, rendering, outputs->has_layers, next);
    }
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        if (outputs->extras[extra] && has_extra(rendering, extra)) {
            done &= write_extra(outputs->extras[extra], (Extra)extra, rendering, done ? error : &later);
        }
    }
    return done;
}

bool outputs_write_preview(const Outputs *outputs, const Image *picture, Error *error) {
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        const char *path = outputs->pictures.items[index];
        if (path_has_extension(path, ".png") && !write_graded(path, picture, outputs->grade, error)) {
            return false;
        }
    }
    return true;
}
