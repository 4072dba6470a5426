#include "tests/nanovdb/writer.h"

#ifdef WITH_NANOVDB
#define NANOVDB_USE_ZIP
#include <nanovdb/util/GridBuilder.h>
#include <nanovdb/util/IO.h>

static nanovdb::GridHandle<> build_grid(const GridRecipe &recipe) {
    const double axes[3][3] = {{0, 0, 2}, {0.5, 0, 0}, {0, 0.25, 0}};
    const double inverse[3][3] = {{0, 2, 0}, {0, 0, 4}, {0.5, 0, 0}};
    nanovdb::Map map;
    map.set(axes, inverse, nanovdb::Vec3d(1, 2, 3), 1);
    nanovdb::GridBuilder<float> builder(0, nanovdb::GridClass::FogVolume);
    builder([&](const nanovdb::Coord &voxel) { return recipe.value(voxel[0], voxel[1], voxel[2]); },
            nanovdb::CoordBBox(nanovdb::Coord(recipe.low), nanovdb::Coord(recipe.high)));
    return builder.getHandle<>(map, recipe.name);
}

bool write_nanovdb(const char *path, const GridRecipe *recipes, size_t count, bool is_zipped) {
    std::vector<nanovdb::GridHandle<>> grids(count);
    for (size_t index = 0; index < count; index++) {
        grids[index] = build_grid(recipes[index]);
    }
    nanovdb::io::writeGrids(path, grids, is_zipped ? nanovdb::io::Codec::ZIP : nanovdb::io::Codec::NONE);
    return true;
}
#else
bool write_nanovdb(const char *, const GridRecipe *, size_t, bool) {
    return false;
}
#endif
