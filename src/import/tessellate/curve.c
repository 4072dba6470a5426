// Curves as tubes and ribbons.
#include "import/tessellate/tessellate.h"
#include "import/tessellate/triangles.h"

// How far the triangles may be from the curve, as a share of its length.
static const float SIDE_TOLERANCE = 1e-3F;
// The axis may also stray by this share of the width.
static const float AXIS_TOLERANCE = 0.02F;

enum {
    FEWEST_SIDES = 3,
    MOST_SIDES = 16,
    MOST_PIECES = 64,
};

// A cubic Bezier segment.
typedef struct {
    Vec3 points[4];
    float start_width, end_width;
    uint32_t pieces;
} Segment;

typedef struct {
    const Curve *curve;
    size_t segment_count;
    uint32_t sides; // 1 for a ribbon
    Vec3 tangent;   // of the last ring
    Vec3 across;
} Sweep;

void curve_control_points(const Curve *curve, size_t index, Vec3 bezier[4]) {
    const Vec3 *points = curve->points + (curve->is_bspline ? index : index * curve->degree);
    if (curve->degree == 2) {
        bezier[0] = curve->is_bspline ? blend_vectors(points[0], points[1], 0.5F) : points[0];
        bezier[3] = curve->is_bspline ? blend_vectors(points[1], points[2], 0.5F) : points[2];
        bezier[1] = blend_vectors(bezier[0], points[1], 2.0F / 3);
        bezier[2] = blend_vectors(bezier[3], points[1], 2.0F / 3);
    } else if (curve->is_bspline) {
        bezier[1] = blend_vectors(points[1], points[2], 1.0F / 3);
        bezier[2] = blend_vectors(points[1], points[2], 2.0F / 3);
        bezier[0] = blend_vectors(blend_vectors(points[0], points[1], 2.0F / 3), bezier[1], 0.5F);
        bezier[3] = blend_vectors(bezier[2], blend_vectors(points[2], points[3], 1.0F / 3), 0.5F);
    } else {
        memcpy(bezier, points, 4 * sizeof *points);
    }
}

static float second_difference(const Vec3 *points) {
    return length(subtract(subtract(points[2], points[1]), subtract(points[1], points[0])));
}

static Segment segment_of(const Sweep *sweep, size_t index) {
    const Curve *curve = sweep->curve;
    const float count = (float)sweep->segment_count;
    Segment segment = {
        .start_width = blend(curve->start_width, curve->end_width, (float)index / count),
        .end_width = blend(curve->start_width, curve->end_width, (float)(index + 1) / count),
    };
    curve_control_points(curve, index, segment.points);
    // Wang's bound: n chords miss a cubic by at most 3/4 of the largest second difference over n^2.
    const float bend = maximum(second_difference(segment.points), second_difference(segment.points + 1));
    const float width = maximum(segment.start_width, segment.end_width);
    float pieces = ceilf(sqrtf(0.75F * bend / (AXIS_TOLERANCE * width)));
    if (curve->normals) {
        const Vec3 start = normalize_or(curve->normals[index], splat(0));
        const float twist = length(subtract(normalize_or(curve->normals[index + 1], splat(0)), start));
        pieces = maximum(pieces, ceilf(twist * MOST_SIDES));
    }
    segment.pieces = (uint32_t)clamp(pieces, 1, MOST_PIECES);
    return segment;
}

// A polygon of n sides misses a circle of radius r by about r (pi / n)^2 / 2.
static uint32_t side_count(const Curve *curve) {
    float span = 0;
    for (size_t index = 1; index < curve->point_count; index++) {
        span += length(subtract(curve->points[index], curve->points[index - 1]));
    }
    const float radius = maximum(curve->start_width, curve->end_width) / 2;
    return (uint32_t)clamp(PI * sqrtf(radius / (2 * SIDE_TOLERANCE * span)), FEWEST_SIDES, MOST_SIDES);
}

// De Casteljau's construction. Where control points coincide, `*tangent` falls back on the chord.
static Vec3 segment_point(const Segment *segment, float u, Vec3 *tangent) {
    const Vec3 *points = segment->points;
    const Vec3 middle = blend_vectors(points[1], points[2], u);
    const Vec3 before = blend_vectors(blend_vectors(points[0], points[1], u), middle, u);
    const Vec3 after = blend_vectors(middle, blend_vectors(points[2], points[3], u), u);
    *tangent = normalize_or(subtract(after, before), normalize_or(subtract(points[3], points[0]), *tangent));
    return blend_vectors(before, after, u);
}

