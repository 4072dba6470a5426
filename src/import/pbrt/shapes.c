// The Shape directive.
#include "import/pbrt/directives.h"
#include "import/pbrt/lights.h"
#include "import/pbrt/material_definitions.h"
#include "import/pbrt/parameters.h"
#include "import/pbrt/ply_batch.h"
#include "import/pbrt/state.h"
#include "import/pbrt/v3_shapes.h"
#include "import/tessellate/tessellate.h"
#include "scene/curves.h"

// All that a shape takes from the graphics state.
typedef struct {
    Mesh mesh;
    Transform to_world;
} Setting;

// A symbol, or NONE: the texture may be defined later.
static uint32_t mention_float_texture(Parser *parser, const char *parameter_name) {
    const char *name = read_string(parser, parameter_name, "");
    const Place place = parameter_place(parser, parameter_name);
    return name[0] ? symbols_mention(&parser->float_textures, name, place, &parser->error) : NONE;
}

static FloatSlot read_alpha(Parser *parser) {
    const Parameter *alpha = find_parameter(parser, "alpha");
    if (!alpha || alpha->type != TYPE_TEXTURE) {
        return constant_float(clamp(read_float(parser, "alpha", 1), 0, 1));
    }
    return (FloatSlot){1, mention_float_texture(parser, "alpha")};
}

static void place_in_object(Parser *parser, Setting *setting) {
    setting->mesh.object = symbols_definition(&parser->objects, parser->state.object);
    setting->to_world = parser->state.transform.at[AT_START].to_world;
    if (current_transform_moves(parser)) {
        parser_warn(parser, parser->place, "motion in object",
                    "a shape inside an object cannot move; move the instance");
    }
    if (setting->mesh.emitter != NONE) {
        parser_warn(parser, parser->place, "light in object",
                    "as in pbrt, a shape inside an object does not emit");
        setting->mesh.emitter = NONE;
    }
}

// An object of its own, with one instance under the current transform.
static void place_as_object(Parser *parser, Setting *setting) {
    setting->mesh.object = parser->scene->object_count++;
    setting->to_world = transform_identity();
    const uint32_t symbol =
        symbols_add(&parser->objects, NULL, parser->place, setting->mesh.object, &parser->error);
    if (symbol != NONE) {
        add_instance(parser, symbol);
    }
}

static void place_in_motion(Parser *parser, Setting *setting) {
    if (setting->mesh.emitter != NONE) {
        parser_warn(parser, parser->place, "moving light",
                    "an area light cannot move, and is left at its start");
    } else {
        place_as_object(parser, setting);
    }
}

// Call it after reading the shape's own parameters: in pbrt-v3 the rest belong to its material.
static bool read_setting(Parser *parser, Setting *setting) {
    const GraphicsState *state = &parser->state;
    *setting = (Setting){mesh_default(), current_to_world(parser, AT_START)};
    Mesh *mesh = &setting->mesh;
    mesh->flags = state->is_reversed ? MESH_FLIPPED : 0;
    mesh->emitter = state->emitter;
    mesh->inside_medium = state->inside_medium;
    mesh->outside_medium = state->outside_medium;
    mesh->alpha = read_alpha(parser);
    IGNORE(parser, "discarddegenerateUVs");
    if (find_parameter(parser, "shadowalpha") && !find_parameter(parser, "alpha")) {
        parser_warn(parser, parser->place, "shadowalpha",
                    "\"shadowalpha\" is ignored: the whole shape casts a shadow");
    }
    mesh->material = material_for_shape(parser);
    if (state->object != NONE) {
        place_in_object(parser, setting);
    } else if (current_transform_moves(parser)) {
        place_in_motion(parser, setting);
    }
    return parser_is_sound(parser);
}

static bool located(Parser *parser, bool succeeded) {
    if (!succeeded) {
        locate_error(parser, parser->place);
    }
    return succeeded;
}

static bool add_quadric(Parser *parser, Quadric quadric) {
    quadric.radius = fabsf(quadric.radius);
    quadric.sweep = clamp(read_float(parser, "phimax", 360), 0, 360) / 360;
    Setting setting;
    return read_setting(parser, &setting) &&
           located(parser, scene_add_quadric(parser->scene, quadric, &setting.to_world, setting.mesh,
                                             &parser->error));
}

