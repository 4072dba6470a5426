// Filtered reads of prepared images, by the GPU's texture units or in software.
#ifndef KERNELS_TEXTURE_IMAGE_H
#define KERNELS_TEXTURE_IMAGE_H

#include "kernels/texture/tables.h"

enum {
    ANISOTROPY_LIMIT = 8
};

// The two texels that a coordinate falls between, along one axis.
typedef struct {
    uint32_t low, high;
    float low_weight, high_weight;
} TexelPair;

// Any coordinate, even one that is not finite, gives texels inside the image.
KERNEL TexelPair texels_around(float coordinate, uint32_t size, TextureWrap wrap, bool is_nearest) {
    if (wrap == WRAP_REPEAT) {
        coordinate -= floorf(coordinate);
    } else if (wrap == WRAP_MIRROR) {
        coordinate = fabsf(coordinate - 2 * floorf(0.5F * coordinate + 0.5F));
    }
    const int last = (int)size - 1;
    const float place = clamp(coordinate * (float)size - 0.5F, -1, (float)size);
    const float below = floorf(place);
    const float fraction = is_nearest ? floorf(place - below + 0.5F) : place - below;
    const int low = (int)below;
    TexelPair pair = {(uint32_t)low, (uint32_t)(low + 1), 1 - fraction, fraction};
    if (low < 0) {
        pair.low = wrap == WRAP_REPEAT ? (uint32_t)last : 0;
        pair.low_weight = wrap == WRAP_BLACK ? 0 : pair.low_weight;
    } else if (low >= last) {
        pair.low = (uint32_t)last;
        pair.high = wrap == WRAP_REPEAT ? 0 : (uint32_t)last;
        pair.low_weight = wrap == WRAP_BLACK && low > last ? 0 : pair.low_weight;
        pair.high_weight = wrap == WRAP_BLACK ? 0 : pair.high_weight;
    }
    return pair;
}

KERNEL const uint8_t *grid_texels(const TextureTables *tables, TexelGrid grid) {
    const uint8_t *pool = grid.format & TEXELS_IN_LEVELS ? tables->level_texels : tables->image_texels;
    return pool + (size_t)grid.first_block * TEXEL_BLOCK_SIZE;
}

// Where the values of this format's bytes start in TextureTables.byte_values.
KERNEL int32_t first_byte_value(uint32_t format) {
    return format & TEXELS_SRGB ? 256 : 0;
}

KERNEL Vec3 texel_at(const TextureTables *tables, TexelGrid grid, uint32_t x, uint32_t y) {
    const uint8_t *texel = grid_texels(tables, grid) + ((size_t)y * grid.width + x) * texel_size(grid.format);
    if (grid.format & TEXELS_FLOAT) {
        const float *values = (const float *)texel;
        return grid.format & TEXELS_GREY ? splat(values[0]) : make_vec3(values[0], values[1], values[2]);
    }
    const float *values = tables->byte_values + first_byte_value(grid.format);
    return grid.format & TEXELS_GREY ? splat(values[texel[0]])
                                     : make_vec3(values[texel[0]], values[texel[1]], values[texel[2]]);
}

// The four texels around a point.
typedef struct {
    TexelPair across, down;
} TexelSquare;

// `point` is (0, 0) at the image's top left corner and (1, 1) at its bottom right.
KERNEL TexelSquare texel_square(const ImageLookup *lookup, TexelGrid grid, Vec2 point) {
    const bool is_nearest = (lookup->flags & LOOKUP_IS_NEAREST) != 0;
    const TexelSquare square = {texels_around(point.x, grid.width, lookup->wrap_s, is_nearest),
                                texels_around(point.y, grid.height, lookup->wrap_t, is_nearest)};
    return square;
}

KERNEL Vec3 texel_blend(TexelPair pair, Vec3 low, Vec3 high) {
    return add_scaled(scaled(low, pair.low_weight), high, pair.high_weight);
}

