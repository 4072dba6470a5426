// From materials as scenes describe them to lean records, and the tables that they look up.
#include "base/threads.h"
#include "compile/compile.h"
#include "compile/materials_albedos.h"
#include "compile/materials_coats.h"
#include "compile/materials_integrals.h"
#include "kernels/material/bsdf.h"

// The alpha of a coat whose roughness is a texture.
#define ANY_ALPHA (-1.0F)

typedef struct {
    ClearCoat coat;
    uint32_t material;
} CoatRequest;

typedef struct {
    CompiledScene *compiled;
    MaterialRecord *records;
    bool *is_used;
    ARRAY(CoatRequest) requests;
    ARRAY(ClearCoat) coats; // one a table
    AlbedoNeeds albedo_needs;
} MaterialCompiler;

static bool is_textured(Roughness roughness) {
    return roughness.u.texture != NONE || roughness.v.texture != NONE;
}

// Below an index of 1, total reflection outside the coat puts a kink into the tables.
static bool has_closed_form(const Material *material) {
    const Coat *coat = &material->coat;
    return material->kind == MATERIAL_COATED_DIFFUSE && slot_is_grey(coat->albedo, 0) &&
           coat->thickness.texture == NONE && roughness_is_isotropic(coat->roughness) &&
           usable_index(coat->index) >= 1 && material->index_spectrum == NO_SPECTRUM;
}

static bool is_rare(const Material *material) {
    switch (material->kind) {
    case MATERIAL_DIFFUSE:
    case MATERIAL_CONDUCTOR:
    case MATERIAL_MIX:
    case MATERIAL_INTERFACE:
    case MATERIAL_SUBSURFACE:
        return false;
    case MATERIAL_PRINCIPLED:
        return material->iridescence.weight.value > 0 || material->anisotropy.strength.value > 0 ||
               material->diffuse_transmission.value > 0 || material_is_rough_solid(material);
    case MATERIAL_DIELECTRIC:
        return is_textured(material->roughness) || !slot_is_grey(material->specular, 1) ||
               !slot_is_grey(material->transmittance, 1);
    case MATERIAL_COATED_DIFFUSE:
        return !has_closed_form(material);
    default:
        return true;
    }
}

static bool principled_varies(const Material *material) {
    const uint32_t textures[] = {material->specular.texture,   material->specular_weight.texture,
                                 material->metallic.texture,   material->transmission.texture,
                                 material->sheen.texture,      material->sheen_roughness.texture,
                                 material->coat.weight.texture};
    bool varies = material->index_spectrum != NO_SPECTRUM || is_textured(material->roughness) ||
                  is_textured(material->coat.roughness);
    for (size_t index = 0; index < COUNT_OF(textures); index++) {
        varies |= textures[index] != NONE;
    }
    return varies;
}

static bool varies(const Material *material) {
    if (is_rare(material)) {
        return material->kind == MATERIAL_PRINCIPLED;
    }
    switch (material->kind) {
    case MATERIAL_CONDUCTOR:
        return is_textured(material->roughness) ||
               (!material->is_given_by_color &&
                (material->eta.texture != NONE || material->k.texture != NONE));
    case MATERIAL_COATED_DIFFUSE:
        return is_textured(material->coat.roughness);
    case MATERIAL_PRINCIPLED:
        return principled_varies(material);
    default:
        return material->kind == MATERIAL_MIX || material->kind == MATERIAL_SUBSURFACE;
    }
}

static bool transmits(const Material *material) {
    if (material->kind == MATERIAL_PRINCIPLED) {
        return material->transmission.value > 0 || material->diffuse_transmission.value > 0;
    }
    return is_rare(material) ? rare_transmits(material)
                             : material->kind == MATERIAL_DIELECTRIC || material->kind == MATERIAL_SUBSURFACE;
}

static bool is_layered(const Material *material) {
    return material->kind == MATERIAL_PRINCIPLED &&
           (transmits(material) || material->coat.weight.value > 0 || !is_zero(material->sheen.value));
}

// A texture may make a rough wall smooth in places.
static bool is_pane(const Material *material) {
    const Roughness roughness = material->roughness;
    const Vec2 alpha = alpha_from_roughness(material->roughness_rule, roughness.u.value, roughness.v.value);
    return material->kind == MATERIAL_PRINCIPLED && material->transmission.value > 0 && !material->is_solid &&
           material->bump.texture == NONE && (is_smooth(alpha) || is_textured(roughness));
}

