// Where an entrant's samples come from.
#include "lab/point_source.h"

#include "base/files.h"
#include "base/spelling.h"
#include "kernels/math/random.h"
#include "lab/point_file.h"
#include "lab/progress.h"
#include "sampler/catalog.h"

#include <dlfcn.h>
#include <evenray/user_sampler.h>
#include <stdio.h>
#include <string.h>

// One of the three kinds is set.
struct PointSource {
    const NamedSampler *ours;

    void *library;
    __typeof__(evr_user_sample) *function;

    PointSet points;
    Scramble scramble;
};

bool parse_scramble(const char *text, void *scramble, Error *error) {
    static const char *const names[] = {[SCRAMBLE_OWEN] = "owen", [SCRAMBLE_SHIFT] = "shift"};
    const int found = spelling_find(text, names, COUNT_OF(names));
    if (found < 0) {
        return FAIL_INPUT(error, "expected owen or shift");
    }
    *(Scramble *)scramble = (Scramble)found;
    return true;
}

static bool open_library(const char *path, PointSource *source, Error *error) {
    // Without a slash, dlopen() would search the system's folders and not this one.
    char local_path[PATH_MAX + 2];
    snprintf(local_path, sizeof local_path, "%s%s", strchr(path, '/') ? "" : "./", path);
    source->library = dlopen(local_path, RTLD_NOW | RTLD_LOCAL);
    if (!source->library) {
        return FAIL_INPUT(error, "cannot load %s", dlerror());
    }
    *(void **)&source->function = dlsym(source->library, "evr_user_sample");
    return source->function ||
           FAIL_INPUT(error, "%s does not define evr_user_sample; see evenray/user_sampler.h", path);
}

static bool open_file(const char *path, Entrant *entrant, Error *error) {
    Bytes bytes;
    if (!file_read(path, &bytes, error)) {
        return false;
    }
    PointSource *source = entrant->source;
    entrant->identity = identity_add(source->scramble, bytes.data, bytes.size);
    const bool is_library = bytes.size >= 4 && memcmp(bytes.data, "\177ELF", 4) == 0;
    const bool opened = is_library ? open_library(path, source, error)
                                   : points_decode(bytes.data, bytes.size, path, &source->points, error);
    free(bytes.data);
    return opened;
}

static bool open_ours(const char *name, Entrant *entrant, Error *error) {
    const NamedSampler *ours = sampler_find(name, error);
    if (!ours) {
        return false;
    }
    entrant->source->ours = ours;
    entrant->identity = identity_add_text(0, ours->name);
    entrant->is_timed = true;
    return sampler_load_tables(&(SamplerSetup){.kind = ours->kind}, error);
}

// Entrants of one name get a number after it, and seeds that the earlier ones did not have.
static bool name_and_seed(Experiment *experiment, const char *name, uint32_t first_seed, uint32_t seed_count,
                          Error *error) {
    Entrant *entrant = &experiment->entrants[experiment->entrant_count - 1];
    snprintf(entrant->name, NAME_SIZE, "%.100s", name);
    uint32_t namesakes = 0;
    for (const Entrant *earlier = experiment->entrants; earlier < entrant; earlier++) {
        if (strcmp(earlier->name, entrant->name) == 0) {
            snprintf(entrant->name, NAME_SIZE, "%.100s#%u", name, ++namesakes + 1);
        }
    }
    if ((uint64_t)first_seed + (namesakes + 1) * seed_count > REFERENCE_SEED) {
        return FAIL_INPUT(error, "the seeds must stay below %d, which is the reference's", REFERENCE_SEED);
    }
    for (; entrant->seed_count < seed_count; entrant->seed_count++) {
        entrant->seeds[entrant->seed_count] = first_seed + namesakes * seed_count + entrant->seed_count;
    }
    return true;
}

static bool enter_one(Experiment *experiment, const char *name, const Entry *entry, Error *error) {
    if (experiment->entrant_count == ENTRANT_LIMIT) {
        return FAIL_INPUT(error, "the limit is %d samplers in a race", ENTRANT_LIMIT);
    }
    Entrant *entrant = &experiment->entrants[experiment->entrant_count++];
    entrant->source = memory_allocate(1, sizeof *entrant->source, error);
    if (!entrant->source) {
        return false;
    }
    entrant->source->scramble = entry->scramble;
    const bool opened =
        strpbrk(name, "./") ? open_file(name, entrant, error) : open_ours(name, entrant, error);
    const char *our_name = point_source_our_name(entrant->source);
    return opened && name_and_seed(experiment, our_name ? our_name : path_name(name), entry->first_seed,
                                   entry->seed_count, error);
}

