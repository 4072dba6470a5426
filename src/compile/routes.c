// What a hit on each mesh needs, so that a path pays for what it meets and not for what the scene holds.
#include "compile/compile.h"

// Those of the scene that any hit may need, through the light that it samples or the state that it passes on.
static const uint32_t SHARED_FEATURES = FEATURE_FAR_LIGHTS | FEATURE_RARE_LIGHTS | FEATURE_SPECTRA;

enum {
    RANK_UNTEXTURED,
    RANK_WITH_IMAGE,
    FIRST_OWN_RANK,
};

// How hits on one material are shaded.
typedef struct {
    uint32_t features;
    uint32_t rank;
} Needs;

static Shading shading_of(const MaterialRecord *record) {
    if (record->flags & (RECORD_IS_RARE | RECORD_HAS_SUBSURFACE)) {
        return SHADING_RARE;
    }
    switch (record->kind) {
    case MATERIAL_DIFFUSE:
        return SHADING_DIFFUSE;
    case MATERIAL_COATED_DIFFUSE:
        return SHADING_COATED;
    case MATERIAL_CONDUCTOR:
        return SHADING_CONDUCTOR;
    case MATERIAL_DIELECTRIC:
        return SHADING_DIELECTRIC;
    case MATERIAL_PRINCIPLED:
        return record->flags & RECORD_IS_LAYERED ? SHADING_LAYERED_PRINCIPLED : SHADING_PRINCIPLED;
    case MATERIAL_INTERFACE:
        return SHADING_OTHER;
    default:
        return SHADING_RARE;
    }
}

static uint32_t texture_features(const TextureTables *textures, uint32_t texture) {
    if (texture == NONE) {
        return 0;
    }
    return textures->lookups[texture].flags & LOOKUP_NEEDS_GRAPH ? FEATURE_TEXTURE_GRAPHS
                                                                 : FEATURE_IMAGE_TEXTURES;
}

// Kernels for anything beyond a record's colour and maps have every kind of texture.
static uint32_t features_of(const SceneTables *tables, uint32_t index, const Needs *earlier) {
    const Material *material = &tables->materials.materials[index];
    const MaterialRecord *record = &tables->materials.records[index];
    const uint32_t features = material_features(record) |
                              texture_features(&tables->textures, record->color.texture) |
                              texture_features(&tables->textures, material->bump.texture) |
                              texture_features(&tables->textures, material->normal_map);
    if (material->kind == MATERIAL_MIX) {
        return features | earlier[material->parts[0]].features | earlier[material->parts[1]].features;
    }
    return features;
}

// Materials that run code of their own take turns at the remaining ranks.
static void find_needs(const CompiledScene *compiled, Needs *needs) {
    const uint32_t own_code =
        FEATURE_TEXTURE_GRAPHS | FEATURE_BUMP | FEATURE_VARYING_MATERIALS | FEATURE_RARE_MATERIALS;
    uint32_t turns[SHADING_COUNT] = {0};
    for (uint32_t index = 0; index < compiled->scene->materials.count; index++) {
        const uint32_t features = features_of(&compiled->tables, index, needs);
        const Shading shading = shading_of(&compiled->tables.materials.records[index]);
        uint32_t rank = features & FEATURE_IMAGE_TEXTURES ? RANK_WITH_IMAGE : RANK_UNTEXTURED;
        if (features & own_code) {
            rank = FIRST_OWN_RANK + turns[shading]++ % (RANKS_PER_SHADING - FIRST_OWN_RANK);
        }
        needs[index] = (Needs){features, shading * RANKS_PER_SHADING + rank};
    }
}

static Route route_of(const CompiledScene *compiled, const Mesh *mesh, Needs needs) {
    const MaterialRecord *record = &compiled->tables.materials.records[mesh->material];
    Route route = {needs.features, needs.rank, mesh->flags, mesh->material};
    route.features |= mesh->flags & MESH_QUADRIC ? FEATURE_QUADRICS : 0;
    route.features |= mesh->flags & MESH_CURVE ? FEATURE_CURVES : 0;
    route.flags |= route.features & (FEATURE_CURVES | FEATURE_SUBSURFACE) ? ROUTE_HAS_NO_RIVAL : 0;
    route.features |= mesh->object != WORLD_OBJECT ? FEATURE_INSTANCES : 0;
    route.flags |= mesh->emitter != NONE ? ROUTE_EMITS : 0;
    route.flags |= record->kind == MATERIAL_INTERFACE ? ROUTE_IS_INTERFACE : 0;
    route.flags |= record->kind == MATERIAL_DIFFUSE && is_zero(record->color.value) ? ROUTE_IS_BLACK : 0;
    route.flags |= record->flags & RECORD_IS_PANE ? ROUTE_IS_PANE : 0;
    if (mesh->inside_medium != mesh->outside_medium) {
        route.flags |= ROUTE_PARTS_MEDIA | (compiled->scene->nesting_bits > 0 ? ROUTE_NESTS : 0);
        route.features |= FEATURE_MEDIA;
    }
    return route;
}

// What any hit needs in order to sample the mesh's light.
static uint32_t emitter_features(const CompiledScene *compiled, const Mesh *mesh) {
    if (mesh->emitter == NONE) {
        return 0;
    }
    const TextureTables *textures = &compiled->tables.textures;
    const Emitter *emitter = &compiled->scene->emitters.items[mesh->emitter];
    return texture_features(textures, emitter->radiance.texture) |
           texture_features(textures, mesh->alpha.texture) |
           (mesh->flags & MESH_QUADRIC ? FEATURE_QUADRICS : 0) |
           (mesh->flags & MESH_HAS_ALPHA ? FEATURE_ALPHA : 0);
}

bool compile_routes(CompiledScene *compiled, Error *error) {
    const Scene *scene = compiled->scene;
    SceneTables *tables = &compiled->tables;
    Route *routes =
        compiled_add_table(compiled, &tables->geometry.routes, scene->meshes.count, sizeof *routes, error);
    Needs *needs = routes ? memory_allocate(scene->materials.count, sizeof *needs, error) : NULL;
    bool *moves =
        needs ? memory_allocate(scene->object_count, sizeof *moves, error) : NULL; // in some instance
    if (!moves) {
        free(needs);
        return false;
    }
    find_needs(compiled, needs);
    tables->shared_features = tables->features & SHARED_FEATURES;
    tables->shared_features |= tables->features & FEATURES_OF_LONG_PATHS ? FEATURE_LONG_PATHS : 0;
    for (size_t index = 0; index < scene->instances.count; index++) {
        moves[scene->instances.items[index].object] |= scene->instances.items[index].motion != NONE;
    }
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        routes[index] = route_of(compiled, mesh, needs[mesh->material]);
        routes[index].features |= moves[mesh->object] ? FEATURE_MOTION : 0;
        tables->shared_features |= emitter_features(compiled, mesh);
    }
    if (scene->floor.kind == FLOOR_SHADOW) {
        routes[scene->floor.mesh].flags |= ROUTE_SHOWS_SHADOWS;
        routes[scene->floor.mesh].features |= FEATURE_RARE_MATERIALS;
    }
    free(needs);
    free(moves);
    return true;
}