static uint32_t record_flags(const Material *material) {
    const bool is_isotropic = roughness_is_isotropic(material->roughness) &&
                              roughness_is_isotropic(material->coat.roughness) &&
                              material->anisotropy.strength.value == 0 && material->kind != MATERIAL_HAIR &&
                              material->kind != MATERIAL_MEASURED;
    const bool has_maps =
        material->bump.texture != NONE || material->normal_map != NONE || material->coat.normal_map != NONE;
    uint32_t flags = is_rare(material) ? RECORD_IS_RARE : 0;
    flags |= varies(material) ? RECORD_VARIES : 0;
    flags |= is_isotropic ? 0 : RECORD_IS_ANISOTROPIC;
    flags |= has_maps ? RECORD_HAS_BUMP : 0;
    flags |= coat_bounce_limit(&material->coat) > USUAL_COAT_BOUNCES ? RECORD_HAS_DEEP_COAT : 0;
    flags |= transmits(material) ? RECORD_TRANSMITS : 0;
    flags |= is_layered(material) ? RECORD_IS_LAYERED : 0;
    flags |= is_pane(material) ? RECORD_IS_PANE : 0;
    flags |= material->index_spectrum != NO_SPECTRUM ? RECORD_DISPERSES : 0;
    flags |= material->kind == MATERIAL_SUBSURFACE ? RECORD_HAS_SUBSURFACE : 0;
    return flags;
}

static bool is_byte_image(const TextureTables *tables, uint32_t texture) {
    if (texture == NONE || (tables->lookups[texture].flags & LOOKUP_NEEDS_GRAPH)) {
        return false;
    }
    return !(tables->grids[tables->lookups[texture].first_grid].format & (TEXELS_GREY | TEXELS_FLOAT));
}

static uint32_t image_flags(const TextureTables *tables, const Material *material,
                            const MaterialRecord *record) {
    const bool has_byte_normals =
        is_byte_image(tables, material->normal_map) && material->coat.normal_map == NONE;
    return (is_byte_image(tables, record->color.texture) ? RECORD_HAS_BYTE_IMAGE : 0) |
           (has_byte_normals ? RECORD_HAS_BYTE_NORMALS : 0);
}

static void describe_conductor(const Material *material, bool is_spectral, MaterialRecord *record) {
    if (!material->is_given_by_color) {
        record->eta = conductor_usable_index(material->eta.value);
        record->color = constant_color(conductor_usable_index(material->k.value));
    } else if (material->color.texture == NONE && !is_spectral) {
        record->color = constant_color(conductor_k_from_reflectance(material->color.value));
    } else {
        record->flags |= RECORD_COLOR_GIVES_K;
    }
}

static MaterialRecord record_of(const Material *material, bool is_spectral) {
    const bool is_coated = material->kind == MATERIAL_COATED_DIFFUSE;
    const Roughness roughness = is_coated ? material->coat.roughness : material->roughness;
    MaterialRecord record = {
        .color = material->color,
        .alpha = alpha_from_roughness(material->roughness_rule, roughness.u.value, roughness.v.value),
        .kind = material->kind == MATERIAL_SUBSURFACE ? MATERIAL_DIELECTRIC : material->kind,
        .flags = record_flags(material),
        .eta = splat(1),
        .coat_table = NONE,
    };
    if (material->kind == MATERIAL_CONDUCTOR) {
        describe_conductor(material, is_spectral, &record);
    } else {
        record.eta = splat(usable_index(is_coated ? material->coat.index : material->index));
    }
    return record;
}

