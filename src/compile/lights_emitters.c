// From emitting meshes to lights: triangles, pairs of them that form rectangles, and quadrics.
#include "compile/lights.h"

#include "kernels/light/area.h"

// How far from exact a rectangle or a round sphere may be, as a fraction of its size.
static const float SHAPE_TOLERANCE = 1e-4F;
// Probes may miss a texture's bright spots, so no primitive counts as darker than this much of its mesh's
// mean.
static const float LEAST_BRIGHTNESS = 0.05F;

enum {
    MESH_PROBES = 1 << 14, // of a texture, shared among the mesh's primitives
    LEAST_PROBE_SIDE = 2,
    PLAIN_TEXTURE_SIDE = 64,
    MOST_TEXELS_TO_SEARCH = 1 << 12, // for any light in one triangle
};

Panel panel_from(Vec3 corner, Vec3 along_x, Vec3 along_y) {
    const Vec3 across = cross(along_x, along_y);
    const Vec3 normal = normalize_or(across, make_vec3(0, 0, 1));
    return (Panel){corner,  dot(across, normal), along_x, length(along_x),
                   along_y, length(along_y),     normal,  0};
}

static void triangle_corners(const GeometryTables *geometry, uint32_t primitive, Vec3 corners[3]) {
    for (int index = 0; index < 3; index++) {
        corners[index] = geometry->vertices[geometry->primitives[primitive].corners[index]].position;
    }
}

static void shape_triangle(const GeometryTables *geometry, LocalLight *light) {
    Vec3 corners[3];
    triangle_corners(geometry, light->item, corners);
    const Surface middle = surface_of_triangle(geometry, light->item, make_vec2(1.0F / 3, 1.0F / 3));
    light->kind = LOCAL_TRIANGLE;
    light->panel = panel_from(corners[0], subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
    light->panel.area /= 2;
    light->panel.normal = middle.geometric_normal;
    light->panel.clearance = middle.clearance;
    for (int index = 0; index < 3; index++) {
        const Vertex *vertex = &geometry->vertices[geometry->primitives[light->item].corners[index]];
        const bool is_turned = dot(vertex->normal, middle.geometric_normal) < 0;
        light->flags |= is_turned && (light->flags & LIGHT_TWO_SIDED) == 0 ? LIGHT_VARIES : 0;
    }
}

static float quadric_own_area(const Quadric *quadric) {
    if (quadric->kind == QUADRIC_DISK) {
        return PI * quadric->sweep * (square(quadric->radius) - square(quadric->inner_radius));
    }
    return 2 * PI * quadric->sweep * quadric->radius * (quadric->high - quadric->low);
}

static bool is_round_sphere(const Quadric *quadric) {
    const Transform *axes = &quadric->placement.to_world;
    const float scale = length_squared(axes->x);
    const float distortion = fabsf(length_squared(axes->y) - scale) + fabsf(length_squared(axes->z) - scale) +
                             fabsf(dot(axes->x, axes->y)) + fabsf(dot(axes->y, axes->z)) +
                             fabsf(dot(axes->z, axes->x));
    return quadric->kind == QUADRIC_SPHERE && quadric->sweep >= 1 && quadric->low <= -quadric->radius &&
           quadric->high >= quadric->radius && distortion < 0.1F * SHAPE_TOLERANCE * scale;
}

static void shape_quadric(const GeometryTables *geometry, LocalLight *light) {
    const Quadric *quadric = primitive_quadric(geometry, light->item);
    const Transform *axes = &quadric->placement.to_world;
    const Surface pole = surface_of_quadric(geometry, light->item, make_vec3(quadric->radius, 0, 0));
    const bool shines_outwards =
        dot(pole.geometric_normal, axes->x) > 0 || (light->flags & LIGHT_TWO_SIDED) != 0;
    const bool is_plain_sphere =
        is_round_sphere(quadric) && shines_outwards && (light->flags & LIGHT_VARIES) == 0;
    light->kind = is_plain_sphere ? LOCAL_SPHERE : LOCAL_QUADRIC;
    light->panel.corner = axes->origin;
    light->panel.area = quadric_own_area(quadric) * fabsf(dot(cross(axes->x, axes->y), axes->z));
    light->panel.width = quadric->radius * length(axes->x);
    light->panel.normal = pole.geometric_normal;
    light->panel.clearance = 2 * pole.clearance + 0.1F * SHAPE_TOLERANCE * light->panel.width;
}

static Surface surface_of_light(const GeometryTables *geometry, const LocalLight *light, Vec2 sample) {
    if (light_is_quadric(light)) {
        return surface_of_quadric(geometry, light->item,
                                  quadric_uniform_point(primitive_quadric(geometry, light->item), sample));
    }
    return surface_of_triangle(geometry, light->item, warp_triangle(sample));
}

// The mean radiance with its texture and alpha, from a grid of side x side probes.
static float light_brightness(const SceneTables *tables, const LocalLight *light, int side) {
    if ((light->flags & LIGHT_VARIES) == 0) {
        return mean_component(light->radiance);
    }
    double sum = 0;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const Surface surface = surface_of_light(&tables->geometry, light,
                                                     make_vec2((column + 0.5F) / side, (row + 0.5F) / side));
            sum += mean_component(area_light_radiance(tables, light, &surface)) *
                   area_light_coverage(tables, light, &surface);
        }
    }
    return (float)(sum / (side * side));
}

