// A file is one or more segments: a header, a description and a name for each grid, and then the grids.
#include "import/nanovdb/nanovdb.h"

#include "import/nanovdb/tree.h"
#include "scene/matrix.h"

#include <libdeflate.h>

enum {
    MAJOR_VERSION = 32,
    MAJOR_VERSION_SHIFT = 21,
    CODEC_NONE = 0,
    CODEC_ZIP = 1,
    TYPE_FLOAT = 1,
    CLASS_UNKNOWN = 0,
    CLASS_FOG = 2,
    DEFLATE_GROWTH_LIMIT = 1032, // no stream can pass it
};

typedef struct {
    char magic[8];
    uint32_t version;
    uint16_t grid_count;
    uint16_t codec;
} SegmentHeader;

typedef struct {
    uint64_t size, stored_size;
    uint64_t unused[2];
    uint32_t type, class;
    unsigned char bounds[96];
    uint32_t name_size;
    unsigned char counts[36];
} Description;

_Static_assert(sizeof(SegmentHeader) == 16 && sizeof(Description) == 176, "as they lie in a file");

// Where a grid is; `data` is NULL if the file has none of that name.
typedef struct {
    Description description;
    uint16_t codec;
    const unsigned char *data;
} StoredGrid;

static bool skip(const Bytes *file, size_t *place, uint64_t size, Error *error) {
    if (size > file->size - *place) {
        return FAIL_INPUT(error, "it is cut short; fetch or write it again");
    }
    *place += size;
    return true;
}

static bool take(const Bytes *file, size_t *place, void *item, size_t size, Error *error) {
    return skip(file, place, size, error) && memcpy(item, file->data + *place - size, size);
}

static bool take_header(const Bytes *file, size_t *place, SegmentHeader *header, Error *error) {
    if (file->size - *place < sizeof *header ||
        memcmp(file->data + *place, "NanoVDB", strlen("NanoVDB")) != 0) {
        return FAIL_INPUT(error, "it is not a NanoVDB file; nanovdb_convert makes one from a .vdb");
    }
    if (!take(file, place, header, sizeof *header, error)) {
        return false;
    }
    return header->version >> MAJOR_VERSION_SHIFT == MAJOR_VERSION ||
           FAIL_INPUT(error, "it has version %u of the format, and only %d is read; convert it again",
                      header->version >> MAJOR_VERSION_SHIFT, MAJOR_VERSION);
}

static bool search_segment(const Bytes *file, size_t *place, const char *name, StoredGrid *found,
                           Error *error) {
    SegmentHeader header;
    if (!take_header(file, place, &header, error)) {
        return false;
    }
    size_t stored_size = 0;
    size_t offset = SIZE_MAX; // of the one with that name, among the segment's grids
    for (uint32_t number = 0; number < header.grid_count; number++) {
        Description description;
        if (!take(file, place, &description, sizeof description, error) ||
            !skip(file, place, description.name_size, error)) {
            return false;
        }
        if (description.name_size == strlen(name) + 1 &&
            memcmp(file->data + *place - description.name_size, name, strlen(name)) == 0) {
            *found = (StoredGrid){.description = description, .codec = header.codec};
            offset = stored_size;
        }
        if (!skip(file, &stored_size, description.stored_size, error)) {
            return false;
        }
    }
    if (!skip(file, place, stored_size, error)) {
        return false;
    }
    found->data = offset != SIZE_MAX ? file->data + *place - stored_size + offset : NULL;
    return true;
}

static bool find_grid(const Bytes *file, const char *name, StoredGrid *found, Error *error) {
    size_t place = 0;
    *found = (StoredGrid){0};
    do {
        if (!search_segment(file, &place, name, found, error)) {
            return false;
        }
    } while (!found->data && place < file->size);
    return true;
}