bool experiment_enter(Experiment *experiment, const Entry *entry, Error *error) {
    const char *names = entry->names;
    for (names += strspn(names, ", "); *names; names += strspn(names, ", ")) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(names, ","), names);
        if (!enter_one(experiment, name, entry, error)) {
            return false;
        }
        names += strcspn(names, ",");
    }
    return experiment->entrant_count > 0 || FAIL_INPUT(error, "--samplers names no sampler");
}

void point_source_close(PointSource *source) {
    if (source) {
        if (source->library) {
            dlclose(source->library);
        }
        free(source->points.values.items);
        free(source);
    }
}

const char *point_source_our_name(const PointSource *source) {
    return source->ours ? source->ours->name : NULL;
}

uint32_t point_source_capacity(const PointSource *source) {
    const size_t count = source->points.dimensions > 0 ? point_set_count(&source->points) : UINT32_MAX;
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

bool point_stream_start(PointStream *stream, Error *error) {
    const NamedSampler *ours = stream->source->ours;
    stream->setup = (SamplerSetup){
        .kind = ours ? ours->kind : SAMPLER_TABLE, .seed = stream->seed, .sample_count = stream->count};
    return sampler_load_tables(&stream->setup, error);
}

// A Feistel network on the least even number of bits that holds `count`, applied until it lands below that.
static uint32_t shuffled_row(uint32_t row, uint32_t count, uint32_t key) {
    int half_bits = 1;
    while ((uint64_t)1 << 2 * half_bits < count) {
        half_bits++;
    }
    const uint32_t mask = (1U << half_bits) - 1;
    do {
        for (uint32_t round = 0; round < 4; round++) {
            const uint32_t low = row & mask;
            row = low << half_bits | ((row >> half_bits ^ hash_pair(key + round, low)) & mask);
        }
    } while (row >= count);
    return row;
}

// The columns are used again and again, in whole pairs. After the first use each takes the rows in its own
// order.
static float file_value(const PointStream *stream, uint32_t pixel_key, uint32_t index, uint32_t dimension) {
    const PointSet *points = &stream->source->points;
    const uint32_t width = points->dimensions + points->dimensions % 2;
    const bool is_filler = dimension % width == points->dimensions;
    const uint32_t column = is_filler ? 0 : dimension % width;
    const uint32_t first_of_use = dimension - column;
    const size_t row =
        first_of_use == 0 ? index : shuffled_row(index, stream->count, hash_pair(~pixel_key, first_of_use));
    const uint32_t value = points->values.items[row * points->dimensions + column];
    const uint32_t key = hash_pair(pixel_key, dimension);
    if (stream->source->scramble == SCRAMBLE_SHIFT) {
        return unit_float(value + key);
    }
    return unit_float(evr_detail_reverse(evr_detail_scramble(evr_detail_reverse(value), key)));
}

static bool draw_from_library(const PointStream *stream, uint32_t x, uint32_t y, uint32_t index,
                              uint32_t dimensions, float *values, Error *error) {
    for (uint32_t dimension = 0; dimension < dimensions; dimension++) {
        const float value = stream->source->function(stream->seed, x, y, index, stream->count, dimension);
        if (!(value >= 0 && value <= 1)) {
            return FAIL_INPUT(error,
                              "evr_user_sample(%u, %u, %u, %u, %u, %u) gave %g, which is outside [0, 1)",
                              stream->seed, x, y, index, stream->count, dimension, value);
        }
        values[dimension] = value < 1 ? value : unit_float(UINT32_MAX); // rounding to float easily gives 1
    }
    return true;
}

bool point_stream_draw(const PointStream *stream, uint32_t x, uint32_t y, uint32_t index, uint32_t dimensions,
                       float *values, Error *error) {
    if (stream->source->function) {
        return draw_from_library(stream, x, y, index, dimensions, values, error);
    }
    if (stream->source->points.dimensions > 0) {
        const uint32_t pixel_key = hash_pair(hash_pair(hash_bits(stream->seed), x), y);
        for (uint32_t dimension = 0; dimension < dimensions; dimension++) {
            values[dimension] = file_value(stream, pixel_key, index, dimension);
        }
        return true;
    }
    const PathSampler sampler = path_sampler_make(&stream->setup, x, y, index);
    for (uint32_t dimension = 0; dimension < dimensions; dimension += 2) {
        const Vec2 pair = path_sample_pair(&stream->setup, &sampler, dimension);
        values[dimension] = pair.x;
        values[dimension + 1] = pair.y;
    }
    return true;
}