static bool add_quadric_along_z(Parser *parser, QuadricKind kind) {
    const float radius = read_float(parser, "radius", 1);
    const float reach = kind == QUADRIC_SPHERE ? fabsf(radius) : 1;
    const float low = read_float(parser, "zmin", -reach);
    const float high = read_float(parser, "zmax", reach);
    return add_quadric(
        parser,
        (Quadric){.kind = kind, .radius = radius, .low = minimum(low, high), .high = maximum(low, high)});
}

static bool add_sphere(Parser *parser) {
    return add_quadric_along_z(parser, QUADRIC_SPHERE);
}

static bool add_cylinder(Parser *parser) {
    return add_quadric_along_z(parser, QUADRIC_CYLINDER);
}

static bool add_disk(Parser *parser) {
    Quadric disk = {.kind = QUADRIC_DISK};
    disk.radius = read_float(parser, "radius", 1);
    disk.inner_radius = read_clamped(parser, "innerradius", 0, 0, LARGEST_VALUE);
    disk.low = disk.high = read_float(parser, "height", 0);
    return add_quadric(parser, disk);
}

static bool add_triangles(Parser *parser, const Triangles *triangles) {
    Setting setting;
    return read_setting(parser, &setting) &&
           located(parser, scene_add_triangles(parser->scene, triangles, &setting.to_world, setting.mesh,
                                               &parser->error));
}

static bool add_and_free(Parser *parser, Triangles *triangles) {
    const bool added = add_triangles(parser, triangles);
    triangles_free(triangles);
    return added;
}

// NULL if it is missing or does not fit the points.
static float *read_vertex_values(Parser *parser, const char *name, size_t width, size_t vertex_count) {
    const FloatArray values = read_array(parser, name, 1);
    const bool may_have_surplus = parser->version == VERSION_3 && width == 2;
    if (values.items &&
        (may_have_surplus ? values.count < width * vertex_count : values.count != width * vertex_count)) {
        parser_warn(parser, parameter_place(parser, name), "vertex values",
                    "\"%s\" is dropped: it has %zu numbers, and %zu points need %zu", name, values.count,
                    vertex_count, width * vertex_count);
        return NULL;
    }
    return values.items;
}

static bool read_indices(Parser *parser, size_t corner_count, Triangles *faces) {
    static uint32_t in_order[] = {0, 1, 2, 3};
    const Parameter *indices = find_parameter(parser, "indices");
    if (!indices && faces->vertex_count == corner_count) {
        faces->indices = in_order;
        faces->triangle_count = 1;
        return true;
    }
    if (!indices) {
        parser_warn(parser, parser->place, "empty mesh", "a mesh with no \"indices\" is skipped");
        return true;
    }
    if (indices->type != TYPE_INTEGER) {
        return refuse_parameter(parser, indices, "integers");
    }
    const int32_t *numbers = parameter_integers(&parser->parameters, indices);
    for (size_t index = 0; index < indices->count; index++) {
        if (numbers[index] < 0 || (size_t)numbers[index] >= faces->vertex_count) {
            return REFUSE(parser, indices->place,
                          "the index %d is out of range: \"P\" has %zu points, counted from 0",
                          numbers[index], faces->vertex_count);
        }
    }
    if (indices->count % corner_count != 0) {
        parser_warn(parser, indices->place, "left-over indices",
                    "the last indices are dropped: a face takes %zu", corner_count);
    }
    faces->indices = (uint32_t *)numbers;
    faces->triangle_count = indices->count / corner_count;
    return true;
}

// The arrays stay the parameters' own. With four corners, `triangle_count` counts patches.
static bool read_faces(Parser *parser, size_t corner_count, Triangles *faces) {
    const FloatArray points = read_array(parser, "P", 3);
    *faces = (Triangles){.positions = (Vec3 *)points.items, .vertex_count = points.count};
    faces->normals = (Vec3 *)read_vertex_values(parser, "N", 3, points.count);
    faces->uvs = (Vec2 *)read_vertex_values(parser, either_name(parser, "st", "uv"), 2, points.count);
    IGNORE(parser, "faceIndices");
    return parser_is_sound(parser) && read_indices(parser, corner_count, faces);
}

