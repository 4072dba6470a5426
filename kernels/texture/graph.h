// Textures in full: mappings, procedural textures, and textures that read others.
#ifndef KERNELS_TEXTURE_GRAPH_H
#define KERNELS_TEXTURE_GRAPH_H

#include "kernels/math/warp.h"
#include "kernels/spectrum/spectrum.h"
#include "kernels/texture/image.h"
#include "kernels/texture/noise.h"

// A place on a surface, or a step along it.
typedef struct {
    Vec3 position;
    Vec2 uv;
} SurfaceCoordinates;

typedef struct {
    SurfaceCoordinates at;
    SurfaceCoordinates across, down; // the sample's footprint, which is zero except for bump maps
    Vec3 normal;
    Vec3 vertex_color;
} TexturePoint;

KERNEL SurfaceCoordinates coordinates_sum(SurfaceCoordinates a, SurfaceCoordinates b) {
    const SurfaceCoordinates sum = {add(a.position, b.position), {a.uv.x + b.uv.x, a.uv.y + b.uv.y}};
    return sum;
}

KERNEL_RARE Vec2 texture_map(const Texture *texture, SurfaceCoordinates at) {
    const Vec3 point = texture->mapping == MAPPING_UV ? make_vec3(at.uv.x, at.uv.y, 0)
                                                      : transform_point(&texture->from_world, at.position);
    if (texture->mapping == MAPPING_UV || texture->mapping == MAPPING_PLANAR) {
        return make_vec2(dot(texture->s_axis, point) + texture->offset.x,
                         dot(texture->t_axis, point) + texture->offset.y);
    }
    const float turns = 0.5F * evr_atan2pif(point.y, point.x);
    if (texture->mapping == MAPPING_CYLINDRICAL) {
        return make_vec2(0.5F + turns, point.z);
    }
    const float polar = evr_atan2pif(sqrtf(square(point.x) + square(point.y)), point.z);
    return make_vec2(polar, turns < 0 ? turns + 1 : turns);
}

// One side of the footprint in the image, whose rows run against t.
KERNEL Vec2 mapped_step(const Texture *texture, Vec2 start, SurfaceCoordinates end) {
    const Vec2 mapped = texture_map(texture, end);
    return make_vec2(mapped.x - start.x, start.y - mapped.y);
}

KERNEL Vec3 graph_image_value(const TextureTables *tables, uint32_t index, const TexturePoint *point) {
    const Texture *texture = &tables->textures[index];
    const ImageLookup *lookup = &tables->lookups[index];
    Vec2 mapped = texture_map(texture, point->at);
    Vec2 across = {0, 0};
    Vec2 down = {0, 0};
    if (lookup->level_count > 1) {
        across = mapped_step(texture, mapped, coordinates_sum(point->at, point->across));
        down = mapped_step(texture, mapped, coordinates_sum(point->at, point->down));
    }
    mapped.y = 1 - mapped.y;
    if (texture->wrap_s == WRAP_OCTAHEDRAL) {
        mapped = octahedral_fold(mapped);
    }
    const Vec3 value = multiply(image_fetch_wide(tables, lookup, mapped, across, down), lookup->scale);
    return texture->is_inverted ? maximum_each(subtract(splat(1), value), splat(0)) : value;
}

KERNEL Vec3 noise_texture_value(const Texture *texture, const TexturePoint *point) {
    const Vec3 place = transform_point(&texture->from_world, point->at.position);
    const float footprint = maximum(length(transform_vector(&texture->from_world, point->across.position)),
                                    length(transform_vector(&texture->from_world, point->down.position)));
    if (texture->kind == TEXTURE_WINDY) {
        return splat(windy_value(place, footprint));
    }
    const float scale = texture->kind == TEXTURE_MARBLE ? texture->scale : 1;
    const float noise = noise_octaves(scaled(place, scale), footprint * fabsf(scale), texture->roughness,
                                      texture->octaves, texture->kind == TEXTURE_WRINKLED);
    if (texture->kind != TEXTURE_MARBLE) {
        return splat(noise);
    }
    float sine;
    float cosine;
    evr_sincospif(INVERSE_PI * (scale * place.y + texture->variation * noise), &sine, &cosine);
    return marble_color(0.5F + 0.5F * sine);
}

KERNEL bool is_in_even_check(Vec3 point) {
    const float half_sum = 0.5F * (floorf(point.x) + floorf(point.y) + floorf(point.z));
    return half_sum == floorf(half_sum);
}

