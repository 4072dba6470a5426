// From a view to the kernels' camera and filter tables.
#include "compile/compile.h"
#include "scene/motion.h"

// The share of a pixel that a sample covers, which is pbrt's from 64 samples a pixel on.
#define FOOTPRINT_IN_PIXELS 0.125F

enum {
    FILTER_INTEGRATION_STEPS = 2048,
    FILTER_SIGN_STRATA = 16,
};

static double sinc(double x) {
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

// Mitchell and Netravali 1988, for t from 0 to 2.
static double mitchell(double t, double b, double c) {
    if (t <= 1) {
        return ((12 - 9 * b - 6 * c) * t + (12 * b + 6 * c - 18)) * t * t + 6 - 2 * b;
    }
    return (((-b - 6 * c) * t + 6 * b + 30 * c) * t - 12 * b - 48 * c) * t + 8 * b + 24 * c;
}

static double filter_value(const Filter *filter, double radius, double fraction) {
    const double x = fraction * radius;
    if (filter->kind == FILTER_MITCHELL) {
        return mitchell(2 * fraction, filter->b, filter->c);
    }
    if (filter->kind == FILTER_SINC) {
        return sinc(x) * sinc(x / filter->tau);
    }
    const double falloff = -0.5 / ((double)filter->sigma * filter->sigma);
    return expm1(falloff * x * x) - expm1(falloff * radius * radius);
}

// The share of the triangle filter's samples that fall in the first `segments` segments.
static double share_of_segments(int segments) {
    const double rest = 1 - (double)segments / FILTER_SEGMENTS;
    return 1 - rest * rest;
}

// Of the segments whose integrals have each sign, as shares of the filter's integral. They differ by 1.
typedef struct {
    double positive, negative;
} LobeSizes;

// Turns running sums into shares, and returns the whole.
static double normalize_shares(float *shares) {
    const float whole = shares[FILTER_SEGMENTS];
    for (int end = 0; end <= FILTER_SEGMENTS; end++) {
        shares[end] = whole > 0 ? shares[end] / whole : (float)end / FILTER_SEGMENTS;
    }
    return whole;
}

// Puts the segments' ends where the integral of |f| reaches their shares. A filter with no positive integral
// samples the centre. `table` starts zeroed.
static LobeSizes tabulate_filter(const Filter *filter, float radius, FilterTable *table) {
    double values[FILTER_INTEGRATION_STEPS];
    double total = 0;
    double total_size = 0;
    for (int step = 0; step < FILTER_INTEGRATION_STEPS; step++) {
        values[step] = filter_value(filter, radius, (step + 0.5) / FILTER_INTEGRATION_STEPS);
        total += values[step];
        total_size += fabs(values[step]);
    }
    int step = 0;
    double integral = 0;
    double size_integral = 0;
    double integral_at_start = 0;
    for (int segment = 0; segment < FILTER_SEGMENTS && total > 0; segment++) {
        const double goal = total_size * share_of_segments(segment + 1);
        for (; step + 1 < FILTER_INTEGRATION_STEPS && size_integral + fabs(values[step]) < goal; step++) {
            integral += values[step];
            size_integral += fabs(values[step]);
        }
        const double part = fmin((goal - size_integral) / fabs(values[step]), 1);
        const double integral_at_end = integral + part * values[step];
        const double share = (integral_at_end - integral_at_start) / total;
        table->offsets[segment + 1] = (float)((step + part) / FILTER_INTEGRATION_STEPS);
        table->shares[0][segment + 1] = table->shares[0][segment] + (float)fmax(share, 0);
        table->shares[1][segment + 1] = table->shares[1][segment] + (float)fmax(-share, 0);
        integral_at_start = integral_at_end;
    }
    normalize_shares(table->shares[0]);
    const double negative = normalize_shares(table->shares[1]);
    table->negative_size = (float)negative;
    return (LobeSizes){1 + negative, negative};
}

// The chance of a negative weight is rounded to whole strata, and the weights make up for that.
static void split_by_sign(LobeSizes across, LobeSizes down, PixelFilter *filter) {
    const double negative = across.positive * down.negative + across.negative * down.positive;
    const double positive = 1 + negative;
    const double strata = fmax(1, round(FILTER_SIGN_STRATA * negative / (positive + negative)));
    const double chance = strata / FILTER_SIGN_STRATA;
    filter->warp = FILTER_WARP_SIGNED;
    filter->positive =
        (FilterPart){1 - chance, positive / (1 - chance), across.positive * down.positive / positive};
    filter->negative = (FilterPart){chance, -negative / chance, across.positive * down.negative / negative};
}

static PixelFilter compile_filter(const Filter *filter) {
    PixelFilter compiled = {.warp = FILTER_WARP_TABLE, .radius = filter->radius};
    if (filter->kind == FILTER_BOX || filter->kind == FILTER_TRIANGLE) {
        compiled.warp = filter->kind == FILTER_BOX ? FILTER_WARP_BOX : FILTER_WARP_TRIANGLE;
        return compiled;
    }
    const LobeSizes across = tabulate_filter(filter, filter->radius.x, &compiled.across);
    const LobeSizes down = tabulate_filter(filter, filter->radius.y, &compiled.down);
    if (across.negative > 0 || down.negative > 0) {
        split_by_sign(across, down, &compiled);
    }
    return compiled;
}

static ScreenWindow screen_window(const View *view) {
    if (view->has_screen_window) {
        return view->screen_window;
    }
    const float aspect = view->aspect > 0 ? view->aspect : (float)view->width / (float)view->height;
    return aspect > 1 ? (ScreenWindow){-aspect, aspect, -1, 1}
                      : (ScreenWindow){-1, 1, -1 / aspect, 1 / aspect};
}

static void project_window(const View *view, Camera *camera) {
    const ScreenWindow window = screen_window(view);
    const float scale = view->kind == CAMERA_PERSPECTIVE ? (float)tan(view->field_of_view * M_PI / 360) : 1;
    camera->corner = make_vec2(scale * window.left, scale * window.top);
    camera->pixel_size = make_vec2(scale * (window.right - window.left) / (float)view->width,
                                   scale * (window.bottom - window.top) / (float)view->height);
    camera->lens_radius = view->lens_radius;
    camera->focal_distance = view->focal_distance;
}

// pbrt takes the smallest angle that any pixel spans, which is a corner's.
static void set_footprint(Camera *camera) {
    const Vec2 step = make_vec2(FOOTPRINT_IN_PIXELS * fabsf(camera->pixel_size.x),
                                FOOTPRINT_IN_PIXELS * fabsf(camera->pixel_size.y));
    if (camera->kind == CAMERA_ORTHOGRAPHIC) {
        camera->footprint_size =
            make_vec2(step.x * length(camera->to_world.x), step.y * length(camera->to_world.y));
    } else if (camera->kind == CAMERA_PERSPECTIVE) {
        const Vec2 corner = camera->corner;
        const float distance_squared = 1 + square(corner.x) + square(corner.y);
        camera->footprint_angle = make_vec2(step.x * sqrtf(1 + square(corner.y)) / distance_squared,
                                            step.y * sqrtf(1 + square(corner.x)) / distance_squared);
    } else {
        camera->footprint_angle = make_vec2(PI * step.x, PI * step.y);
    }
}

Camera compile_camera(const View *view) {
    Camera camera = {
        .kind = view->kind,
        .shutter_open = view->shutter_open,
        .shutter_close = view->shutter_close,
        .is_moving = view->is_moving,
        .pixel_size = make_vec2(1 / (float)view->width, 1 / (float)view->height),
        .to_world = view->to_world,
        .filter = compile_filter(&view->filter),
    };
    if (view->kind == CAMERA_PERSPECTIVE || view->kind == CAMERA_ORTHOGRAPHIC) {
        project_window(view, &camera);
    }
    if (view->lens) {
        const Vec2 reach = {fabsf(camera.corner.x) + view->filter.radius.x * fabsf(camera.pixel_size.x),
                            fabsf(camera.corner.y) + view->filter.radius.y * fabsf(camera.pixel_size.y)};
        camera.lens = lens_design_set(view->lens, view->focal_distance, view->lens_radius,
                                      view->lens->focal_length * hypotf(reach.x, reach.y));
    }
    set_footprint(&camera);
    if (view->is_moving) {
        camera.motion =
            motion_between(&view->to_world, &view->to_world_at_end, view->start_time, view->end_time);
    }
    return camera;
}