static Vec3 blend_directions(Vec3 from, Vec3 to, float amount) {
    from = normalize_or(from, splat(0));
    to = normalize_or(to, splat(0));
    const float angle = acosf(clamp(dot(from, to), -1, 1));
    return normalize_or(add(scaled(from, sinf((1 - amount) * angle)), scaled(to, sinf(amount * angle))),
                        from);
}

static void fill_ring(Sweep *sweep, const Segment *segment, size_t index, float u, size_t vertex,
                      Triangles *triangles) {
    const Vec3 centre = segment_point(segment, u, &sweep->tangent);
    const Vec3 tangent = sweep->tangent;
    const Vec3 *normals = sweep->curve->normals;
    // A tube keeps the last ring's direction as far as it can, so that it does not twist.
    const Vec3 normal =
        normals ? blend_directions(normals[index], normals[index + 1], u) : cross(tangent, sweep->across);
    sweep->across = normalize_or(cross(normal, tangent), frame_around(tangent).x);
    const Vec3 up = cross(tangent, sweep->across);

    // A convex outline's mean width is its perimeter over pi (Cauchy), so a tube with the circle's perimeter
    // hides as much as the curve does.
    const float half_angle = PI / (float)sweep->sides;
    const float radius = blend(segment->start_width, segment->end_width, u) / 2;
    for (uint32_t side = 0; side <= sweep->sides; side++, vertex++) {
        const float v = (float)side / (float)sweep->sides;
        const float angle = 2 * half_angle * (float)(side % sweep->sides);
        const Vec3 outward = add(scaled(sweep->across, cosf(angle)), scaled(up, sinf(angle)));
        triangles->positions[vertex] =
            normals ? add_scaled(centre, sweep->across, (1 - 2 * v) * radius)
                    : add_scaled(centre, outward, radius * half_angle / sinf(half_angle));
        triangles->normals[vertex] = normals ? up : outward;
        triangles->uvs[vertex] = make_vec2(u, normals ? 1 - v : v);
    }
}

bool curve_count_segments(const Curve *curve, size_t *count, Error *error) {
    if (curve->degree != 2 && curve->degree != 3) {
        return FAIL_INPUT(error, "a curve's degree must be 2 or 3, not %u", curve->degree);
    }
    if (curve->point_count <= curve->degree ||
        (!curve->is_bspline && curve->point_count % curve->degree != 1)) {
        return FAIL_INPUT(
            error, "a curve of degree %u needs %u points, and %u more for each further segment, not %zu",
            curve->degree, curve->degree + 1, curve->is_bspline ? 1 : curve->degree, curve->point_count);
    }
    *count = curve->is_bspline ? curve->point_count - curve->degree : curve->point_count / curve->degree;
    return !curve->normals || curve->normal_count == *count + 1 ||
           FAIL_INPUT(error, "a ribbon of %zu segments needs %zu normals, not %zu", *count, *count + 1,
                      curve->normal_count);
}

bool tessellate_curve(const Curve *curve, Triangles *triangles, Error *error) {
    *triangles = (Triangles){0};
    Sweep sweep = {.curve = curve, .sides = curve->normals ? 1 : side_count(curve), .tangent = {0, 0, 1}};
    if (!curve_count_segments(curve, &sweep.segment_count, error)) {
        return false;
    }
    size_t pieces = 0;
    for (size_t index = 0; index < sweep.segment_count; index++) {
        pieces += segment_of(&sweep, index).pieces;
    }
    const uint32_t ring_size = sweep.sides + 1;
    if (!triangles_create(triangles, (pieces + sweep.segment_count) * ring_size, 2 * pieces * sweep.sides,
                          WITH_NORMALS | WITH_UVS, error)) {
        return false;
    }
    uint32_t vertex = 0;
    uint32_t *indices = triangles->indices;
    for (size_t index = 0; index < sweep.segment_count; index++) {
        const Segment segment = segment_of(&sweep, index);
        indices = grid_join(indices, vertex, sweep.sides, segment.pieces);
        for (uint32_t ring = 0; ring <= segment.pieces; ring++, vertex += ring_size) {
            fill_ring(&sweep, &segment, index, (float)ring / (float)segment.pieces, vertex, triangles);
        }
    }
    return true;
}
