// Volumes that the NanoVDB library writes: their values, their majorants, and damaged files.
#include "compile/compile.h"
#include "import/nanovdb/nanovdb.h"
#include "kernels/medium/sparse.h"
#include "tests/nanovdb/writer.h"
#include "tests/support/pbrt_text.h"

#define MEDIUM "WorldBegin MakeNamedMedium \"m\" \"string type\" \"nanovdb\" \"string filename\" \"a.nvdb\" "

static bool all_within(int i, int j, int k, int low, int high) {
    return i >= low && j >= low && k >= low && i <= high && j <= high && k <= high;
}

// Unlike along each axis, with holes.
static float speckles(int i, int j, int k) {
    return (float)((uint32_t)(i + 3 * j + 7 * k) % 11);
}

// The library makes one tile of the even block, and another of the even brick.
static float tiles_among_speckles(int i, int j, int k) {
    if (all_within(i, j, k, 0, BLOCK_SIDE - 1)) {
        return 12;
    }
    return all_within(i, j, k, -8, -1) ? 20 : speckles(i, j, k) * (float)(i < 4 || j % 32 < 16);
}

static float ramp(int i, int j, int k) {
    return (float)(1000 + 40 * i + 5 * j + k);
}

static float nothing(int i, int j, int k) {
    (void)i, (void)j, (void)k;
    return 0;
}

static const GridRecipe SMALL = {"density", speckles, 1, 6};
static const GridRecipe LARGE = {"density", tiles_among_speckles, -11, BLOCK_SIDE + 2};

static Path write_grids(void **state, const GridRecipe *recipes, size_t count, bool is_zipped) {
    const Path path = scratch_path(state, "a.nvdb");
    if (!write_nanovdb(path.text, recipes, count, is_zipped)) {
        skip();
    }
    return path;
}

static double interpolated(const GridRecipe *recipe, Vec3 voxel) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int i = (int)floorf(voxel.x) + (corner & 1);
        const int j = (int)floorf(voxel.y) + (corner >> 1 & 1);
        const int k = (int)floorf(voxel.z) + (corner >> 2);
        const Vec3 nearness = subtract(splat(1), absolute(subtract(voxel, make_vec3(i, j, k))));
        if (all_within(i, j, k, recipe->low, recipe->high)) {
            sum += nearness.x * nearness.y * nearness.z * recipe->value(i, j, k);
        }
    }
    return sum;
}

static Vec3 voxel_in_cube(const Medium *medium, Vec3 voxel) {
    return transform_point(&medium->from_world, make_vec3(1 + voxel.y / 2, 2 + voxel.z / 4, 3 + 2 * voxel.x));
}

// From two voxels before the grid to two beyond it. Half of them lie near its first corner.
static Vec3 random_voxel(const GridRecipe *recipe, uint64_t *seed) {
    const float x = random_float(seed);
    const float y = random_float(seed);
    const float z = random_float(seed);
    const float side = random_float(seed) < 0.5F ? 16 : (float)(recipe->high - recipe->low + 4);
    return add_scaled(splat((float)recipe->low - 2), make_vec3(x, y, z), side);
}

static CompiledScene compiled_media(const Scene *scene) {
    CompiledScene compiled = {.scene = scene};
    Error error;
    assert_succeeds(compile_media(&compiled, &error), error);
    return compiled;
}

static void assert_grid_follows(const Scene *scene, uint32_t grid, const GridRecipe *recipe,
                                double tolerance) {
    CompiledScene compiled = compiled_media(scene);
    const MediumTables *tables = &compiled.tables.media;
    uint64_t seed = 1;
    for (int number = 0; number < 20000; number++) {
        const Vec3 voxel = random_voxel(recipe, &seed);
        assert_near(sparse_value(tables, &tables->sparse_grids[grid], voxel_in_cube(tables->media, voxel)),
                    interpolated(recipe, voxel), tolerance);
    }
    compiled_free(&compiled);
}

