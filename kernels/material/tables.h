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
    MATERIAL_PRINCIPLED, // glTF: color, roughness, index, specular, coat, and those from metallic on
    MATERIAL_MIX,        // parts[1] with probability amount, else parts[0]
    MATERIAL_INTERFACE,  // only bounds a medium
    MATERIAL_HAIR,       // fibre, or color if is_given_by_color; index; roughness along it and around it
    MATERIAL_SUBSURFACE, // subsurface, under a boundary of index and roughness; color is how it looks
    MATERIAL_MEASURED,   // measurement; color is how it looks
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
    float normal_scale;
} Coat;

// KHR_materials_anisotropy.
typedef struct {
    FloatSlot strength;
    uint32_t direction_map; // or NONE
    Vec2 turn;              // the cosine and sine of an angle from the tangent
} Anisotropy;

// KHR_materials_iridescence.
typedef struct {
    FloatSlot weight;
    float index;
    float thinnest, thickest; // in nanometres
    FloatSlot thickness;      // from the one to the other
} Iridescence;

// The three absorptions add up, and are for a length of one radius.
typedef struct {
    ColorSlot absorption;
    FloatSlot eumelanin, pheomelanin;
    FloatSlot tilt; // of its scales, in degrees
} Fibre;

enum {
    SUBSURFACE_ALBEDOS = 48
};

typedef struct {
    ColorSlot absorption, scattering; // a world unit, unless is_given_by_color
    ColorSlot free_path;              // if it is
    float asymmetry;
    float mean_transmittance; // of the boundary, by the cosine
    // In MaterialTables.values: the colour of a thick block for each subsurface_albedo().
    uint32_t first_reflectance;
} Subsurface;

// Slices of rows of values in MaterialTables.values, at even steps over the unit square with its edges. A
// slice of a distribution goes on with the running integrals along each row, and then with that down them.
typedef struct {
    uint32_t first;
    uint32_t columns, rows;
} MeasuredTable;

typedef struct {
    uint32_t first, count; // in MaterialTables.values, where they rise
} MeasuredAxis;

// The tables of Dupuy and Jakob 2018. The last four have slices by the viewer's azimuth and elevation, and
// the last two also by channel or wavelength.
typedef struct {
    MeasuredAxis azimuths, elevations, wavelengths;
    MeasuredTable normals, projected_areas;
    MeasuredTable visible_normals, luminances; // distributions
    MeasuredTable colors, spectra;
} Measurement;

typedef struct {
    MaterialKind kind;
    ColorSlot color;
    ColorSlot specular;
    ColorSlot mirror;
    ColorSlot transmittance;
    ColorSlot opacity;
    ColorSlot eta, k;
    float index;             // of refraction, inside over outside
    uint32_t index_spectrum; // takes the place of that one, or of the coat's
    Roughness roughness;
    RoughnessRule roughness_rule; // of the coat's too
    Coat coat;

    FloatSlot metallic;
    FloatSlot transmission;
    FloatSlot specular_weight;
    ColorSlot sheen;
    FloatSlot sheen_roughness;
    FloatSlot diffuse_transmission; // in the colour of `transmittance`
    Anisotropy anisotropy;
    Iridescence iridescence;

    Fibre fibre;
    Subsurface subsurface;
    uint32_t measurement;

    uint32_t parts[2]; // earlier materials
    FloatSlot amount;

    FloatSlot bump;      // a height in world units; unused if it has no texture
    uint32_t normal_map; // a texture, or NONE
    float normal_scale;
    bool normal_map_follows_uv; // glTF: red runs along +s and green along +t, or as the mesh's tangents do

    bool is_given_by_color;
    bool is_solid; // glTF's transmission refracts only with a volume, and else is thin-walled
} Material;

enum {
    RECORD_IS_RARE = 1 << 0,          // a model of rare.h, or glTF's with PrincipledExtras
    RECORD_VARIES = 1 << 1,           // a mix, or one with a texture on more than its colour
    RECORD_IS_ANISOTROPIC = 1 << 2,   // needs the tangent along u
    RECORD_HAS_BUMP = 1 << 3,         // or a normal map
    RECORD_COLOR_GIVES_K = 1 << 4,    // a conductor's color is a textured reflectance, and not k itself
    RECORD_HAS_DEEP_COAT = 1 << 5,    // with more than USUAL_COAT_BOUNCES
    RECORD_TRANSMITS = 1 << 6,        // light from behind can matter
    RECORD_IS_LAYERED = 1 << 7,       // glTF's, with a clear coat, sheen or transmission
    RECORD_HAS_BYTE_IMAGE = 1 << 8,   // its colour's texture is a plain image of coloured bytes
    RECORD_HAS_BYTE_NORMALS = 1 << 9, // so is its normal map, and no coat's map or tangents come in
    RECORD_IS_REGULARIZED = 1 << 10,  // in a Finish
    RECORD_IS_PANE = 1 << 11,         // glTF's, where light may go straight through it
    RECORD_DISPERSES = 1 << 12,
    RECORD_HAS_SUBSURFACE = 1 << 13, // behind a dielectric boundary
};

// All that the common materials read of a Material, as three 16-byte loads.
typedef struct {
    ALIGNED(16) ColorSlot color;
    Vec2 alpha;
    MaterialKind kind;
    uint32_t flags;
    Vec3 eta;
    uint32_t coat_table; // the first of this coat's tables, or NONE if it has no closed form
} MaterialRecord;

// An index of exactly 1 marks a thin wall.
#define LEAST_SOLID_INDEX 1.001F

// The rest of glTF's inputs. A record holds its colour, its alpha and, in `eta`, its reflectance head on.
typedef struct {
    ALIGNED(16) Spectrum sheen;
    float sheen_roughness;
    Vec2 coat_alpha;
    float coat_weight;
    float metallic;
    float specular_weight;
    float transmission;
    float solid_index; // inside over outside; 1 for a thin wall
    float unused;
} PrincipledRecord;

enum {
    COAT_COSINES = 32,
    COAT_ALPHAS = 33,
    USUAL_COAT_BOUNCES = 5,
};

// Of the tables and grids of albedo.h.
enum {
    FACET_TABLE_SIZE = 32,
    SHEEN_TABLE_SIZE = 24,
    GRID_COSINES = 14,
    GRID_ROUGHNESSES = 11,
    GRID_LONGITUDES = 5,
    GRID_INDICES = 21,
};

// What a clear coat does to light on its way to and from a Lambertian base. A coat of constant roughness has
// two tables, the second regularised. One of textured roughness has COAT_ALPHAS, evenly spaced in
// sqrt(alpha).
typedef struct {
    float underside_reflectance;       // the share of the base's light that comes back to it
    float base_scale;                  // (mean transmittance / index) squared
    uint32_t bounce_limit;             // on the base
    float transmittance[COAT_COSINES]; // over its cosine-weighted mean; evenly spaced in sqrt(cosine)
    float reflectance[COAT_COSINES];
} CoatTable;

typedef struct {
    const Material *materials;
    const MaterialRecord *records;
    const PrincipledRecord *principled_records; // one for each material, if any is glTF's
    const CoatTable *coat_tables;
    const Measurement *measurements;
    const float *values;
    // For glTF's material, and only where it is used: see albedo.h.
    const float *facet_losses, *facet_grazings;
    const float *sheen_albedos;
    const Vec3 *anisotropic_albedos; // by the two roughnesses and the longitude
    const Vec3 *solid_losses;        // by index and roughness
} MaterialTables;

#endif
