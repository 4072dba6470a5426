#include "device/cpu/routes.h"

static bool is_byte_image(const TextureTables *tables, uint32_t texture) {
    if (texture == NONE || (tables->lookups[texture].flags & LOOKUP_NEEDS_GRAPH)) {
        return false;
    }
    return !(tables->grids[tables->lookups[texture].first_grid].format & (TEXELS_GREY | TEXELS_FLOAT));
}

static Need need_of_material(const MaterialRecord *record, bool has_image) {
    if (record->flags &
        (RECORD_IS_RARE | RECORD_IS_ANISOTROPIC | RECORD_COLOR_GIVES_K | RECORD_HAS_DEEP_COAT)) {
        return NEED_RARE_BOUNCE;
    }
    switch (record->kind) {
    case MATERIAL_DIFFUSE:
        if (is_zero(record->color.value)) {
            return NEED_ENDING;
        }
        return has_image ? NEED_DIFFUSE_WITH_IMAGE : NEED_DIFFUSE;
    case MATERIAL_COATED_DIFFUSE:
        return has_image ? NEED_COATED_WITH_IMAGE : NEED_COATED;
    case MATERIAL_CONDUCTOR:
        return NEED_CONDUCTOR;
    case MATERIAL_DIELECTRIC:
        return NEED_DIELECTRIC;
    default:
        return NEED_RARE_BOUNCE;
    }
}

static bool needs_preparing(const SceneTables *scene, const Mesh *mesh, const MaterialRecord *record) {
    const uint32_t texture = record->color.texture;
    return (mesh->flags & (MESH_QUADRIC | MESH_FLAT_STRIP | MESH_ROUND_STRIP)) ||
           mesh->object != WORLD_OBJECT || (record->flags & RECORD_HAS_BUMP) ||
           (texture != NONE && !is_byte_image(&scene->textures, texture));
}

static Route route_of(const SceneTables *scene, const Mesh *mesh) {
    const MaterialRecord *record = &scene->materials.records[mesh->material];
    const bool is_prepared = needs_preparing(scene, mesh, record);
    const Need bounce = mesh->inside_medium != mesh->outside_medium
                            ? NEED_RARE_BOUNCE
                            : need_of_material(record, !is_prepared && record->color.texture != NONE);
    Route route = {{record->color.value, mesh->material}, 1U << bounce, mesh->flags};
    route.needs |= is_prepared && bounce >= NEED_DIFFUSE ? 1U << NEED_PREPARING : 0;
    route.needs |= mesh->emitter != NONE ? 1U << NEED_EMISSION : 0;
    return route;
}

Route *routes_create(const CompiledScene *compiled, Error *error) {
    const size_t count = compiled->scene->meshes.count;
    Route *routes = memory_allocate(count, sizeof *routes, error);
    for (size_t mesh = 0; routes && mesh < count; mesh++) {
        routes[mesh] = route_of(&compiled->tables, &compiled->tables.geometry.meshes[mesh]);
    }
    return routes;
}
