// The shapes that only pbrt-v3 has, each as a grid of triangles over its (u, v) square.
#include "import/pbrt/v3_shapes.h"

#include "import/pbrt/parameters.h"

enum {
    POINTS_AROUND = 129,
    POINTS_ALONG = 33,
    NURBS_POINTS = 30, // as in pbrt-v3
    NURBS_ORDER_LIMIT = 16,
    GRID_SIDE_LIMIT = 1 << 15,
};

typedef struct {
    Vec3 (*point_at)(const void *shape, Vec2 uv);
    const void *shape;
    uint32_t columns, rows;
    bool is_smooth;
} Grid;

// By differences, a little way in from the edges, where a pole would leave no tangent.
static Vec3 grid_normal(const Grid *grid, Vec2 uv) {
    const float step = 1e-3F;
    const float u = clamp(uv.x, step, 1 - step);
    const float v = clamp(uv.y, step, 1 - step);
    const Vec3 along_u = subtract(grid->point_at(grid->shape, make_vec2(u + step, v)),
                                  grid->point_at(grid->shape, make_vec2(u - step, v)));
    const Vec3 along_v = subtract(grid->point_at(grid->shape, make_vec2(u, v + step)),
                                  grid->point_at(grid->shape, make_vec2(u, v - step)));
    return cross(normalize_or(along_u, splat(0)), normalize_or(along_v, splat(0)));
}

static bool allocate_grid(const Grid *grid, Triangles *triangles, Error *error) {
    const size_t count = (size_t)grid->columns * grid->rows;
    *triangles = (Triangles){.vertex_count = count,
                             .triangle_count = 2 * (size_t)(grid->columns - 1) * (grid->rows - 1)};
    triangles->positions = memory_allocate(count, sizeof(Vec3), error);
    triangles->uvs = memory_allocate(count, sizeof(Vec2), error);
    triangles->normals = grid->is_smooth ? memory_allocate(count, sizeof(Vec3), error) : NULL;
    triangles->indices = memory_allocate(3 * triangles->triangle_count, sizeof(uint32_t), error);
    if (!triangles->positions || !triangles->uvs || !triangles->indices ||
        (grid->is_smooth && !triangles->normals)) {
        triangles_free(triangles);
        return false;
    }
    return true;
}

static bool tessellate_grid(Parser *parser, Grid grid, Triangles *triangles) {
    if (!parser_is_sound(parser) || !allocate_grid(&grid, triangles, &parser->error)) {
        return false;
    }
    uint32_t *indices = triangles->indices;
    for (uint32_t vertex = 0; vertex < triangles->vertex_count; vertex++) {
        const uint32_t column = vertex % grid.columns;
        const uint32_t row = vertex / grid.columns;
        const Vec2 uv =
            make_vec2((float)column / (float)(grid.columns - 1), (float)row / (float)(grid.rows - 1));
        triangles->uvs[vertex] = uv;
        triangles->positions[vertex] = grid.point_at(grid.shape, uv);
        if (grid.is_smooth) {
            triangles->normals[vertex] = grid_normal(&grid, uv);
        }
        if (column + 1 < grid.columns && row + 1 < grid.rows) {
            const uint32_t above = vertex + grid.columns;
            const uint32_t corners[] = {vertex, vertex + 1, above + 1, vertex, above + 1, above};
            memcpy(indices, corners, sizeof corners);
            indices += COUNT_OF(corners);
        }
    }
    return true;
}

// The line from `start` to `end`, turned about z. For a parabola, the line's x is the square of the radius.
typedef struct {
    Vec3 start, end;
    bool is_parabola;
    float turns;
} Revolution;

static Vec3 revolution_point(const void *shape, Vec2 uv) {
    const Revolution *revolution = shape;
    Vec3 point = blend_vectors(revolution->start, revolution->end, uv.y);
    if (revolution->is_parabola) {
        point.x = safe_sqrt(point.x);
    }
    const float angle = 2 * PI * fmodf(uv.x * revolution->turns, 1);
    return make_vec3(point.x * cosf(angle) - point.y * sinf(angle),
                     point.x * sinf(angle) + point.y * cosf(angle), point.z);
}

static bool revolve(Parser *parser, Revolution revolution, Triangles *triangles) {
    revolution.turns = clamp(read_float(parser, "phimax", 360), 0, 360) / 360;
    return tessellate_grid(parser, (Grid){revolution_point, &revolution, POINTS_AROUND, POINTS_ALONG, true},
                           triangles);
}

bool read_cone(Parser *parser, Triangles *triangles) {
    const Vec3 rim = make_vec3(read_float(parser, "radius", 1), 0, 0);
    const Vec3 tip = make_vec3(0, 0, read_float(parser, "height", 1));
    return revolve(parser, (Revolution){.start = rim, .end = tip}, triangles);
}

bool read_paraboloid(Parser *parser, Triangles *triangles) {
    const float radius = read_float(parser, "radius", 1);
    const float high = read_between(parser, "zmax", 1, 0, LARGEST_VALUE);
    const float low = clamp(read_float(parser, "zmin", 0), 0, high);
    const Revolution revolution = {
        {square(radius) * low / high, 0, low}, {square(radius), 0, high}, .is_parabola = true};
    return revolve(parser, revolution, triangles);
}

bool read_hyperboloid(Parser *parser, Triangles *triangles) {
    const Vec3 start = read_vector(parser, "p1", splat(0));
    const Vec3 end = read_vector(parser, "p2", splat(1));
    return revolve(parser, (Revolution){.start = start, .end = end}, triangles);
}