uint32_t material_features(const MaterialRecord *record) {
    const uint32_t flags = record->flags;
    uint32_t features = flags & (RECORD_HAS_BUMP | RECORD_IS_ANISOTROPIC) ? FEATURE_BUMP : 0;
    features |= flags & RECORD_IS_ANISOTROPIC ? FEATURE_ANISOTROPY : 0;
    features |= flags & RECORD_IS_RARE ? FEATURE_RARE_MATERIALS : 0;
    features |= flags & RECORD_VARIES ? FEATURE_VARYING_MATERIALS : 0;
    features |= flags & RECORD_IS_PANE ? FEATURE_MEDIA : 0; // for the stage that follows shadow rays
    features |= flags & RECORD_HAS_DEEP_COAT ? FEATURE_DEEP_COATS : 0;
    features |=
        record->kind == MATERIAL_COATED_DIFFUSE && !(flags & RECORD_IS_RARE) ? FEATURE_COATED_DIFFUSE : 0;
    features |=
        flags & RECORD_HAS_SUBSURFACE ? FEATURE_SUBSURFACE | FEATURE_MEDIA | FEATURE_RARE_MATERIALS : 0;
    features |= record->kind == MATERIAL_HAIR ? FEATURE_CURVES : 0;
    features |= record->kind == MATERIAL_PRINCIPLED ? FEATURE_PRINCIPLED : 0;
    features |= record->kind == MATERIAL_INTERFACE ? FEATURE_MEDIA | FEATURE_INTERFACES : 0;
    return features;
}

// Files often define materials that nothing uses, and those must not slow the scene.
static void mark_used(const Scene *scene, bool *is_used) {
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const uint32_t material = scene->meshes.items[index].material;
        if (material < scene->materials.count) {
            is_used[material] = true;
        }
    }
    for (size_t index = scene->materials.count; index-- > 0;) {
        const Material *material = &scene->materials.items[index];
        if (is_used[index] && material->kind == MATERIAL_MIX) {
            is_used[material->parts[0]] = true;
            is_used[material->parts[1]] = true;
        }
    }
}

static CoatRequest coat_request(const Coat *coat, const MaterialRecord *record, size_t material) {
    const ClearCoat clear = {
        .index = record->eta.x,
        .thickness = coat_usable_thickness(coat->thickness.value),
        .alpha = is_textured(coat->roughness) ? ANY_ALPHA : record->alpha.x,
        .bounce_limit = coat_bounce_limit(coat),
    };
    return (CoatRequest){clear, (uint32_t)material};
}

static void note_albedo_needs(const Material *material, AlbedoNeeds *needs) {
    if (material->kind == MATERIAL_PRINCIPLED) {
        needs->has_sheen |= !slot_is_grey(material->sheen, 0);
        needs->has_anisotropy |= material->anisotropy.strength.value > 0;
        needs->has_rough_solid |= material_is_rough_solid(material);
    }
}

static void note_tangents(const Scene *scene, MaterialRecord *records) {
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        if (mesh->flags & MESH_HAS_TANGENTS) {
            records[mesh->material].flags &= ~(uint32_t)RECORD_HAS_BYTE_NORMALS;
        }
    }
}

static bool write_records(MaterialCompiler *compiler, Error *error) {
    const Scene *scene = compiler->compiled->scene;
    mark_used(scene, compiler->is_used);
    for (size_t index = 0; index < scene->materials.count; index++) {
        const Material *material = &scene->materials.items[index];
        MaterialRecord *record = &compiler->records[index];
        *record = record_of(material, compiler->compiled->tables.features & FEATURE_SPECTRA);
        record->flags |= image_flags(&compiler->compiled->tables.textures, material, record);
        if (!compiler->is_used[index]) {
            continue;
        }
        compiler->compiled->tables.features |= material_features(record);
        note_albedo_needs(material, &compiler->albedo_needs);
        if (has_closed_form(material) &&
            !ARRAY_PUSH(&compiler->requests, coat_request(&material->coat, record, index), error)) {
            return false;
        }
    }
    note_tangents(scene, compiler->records);
    return true;
}

static int compare_requests(const void *first, const void *second) {
    const ClearCoat *a = &((const CoatRequest *)first)->coat;
    const ClearCoat *b = &((const CoatRequest *)second)->coat;
    const float differences[] = {a->index - b->index, a->thickness - b->thickness,
                                 (float)a->bounce_limit - (float)b->bounce_limit, a->alpha - b->alpha};
    for (size_t index = 0; index < COUNT_OF(differences); index++) {
        if (differences[index] != 0) {
            return differences[index] < 0 ? -1 : 1;
        }
    }
    return 0;
}

