// Colours from images of bytes, as color_slot_value() reads them. All texels are asked for before any is
// used.
#ifndef DEVICE_CPU_LANES_IMAGES_H
#define DEVICE_CPU_LANES_IMAGES_H

#include "device/cpu/lanes/bounces.h"

#include <endian.h>

// What a group's colours are to be blended from.
typedef struct {
    Lanes squares[WORDS_IN(TexelSquare)];
    Lanes scales[WORDS_IN(Vec3)];
    Lanes first_values;
    const uint32_t *upper_rows[LANE_COUNT], *lower_rows[LANE_COUNT];
} TexelOrder;

// For the entries from `first` on, of which `left` have an image.
LANE_STEP void order_texels(const SceneTables *scene, const Bounces *restrict bounces, size_t first,
                            uint32_t left, TexelOrder *restrict order) {
    const Group materials =
        group_of(LANES_OF_MEMBER(bounces->colorings, Coloring, material)->of + first, left);
    const Lanes textures = LANES_LOAD_WORD(scene->materials.records, color.texture, &materials.items);
    Lanes lookups[WORDS_IN(ImageLookup)];
    Lanes grids[WORDS_IN(TexelGrid)];
    LANES_LOAD(lookups, scene->textures.lookups, &textures);
    LANES_LOAD(grids, scene->textures.grids, LANES_OF_MEMBER(lookups, ImageLookup, first_grid));
    EACH_LANE (lane) {
        const ImageLookup lookup = LANE_GET(ImageLookup, lookups, lane);
        const TexelGrid grid = LANE_GET(TexelGrid, grids, lane);
        const Vec2 point = image_point_of_uv(&lookup, surface_of_entry(bounces, first + lane).uv);
        LANE_PUT(order->squares, lane, texel_square(&lookup, grid, point));
        LANE_PUT(order->scales, lane, lookup.scale);
        order->first_values.of[lane] = (uint32_t)first_byte_value(grid.format);
    }
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        const TexelGrid grid = LANE_GET(TexelGrid, grids, lane);
        const TexelSquare square = LANE_GET(TexelSquare, order->squares, lane);
        const uint32_t *texels = (const uint32_t *)grid_texels(&scene->textures, grid);
        order->upper_rows[lane] = texels + (size_t)square.down.low * grid.width;
        order->lower_rows[lane] = texels + (size_t)square.down.high * grid.width;
        __builtin_prefetch(order->upper_rows[lane] + square.across.low, 0, 0);
        __builtin_prefetch(order->lower_rows[lane] + square.across.low, 0, 0);
    }
}

// Red is the first byte in memory.
LANE_STEP Vec3 texel_color(const float *values, int32_t first_value, uint32_t texel) {
    const uint32_t bytes = le32toh(texel);
    return make_vec3(values[first_value + (int32_t)(bytes & 0xffU)],
                     values[first_value + (int32_t)(bytes >> 8 & 0xffU)],
                     values[first_value + (int32_t)(bytes >> 16 & 0xffU)]);
}

LANE_STEP void blend_texels(const SceneTables *scene, Bounces *restrict bounces, size_t first, uint32_t left,
                            const TexelOrder *restrict order) {
    Lanes texels[4];
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        const TexelPair across = LANE_GET(TexelSquare, order->squares, lane).across;
        texels[0].of[lane] = order->upper_rows[lane][across.low];
        texels[1].of[lane] = order->upper_rows[lane][across.high];
        texels[2].of[lane] = order->lower_rows[lane][across.low];
        texels[3].of[lane] = order->lower_rows[lane][across.high];
    }
    const float *values = scene->textures.byte_values;
    EACH_LANE (lane) {
        const TexelSquare square = LANE_GET(TexelSquare, order->squares, lane);
        const int32_t start = (int32_t)order->first_values.of[lane];
        const Vec3 upper = texel_blend(square.across, texel_color(values, start, texels[0].of[lane]),
                                       texel_color(values, start, texels[1].of[lane]));
        const Vec3 lower = texel_blend(square.across, texel_color(values, start, texels[2].of[lane]),
                                       texel_color(values, start, texels[3].of[lane]));
        const Vec3 color =
            multiply(texel_blend(square.down, upper, lower), LANE_GET(Vec3, order->scales, lane));
        const Vec3 plain = LANE_GET(Coloring, bounces->colorings, first + lane).color;
        LANE_PUT(LANES_OF_MEMBER(bounces->colorings, Coloring, color), first + lane,
                 lane < left ? color_slot_textured(constant_color(plain), color) : plain);
    }
}

LANE_STAGE void read_byte_images(const SceneTables *scene, Bounces *restrict bounces) {
    const Entries entries = entries_needing(bounces, NEED_DIFFUSE_WITH_IMAGE, NEED_COATED_WITH_IMAGE);
    TexelOrder orders[BATCH_SIZE / LANE_COUNT];
    for (size_t first = entries.first; first < entries.end; first += LANE_COUNT) {
        order_texels(scene, bounces, first, entries.end - first,
                     &orders[(first - entries.first) / LANE_COUNT]);
    }
    for (size_t first = entries.first; first < entries.end; first += LANE_COUNT) {
        blend_texels(scene, bounces, first, entries.end - first,
                     &orders[(first - entries.first) / LANE_COUNT]);
    }
}

#endif