// Whether its image is black all around a triangle. A model that glows in a few places has thousands of
// those.
static bool is_surely_dark(const SceneTables *tables, const LocalLight *light) {
    if (light->texture == NONE || light_is_quadric(light) ||
        texture_needs_graph(&tables->textures, light->texture)) {
        return false;
    }
    const ImageLookup *lookup = &tables->textures.lookups[light->texture];
    const TexelGrid grid = tables->textures.grids[lookup->first_grid];
    const Vec2 corners[] = {{0, 0}, {1, 0}, {0, 1}};
    Box box = box_empty();
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        const Vec2 point =
            image_point_of_uv(lookup, surface_of_triangle(&tables->geometry, light->item, corners[index]).uv);
        const Vec3 texel = {floorf(point.x * grid.width), floorf(point.y * grid.height), 0};
        box = box_union(box, (Box){subtract(texel, splat(1)), add(texel, splat(1))});
    }
    const Vec3 size = add(subtract(box.high, box.low), splat(1));
    if (!(size.x * size.y <= MOST_TEXELS_TO_SEARCH)) {
        return false;
    }
    for (int row = 0; row < (int)size.y; row++) {
        for (int column = 0; column < (int)size.x; column++) {
            const Vec2 centre = {(box.low.x + column + 0.5F) / grid.width,
                                 (box.low.y + row + 0.5F) / grid.height};
            if (!is_zero(image_fetch(&tables->textures, lookup, centre))) {
                return false;
            }
        }
    }
    return true;
}

// Over the unit square of uv, at each texel's centre if it is an image.
static float texture_mean_luminance(const CompiledScene *compiled, uint32_t texture) {
    const Texture *description = &compiled->scene->textures.items[texture];
    const Image *image =
        description->kind == TEXTURE_IMAGE ? &compiled->scene->images.items[description->image].pixels : NULL;
    const uint32_t columns = image ? image->width : PLAIN_TEXTURE_SIDE;
    const uint32_t rows = image ? image->height : PLAIN_TEXTURE_SIDE;
    Surface surface = {.geometric_normal = {0, 0, 1}, .shading_normal = {0, 0, 1}, .hit.instance = NONE};
    double sum = 0;
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            surface.uv = make_vec2((column + 0.5F) / columns, (row + 0.5F) / rows);
            sum += luminance(color_slot_value(&compiled->tables, (ColorSlot){splat(1), texture}, &surface));
        }
    }
    return (float)(sum / rows / columns);
}

static LightCluster panel_leaf(const LocalLight *light) {
    const Panel *panel = &light->panel;
    const bool is_rectangle = light->kind == LOCAL_RECTANGLE;
    const float middle = is_rectangle ? 0.5F : 1.0F / 3;
    LightCluster leaf =
        light_leaf_at(panel_point(panel, panel->corner, make_vec2(middle, middle)), panel->area);
    const Vec2 corners[] = {{0, 0}, {1, 0}, {0, 1}};
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        const Vec3 arm =
            panel_point(panel, splat(0), make_vec2(corners[index].x - middle, corners[index].y - middle));
        leaf.half_size = maximum_each(leaf.half_size, absolute(arm));
        leaf.spread += length_squared(arm) / (is_rectangle ? 9 : 12);
    }
    return leaf;
}

