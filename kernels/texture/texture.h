// The value of a material's or a light's input at a point of a surface.
#ifndef KERNELS_TEXTURE_TEXTURE_H
#define KERNELS_TEXTURE_TEXTURE_H

#include "kernels/geometry/extras.h"
#include "kernels/geometry/ray.h"
#include "kernels/scene.h"
#include "kernels/texture/graph.h"

KERNEL bool texture_needs_graph(const TextureTables *tables, uint32_t texture) {
    return HAS(FEATURE_TEXTURE_GRAPHS) && (tables->lookups[texture].flags & LOOKUP_NEEDS_GRAPH) != 0;
}

// White where the surface has none.
KERNEL Vec3 vertex_color_at(const SceneTables *scene, uint32_t triangle, Vec2 weights) {
    const uint32_t count = scene->textures.vertex_color_count;
    if (count == 0 || triangle == NONE) {
        return splat(1);
    }
    const Primitive primitive = scene->geometry.primitives[triangle];
    const Vec3 *colors = scene->geometry.vertex_colors;
    if (HAS(FEATURE_QUADRICS) && (scene->geometry.meshes[primitive.mesh].flags & MESH_QUADRIC)) {
        return colors[primitive.corners[1]];
    }
    if (primitive.corners[0] >= count || primitive.corners[1] >= count || primitive.corners[2] >= count) {
        return splat(1);
    }
    const Vec3 first = scaled(colors[primitive.corners[0]], 1 - weights.x - weights.y);
    return add_scaled(add_scaled(first, colors[primitive.corners[1]], weights.x),
                      colors[primitive.corners[2]], weights.y);
}

// Of a texture that needs no graph.
KERNEL Vec3 image_value(const TextureTables *tables, uint32_t texture, Vec2 uv) {
    const ImageLookup *lookup = &tables->lookups[texture];
    return multiply(image_fetch(tables, lookup, image_point_of_uv(lookup, uv)), lookup->scale);
}

KERNEL_RARE Vec3 texture_graph_at(const SceneTables *scene, uint32_t texture, SurfaceCoordinates at,
                                  Vec3 normal, uint32_t primitive, Vec2 weights, Band band) {
    const uint32_t uv_set = scene->textures.textures[texture].uv_set;
    if (uv_set > 0) {
        at.uv = uv_in_set(&scene->geometry, primitive, weights, uv_set);
    }
    const SurfaceCoordinates no_step = {{0, 0, 0}, {0, 0}};
    const TexturePoint point = {at, no_step, no_step, normal, vertex_color_at(scene, primitive, weights)};
    return texture_graph_spectrum(&scene->textures, &scene->spectra, texture, point, band);
}

// With no footprint: a pixel's many samples do the filtering.
KERNEL Vec3 texture_value(const SceneTables *scene, uint32_t texture, const Surface *surface) {
    const TextureTables *tables = &scene->textures;
    if (texture_needs_graph(tables, texture)) {
        const SurfaceCoordinates at = {surface->position, surface->uv};
        return texture_graph_at(scene, texture, at, surface->geometric_normal, surface->hit.primitive,
                                surface->hit.weights, BAND_OF_RGB);
    }
    return image_value(tables, texture, surface->uv);
}

KERNEL bool slot_has_texture(uint32_t texture) {
    return HAS(FEATURE_IMAGE_TEXTURES | FEATURE_TEXTURE_GRAPHS) && texture != NONE;
}

// A texture's colour is never negative.
KERNEL Vec3 color_slot_textured(ColorSlot slot, Vec3 texture_color) {
    return maximum_each(multiply(slot.value, texture_color), splat(0));
}

KERNEL Vec3 color_slot_value(const SceneTables *scene, ColorSlot slot, const Surface *surface) {
    if (!slot_has_texture(slot.texture)) {
        return slot.value;
    }
    return color_slot_textured(slot, texture_value(scene, slot.texture, surface));
}

// `is_amount` tells a coefficient from a reflectance, which pbrt gives spectra of different shapes.
KERNEL Spectrum color_slot_spectrum(const SceneTables *scene, ColorSlot slot, const Surface *surface,
                                    Band band, bool is_amount) {
    const SpectrumTables *spectra = &scene->spectra;
    if (HAS(FEATURE_TEXTURE_GRAPHS) && band_is_spectral(band) && slot.texture != NONE &&
        (scene->textures.lookups[slot.texture].flags & LOOKUP_IS_SPECTRAL)) {
        const SurfaceCoordinates at = {surface->position, surface->uv};
        slot.value = reflectance_spectrum(spectra, slot.value, band);
        return color_slot_textured(slot,
                                   texture_graph_at(scene, slot.texture, at, surface->geometric_normal,
                                                    surface->hit.primitive, surface->hit.weights, band));
    }
    const Vec3 color = color_slot_value(scene, slot, surface);
    return uplifted(spectra, color, is_amount ? 0.5F : minimum(largest_component(color), 1), band);
}

KERNEL float float_slot_value(const SceneTables *scene, FloatSlot slot, const Surface *surface) {
    if (!slot_has_texture(slot.texture)) {
        return slot.value;
    }
    return slot.value * texture_value(scene, slot.texture, surface).x;
}

#endif
