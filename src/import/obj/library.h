// tinyobjloader, for C.
#ifndef IMPORT_OBJ_LIBRARY_H
#define IMPORT_OBJ_LIBRARY_H

#include "kernels/math/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "base/warnings.h"

typedef struct {
    const char *name;    // empty if there is no map
    const char *library; // the MTL file, beside which the name is looked for
    Vec2 scale, offset;
    bool is_clamped;
    float strength;
} ObjMap;

// With MTL's names.
typedef struct {
    Vec3 diffuse;       // Kd
    Vec3 specular;      // Ks
    Vec3 emission;      // Ke
    Vec3 transmittance; // Tf
    float shininess;    // Ns
    float index;        // Ni
    float opacity;      // d, or 1 - Tr
    int illumination;   // illum
    float roughness;    // Pr
    float metallic;     // Pm
    ObjMap diffuse_map, specular_map, emission_map, opacity_map, roughness_map, metallic_map, normal_map,
        bump_map;
} ObjMaterial;

// Numbered from 0, and unchecked. -1 names nothing.
typedef struct {
    int position, normal, uv;
} ObjCorner;

typedef struct {
    size_t first_corner;
    uint32_t corner_count; // from 3 to OBJ_CORNER_LIMIT
    uint32_t material;     // `material_count` if it has none
    uint32_t smoothing_group;
} ObjFace;

enum {
    OBJ_CORNER_LIMIT = 255
};

typedef struct {
    const Vec3 *positions;
    const Vec3 *colors; // of each position, or NULL
    const Vec3 *normals;
    const Vec2 *uvs;
    size_t position_count, normal_count, uv_count;
    ObjCorner *corners;
    const ObjFace *faces; // in order of material
    size_t face_count;
    const ObjMaterial *materials;
    size_t material_count;
    struct ObjStorage *storage;
} ObjModel;

// Free the model also after a failure.
bool obj_model_read(const char *path, ObjModel *model, Warnings *warnings, Error *error);
void obj_model_free(ObjModel *model);

#ifdef __cplusplus
}
#endif

#endif