// In the order that CoatTable describes.
static bool list_tables_of_coat(MaterialCompiler *compiler, ClearCoat coat, Error *error) {
    if (coat.alpha != ANY_ALPHA) {
        ClearCoat regularized = coat;
        regularized.alpha = alpha_regularized(make_vec2(coat.alpha, coat.alpha)).x;
        return ARRAY_PUSH(&compiler->coats, coat, error) && ARRAY_PUSH(&compiler->coats, regularized, error);
    }
    for (int row = 0; row < COAT_ALPHAS; row++) {
        coat.alpha = square((float)row / (COAT_ALPHAS - 1));
        if (!ARRAY_PUSH(&compiler->coats, coat, error)) {
            return false;
        }
    }
    return true;
}

// Equal coats share their tables.
static bool list_coat_tables(MaterialCompiler *compiler, Error *error) {
    CoatRequest *requests = compiler->requests.items;
    if (compiler->requests.count > 0) {
        qsort(requests, compiler->requests.count, sizeof *requests, compare_requests);
    }
    size_t first_table = 0;
    for (size_t index = 0; index < compiler->requests.count; index++) {
        if (index == 0 || compare_requests(&requests[index - 1], &requests[index]) != 0) {
            first_table = compiler->coats.count;
            if (!list_tables_of_coat(compiler, requests[index].coat, error)) {
                return false;
            }
        }
        compiler->records[requests[index].material].coat_table = (uint32_t)first_table;
    }
    return true;
}

static bool tabulate_coats(MaterialCompiler *compiler, ThreadPool *threads, Error *error) {
    CompiledScene *compiled = compiler->compiled;
    CoatTable *tables = compiled_add_table(compiled, &compiled->tables.materials.coat_tables,
                                           compiler->coats.count, sizeof(CoatTable), error);
    return tables && fill_coat_tables(compiler->coats.items, compiler->coats.count, tables, threads, error);
}

// Those that vary are read anew at each hit. An unused one stays blank: idle lanes read it, and it has no
// tables.
static bool write_principled_records(MaterialCompiler *compiler, Error *error) {
    CompiledScene *compiled = compiler->compiled;
    const size_t count = compiled->scene->materials.count;
    PrincipledRecord *rests = compiled_add_table(compiled, &compiled->tables.materials.principled_records,
                                                 count, sizeof *rests, error);
    for (size_t index = 0; rests && index < count; index++) {
        MaterialRecord *record = &compiler->records[index];
        if (compiler->is_used[index] && record->kind == MATERIAL_PRINCIPLED &&
            !(record->flags & RECORD_VARIES)) {
            Material plain = compiled->scene->materials.items[index];
            const ColorSlot color = plain.color;
            plain.color.texture = NONE;
            principled_read(&(MaterialQuery){.scene = &compiled->tables, .material = &plain}, record,
                            &rests[index]);
            record->color = color;
        }
    }
    return rests != NULL;
}

bool compile_materials(CompiledScene *compiled, ThreadPool *threads, Error *error) {
    const Scene *scene = compiled->scene;
    const size_t count = scene->materials.count;
    MaterialTables *tables = &compiled->tables.materials;
    MaterialCompiler compiler = {.compiled = compiled};
    compiler.records = compiled_add_table(compiled, &tables->records, count, sizeof(MaterialRecord), error);
    compiler.is_used = compiler.records ? memory_allocate(count, sizeof(bool), error) : NULL;
    const bool succeeded = compiler.is_used &&
                           compiled_borrow(compiled, &tables->materials, scene->materials.items,
                                           count * sizeof(Material), error) &&
                           compiled_borrow(compiled, &tables->measurements, scene->measurements.items,
                                           scene->measurements.count * sizeof(Measurement), error) &&
                           compiled_borrow(compiled, &tables->values, scene->material_values.items,
                                           scene->material_values.count * sizeof(float), error) &&
                           write_records(&compiler, error) &&
                           (!(compiled->tables.features & FEATURE_PRINCIPLED) ||
                            (write_principled_records(&compiler, error) &&
                             tabulate_albedos(compiled, compiler.albedo_needs, threads, error))) &&
                           list_coat_tables(&compiler, error) && tabulate_coats(&compiler, threads, error);
    free(compiler.is_used);
    free(compiler.requests.items);
    free(compiler.coats.items);
    return succeeded;
}
