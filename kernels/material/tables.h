// Materials as data.
#ifndef KERNELS_MATERIAL_TABLES_H
#define KERNELS_MATERIAL_TABLES_H

#include "kernels/texture/tables.h"

typedef enum {
    MATERIAL_DIFFUSE,              // color
    MATERIAL_CONDUCTOR,            // eta and k, or color if is_given_by_color; roughness
    MATERIAL_DIELECTRIC,           // index, roughness; tinted by specular and transmittance
    MATERIAL_COATED_DIFFUSE,       // color under a coat
    MATERIAL_COATED_CONDUCTOR,     // a conductor under a coat
    MATERIAL_THIN_DIELECTRIC,      // index
    MATERIAL_DIFFUSE_TRANSMISSION, // color, transmittance
    MATERIAL_MIRROR,               // pbrt-v3: color, at every angle
    MATERIAL_UBER,       // pbrt-v3's plastic and uber: color, specular, mirror, transmittance, opacity
    MATERIAL_SUBSTRATE,  // pbrt-v3: color, specular, roughness
    MATERIAL_PRINCIPLED, // glTF: color, metallic, transmission, roughness, index, specular, coat, sheen
    MATERIAL_MIX,        // parts[1] with probability amount, else parts[0]
    MATERIAL_INTERFACE,  // only bounds a medium
} MaterialKind;

// How a roughness r gives GGX's alpha.
typedef enum {
    ROUGHNESS_IS_ALPHA,
    ROUGHNESS_PBRT_V4, // sqrt(r)
    ROUGHNESS_PBRT_V3, // a polynomial in ln(r)
    ROUGHNESS_GLTF,    // r squared
} RoughnessRule;

typedef struct {
    FloatSlot u, v;
} Roughness;

typedef struct {
    float index;
    Roughness roughness;
    FloatSlot thickness; // an optical depth
    ColorSlot albedo;
    FloatSlot asymmetry;
    uint32_t step_limit;
    FloatSlot weight;    // glTF's clearcoat factor
    uint32_t normal_map; // glTF's clearcoat normals, or NONE
} Coat;

typedef struct {
    MaterialKind kind;
    ColorSlot color;
    ColorSlot specular;
    ColorSlot mirror;
    ColorSlot transmittance;
    ColorSlot opacity;
    ColorSlot eta, k;
    bool is_given_by_color;
    float index; // of refraction, inside over outside
    Roughness roughness;
    RoughnessRule roughness_rule; // of the coat's too
    Coat coat;

    FloatSlot metallic;
    FloatSlot transmission;
    FloatSlot specular_weight;
    bool is_solid; // glTF's transmission refracts only with a volume, and else is thin-walled
    ColorSlot sheen;
    FloatSlot sheen_roughness;

    uint32_t parts[2]; // earlier materials
    FloatSlot amount;

    FloatSlot bump;      // a height in world units; unused if it has no texture
    uint32_t normal_map; // a texture, or NONE
    float normal_scale;
    bool normal_map_follows_uv; // glTF: green runs along +t, whatever the handedness of the uvs
} Material;

typedef struct {
    const Material *materials;
} MaterialTables;

#endif
