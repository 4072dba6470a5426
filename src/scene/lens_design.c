#include "scene/lens_design.h"

#include "base/memory.h"
#include "kernels/camera/lens.h"

enum {
    PUPIL_GRID_SIDE = 24,
    PUPIL_SEARCHES = 5,
};

static const float LONGEST_LENS = 1e6F;

// Near the axis.
typedef struct {
    double height;
    double bend; // the slope times the index
} NearRay;

static float index_behind(const LensRow *rows, size_t row) {
    return rows[row].index > 0 ? rows[row].index : 1;
}

static float index_before(const LensRow *rows, size_t row) {
    return row > 0 ? index_behind(rows, row - 1) : 1;
}

// From the front vertex to just behind that of row `end` - 1.
static NearRay trace_near_axis(const LensRow *rows, size_t end, NearRay ray) {
    for (size_t row = 0; row < end; row++) {
        ray.height += row > 0 ? rows[row - 1].thickness * ray.bend / index_before(rows, row) : 0;
        if (rows[row].radius != 0) {
            ray.bend -= ray.height * (index_behind(rows, row) - index_before(rows, row)) / rows[row].radius;
        }
    }
    return ray;
}

static bool check_rows(const LensRow *rows, size_t count, Error *error) {
    if (count == 0 || count > LENS_SURFACE_LIMIT) {
        return FAIL_INPUT(error, "a lens has from 1 to %d surfaces, not %zu", LENS_SURFACE_LIMIT, count);
    }
    for (size_t row = 0; row < count; row++) {
        const LensRow *own = &rows[row];
        if (!(own->diameter > 0 && own->diameter < LONGEST_LENS && fabsf(own->thickness) < LONGEST_LENS &&
              own->index >= 0 && own->index < 100)) {
            return FAIL_INPUT(
                error,
                "surface %zu of the lens needs a diameter above 0 and an index from 0 to 100; a row "
                "is its radius, thickness, index and diameter",
                row + 1);
        }
    }
    return true;
}

// Gives the distance from the front vertex to the rear one.
static float place_surfaces(LensDesign *design, const LensRow *rows, size_t count) {
    float height = 0;
    for (size_t row = count; row-- > 0;) {
        height += row + 1 < count ? rows[row].thickness : 0;
        design->surfaces[count - 1 - row] =
            (LensSurface){rows[row].radius, height, index_before(rows, row) / index_behind(rows, row),
                          rows[row].diameter / 2};
    }
    design->tables = (LensTables){.surfaces = design->surfaces, .surface_count = (uint32_t)count};
    return height;
}

// Without a stop, the front surface stands for one.
static void find_pupil(LensDesign *design, const LensRow *rows, size_t count) {
    size_t stop = 0;
    for (size_t row = 0; row < count; row++) {
        stop = rows[row].radius == 0 ? row : stop;
    }
    design->stop_over_pupil =
        maximum((float)fabs(trace_near_axis(rows, stop + 1, (NearRay){1, 0}).height), 1e-3F);
    design->widest_pupil = rows[stop].diameter / 2 / design->stop_over_pupil;
}

LensDesign *lens_design_create(const LensRow *rows, size_t count, Error *error) {
    if (!check_rows(rows, count, error)) {
        return NULL;
    }
    const NearRay level = trace_near_axis(rows, count, (NearRay){1, 0});
    const NearRay slanted = trace_near_axis(rows, count, (NearRay){0, 1});
    if (!(-level.bend > 1 / LONGEST_LENS && -level.bend < 1e3)) {
        error_set(error, ERROR_INPUT,
                  "the lens file must describe a converging lens, in rows of radius, thickness, index and "
                  "diameter");
        return NULL;
    }
    LensDesign *design = memory_allocate(1, sizeof *design, error);
    if (design) {
        const float length = place_surfaces(design, rows, count);
        design->focal_length = (float)(-1 / level.bend);
        design->rear_plane = (float)((1 - level.height) / level.bend);
        design->planes_apart = length + design->rear_plane - (float)((slanted.bend - 1) / level.bend);
        find_pupil(design, rows, count);
    }
    return design;
}

