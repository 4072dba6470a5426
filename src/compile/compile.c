#include "compile/compile.h"

#define BORROW_GEOMETRY(name)                                                     \
    compiled_borrow(compiled, &compiled->tables.geometry.name, scene->name.items, \
                    scene->name.count * sizeof *scene->name.items, error)

static uint32_t geometry_features(const Scene *scene) {
    uint32_t features = 0;
    features |= scene->quadrics.count > 0 ? FEATURE_QUADRICS : 0;
    features |= scene->instances.count > 0 ? FEATURE_INSTANCES : 0;
    features |= scene->motions.count > 0 ? FEATURE_MOTION : 0;
    for (size_t index = 0; index < scene->meshes.count; index++) {
        features |= scene->meshes.items[index].flags & MESH_HAS_ALPHA ? FEATURE_ALPHA : 0;
        features |= scene->meshes.items[index].flags & MESH_HIDES_BACK ? FEATURE_INTERFACES : 0;
        features |= scene->meshes.items[index].flags & MESH_CURVE ? FEATURE_CURVES : 0;
    }
    return features;
}

static bool compile_geometry(CompiledScene *compiled, Error *error) {
    const Scene *scene = compiled->scene;
    compiled->tables.features |= geometry_features(scene);
    return BORROW_GEOMETRY(vertices) && BORROW_GEOMETRY(vertex_colors) && BORROW_GEOMETRY(vertex_extras) &&
           BORROW_GEOMETRY(primitives) && BORROW_GEOMETRY(meshes) && BORROW_GEOMETRY(quadrics) &&
           BORROW_GEOMETRY(curves) && BORROW_GEOMETRY(instances) && BORROW_GEOMETRY(motions) &&
           scene_bounds(scene, &compiled->bounds, error);
}

static bool compile_lens(CompiledScene *compiled, Error *error) {
    const LensDesign *design = compiled->scene->lens;
    if (!design) {
        return true;
    }
    LensTables *lens = &compiled->tables.lens;
    *lens = design->tables;
    const size_t texels = (size_t)lens->aperture_width * lens->aperture_height;
    return compiled_borrow(compiled, &lens->surfaces, lens->surfaces,
                           lens->surface_count * sizeof(LensSurface), error) &&
           compiled_borrow(compiled, &lens->aperture, lens->aperture, texels * sizeof(float), error);
}

static bool compile_all_but_textures(CompiledScene *compiled, ThreadPool *threads, Error *error) {
    return compile_geometry(compiled, error) && compile_lens(compiled, error) &&
           compile_materials(compiled, threads, error) && compile_media(compiled, error) &&
           compile_lights(compiled, threads, error) && compile_routes(compiled, error);
}

bool compile_scene(const Scene *scene, ThreadPool *threads, CompiledScene *compiled, Error *error) {
    *compiled = (CompiledScene){.scene = scene};
    if (scene->animation.is_posed) {
        compiled->kept_trees = memory_allocate(scene->animation.still.objects, sizeof(KeptTree), error);
        if (!compiled->kept_trees) {
            return false;
        }
        compiled->kept_tree_count = scene->animation.still.objects;
    }
    const bool has_textures =
        compile_spectra(compiled, threads, error) && compile_textures(compiled, threads, error);
    compiled->texture_features = compiled->tables.features;
    return has_textures && compile_all_but_textures(compiled, threads, error);
}

static bool outlasts_poses(const CompiledTable *table) {
    return table->field_offset - offsetof(SceneTables, textures) < sizeof(TextureTables) ||
           table->field_offset - offsetof(SceneTables, spectra) < sizeof(SpectrumTables);
}

// Leaves the tables of textures and spectra, and gives the digests of the others by the places of their
// pointers.
static void drop_tables(CompiledScene *compiled, Digest *digests) {
    size_t kept = 0;
    for (size_t index = 0; index < compiled->arrays.count; index++) {
        CompiledTable table = compiled->arrays.items[index];
        table.is_unchanged = true;
        digests[table.field_offset / sizeof(void *)] = table.digest;
        if (outlasts_poses(&table)) {
            compiled->arrays.items[kept++] = table;
        } else if (table.is_owned) {
            free((void *)table.data);
        }
    }
    compiled->arrays.count = kept;
    compiled->tables = (SceneTables){.textures = compiled->tables.textures,
                                     .spectra = compiled->tables.spectra,
                                     .features = compiled->texture_features};
    compiled->tables.textures.vertex_color_count = (uint32_t)compiled->scene->vertex_colors.count;
}

bool compile_scene_again(CompiledScene *compiled, ThreadPool *threads, Error *error) {
    Digest digests[sizeof(SceneTables) / sizeof(void *)] = {0};
    drop_tables(compiled, digests);
    const size_t first_new = compiled->arrays.count;
    if (!compile_all_but_textures(compiled, threads, error)) {
        return false;
    }
    for (size_t index = first_new; index < compiled->arrays.count; index++) {
        CompiledTable *table = &compiled->arrays.items[index];
        table->digest = digest_bytes(0, table->data, table->size);
        table->is_unchanged = table->digest == digests[table->field_offset / sizeof(void *)];
    }
    return true;
}