KERNEL Vec3 texel_row_blend(const TextureTables *tables, TexelGrid grid, TexelPair across, uint32_t y) {
    return texel_blend(across, texel_at(tables, grid, across.low, y), texel_at(tables, grid, across.high, y));
}

KERNEL_RARE Vec3 image_level_fetch(const TextureTables *tables, const ImageLookup *lookup, uint32_t level,
                                   Vec2 point) {
    const TexelGrid grid = tables->grids[lookup->first_grid + level];
    const TexelSquare square = texel_square(lookup, grid, point);
    return texel_blend(square.down, texel_row_blend(tables, grid, square.across, square.down.low),
                       texel_row_blend(tables, grid, square.across, square.down.high));
}

// At the finest level. On a GPU, only bump maps have no texture object.
KERNEL Vec3 image_fetch(const TextureTables *tables, const ImageLookup *lookup, Vec2 point) {
#ifdef __CUDA_ARCH__
    if (!HAS(FEATURE_BUMP) || lookup->texture_object != 0) {
        const float4 texel = tex2D<float4>(lookup->texture_object, point.x, point.y);
        return lookup->flags & LOOKUP_IS_GREY ? splat(texel.x) : make_vec3(texel.x, texel.y, texel.z);
    }
#endif
    return image_level_fetch(tables, lookup, 0, point);
}

KERNEL float length_in_texels(TexelGrid grid, Vec2 step) {
    return sqrtf(square(step.x * (float)grid.width) + square(step.y * (float)grid.height));
}

// Over a footprint with these two sides, as a GPU's anisotropic filter does it: the short side picks the
// level, and probes are spread along the long one (McCormack et al. 1999, "Feline").
KERNEL Vec3 image_fetch_wide(const TextureTables *tables, const ImageLookup *lookup, Vec2 point, Vec2 across,
                             Vec2 down) {
    if (!HAS(FEATURE_BUMP) || lookup->level_count == 1) {
        return image_fetch(tables, lookup, point);
    }
    const float across_length = length_in_texels(tables->grids[lookup->first_grid], across);
    const float down_length = length_in_texels(tables->grids[lookup->first_grid], down);
    const Vec2 long_side = across_length > down_length ? across : down;
    const float longer = maximum(across_length, down_length);
    const float shorter = maximum(minimum(across_length, down_length), 1);
    const float probes = clamp(floorf(longer / shorter + 0.5F), 1, ANISOTROPY_LIMIT);
    const float place = clamp(log2f(longer / probes), 0, (float)(lookup->level_count - 1));
    const uint32_t level = (uint32_t)(lookup->flags & LOOKUP_BLENDS_LEVELS ? place : place + 0.5F);
    const float coarser_share = lookup->flags & LOOKUP_BLENDS_LEVELS ? place - (float)level : 0;

    Vec3 sum = splat(0);
    for (int probe = 0; probe < (int)probes; probe++) {
        const float along = ((float)probe + 0.5F) / probes - 0.5F;
        const Vec2 at = make_vec2(point.x + along * long_side.x, point.y + along * long_side.y);
        sum = add_scaled(sum, image_level_fetch(tables, lookup, level, at), 1 - coarser_share);
        if (coarser_share > 0) {
            sum = add_scaled(sum, image_level_fetch(tables, lookup, level + 1, at), coarser_share);
        }
    }
    return scaled(sum, 1 / probes);
}

// What a step in u and v is in the image.
KERNEL Vec2 image_step_of_uv(const ImageLookup *lookup, Vec2 step) {
    return make_vec2(lookup->s_axis.x * step.x + lookup->s_axis.y * step.y,
                     -(lookup->t_axis.x * step.x + lookup->t_axis.y * step.y));
}

KERNEL Vec2 image_point_of_uv(const ImageLookup *lookup, Vec2 uv) {
    const Vec2 step = image_step_of_uv(lookup, uv);
    return make_vec2(lookup->offset.x + step.x, 1 - lookup->offset.y + step.y);
}

#endif
