// Ear clipping: Meisters 1975, "Polygons Have Ears".
#include "import/tessellate/polygon.h"

typedef struct {
    PolygonCorner *corners;
    size_t count;
    Vec3 normal;
} Polygon;

static Vec3 polygon_normal(const PolygonCorner *corners, size_t count) {
    Vec3 sum = splat(0);
    for (size_t index = 2; index < count; index++) {
        sum = add(sum, cross(subtract(corners[index - 1].position, corners[0].position),
                             subtract(corners[index].position, corners[0].position)));
    }
    return normalize_or(sum, splat(0));
}

// Positive where the way from a through b to c turns with the polygon.
static float turn(const Polygon *polygon, Vec3 a, Vec3 b, Vec3 c) {
    return dot(cross(subtract(b, a), subtract(c, b)), polygon->normal);
}

// If no triangle of the fan is turned over, they cover the polygon once.
static bool is_fan(const Polygon *polygon) {
    const PolygonCorner *corners = polygon->corners;
    for (size_t index = 2; index < polygon->count; index++) {
        if (turn(polygon, corners[0].position, corners[index - 1].position, corners[index].position) < 0) {
            return false;
        }
    }
    return true;
}

// Whether the triangle of the corner `first` and the two after it lies within the polygon.
static bool is_ear(const Polygon *polygon, size_t first) {
    const Vec3 a = polygon->corners[first].position;
    const Vec3 b = polygon->corners[(first + 1) % polygon->count].position;
    const Vec3 c = polygon->corners[(first + 2) % polygon->count].position;
    const float area = turn(polygon, a, b, c);
    for (size_t index = 0; area > 0 && index < polygon->count; index++) {
        const Vec3 point = polygon->corners[index].position;
        const bool is_inside = turn(polygon, a, b, point) >= 0 && turn(polygon, b, c, point) >= 0 &&
                               turn(polygon, c, a, point) >= 0;
        // A polygon with a hole visits the ends of the cut that leads to it twice.
        if (is_inside && !is_same_point(point, a) && !is_same_point(point, b) && !is_same_point(point, c)) {
            return false;
        }
    }
    return area >= 0;
}

// Returns the place after the last index written.
static uint32_t *clip_ears(Polygon *polygon, uint32_t *indices) {
    size_t first = 0;
    for (size_t misses = 0; polygon->count > 3 && misses < polygon->count;) {
        const size_t tip = (first + 1) % polygon->count;
        if (!is_ear(polygon, first)) {
            misses++;
            first = tip;
            continue;
        }
        for (size_t corner = 0; corner < 3; corner++) {
            *indices++ = polygon->corners[(first + corner) % polygon->count].vertex;
        }
        polygon->count--;
        memmove(&polygon->corners[tip], &polygon->corners[tip + 1],
                (polygon->count - tip) * sizeof *polygon->corners);
        first = tip % polygon->count;
        misses = 0;
    }
    return indices;
}

bool polygon_split(PolygonCorner *corners, size_t count, uint32_t *indices) {
    Polygon polygon = {corners, count, count > 3 ? polygon_normal(corners, count) : splat(0)};
    bool is_right = count == 3 || is_fan(&polygon);
    if (!is_right && count <= CONCAVE_CORNER_LIMIT) {
        indices = clip_ears(&polygon, indices);
        is_right = polygon.count == 3;
    }
    for (size_t index = 2; index < polygon.count; index++) {
        *indices++ = corners[0].vertex;
        *indices++ = corners[index - 1].vertex;
        *indices++ = corners[index].vertex;
    }
    return is_right;
}

void polygon_warn(Warnings *warnings, const char *path) {
    warn(warnings, "tangled polygon",
         "%s: a polygon that crosses itself, or is concave with over %d corners, is drawn as a fan", path,
         CONCAVE_CORNER_LIMIT);
}