static bool check_grid(const StoredGrid *stored, Error *error) {
    const Description *description = &stored->description;
    if (description->type != TYPE_FLOAT ||
        (description->class != CLASS_FOG && description->class != CLASS_UNKNOWN)) {
        return FAIL_INPUT(error, "it is not a fog volume of plain floats; convert it to one");
    }
    if (stored->codec > CODEC_ZIP) {
        return FAIL_INPUT(error, "it is packed with Blosc; write it with no codec, or with ZIP");
    }
    const bool fits = stored->codec == CODEC_NONE
                          ? description->size == description->stored_size
                          : description->stored_size > sizeof(uint64_t) &&
                                description->size / DEFLATE_GROWTH_LIMIT <= description->stored_size;
    return fits || FAIL_INPUT(error, "its two sizes do not agree; the file is damaged");
}

// A packed grid is the length of a zlib stream, and that stream.
static bool inflate_grid(const StoredGrid *stored, Bytes *grid, Error *error) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) {
        return FAIL_SYSTEM(error, "out of memory while unpacking it");
    }
    const enum libdeflate_result result = libdeflate_zlib_decompress(
        inflater, stored->data + sizeof(uint64_t), stored->description.stored_size - sizeof(uint64_t),
        grid->data, grid->size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS || FAIL_INPUT(error, "it does not unpack; the file is damaged");
}

static bool add_grid(Scene *scene, const StoredGrid *stored, const char *name, Box *all, Error *error) {
    Bytes grid = {.size = stored->description.size};
    Box bounds;
    const bool is_added = check_grid(stored, error) && (grid.data = memory_allocate(grid.size, 1, error)) &&
                          (stored->codec == CODEC_NONE ? memcpy(grid.data, stored->data, grid.size) != NULL
                                                       : inflate_grid(stored, &grid, error)) &&
                          nanovdb_add_grid(scene, &grid, &bounds, error);
    free(grid.data);
    if (is_added) {
        *all = box_union(*all, bounds);
    } else {
        error_prepend(error, "the grid \"%s\": ", name);
    }
    return is_added;
}

// As in pbrt, the medium ends where its grids' active voxels do.
static void fit_cube(Scene *scene, Box bounds, Medium *medium, Transform *box) {
    *box = transform_identity();
    if (!box_is_empty(bounds)) {
        *box = transform_scaling(subtract(bounds.high, bounds.low));
        box->origin = bounds.low;
    }
    SparseGrid *grids = scene->sparse_grids.items + medium->first_grid;
    for (uint32_t index = 0; index < medium->grid_count; index++) {
        grids[index].from_cube = transform_compose(&grids[index].from_cube, box);
    }
    const Vec3 axes[] = {grids->from_cube.x, grids->from_cube.y, grids->from_cube.z};
    for (int axis = 0; axis < 3; axis++) {
        medium->size[axis] = (uint32_t)clamp(length(axes[axis]), 1, 1 << 24);
    }
}

bool nanovdb_fill_medium(Scene *scene, const Bytes *file, const char *path, NanoVdbNames names,
                         Medium *medium, Transform *box, Error *error) {
    StoredGrid density;
    StoredGrid temperature;
    Box bounds = box_empty();
    medium->first_grid = (uint32_t)scene->sparse_grids.count;
    const bool is_read =
        find_grid(file, names.density, &density, error) &&
        find_grid(file, names.temperature, &temperature, error) &&
        (density.data ||
         FAIL_INPUT(error, "it has no grid \"%s\"; give the density's name as \"string gridname\"",
                    names.density)) &&
        add_grid(scene, &density, names.density, &bounds, error) &&
        (!temperature.data || add_grid(scene, &temperature, names.temperature, &bounds, error));
    if (!is_read) {
        error_prepend(error, "cannot read %s: ", path);
        return false;
    }
    medium->grid_count = (uint32_t)scene->sparse_grids.count - medium->first_grid;
    fit_cube(scene, bounds, medium, box);
    return true;
}
