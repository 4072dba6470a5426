// Textures as data.
#ifndef KERNELS_TEXTURE_TABLES_H
#define KERNELS_TEXTURE_TABLES_H

#include "kernels/math/transform.h"

// An input that may vary over a surface: `value` times the texture, or `value` alone if `texture` is NONE.
typedef struct {
    Vec3 value;
    uint32_t texture;
} ColorSlot;

// The same for a number. Every texture gives a colour, and a float texture gives a grey.
typedef struct {
    float value;
    uint32_t texture;
} FloatSlot;

KERNEL ColorSlot constant_color(Vec3 value) {
    const ColorSlot slot = {value, NONE};
    return slot;
}

KERNEL FloatSlot constant_float(float value) {
    const FloatSlot slot = {value, NONE};
    return slot;
}

// With what each makes of Texture.inputs, called a, b, c and d.
typedef enum {
    TEXTURE_IMAGE,
    TEXTURE_PRODUCT,       // a b
    TEXTURE_MIX,           // (1 - c) a + c b
    TEXTURE_DIRECTION_MIX, // a where the surface faces along `direction`, and b where it is edge on
    TEXTURE_BILINEAR,      // a, b, c, d at (s, t) = (0, 0), (0, 1), (1, 0), (1, 1)
    TEXTURE_CHECKS_2D,     // a in even squares, b in odd ones
    TEXTURE_CHECKS_3D,
    TEXTURE_DOTS, // a between the dots, b in them
    TEXTURE_FBM,
    TEXTURE_WRINKLED,
    TEXTURE_WINDY,
    TEXTURE_MARBLE,
    TEXTURE_VERTEX_COLORS, // only on triangles that have them
    TEXTURE_SPECTRUM,      // a, with the shape of `spectrum`
} TextureKind;

typedef enum {
    MAPPING_UV,
    MAPPING_PLANAR,
    MAPPING_SPHERICAL,
    MAPPING_CYLINDRICAL,
} TextureMapping;

typedef enum {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_BLACK,
    WRAP_MIRROR,
    WRAP_OCTAHEDRAL,
} TextureWrap;

typedef enum {
    CHANNEL_COLOR,
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA, // 1 where the image has none
    CHANNEL_LUMINANCE,
    CHANNEL_ALPHA_OR_MEAN, // pbrt-v4's rule for a float texture
} TextureChannel;

typedef enum {
    ENCODING_OF_FILE, // sRGB if the file's format is by custom, else linear
    ENCODING_LINEAR,
    ENCODING_SRGB,
    ENCODING_GAMMA,
} TextureEncoding;

typedef struct {
    TextureKind kind;
    ColorSlot inputs[4]; // they name only earlier textures

    // (s, t) = (dot(s_axis, p), dot(t_axis, p)) + offset, where p is (u, v, 0) or the point in texture space.
    // Images are read at (s, 1 - t), with row 0 at the top.
    TextureMapping mapping;
    Vec3 s_axis, t_axis;
    Vec2 offset;
    Transform from_world;
    uint32_t uv_set; // above 0 only for an image that no other texture reads

    uint32_t image;
    TextureWrap wrap_s, wrap_t;
    TextureChannel channel;
    TextureEncoding encoding;
    float gamma;
    bool alpha_is_encoded; // pbrt decodes alpha like a colour; glTF does not
    bool is_nearest;
    bool blends_levels; // pbrt's trilinear and ewa; only bump maps have levels
    bool is_inverted;   // after `scale`
    float scale;        // of an image's values; of the marble's coordinates

    Vec3 direction;
    uint32_t octaves;
    float roughness;
    float variation;
    uint32_t spectrum;
} Texture;

// Stated limits on a texture with all that it reads. A texture that is read twice counts twice.
enum {
    TEXTURE_NESTING_LIMIT = 16,
    TEXTURE_GRAPH_SIZE_LIMIT = 1024,
};

// Floats are linear and finite, and negative only in a float texture.
enum {
    TEXELS_GREY = 1 << 0,      // one channel; else red, green, blue and one that is unused
    TEXELS_FLOAT = 1 << 1,     // else bytes
    TEXELS_SRGB = 1 << 2,      // bytes that are not linear
    TEXELS_IN_LEVELS = 1 << 3, // kept in `level_texels`, not `image_texels`
};

enum {
    TEXEL_BLOCK_SIZE = 16
};

// A prepared image, or one level of it. Rows run from the top.
typedef struct {
    ALIGNED(16) uint32_t first_block;
    uint32_t width, height;
    uint32_t format; // TEXELS_ flags
} TexelGrid;

KERNEL uint32_t texel_size(uint32_t format) {
    return (format & TEXELS_GREY ? 1U : 4U) * (format & TEXELS_FLOAT ? 4U : 1U);
}

enum {
    LOOKUP_IS_GREY = 1 << 0,
    LOOKUP_IS_NEAREST = 1 << 1,
    LOOKUP_BLENDS_LEVELS = 1 << 2,
    LOOKUP_NEEDS_GRAPH = 1 << 3, // the texture is more than a scaled image at the mesh's uv
    LOOKUP_IS_SPECTRAL = 1 << 4, // it holds or blends spectra, so it is worked out for each wavelength
};

// What it takes to read a texture's image, ordered so that a GPU needs three 16-byte loads.
typedef struct {
    ALIGNED(16) Vec2 s_axis;
    Vec2 t_axis;
    ALIGNED(16) Vec2 offset;
    uint64_t texture_object; // set by a device whose hardware filters this image; else 0
    ALIGNED(16) Vec3 scale;
    uint32_t flags;
    ALIGNED(16) uint32_t first_grid;
    uint32_t level_count; // 0 for a texture that is no image
    TextureWrap wrap_s, wrap_t;
} ImageLookup;

typedef struct {
    const Texture *textures;
    const ImageLookup *lookups; // one for each texture
    const TexelGrid *grids;
    const uint8_t *image_texels; // a GPU keeps these in its texture units' own arrays instead
    const uint8_t *level_texels; // of bump maps, whose slopes need finer weights than those units have
    const float *byte_values;    // of the 256 linear bytes, then of the 256 sRGB ones
    uint32_t vertex_color_count;
} TextureTables;

#endif
