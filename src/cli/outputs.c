#include "cli/outputs.h"

#include "base/files.h"
#include "base/lock.h"
#include "image/image.h"
#include "lab/folders.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

void outputs_add_options(Outputs *outputs, uint32_t use, OptionList *list) {
    option_list_add(list, (Option){"output", "FILE",
                                   "a .png or .jpg (sRGB), .exr or .pfm (linear) to write; may be repeated",
                                   parse_text_list, &outputs->pictures, 'o'});
    for (size_t index = 0; evr_layer_at(index); index++) {
        const evr_layer_info *layer = evr_layer_at(index);
        assert(index < LAYER_LIMIT);
        if (layer->file_option && (layer->uses & use)) {
            option_list_add(list, (Option){layer->file_option, "FILE", layer->help, parse_output,
                                           &outputs->layer_files[index], 0});
        }
    }
    const Option others[] = {
        {"layers", NULL, "put the variance and the other extra images into each .exr picture", parse_flag,
         &outputs->has_layers, 0},
        {"stats", "FILE", "the run's figures, as JSON; - for standard output", parse_output, &outputs->stats,
         0},
        {"quiet", NULL, "print only warnings and errors", parse_flag, &outputs->is_quiet, 'q'},
    };
    option_list_add_each(list, others, COUNT_OF(others));
}

// The places in an Outputs that name a frame's own file, with the images first.
typedef struct {
    const char **items[COUNT_OF(((TextList *)NULL)->items) + LAYER_LIMIT + 1];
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
    for (size_t index = 0; index < LAYER_LIMIT; index++) {
        add_field(&fields, &outputs->layer_files[index]);
    }
    fields.image_count = fields.count;
    add_field(&fields, &outputs->checkpoint);
    return fields;
}

const char *outputs_image_at(const Outputs *outputs, size_t index) {
    Outputs copy = *outputs;
    const PathFields fields = path_fields(&copy);
    return index < fields.image_count ? *fields.items[index] : NULL;
}

const char *outputs_stats_file(const Outputs *outputs) {
    return outputs->stats && strcmp(outputs->stats, "-") != 0 ? outputs->stats : NULL;
}

FILE *outputs_text_stream(const Outputs *outputs) {
    return outputs->stats && !outputs_stats_file(outputs) ? stderr : stdout;
}

static bool has_picture(const Outputs *outputs, const char *extension) {
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        if (path_has_extension(outputs->pictures.items[index], extension)) {
            return true;
        }
    }
    return false;
}

const char *outputs_saved_checkpoint(const Outputs *outputs) {
    return outputs->checkpoint && !file_is_read_only(outputs->checkpoint) ? outputs->checkpoint : NULL;
}

bool outputs_make_folders(const Outputs *outputs, Error *error) {
    Outputs copy = *outputs;
    const PathFields fields = path_fields(&copy);
    for (size_t index = 0; index < fields.count; index++) {
        if (!path_make_parents(*fields.items[index], error)) {
            return false;
        }
    }
    const char *stats = outputs_stats_file(outputs);
    return !stats || path_make_parents(stats, error);
}

bool outputs_check(const Outputs *outputs, Error *error) {
    Outputs copy = *outputs;
    copy.checkpoint = outputs_saved_checkpoint(outputs);
    const PathFields fields = path_fields(&copy);
    for (size_t index = 0; index < fields.count; index++) {
        const char *path = *fields.items[index];
        if (!(index < fields.image_count ? evr_image_check_path(path, error) : output_check(path, error))) {
            return false;
        }
    }
    const char *stats = outputs_stats_file(outputs);
    if ((stats && !output_check(stats, error)) ||
        (copy.checkpoint && !writer_lock_check(copy.checkpoint, error))) {
        return false;
    }
    return !outputs->has_layers || has_picture(outputs, ".exr") ||
           FAIL_INPUT(error, "only an EXR file holds layers; add -o FILE.exr to --layers");
}

const char *outputs_idle_grade(const Outputs *outputs, const evr_options *options) {
    const char *exposure = evr_options_get(options, "exposure");
    const char *tone_map = evr_options_get(options, "tonemap");
    const bool steers = evr_options_get(options, "target-error") || evr_options_get(options, "time");
    const bool grades =
        (exposure && ((strtod(exposure, NULL) != 0 && !steers) || strcasecmp(exposure, "auto") == 0)) ||
        (tone_map && strcasecmp(tone_map, "none") != 0);
    bool is_idle = grades;
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        is_idle &= !image_path_is_for_display(outputs->pictures.items[index]);
    }
    return is_idle
               ? "--exposure and --tonemap grade only PNG pictures and JPEGs, and none is written; `evenray "
                 "convert` regrades the others"
               : NULL;
}

evr_options *outputs_ask(const Outputs *outputs, const evr_options *options, Error *error) {
    char names[LAYER_LIMIT * 32];
    size_t length = (size_t)snprintf(names, sizeof names, "%s", outputs->has_layers ? "all" : "");
    for (size_t index = 0; index < LAYER_LIMIT; index++) {
        if (outputs->layer_files[index]) {
            length +=
                (size_t)snprintf(names + length, sizeof names - length, ",%s", evr_layer_at(index)->name);
        }
    }
    evr_options *copy = evr_options_copy(options, error);
    if (copy && !(evr_options_set(copy, "layers", names, error) &&
                  evr_options_set(copy, "checkpoint", outputs->checkpoint, error))) {
        evr_options_free(copy);
        return NULL;
    }
    return copy;
}

bool outputs_guard_frame(const Outputs *outputs, FileGuard *guard, Error *error) {
    Outputs copy = *outputs;
    const PathFields fields = path_fields(&copy);
    for (size_t index = 0; index < fields.count; index++) {
        if (!guard_output(guard, *fields.items[index], error)) {
            return false;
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
    const size_t renamed = count == 0 ? 0 : fields.count;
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

bool outputs_write(const Outputs *outputs, const evr_result *result, const evr_options *options,
                   Error *error) {
    // A layer that has a file of its own does not go into the pictures for that.
    evr_options *saving = evr_options_copy(options, error);
    if (!saving || !evr_options_set(saving, "layers", outputs->has_layers ? "all" : NULL, error)) {
        evr_options_free(saving);
        return false;
    }
    bool done = true;
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        const char *path = outputs->pictures.items[index];
        done &= evr_result_save(result, NULL, path, saving, done ? error : NULL);
        if (image_path_is_for_display(path) && !evr_options_get(saving, "exposure")) {
            evr_options_set(saving, "exposure", "0", NULL); // or the next would bring the same advice
        }
    }
    for (size_t index = 0; index < LAYER_LIMIT; index++) {
        const char *path = outputs->layer_files[index];
        if (path && evr_result_image(result, evr_layer_at(index)->name)) {
            done &= evr_result_save(result, evr_layer_at(index)->name, path, saving, done ? error : NULL);
        }
    }
    evr_options_free(saving);
    return done;
}

bool outputs_write_preview(const Outputs *outputs, const evr_image *picture, const evr_options *options,
                           Error *error) {
    for (size_t index = 0; index < outputs->pictures.count; index++) {
        const char *path = outputs->pictures.items[index];
        if (image_path_is_for_display(path) && !evr_image_save(picture, path, options, error)) {
            return false;
        }
    }
    return true;
}
