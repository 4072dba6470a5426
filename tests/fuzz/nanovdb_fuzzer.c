// Fuzzes the NanoVDB reader, and then the majorants and the look-ups of what it has read.
//
// The least tree takes 300 KB, almost all zeros, and zlib's checksum would stop any change to a packed one.
// So in an input, the byte RUN_MARK and the one after it stand for that many times RUN_UNIT zeros.
#include "tests/fuzz/fuzzing.h"

#include "compile/compile.h"
#include "import/nanovdb/nanovdb.h"
#include "kernels/medium/sparse.h"

enum {
    RUN_MARK = 0xa5, // with a count of 0, it stands for itself
    RUN_UNIT = 64,
    LARGEST_FILE = 1 << 20,
};

static Bytes expand(const uint8_t *data, size_t size) {
    static unsigned char room[LARGEST_FILE + UINT8_MAX * RUN_UNIT];
    size_t used = 0;
    for (size_t index = 0; index < size && used < LARGEST_FILE; index++) {
        room[used] = data[index];
        const size_t zeros =
            data[index] == RUN_MARK && index + 1 < size ? data[++index] * (size_t)RUN_UNIT : 0;
        memset(room + used, 0, zeros);
        used += zeros > 0 ? zeros : 1;
    }
    // In a block of its own size, where the sanitizer sees reads past its end.
    const Bytes file = {calloc(used + 1, 1), used};
    if (!file.data) {
        abort();
    }
    memcpy(file.data, room, used);
    return file;
}

static void look_up(const Scene *scene) {
    CompiledScene compiled = {.scene = scene};
    Error error = {0};
    fuzz_require(compile_media(&compiled, &error));
    const Vec3 points[] = {{0, 0, 0}, {0.3F, 0.5F, 0.7F}, {1, 1, 1}};
    for (size_t index = 0; index < COUNT_OF(points); index++) {
        const MediumCell cell =
            sparse_cell(&compiled.tables, scene->media.items, points[index], BAND_OF_RGB, true);
        fuzz_require(is_finite(cell.scattering) && is_finite(cell.emission));
    }
    compiled_free(&compiled);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Bytes file = expand(data, size);
    Scene scene = scene_empty();
    Medium medium = {.scattering = splat(1), .temperature_scale = 1};
    Transform box;
    Error error = {0};
    const bool is_read =
        nanovdb_fill_medium(&scene, &file, "a.nvdb", (NanoVdbNames){"density", "temperature"}, &medium, &box,
                            &error) &&
        ARRAY_PUSH(&scene.media, medium, &error);
    fuzz_check_outcome(is_read, &error);
    if (is_read) {
        look_up(&scene);
    }
    scene_free(&scene);
    free(file.data);
    return 0;
}