static LightCluster quadric_leaf(const CompiledScene *compiled, const LocalLight *light) {
    const Box box = primitive_bounds(compiled->scene, light->item);
    const Surface middle = surface_of_light(&compiled->tables.geometry, light, make_vec2(0.5F, 0.5F));
    const float area = 1 / quadric_area_density(&compiled->tables, light, middle.geometric_normal);
    LightCluster leaf = light_leaf_at(blend_vectors(box.low, box.high, 0.5F), area);
    leaf.half_size = scaled(subtract(box.high, box.low), 0.5F);
    leaf.spread = length_squared(leaf.half_size) / 4;
    return leaf;
}

static LightCluster leaf_of(const CompiledScene *compiled, const LocalLight *light, float brightness) {
    const bool is_quadric = light_is_quadric(light);
    const bool is_flat = !is_quadric || quadric_of_light(&compiled->tables, light)->kind == QUADRIC_DISK;
    LightCluster leaf = is_quadric ? quadric_leaf(compiled, light) : panel_leaf(light);
    leaf.power *= brightness;
    if (!is_flat) {
        leaf.thickness = sqrtf(leaf.spread);
    } else if ((light->flags & LIGHT_TWO_SIDED) != 0) {
        leaf.power *= 2;
    } else {
        leaf.axis = light->panel.normal;
        leaf.slack = 0;
    }
    return leaf;
}

// The corner of `corners` that `others` lacks, or -1 unless there is exactly one.
static int lone_corner(const Vec3 corners[3], const Vec3 others[3]) {
    int lone = -1;
    int count = 0;
    for (int index = 0; index < 3; index++) {
        if (!is_same_point(corners[index], others[0]) && !is_same_point(corners[index], others[1]) &&
            !is_same_point(corners[index], others[2])) {
            lone = index;
            count++;
        }
    }
    return count == 1 ? lone : -1;
}

// Makes both the rectangle that they form, if they do.
static bool join_triangles(const GeometryTables *geometry, LocalLight *first, LocalLight *second) {
    if (first->kind != LOCAL_TRIANGLE || ((first->flags | second->flags) & LIGHT_VARIES) != 0 ||
        dot(first->panel.normal, second->panel.normal) <= 0) {
        return false;
    }
    Vec3 corners[3];
    Vec3 others[3];
    triangle_corners(geometry, first->item, corners);
    triangle_corners(geometry, second->item, others);
    const int own = lone_corner(corners, others);
    const int opposite = lone_corner(others, corners);
    if (own < 0 || opposite < 0) {
        return false;
    }
    Panel panel = panel_from(corners[own], subtract(corners[(own + 1) % 3], corners[own]),
                             subtract(corners[(own + 2) % 3], corners[own]));
    const Vec3 miss = subtract(subtract(others[opposite], panel.corner), add(panel.along_x, panel.along_y));
    if (length(miss) > SHAPE_TOLERANCE * minimum(panel.width, panel.height) ||
        fabsf(dot(panel.along_x, panel.along_y)) > SHAPE_TOLERANCE * panel.area) {
        return false;
    }
    panel.normal = first->panel.normal;
    panel.clearance = first->panel.clearance + second->panel.clearance + fabsf(dot(miss, panel.normal));
    first->panel = second->panel = panel;
    first->kind = second->kind = LOCAL_RECTANGLE;
    return true;
}

// What the lights of one mesh have in common.
typedef struct {
    const Mesh *mesh;
    LocalLight pattern;
    float radiant_area; // above 0: each primitive's radiance is scaled by this over its area
    int probe_side;
    float least_brightness;
} Glow;

static LocalLight light_of_primitive(const GeometryTables *geometry, const Glow *glow, uint32_t primitive) {
    LocalLight light = glow->pattern;
    light.item = primitive;
    const bool is_quadric = primitive_is_quadric(geometry, primitive);
    if (is_quadric) {
        shape_quadric(geometry, &light);
    } else {
        shape_triangle(geometry, &light);
    }
    if (glow->radiant_area > 0) {
        const float area =
            is_quadric ? quadric_own_area(primitive_quadric(geometry, primitive)) : light.panel.area;
        light.radiance = scaled(light.radiance, area > 0 ? glow->radiant_area / area : 0);
    }
    return light;
}

