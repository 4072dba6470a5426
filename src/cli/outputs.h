// The files that `render` and `merge` write.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "base/guard.h"
#include "base/memory.h"
#include "cli/options.h"

#include <stdio.h>

enum {
    LAYER_LIMIT = 32
};

typedef struct {
    TextList pictures;
    const char *layer_files[LAYER_LIMIT]; // for each of evr_layer_at(), a file of its own or NULL
    bool has_layers;                      // whether each EXR picture gets all the layers
    const char *stats;
    const char *checkpoint; // which the library writes
    bool is_quiet;
} Outputs;

// `use` is EVR_FOR_RENDER or EVR_FOR_MERGE.
void outputs_add_options(Outputs *outputs, uint32_t use, OptionList *list);

// NULL also for a read-only one, which a render resumes and leaves as it is.
const char *outputs_saved_checkpoint(const Outputs *outputs);

// Makes those that are missing on the way to each file.
bool outputs_make_folders(const Outputs *outputs, Error *error);

// Whether each file could be written.
bool outputs_check(const Outputs *outputs, Error *error);

// Tells the guard of each file but the statistics, which several frames share.
bool outputs_guard_frame(const Outputs *outputs, FileGuard *guard, Error *error);

// The pictures and then the layers' files, from index 0 until it gives NULL.
const char *outputs_image_at(const Outputs *outputs, size_t index);

// The file that the statistics go to; NULL if there are none, or they go to standard output.
const char *outputs_stats_file(const Outputs *outputs);

// Where lines for people go: to standard error if the statistics take standard output.
FILE *outputs_text_stream(const Outputs *outputs);

// A warning if the options grade pictures, and none of these is graded; else NULL.
const char *outputs_idle_grade(const Outputs *outputs, const evr_options *options);

// A copy of the options that asks for the layers and the checkpoint of these outputs.
evr_options *outputs_ask(const Outputs *outputs, const evr_options *options, Error *error);

// The outputs of one frame of several, with its number before each extension.
typedef struct {
    Outputs outputs;
    ARRAY(char *) paths;
} NumberedOutputs;

// Free them also after a failure. With a `count` of 0 the names stay as they are.
bool outputs_number(const Outputs *outputs, uint32_t frame, uint32_t count, NumberedOutputs *numbered,
                    Error *error);
void numbered_outputs_free(NumberedOutputs *numbered);

// Writes the pictures and the layers. After a failure it still writes the rest; the error is the first.
bool outputs_write(const Outputs *outputs, const evr_result *result, const evr_options *options,
                   Error *error);

// Writes only the PNG and JPEG pictures.
bool outputs_write_preview(const Outputs *outputs, const evr_image *picture, const evr_options *options,
                           Error *error);

#endif