typedef struct {
    const float *heights;
    uint32_t columns, rows;
} HeightField;

static Vec3 height_field_point(const void *shape, Vec2 uv) {
    const HeightField *field = shape;
    const long column = lroundf(uv.x * (float)(field->columns - 1));
    const long row = lroundf(uv.y * (float)(field->rows - 1));
    return make_vec3(uv.x, uv.y, field->heights[row * field->columns + column]);
}

bool read_height_field(Parser *parser, Triangles *triangles) {
    const FloatArray heights = read_array(parser, "Pz", 1);
    HeightField field = {.heights = heights.items};
    field.columns = read_count(parser, "nu", 2, 2, GRID_SIDE_LIMIT);
    field.rows = read_count(parser, "nv", 2, 2, GRID_SIDE_LIMIT);
    if (heights.count != (size_t)field.columns * field.rows) {
        return REFUSE(parser, parser->place, "\"Pz\" has %zu heights, not %u x %u", heights.count,
                      field.columns, field.rows);
    }
    return tessellate_grid(parser, (Grid){height_field_point, &field, field.columns, field.rows, false},
                           triangles);
}

typedef struct {
    uint32_t point_count;
    uint32_t order;
    const float *knots; // point_count + order of them
    float start, end;
} Spline;

typedef struct {
    Spline u, v;
    const float *points; // u fastest
    size_t width;        // 3, or 4 for points that are multiplied by their weights
} Nurbs;

// The Cox-de Boor recurrence. Gives the first of the `order` points that the weights belong to.
static uint32_t spline_weights(const Spline *spline, float fraction, float weights[NURBS_ORDER_LIMIT]) {
    const float *knots = spline->knots;
    const float at = blend(spline->start, spline->end, fraction);
    uint32_t span = spline->order - 1;
    while (span + 1 < spline->point_count && knots[span + 1] <= at) {
        span++;
    }
    weights[0] = 1;
    for (uint32_t degree = 1; degree < spline->order; degree++) {
        float carried = 0;
        for (uint32_t index = 0; index < degree; index++) {
            const float low = knots[span + 1 + index - degree];
            const float high = knots[span + 1 + index];
            const float share = high > low ? weights[index] / (high - low) : 0;
            weights[index] = carried + (high - at) * share;
            carried = (at - low) * share;
        }
        weights[degree] = carried;
    }
    return span + 1 - spline->order;
}

static Vec3 nurbs_point(const void *shape, Vec2 uv) {
    const Nurbs *nurbs = shape;
    float u_weights[NURBS_ORDER_LIMIT] = {0};
    float v_weights[NURBS_ORDER_LIMIT] = {0};
    const size_t first_column = spline_weights(&nurbs->u, uv.x, u_weights);
    const size_t first_row = spline_weights(&nurbs->v, uv.y, v_weights);
    Vec3 sum = splat(0);
    float total = 0;
    for (size_t row = 0; row < nurbs->v.order; row++) {
        for (size_t column = 0; column < nurbs->u.order; column++) {
            const float *point = &nurbs->points[nurbs->width * ((first_row + row) * nurbs->u.point_count +
                                                                first_column + column)];
            const float weight = u_weights[column] * v_weights[row];
            sum = add_scaled(sum, make_vec3(point[0], point[1], point[2]), weight);
            total += weight * (nurbs->width == 4 ? point[3] : 1);
        }
    }
    return scaled(sum, 1 / total);
}

// The names are those of the count, the order, the knots, the start and the end.
static bool read_spline(Parser *parser, const char *const names[5], Spline *spline) {
    spline->point_count = read_count(parser, names[0], 0, 2, GRID_SIDE_LIMIT);
    spline->order = read_count(parser, names[1], 0, 2, NURBS_ORDER_LIMIT);
    spline->knots = read_tuple(parser, names[2], spline->point_count + spline->order);
    if (!spline->knots || spline->order == 0 || spline->point_count < spline->order) {
        return REFUSE(parser, parser->place, "a NURBS surface needs \"%s\", an \"%s\" no greater, and \"%s\"",
                      names[0], names[1], names[2]);
    }
    spline->start = read_float(parser, names[3], spline->knots[spline->order - 1]);
    spline->end = read_float(parser, names[4], spline->knots[spline->point_count]);
    return true;
}

bool read_nurbs(Parser *parser, Triangles *triangles) {
    static const char *const u_names[] = {"nu", "uorder", "uknots", "u0", "u1"};
    static const char *const v_names[] = {"nv", "vorder", "vknots", "v0", "v1"};
    Nurbs nurbs = {.width = find_parameter(parser, "Pw") ? 4 : 3};
    if (!read_spline(parser, u_names, &nurbs.u) || !read_spline(parser, v_names, &nurbs.v)) {
        return false;
    }
    nurbs.points = read_tuple(parser, either_name(parser, "Pw", "P"),
                              nurbs.width * nurbs.u.point_count * nurbs.v.point_count);
    if (!nurbs.points) {
        return REFUSE(parser, parser->place, "a NURBS surface needs \"P\" or \"Pw\"");
    }
    if (!tessellate_grid(parser, (Grid){nurbs_point, &nurbs, NURBS_POINTS, NURBS_POINTS, true}, triangles)) {
        return false;
    }
    for (Vec2 *uv = triangles->uvs; uv < triangles->uvs + triangles->vertex_count; uv++) {
        *uv = make_vec2(blend(nurbs.u.start, nurbs.u.end, uv->x), blend(nurbs.v.start, nurbs.v.end, uv->y));
    }
    return true;
}
