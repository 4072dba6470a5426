// The bounce itself, for paths that have their surface, colour and light sample.
#ifndef DEVICE_CPU_LANES_SCATTER_H
#define DEVICE_CPU_LANES_SCATTER_H

#include "device/cpu/lanes/bounces.h"
#include "kernels/path/bounce.h"

enum {
    FATE_SHADOWED = 1 << 0,
    FATE_LIVING = 1 << 1,
    FATE_ENDED = 1 << 2,
};

// What follows the light sample in bounce_off_surface().
LANE_STEP Outcome scatter_off(const SceneTables *scene, const Scatterer *scatterer, const Surface *surface,
                              const LightSample *light, Vec2 sample, Path *path) {
    Outcome outcome = {0};
    if (!bsdf_is_specular(&scatterer->bsdf)) {
        scatter_light(scene, path, surface, scatterer, light, &outcome);
    }
    if (survives_roulette(path, bsdf_albedo(&scatterer->bsdf), &sample.x)) {
        outcome.continues = scatter_path(scene, path, surface, scatterer, sample);
    }
    path->rays += 1 + outcome.has_shadow;
    return outcome;
}

// For the entries from `first` on, of which `left` have this kind of material. The last two are constants, so
// that the lanes take no branch that none of them needs.
LANE_STEP void scatter_group(Batch *restrict batch, const Bounces *restrict bounces, size_t first,
                             uint32_t left, MaterialKind kind, bool is_guided) {
    const SceneTables scene = *batch->scene;
    const Pass pass = {.guide = batch->pass->guide,
                       .regularize = kind != MATERIAL_DIFFUSE && batch->pass->regularize};
    const Group materials =
        group_of(LANES_OF_MEMBER(bounces->colorings, Coloring, material)->of + first, left);
    const Group cells = group_of(bounces->guide_cells.of + first, left);
    Group group = group_of(bounces->list.paths + first, left);
    Lanes records[WORDS_IN(MaterialRecord)];
    LANES_LOAD(records, scene.materials.records, &materials.items);
    Lanes paths[WORDS_IN(Path)];
    Lanes shadows[WORDS_IN(Shadow)];
    Lanes fates;
    EACH_LANE (lane) {
        const size_t entry = first + lane;
        Path path = LANE_GET(Path, bounces->paths, entry);
        Surface surface = surface_of_entry(bounces, entry);
        MaterialRecord record = LANE_GET(MaterialRecord, records, lane);
        record.kind = kind;
        record.color.value = LANE_GET(Coloring, bounces->colorings, entry).color;
        Scatterer scatterer;
        scatterer.bsdf = bsdf_of_record(&scene, &pass.camera, materials.items.of[lane], &record, &surface,
                                        negated(path.ray.direction), path_is_regularized(&pass, &path), 0);
        scatterer.guide = guide_lobe_of_cell(&pass.guide, is_guided ? cells.items.of[lane] : GUIDE_NO_CELL,
                                             &scatterer.bsdf);
        const Outcome outcome =
            scatter_off(&scene, &scatterer, &surface, &LANE_GET(LightSample, bounces->lights, entry),
                        LANE_GET(Draws, bounces->draws, entry).for_direction, &path);
        LANE_PUT(paths, lane, path);
        LANE_PUT(shadows, lane, outcome.shadow);
        fates.of[lane] =
            (outcome.has_shadow ? FATE_SHADOWED : 0) | (outcome.continues ? FATE_LIVING : FATE_ENDED);
        // The lanes beyond have read entries that are not theirs.
        group.items.of[lane] = lane < left ? group.items.of[lane] : SPARE_PATH;
    }
    LANES_STORE(batch->paths, &group.items, paths);
    LANES_STORE(batch->shadows, &group.items, shadows);
    list_add(&batch->shadowed, &group, &fates, FATE_SHADOWED);
    list_add(&batch->living, &group, &fates, FATE_LIVING);
    list_add(&batch->ended, &group, &fates, FATE_ENDED);
}

LANE_STEP void scatter_entries(Batch *restrict batch, const Bounces *restrict bounces, Entries entries,
                               MaterialKind kind, bool is_guided) {
    for (size_t first = entries.first; first < entries.end; first += LANE_COUNT) {
        scatter_group(batch, bounces, first, entries.end - first, kind, is_guided);
    }
}

LANE_STEP void scatter_opaque(Batch *restrict batch, const Bounces *restrict bounces, bool is_guided) {
    scatter_entries(batch, bounces, entries_needing(bounces, NEED_DIFFUSE, NEED_DIFFUSE_WITH_IMAGE),
                    MATERIAL_DIFFUSE, is_guided);
    scatter_entries(batch, bounces, entries_needing(bounces, NEED_COATED_WITH_IMAGE, NEED_COATED),
                    MATERIAL_COATED_DIFFUSE, is_guided);
    scatter_entries(batch, bounces, entries_needing(bounces, NEED_CONDUCTOR, NEED_CONDUCTOR),
                    MATERIAL_CONDUCTOR, is_guided);
}

LANE_STAGE void scatter(Batch *restrict batch, const Bounces *restrict bounces) {
    if (batch->pass->guide.steps) {
        scatter_opaque(batch, bounces, true);
    } else {
        scatter_opaque(batch, bounces, false);
    }
    scatter_entries(batch, bounces, entries_needing(bounces, NEED_DIELECTRIC, NEED_DIELECTRIC),
                    MATERIAL_DIELECTRIC, false);
}

#endif
