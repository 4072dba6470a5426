// The files that `render` and `merge` write.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/options.h"
#include "image/color.h"
#include "render/render.h"

// The images that go with a picture.
typedef enum {
    EXTRA_VARIANCE,
    EXTRA_SAMPLE_COUNT,
    EXTRA_ALBEDO,
    EXTRA_NORMAL,
    EXTRA_DEPTH,
    EXTRA_NOISY, // the picture before it was denoised
    EXTRA_COUNT,
} Extra;

typedef struct {
    TextList pictures;
    const char *extras[EXTRA_COUNT]; // each one's own file, or NULL
    bool has_layers;                 // whether each EXR picture gets all the extras
    Grade grade;                     // of PNG pictures
    const char *stats;
    const char *checkpoint;
    bool is_quiet;
} Outputs;

// clang-format off
#define OUTPUT_OPTIONS(outputs)                                                                              \
    {"output", "FILE", "a .png (sRGB), .exr or .pfm (linear) to write; may be repeated", parse_text_list,    \
     &(outputs)->pictures, 'o'},                                                                             \
    {"exposure", "STOPS", "brighten PNG pictures, or darken them if below 0", parse_number,                  \
     &(outputs)->grade.exposure, 0},                                                                         \
    {"tonemap", "NAME", "for PNG pictures: " TONE_MAP_NAMES, parse_tone_map, &(outputs)->grade.tone_map, 0}, \
    {"variance", "FILE", "each pixel's estimated variance; a .png is in false colour", parse_text,           \
     &(outputs)->extras[EXTRA_VARIANCE], 0},                                                                 \
    {"sample-count", "FILE", "each pixel's samples; a .png is in false colour", parse_text,                  \
     &(outputs)->extras[EXTRA_SAMPLE_COUNT], 0},                                                             \
    {"layers", NULL, "put the variance and the other extra images into each .exr picture", parse_flag,       \
     &(outputs)->has_layers, 0},                                                                             \
    {"stats", "FILE", "the run's figures, as JSON", parse_text, &(outputs)->stats, 0},                       \
    {"quiet", NULL, "print only warnings and errors", parse_flag, &(outputs)->is_quiet, 'q'}
// clang-format on

static inline bool outputs_want(const Outputs *outputs, Extra extra) {
    return outputs->has_layers || outputs->extras[extra];
}

// Whether each file could be written, and no two are the same.
bool outputs_check(const Outputs *outputs, Error *error);

void outputs_warn_of_idle_grade(const Outputs *outputs, Warnings *warnings);

// If most of what is lit would be far past white in a PNG.
void outputs_warn_of_glare(const Outputs *outputs, const Image *picture, Warnings *warnings);

// Fails if writing the outputs would destroy this file, which may be NULL.
bool outputs_spare(const Outputs *outputs, const char *input, Error *error);

// The outputs of one frame of several, with its number before each extension.
typedef struct {
    Outputs outputs;
    ARRAY(char *) paths;
} NumberedOutputs;

// Free them also after a failure. With a `count` of 0 the names stay as they are.
bool outputs_number(const Outputs *outputs, uint32_t frame, uint32_t count, NumberedOutputs *numbered,
                    Error *error);
void numbered_outputs_free(NumberedOutputs *numbered);

// It borrows all that it points to.
typedef struct {
    const Image *picture;
    const Image *extras[EXTRA_COUNT]; // NULL, or without pixels, where there is none
    const char *sampler_name;
    uint32_t seed;
    float sample_ceiling;
    const RenderResult *result;
} Rendering;

// Writes the pictures and the extras. After a failure it still writes the rest; the error is the first.
bool outputs_write(const Outputs *outputs, const Rendering *rendering, Error *error);

// Writes only the PNG pictures.
bool outputs_write_preview(const Outputs *outputs, const Image *picture, Error *error);

#endif