static void voxels_and_tiles_are_read_where_the_library_put_them(void **state) {
    for (int is_zipped = 0; is_zipped < 2; is_zipped++) {
        write_grids(state, &LARGE, 1, is_zipped);
        Scene scene = import_text(state, MEDIUM);
        assert_grid_follows(&scene, 0, &LARGE, 0.005);
        assert_true(scene.voxels.count < (size_t)BLOCK_BRICKS * BRICK_VOXELS);
        scene_free(&scene);
    }
}

static void the_medium_ends_where_its_active_voxels_do(void **state) {
    write_grids(state, &SMALL, 1, false);
    Scene scene = import_text(state, MEDIUM);
    assert_vector(voxel_in_cube(scene.media.items, splat((float)SMALL.low)), 0, 0, 0, 1e-5);
    assert_vector(voxel_in_cube(scene.media.items, splat((float)SMALL.high + 1)), 1, 1, 1, 1e-5);
    scene_free(&scene);
}

static float majorant_at(const MediumTables *tables, Vec3 point) {
    uint32_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const uint32_t size = tables->majorant_grids->size[axis];
        index = index * size + (uint32_t)(component(point, axis) * (float)size);
    }
    return tables->majorants[index];
}

static void majorants_bound_the_extinction_and_follow_it(void **state) {
    write_grids(state, &LARGE, 1, false);
    Scene scene = import_text(state, MEDIUM "\"rgb sigma_a\" [1 0 0] \"rgb sigma_s\" [2 1 0]");
    CompiledScene compiled = compiled_media(&scene);
    const MediumTables *tables = &compiled.tables.media;
    uint64_t seed = 1;
    for (int number = 0; number < 50000; number++) {
        const Vec3 voxel = random_voxel(&LARGE, &seed);
        const Vec3 point = voxel_in_cube(tables->media, voxel);
        if (largest_component(absolute(subtract(point, splat(0.5F)))) < 0.4999F) {
            assert_true(majorant_at(tables, point) >= 3 * interpolated(&LARGE, voxel) - 0.01);
        }
    }
    assert_near(majorant_at(tables, splat(0.5F)), 3 * 12, 1e-4);
    compiled_free(&compiled);
    scene_free(&scene);
}

static void grids_are_chosen_by_their_names(void **state) {
    const GridRecipe recipes[] = {{"heat", ramp, -3, 9}, SMALL, {"soot", speckles, -9, 2}};
    write_grids(state, recipes, COUNT_OF(recipes), true);
    Scene scene =
        import_text(state, MEDIUM "\"string gridname\" \"soot\" \"string temperaturename\" \"heat\"");
    assert_int_equal(scene.sparse_grids.count, 2);
    assert_grid_follows(&scene, 0, &recipes[2], 0.005);
    assert_grid_follows(&scene, 1, &recipes[0], 0.1);
    scene_free(&scene);

    scene = import_with_warning(state, MEDIUM "\"string temperaturename\" \"flame\"", "does not glow");
    assert_true(is_zero(scene.media.items->emission));
    scene_free(&scene);
    assert_import_refused(scratch_write(state, "scene.pbrt", MEDIUM "\"string gridname\" \"smoke\"").text,
                          "it has no grid \"smoke\"");
}

// As the first frame of a simulation may be.
static void a_grid_without_voxels_is_a_vacuum(void **state) {
    const GridRecipe empty = {"density", nothing, 0, 3};
    write_grids(state, &empty, 1, false);
    Scene scene = import_text(state, MEDIUM);
    assert_grid_follows(&scene, 0, &empty, 0);
    scene_free(&scene);
}

// In a file of one grid that is called "density", in bytes.
enum {
    AT_VERSION = 8,
    AT_CODEC = 14,
    AT_SIZE = 16,
    AT_TYPE = AT_SIZE + 32,
    AT_CLASS = AT_TYPE + 4,
    AT_NAME_SIZE = AT_CLASS + 100,
    AT_GRID = AT_SIZE + 176 + sizeof "density",
    AT_TRANSLATION = AT_GRID + 368,
    AT_WORLD_BOUNDS = AT_GRID + 560,
    AT_ROOT_OFFSET = AT_GRID + 696,
    AT_ROOT = AT_GRID + 736,
    AT_TILE_COUNT = AT_ROOT + 24,
    AT_BACKGROUND = AT_ROOT + 28,
    AT_CHILD_OFFSET = AT_ROOT + 72,
};