static bool add_triangle_mesh(Parser *parser) {
    if (find_parameter(parser, "S")) {
        parser_warn(parser, parameter_place(parser, "S"), "tangents",
                    "the tangents \"S\" are skipped; they follow the uvs");
    }
    Triangles triangles;
    return read_faces(parser, 3, &triangles) && add_triangles(parser, &triangles);
}

static bool add_bilinear_mesh(Parser *parser) {
    IGNORE(parser, "emissionfilename");
    Triangles faces;
    if (!read_faces(parser, 4, &faces)) {
        return false;
    }
    const Patches patches = {faces.positions, faces.normals, faces.uvs, faces.indices, faces.triangle_count};
    Scene *scene = parser->scene;
    const size_t mesh = scene->meshes.count;
    Triangles triangles;
    return located(parser, tessellate_patches(&patches, &triangles, &parser->error)) &&
           add_and_free(parser, &triangles) &&
           (scene->meshes.count == mesh ||
            share_power(parser, &scene->meshes.items[mesh], patches.patch_count));
}

static bool add_loop_surface(Parser *parser) {
    const uint32_t levels = read_count(parser, either_name(parser, "nlevels", "levels"), 3, 0, INT32_MAX);
    IGNORE(parser, "scheme");
    Triangles control;
    Triangles triangles;
    return read_faces(parser, 3, &control) &&
           located(parser, tessellate_loop(&control, levels, &triangles, &parser->error)) &&
           add_and_free(parser, &triangles);
}

static bool scales_evenly(const Transform *transform) {
    const Vec3 squares = {length_squared(transform->x), length_squared(transform->y),
                          length_squared(transform->z)};
    const Vec3 skews = {dot(transform->x, transform->y), dot(transform->y, transform->z),
                        dot(transform->z, transform->x)};
    const float tolerance = 0.002F * mean_component(squares);
    return largest_component(absolute(subtract(squares, splat(mean_component(squares))))) <= tolerance &&
           largest_component(absolute(skews)) <= tolerance;
}

// A strip is as wide from every side in its own space. So those that are stretched are an object of their
// own.
static void place_strips(Parser *parser, Setting *setting) {
    StretchedStrips *last = &parser->stretched_strips;
    if (scales_evenly(&setting->to_world)) {
        return;
    }
    if (setting->mesh.object != WORLD_OBJECT) {
        parser_warn(parser, parser->place, "stretched curve",
                    "a curve that is stretched inside an object keeps a round section; stretch the instance");
    } else if (last->object != WORLD_OBJECT &&
               memcmp(&last->to_world, &setting->to_world, sizeof(Transform)) == 0) { // NOLINT: the same bits
        setting->mesh.object = last->object;
        setting->to_world = transform_identity();
    } else {
        last->to_world = setting->to_world;
        place_as_object(parser, setting);
        last->object = setting->mesh.object;
    }
}

// Curves that follow each other and are alike share a mesh.
static bool add_to_strip_runs(Parser *parser, const Mesh *mesh, uint32_t first) {
    const uint32_t count = (uint32_t)parser->scene->curves.count - first;
    StripRun *last =
        parser->strip_runs.count > 0 ? &parser->strip_runs.items[parser->strip_runs.count - 1] : NULL;
    if (last && memcmp(&last->mesh, mesh, offsetof(Mesh, first_vertex)) == 0) {
        last->segment_count += count;
        return true;
    }
    return ARRAY_PUSH(&parser->strip_runs, ((StripRun){*mesh, first, count}), &parser->error);
}

static bool add_strips(Parser *parser, const Curve *curve, Setting *setting) {
    const uint32_t first = (uint32_t)parser->scene->curves.count;
    size_t count = 0;
    bool added = curve_count_segments(curve, &count, &parser->error);
    if (added) {
        place_strips(parser, setting);
    }
    for (size_t index = 0; added && index < count; index++) {
        Vec3 points[4];
        curve_control_points(curve, index, points);
        const CurveSegment segment = {
            .start = points[0],
            .after_start = points[1],
            .before_end = points[2],
            .end = points[3],
            .start_radius = blend(curve->start_width, curve->end_width, (float)index / (float)count) / 2,
            .end_radius = blend(curve->start_width, curve->end_width, (float)(index + 1) / (float)count) / 2};
        added = scene_add_curve_segment(parser->scene, segment, &setting->to_world, &parser->error);
    }
    return located(parser, added) && add_to_strip_runs(parser, &setting->mesh, first);
}