// Of the textures that are patterns in (s, t).
KERNEL Vec3 flat_pattern_value(const Texture *texture, Vec2 mapped, const Vec3 inputs[4]) {
    if (texture->kind == TEXTURE_BILINEAR) {
        return blend_vectors(blend_vectors(inputs[0], inputs[1], mapped.y),
                             blend_vectors(inputs[2], inputs[3], mapped.y), mapped.x);
    }
    if (texture->kind == TEXTURE_DOTS) {
        return inputs[is_in_dot(mapped) ? 1 : 0];
    }
    return inputs[is_in_even_check(make_vec3(mapped.x, mapped.y, 0)) ? 0 : 1];
}

KERNEL Vec3 texture_node_value(const TextureTables *tables, uint32_t index, const TexturePoint *point,
                               const Vec3 inputs[4]) {
    const Texture *texture = &tables->textures[index];
    switch (texture->kind) {
    case TEXTURE_IMAGE:
        return graph_image_value(tables, index, point);
    case TEXTURE_VERTEX_COLORS:
        return point->vertex_color;
    case TEXTURE_SPECTRUM:
        return texture->inputs[0].value;
    case TEXTURE_PRODUCT:
        return multiply(inputs[0], inputs[1]);
    case TEXTURE_MIX:
        return add(inputs[0], multiply(subtract(inputs[1], inputs[0]), inputs[2]));
    case TEXTURE_DIRECTION_MIX:
        return blend_vectors(inputs[1], inputs[0], fabsf(dot(point->normal, texture->direction)));
    case TEXTURE_CHECKS_3D:
        return inputs[is_in_even_check(transform_point(&texture->from_world, point->at.position)) ? 0 : 1];
    case TEXTURE_BILINEAR:
    case TEXTURE_CHECKS_2D:
    case TEXTURE_DOTS:
        return flat_pattern_value(texture, texture_map(texture, point->at), inputs);
    default:
        return noise_texture_value(texture, point);
    }
}

KERNEL uint32_t texture_input_count(TextureKind kind) {
    switch (kind) {
    case TEXTURE_BILINEAR:
        return 4;
    case TEXTURE_MIX:
        return 3;
    case TEXTURE_PRODUCT:
    case TEXTURE_DIRECTION_MIX:
    case TEXTURE_CHECKS_2D:
    case TEXTURE_CHECKS_3D:
    case TEXTURE_DOTS:
        return 2;
    default:
        return 0;
    }
}

// A texture that waits for its inputs.
typedef struct {
    uint32_t texture;
    uint32_t ready_count;
    Vec3 inputs[4];
} PendingTexture;

// Of a texture that reads no other.
KERNEL Spectrum leaf_spectrum(const SpectrumTables *spectra, const Texture *texture, Vec3 color, Band band) {
    return texture->kind == TEXTURE_SPECTRUM ? colored_spectrum(spectra, color, texture->spectrum, band)
                                             : reflectance_spectrum(spectra, color, band);
}

// Depth first, on a stack of its own, because kernels do not recurse.
KERNEL_RARE Spectrum texture_graph_spectrum(const TextureTables *tables, const SpectrumTables *spectra,
                                            uint32_t root, TexturePoint point, Band band) {
    PendingTexture stack[TEXTURE_NESTING_LIMIT];
    PendingTexture *top = stack;
    top->texture = root;
    top->ready_count = 0;
    while (true) {
        const Texture *texture = &tables->textures[top->texture];
        if (top->ready_count < texture_input_count(texture->kind)) {
            const ColorSlot input = texture->inputs[top->ready_count];
            top->inputs[top->ready_count++] = reflectance_spectrum(spectra, input.value, band);
            if (input.texture != NONE) {
                top++;
                top->texture = input.texture;
                top->ready_count = 0;
            }
            continue;
        }
        Vec3 value = texture_node_value(tables, top->texture, &point, top->inputs);
        if (band_is_spectral(band) && top->ready_count == 0) {
            value = leaf_spectrum(spectra, texture, value, band);
        }
        if (top == stack) {
            return value;
        }
        top--;
        top->inputs[top->ready_count - 1] = multiply(top->inputs[top->ready_count - 1], value);
    }
}

KERNEL Vec3 texture_graph_value(const TextureTables *tables, uint32_t root, TexturePoint point) {
    return texture_graph_spectrum(tables, NULL, root, point, BAND_OF_RGB);
}

#endif
