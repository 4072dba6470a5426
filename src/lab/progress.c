// Finished work, kept for a later run.
#include "lab/progress.h"

#include "base/files.h"
#include "lab/folders.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <zlib.h>

uint64_t identity_add(uint64_t identity, const void *data, size_t size) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const uint64_t mixed = (identity ^ crc32_z(0, data, size)) * golden_ratio + size + 1;
    return mixed ^ mixed >> 32;
}

uint64_t identity_add_text(uint64_t identity, const char *text) {
    return identity_add(identity, text, strlen(text));
}

ProgressPath progress_path(const char *folder, uint64_t identity, const char *extension) {
    ProgressPath path;
    snprintf(path.text, sizeof path.text, "%s/progress/%016" PRIx64 "%s", folder, identity, extension);
    return path;
}

bool progress_make_folder(const char *folder, Error *error) {
    return path_make_parents(progress_path(folder, 0, "").text, error);
}

bool progress_load_heat(const char *path, size_t seed_count, Heat *heat) {
    json_t *root = json_load_file(path, 0, NULL);
    json_t *runs = NULL;
    bool loaded = json_unpack(root, "{sF sF so}", "squared_of_mean", &heat->squared_of_mean, "concentration",
                              &heat->concentration, "runs", &runs) == 0;
    for (size_t seed = 0; seed < seed_count && loaded; seed++) {
        Score *run = &heat->runs[seed];
        loaded =
            json_unpack(json_array_get(runs, seed), "[FFF]", &run->error, &run->squared, &run->seconds) == 0;
    }
    json_decref(root);
    return loaded;
}

bool progress_save_heat(const char *path, size_t seed_count, const Heat *heat, Error *error) {
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    fprintf(output.stream, "{\"squared_of_mean\": %.17g, \"concentration\": %.17g, \"runs\": [",
            heat->squared_of_mean, heat->concentration);
    for (size_t seed = 0; seed < seed_count; seed++) {
        const Score *run = &heat->runs[seed];
        fprintf(output.stream, "%s[%.17g, %.17g, %.17g]", seed > 0 ? ", " : "", run->error, run->squared,
                run->seconds);
    }
    fputs("]}\n", output.stream);
    return output_commit(&output, error);
}
