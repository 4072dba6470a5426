#include "scene/curves.h"

#include "kernels/geometry/curve.h"

enum {
    MOST_STRETCHES = 32,
    MOST_PIECES = 16,
    PIECE_BUDGET = 1 << 23, // for the whole scene, unless it has more segments
};

static const float STRETCHES_PER_RADIAN = 6;

// A piece's box is mostly empty if it is many more radii long.
static const float RADII_PER_PIECE = 16;

static float angle_between(Vec3 a, Vec3 b) {
    return atan2f(length(cross(normalize_or(a, splat(0)), normalize_or(b, splat(0)))),
                  dot(normalize_or(a, splat(0)), normalize_or(b, splat(0))));
}

// A curve turns no more than its control polygon does.
static uint32_t count_stretches(const CurveSegment *curve) {
    const Vec3 first = subtract(curve->after_start, curve->start);
    const Vec3 middle = subtract(curve->before_end, curve->after_start);
    const Vec3 last = subtract(curve->end, curve->before_end);
    const float turn =
        maximum(angle_between(first, middle) + angle_between(middle, last), angle_between(first, last));
    return (uint32_t)clamp(2 + STRETCHES_PER_RADIAN * turn, 2, MOST_STRETCHES);
}

static float polygon_length(const CurveSegment *curve) {
    return length(subtract(curve->after_start, curve->start)) +
           length(subtract(curve->before_end, curve->after_start)) +
           length(subtract(curve->end, curve->before_end));
}

bool scene_add_curve_segment(Scene *scene, CurveSegment segment, const Transform *to_world, Error *error) {
    const float scale = (length(to_world->x) + length(to_world->y) + length(to_world->z)) / 3;
    segment.start = transform_point(to_world, segment.start);
    segment.after_start = transform_point(to_world, segment.after_start);
    segment.before_end = transform_point(to_world, segment.before_end);
    segment.end = transform_point(to_world, segment.end);
    segment.start_radius *= scale;
    segment.end_radius *= scale;
    const float span = polygon_length(&segment);
    const float width = segment.start_radius + segment.end_radius;
    if (!(span > 0 && width > 0 && length(segment.start) + span + width < LARGEST_COORDINATE)) {
        return true;
    }
    segment.handedness = transform_is_mirror(to_world) ? -1 : 1;
    segment.stretches = count_stretches(&segment);
    return (scene->curves.count < SCENE_ITEM_LIMIT ||
            FAIL_INPUT(error, "the scene passes the limit of %d segments of curves", SCENE_ITEM_LIMIT)) &&
           ARRAY_PUSH(&scene->curves, segment, error);
}

bool scene_add_curve_mesh(Scene *scene, uint32_t first_segment, uint32_t segment_count, Mesh mesh,
                          Error *error) {
    const float most_pieces = clamp((float)PIECE_BUDGET / (float)scene->curves.count, 1, MOST_PIECES);
    mesh.flags |= MESH_HAS_UV | mesh_alpha_flag(&mesh);
    mesh.first_primitive = (uint32_t)scene->primitives.count;
    for (uint32_t segment = first_segment; segment < first_segment + segment_count; segment++) {
        const CurveSegment *curve = &scene->curves.items[segment];
        const float radii = polygon_length(curve) / maximum(curve->start_radius, curve->end_radius);
        const uint32_t pieces = (uint32_t)clamp(radii / RADII_PER_PIECE, 1, most_pieces);
        for (uint32_t piece = 0; piece < pieces; piece++) {
            const Primitive primitive = {{segment, piece, pieces}, (uint32_t)scene->meshes.count};
            if (!ARRAY_PUSH(&scene->primitives, primitive, error)) {
                return false;
            }
        }
    }
    mesh.primitive_count = (uint32_t)scene->primitives.count - mesh.first_primitive;
    return segment_count == 0 || ARRAY_PUSH(&scene->meshes, mesh, error);
}

// That of the piece's own control points.
Box curve_piece_bounds(const Scene *scene, const Primitive *piece) {
    const CurveSegment *curve = &scene->curves.items[piece->corners[0]];
    const float span = 1 / (float)piece->corners[2];
    Box box = box_empty();
    float radius = 0;
    for (uint32_t end = 0; end < 2; end++) {
        const float u = (float)(piece->corners[1] + end) * span;
        const AxisPoint point = curve_axis(curve, u);
        const Vec3 handle = add_scaled(point.position, point.rate, (end ? -span : span) / 3);
        box =
            box_union(box, (Box){minimum_each(point.position, handle), maximum_each(point.position, handle)});
        radius = maximum(curve_radius(curve, u), radius);
    }
    const Vec3 margin =
        add_scaled(splat(radius), maximum_each(absolute(box.low), absolute(box.high)), 0x1p-20F);
    return (Box){subtract(box.low, margin), add(box.high, margin)};
}