#define NAN_BITS 0x7fffffff

static Bytes small_file(void **state, bool is_zipped) {
    Bytes file;
    Error error;
    assert_succeeds(file_read(write_grids(state, &SMALL, 1, is_zipped).text, &file, &error), error);
    return file;
}

static void assert_refused(Bytes file, const char *words) {
    Scene scene = scene_empty();
    Medium medium = {0};
    Transform box;
    Error error = {0};
    const NanoVdbNames names = {"density", "temperature"};
    const bool is_read = nanovdb_fill_medium(&scene, &file, "a.nvdb", names, &medium, &box, &error);
    scene_free(&scene);
    assert_contains(is_read ? "no error" : error.message, words);
    assert_contains(error.message, "cannot read a.nvdb");
    assert_int_equal(error.kind, ERROR_INPUT);
}

static void assert_damage_named(Bytes file, size_t place, uint32_t damage, const char *words) {
    uint32_t original;
    memcpy(&original, file.data + place, sizeof original);
    memcpy(file.data + place, &damage, sizeof damage);
    assert_refused(file, words);
    memcpy(file.data + place, &original, sizeof original);
}

static void each_kind_of_damage_is_named(void **state) {
    const Bytes file = small_file(state, false);
    const struct {
        size_t place;
        uint32_t damage;
        const char *words;
    } cases[] = {
        {0, 0x56444220, "nanovdb_convert"},
        {AT_VERSION, 29 << 21, "version 29"},
        {AT_CODEC, 2, "Blosc"},
        {AT_SIZE, 64, "two sizes do not agree"},
        {AT_TYPE, 2, "plain floats"},
        {AT_CLASS, 1, "not a fog volume"},
        {AT_NAME_SIZE, UINT32_MAX, "cut short"},
        {AT_TRANSLATION, NAN_BITS, "its transform or its bounds"},
        {AT_WORLD_BOUNDS + 4, NAN_BITS, "its transform or its bounds"},
        {AT_ROOT_OFFSET, 1 << 30, "points outside itself"},
        {AT_ROOT_OFFSET, 65, "points outside itself"},
        {AT_ROOT, (uint32_t)INT32_MIN, "spread past the limit"},
        {AT_TILE_COUNT, 1025, "1025 tiles"},
        {AT_BACKGROUND, NAN_BITS, "not finite"},
        {AT_CHILD_OFFSET, 1 << 16, "points outside itself"},
        {file.size - sizeof(float), NAN_BITS, "a voxel's value is not finite"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_damage_named(file, cases[index].place, cases[index].damage, cases[index].words);
    }
    free(file.data);
}

static void damage_to_a_packed_grid_is_named(void **state) {
    const Bytes file = small_file(state, true);
    assert_damage_named(file, (AT_GRID + file.size) / 2, 0x12345678, "does not unpack");
    assert_damage_named(file, AT_SIZE, 64, "does not unpack");
    assert_damage_named(file, AT_SIZE + 4, 1, "two sizes do not agree");
    free(file.data);
}

static void a_file_that_is_cut_anywhere_is_refused(void **state) {
    for (int is_zipped = 0; is_zipped < 2; is_zipped++) {
        const Bytes file = small_file(state, is_zipped);
        for (size_t size = 0; size < file.size; size += 1 + size / 256) {
            assert_refused((Bytes){file.data, size}, size < AT_SIZE ? "not a NanoVDB file" : "cut short");
        }
        free(file.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(voxels_and_tiles_are_read_where_the_library_put_them),
        scratch_test(the_medium_ends_where_its_active_voxels_do),
        scratch_test(majorants_bound_the_extinction_and_follow_it),
        scratch_test(grids_are_chosen_by_their_names),
        scratch_test(a_grid_without_voxels_is_a_vacuum),
        scratch_test(each_kind_of_damage_is_named),
        scratch_test(damage_to_a_packed_grid_is_named),
        scratch_test(a_file_that_is_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