void lens_design_free(LensDesign *design) {
    if (design) {
        free((void *)design->tables.aperture);
    }
    free(design);
}

// Gauss's equation, for a given sum of the two distances. Not a number if that is too short.
static float film_distance(const LensDesign *design, float focus) {
    const double sum = (double)focus / METRES_IN_A_MILLIMETRE - design->planes_apart;
    const double root = sum > 0 ? sqrt(1 - 4 * design->focal_length / sum) : NAN;
    return (float)(design->rear_plane + 2 * design->focal_length / (1 + root));
}

bool lens_design_check_focus(const LensDesign *design, float distance, Error *error) {
    const float nearest = (4 * design->focal_length + design->planes_apart) * METRES_IN_A_MILLIMETRE;
    const float behind = film_distance(design, distance);
    if (isnan(behind)) {
        return FAIL_INPUT(error, "this lens cannot focus at %g, nor nearer than %g metres from the film",
                          distance, nearest);
    }
    return behind > 0 ||
           FAIL_INPUT(error, "at a focus of %g, the film would lie inside this lens; focus nearer", distance);
}

// The box around the points of a grid whose rays get through, or else around the one that comes nearest to
// it.
static PupilBox narrow_pupil(const LensDesign *design, const LensSetting *setting, float film_radius,
                             PupilBox box) {
    const Vec2 step = {(box.high_x - box.low_x) / PUPIL_GRID_SIDE, 2 * box.half_height / PUPIL_GRID_SIDE};
    PupilBox found = box;
    float least = INFINITY;
    for (int node = 0; node < (PUPIL_GRID_SIDE + 1) * (PUPIL_GRID_SIDE / 2 + 1); node++) {
        const div_t place = div(node, PUPIL_GRID_SIDE + 1);
        const Vec2 at = {box.low_x + (float)place.rem * step.x, (float)place.quot * step.y};
        const float tightness =
            maximum(lens_trace(&design->tables, setting, make_vec2(film_radius, 0), at).tightness, 1);
        if (tightness < least) {
            least = tightness;
            found = (PupilBox){at.x, at.x, at.y};
        } else if (tightness == 1) {
            found = (PupilBox){minimum(found.low_x, at.x), maximum(found.high_x, at.x),
                               maximum(found.half_height, at.y)};
        }
    }
    const float margin = least < INFINITY ? 1.5F : 0;
    return (PupilBox){found.low_x - margin * step.x, found.high_x + margin * step.x,
                      found.half_height + margin * step.y};
}

// A slanting ray may cross the rear vertex's plane outside the rear surface's rim.
static PupilBox find_pupil_box(const LensDesign *design, const LensSetting *setting, float film_radius) {
    const float reach = 1.5F * design->surfaces[0].half_diameter;
    PupilBox box = {-reach, reach, reach};
    for (int search = 0; search < PUPIL_SEARCHES; search++) {
        box = narrow_pupil(design, setting, film_radius, box);
    }
    return box;
}

LensSetting lens_design_set(const LensDesign *design, float focus, float pupil_radius, float film_radius) {
    const float pupil = pupil_radius > 0 ? pupil_radius / METRES_IN_A_MILLIMETRE : design->widest_pupil;
    LensSetting setting = {.focal_length = design->focal_length,
                           .film_distance = film_distance(design, focus),
                           .stop_radius = pupil * design->stop_over_pupil,
                           .rings_per_millimetre = PUPIL_RINGS / film_radius};
    PupilBox inner = find_pupil_box(design, &setting, 0);
    for (int ring = 0; ring < PUPIL_RINGS; ring++) {
        const PupilBox outer =
            find_pupil_box(design, &setting, (float)(ring + 1) / setting.rings_per_millimetre);
        setting.pupils[ring] =
            (PupilBox){minimum(inner.low_x, outer.low_x), maximum(inner.high_x, outer.high_x),
                       maximum(inner.half_height, outer.half_height)};
        inner = outer;
    }
    return setting;
}