static bool add_curve(Parser *parser) {
    static const char *const bases[] = {"bezier", "bspline", NULL};
    static const struct {
        const char *name;
        uint32_t flags;
    } types[] = {{"flat", MESH_FLAT_STRIP}, {"cylinder", MESH_ROUND_STRIP}, {"ribbon", 0}, {0}};
    const FloatArray points = read_array(parser, "P", 3);
    const FloatArray normals = read_array(parser, "N", 3);
    const float width = read_clamped(parser, "width", 1, 0, LARGEST_VALUE);
    Curve curve = {.points = (const Vec3 *)points.items, .point_count = points.count};
    curve.is_bspline = read_choice(parser, "basis", NAME_TABLE(bases), 0) == 1;
    curve.degree = read_count(parser, "degree", 3, 2, 3);
    curve.start_width = read_clamped(parser, "width0", width, 0, LARGEST_VALUE);
    curve.end_width = read_clamped(parser, "width1", width, 0, LARGEST_VALUE);
    const uint32_t strip_flags = types[read_choice(parser, "type", NAME_TABLE(types), 0)].flags;
    if (strip_flags == 0) {
        if (!normals.items) {
            return REFUSE(parser, parser->place, "a ribbon needs \"normal N\"");
        }
        curve.normals = (const Vec3 *)normals.items;
        curve.normal_count = normals.count;
    }
    IGNORE(parser, "splitdepth");
    Setting setting;
    if (!parser_is_sound(parser) || !read_setting(parser, &setting)) {
        return false;
    }
    // A light needs a surface that stays where it is, so a curve that emits is a tube.
    if (strip_flags != 0 && setting.mesh.emitter == NONE) {
        setting.mesh.flags |= strip_flags;
        return add_strips(parser, &curve, &setting);
    }
    Triangles triangles;
    if (!located(parser, tessellate_curve(&curve, &triangles, &parser->error))) {
        return false;
    }
    const bool added = located(parser, scene_add_triangles(parser->scene, &triangles, &setting.to_world,
                                                           setting.mesh, &parser->error));
    triangles_free(&triangles);
    return added;
}

static bool add_ply_mesh(Parser *parser) {
    const uint32_t displacement = mention_float_texture(parser, "displacement");
    const float edge_length = displacement == NONE ? 1 : read_between(parser, "edgelength", 1, 0, INFINITY);
    IGNORE(parser, "edgelength");
    char *path = read_path(parser, "filename");
    Setting setting;
    if (!path || !read_setting(parser, &setting)) {
        free(path);
        return false;
    }
    return ply_batch_add(parser, (PendingMesh){path, parser->place, setting.to_world, setting.mesh,
                                               displacement, edge_length, read_file_key(parser, "filename")});
}

// A row has one of the two functions.
static const struct {
    const char *name;
    bool (*add)(Parser *parser);
    bool (*tessellate)(Parser *parser, Triangles *triangles);
} SHAPES[] = {
    {"trianglemesh", .add = add_triangle_mesh},
    {"plymesh", .add = add_ply_mesh},
    {"curve", .add = add_curve},
    {"sphere", .add = add_sphere},
    {"disk", .add = add_disk},
    {"cylinder", .add = add_cylinder},
    {"bilinearmesh", .add = add_bilinear_mesh},
    {"loopsubdiv", .add = add_loop_surface},
    {"cone", .tessellate = read_cone},
    {"paraboloid", .tessellate = read_paraboloid},
    {"hyperboloid", .tessellate = read_hyperboloid},
    {"heightfield", .tessellate = read_height_field},
    {"nurbs", .tessellate = read_nurbs},
    {0},
};

bool directive_shape(Parser *parser) {
    const int type = parse_choice(parser, NAME_TABLE(SHAPES), "shape");
    if (type < 0 || !parse_parameters(parser, TARGET_SHAPE)) {
        return false;
    }
    Triangles triangles;
    return SHAPES[type].add ? SHAPES[type].add(parser)
                            : SHAPES[type].tessellate(parser, &triangles) && add_and_free(parser, &triangles);
}