static Glow glow_of(const CompiledScene *compiled, const Mesh *mesh) {
    const Emitter *emitter = &compiled->scene->emitters.items[mesh->emitter];
    const uint32_t texture = emitter->radiance.texture;
    Glow glow = {
        .mesh = mesh,
        .pattern = {.radiance = maximum_each(emitter->radiance.value, splat(0)), .texture = texture}};
    const bool is_invisible =
        mesh->alpha.texture == NONE && mesh->alpha.value == 0 && mesh->alpha_cutoff <= 0;
    const bool varies = texture != NONE || ((mesh->flags & MESH_HAS_ALPHA) != 0 && !is_invisible);
    glow.pattern.flags = (emitter->is_two_sided ? LIGHT_TWO_SIDED : 0) |
                         (is_invisible ? LIGHT_INVISIBLE : 0) | (varies ? LIGHT_VARIES : 0) |
                         emitter->spectrum << LIGHT_SPECTRUM_SHIFT;
    if (emitter->power > 0) {
        const float mean = texture == NONE ? 1 : texture_mean_luminance(compiled, texture);
        glow.radiant_area = mean > 0 ? emitter->power / (PI * (emitter->is_two_sided ? 2 : 1) * mean) : 0;
    }
    glow.probe_side = (int)maximum(sqrtf((float)MESH_PROBES / mesh->primitive_count), LEAST_PROBE_SIDE);
    for (uint32_t index = 0; varies && index < mesh->primitive_count; index++) {
        const LocalLight light =
            light_of_primitive(&compiled->tables.geometry, &glow, mesh->first_primitive + index);
        glow.least_brightness += light_brightness(&compiled->tables, &light, glow.probe_side) *
                                 LEAST_BRIGHTNESS / mesh->primitive_count;
    }
    return glow;
}

static bool add_mesh(LightBuilder *builder, const Glow *glow, Error *error) {
    SceneTables *tables = &builder->compiled->tables;
    const uint32_t end = glow->mesh->first_primitive + glow->mesh->primitive_count;
    for (uint32_t primitive = glow->mesh->first_primitive; primitive < end; primitive++) {
        LocalLight light = light_of_primitive(&tables->geometry, glow, primitive);
        LocalLight next =
            primitive + 1 < end ? light_of_primitive(&tables->geometry, glow, primitive + 1) : light;
        const bool is_pair = primitive + 1 < end && join_triangles(&tables->geometry, &light, &next);
        const float probed = light_brightness(tables, &light, glow->probe_side);
        const float brightness =
            probed == 0 && is_surely_dark(tables, &light) ? 0 : maximum(probed, glow->least_brightness);
        if (!lights_add_local(builder, light, leaf_of(builder->compiled, &light, brightness), error) ||
            (is_pair && !lights_add_local(builder, next, (LightCluster){0}, error))) {
            return false;
        }
        primitive += is_pair ? 1 : 0;
        tables->features |= (light.flags & (LIGHT_VARIES | LIGHT_INVISIBLE)) != 0 ? FEATURE_RARE_LIGHTS : 0;
    }
    return true;
}

static bool mesh_emits(const Scene *scene, const Mesh *mesh) {
    const bool is_interface = mesh->material < scene->materials.count &&
                              scene->materials.items[mesh->material].kind == MATERIAL_INTERFACE;
    return mesh->emitter != NONE && mesh->object == WORLD_OBJECT && !is_interface;
}

bool lights_add_emitters(LightBuilder *builder, Error *error) {
    const Scene *scene = builder->compiled->scene;
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        const bool emits = mesh_emits(scene, mesh);
        if (!ARRAY_PUSH(&builder->first_light_of_mesh, emits ? (uint32_t)builder->locals.count : NONE,
                        error)) {
            return false;
        }
        if (emits) {
            const Glow glow = glow_of(builder->compiled, mesh);
            if (!add_mesh(builder, &glow, error)) {
                return false;
            }
        }
    }
    return true;
}
