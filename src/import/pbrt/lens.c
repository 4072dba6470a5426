#include "import/pbrt/lens.h"

#include "import/pbrt/parameters.h"
#include "kernels/camera/lens.h"

enum {
    SHAPE_SIDE = 256
};

// These take a point of the square [-1, 1]^2, with y up.
typedef float ApertureShape(Vec2 point);

static float gaussian_shape(Vec2 point) {
    return maximum(expf(-square(point.x) - square(point.y)) - expf(-1), 0);
}

static float square_shape(Vec2 point) {
    return maximum(fabsf(point.x), fabsf(point.y)) < 0.5F;
}

// A figure with five tips, one of them along +x, and a corner between each two.
static float five_pointed(Vec2 point, float tip, float between) {
    const float angle = fabsf(remainderf(atan2f(point.y, point.x), 2 * PI / 5));
    const float radius = hypotf(point.x, point.y);
    const Vec2 edge = {between * cosf(PI / 5) - tip, between * sinf(PI / 5)};
    return edge.x * radius * sinf(angle) > edge.y * (radius * cosf(angle) - tip);
}

static float pentagon_shape(Vec2 point) {
    return five_pointed(make_vec2(-point.y, point.x), 0.8F, 0.8F * cosf(PI / 5));
}

static float star_shape(Vec2 point) {
    return five_pointed(make_vec2(-point.x, point.y), 1, 0.382F);
}

static const struct {
    const char *name;
    ApertureShape *shape;
} SHAPES[] = {{"gaussian", gaussian_shape},
              {"square", square_shape},
              {"pentagon", pentagon_shape},
              {"star", star_shape},
              {0}};

// Rays are aimed within it. A weight fades out over one texel, and ends just past the square's corners.
static float open_radius(const float *weights, uint32_t width, uint32_t height) {
    float radius = 0;
    for (size_t row = 0; row < height; row++) {
        for (size_t column = 0; column < width; column++) {
            const float x = fabsf((float)(2 * column + 1) / (float)width - 1) + 2 / (float)width;
            const float y = fabsf((float)(2 * row + 1) / (float)height - 1) + 2 / (float)height;
            radius = weights[row * width + column] > 0 ? maximum(hypotf(x, y), radius) : radius;
        }
    }
    return minimum(radius, 1.5F);
}

// Takes the weights over, and scales them to pass as much light as the round stop.
static bool set_aperture(LensTables *lens, float *weights, uint32_t width, uint32_t height) {
    const size_t count = (size_t)width * height;
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += weights[index];
    }
    for (size_t index = 0; sum > 0 && index < count; index++) {
        weights[index] = (float)(weights[index] * M_PI / 4 * (double)count / sum);
    }
    const float reach = open_radius(weights, width, height);
    *lens = (LensTables){lens->surfaces, weights, lens->surface_count, width, height, reach};
    return sum > 0;
}

static void draw_aperture(Parser *parser, ApertureShape *shape) {
    float *weights = memory_allocate((size_t)SHAPE_SIDE * SHAPE_SIDE, sizeof *weights, &parser->error);
    if (!weights) {
        return;
    }
    for (int row = 0; row < SHAPE_SIDE; row++) {
        for (int column = 0; column < SHAPE_SIDE; column++) {
            weights[row * SHAPE_SIDE + column] = shape(
                make_vec2((float)(2 * column + 1) / SHAPE_SIDE - 1, 1 - (float)(2 * row + 1) / SHAPE_SIDE));
        }
    }
    set_aperture(&parser->scene->lens->tables, weights, SHAPE_SIDE, SHAPE_SIDE);
}

static bool has_stop(const LensTables *lens) {
    for (uint32_t index = 0; index < lens->surface_count; index++) {
        if (lens->surfaces[index].radius == 0) {
            return true;
        }
    }
    return false;
}

static void read_stop(Parser *parser, View *view) {
    const LensDesign *lens = view->lens;
    const char *shape = read_string(parser, "aperture", "");
    const float pupil =
        read_between(parser, "aperturediameter", 1, 1e-6F, LARGEST_VALUE) / 2 / lens->stop_over_pupil;
    view->lens_radius = METRES_IN_A_MILLIMETRE * minimum(pupil, lens->widest_pupil);
    if (!has_stop(&lens->tables)) {
        view->lens_radius = METRES_IN_A_MILLIMETRE * lens->widest_pupil;
        if (shape[0] || find_parameter(parser, "aperturediameter")) {
            parser_warn(parser, parser->place, "no stop",
                        "the lens file has no stop, a row of radius 0, so the aperture is ignored");
        }
        return;
    }
    if (pupil > 1.001F * lens->widest_pupil) {
        parser_warn(parser, parameter_place(parser, "aperturediameter"), "wide stop",
                    "the lens's stop opens only to %g mm", 2 * lens->widest_pupil * lens->stop_over_pupil);
    }
    const int row = table_find(NAME_TABLE(SHAPES), shape);
    if (row >= 0) {
        draw_aperture(parser, SHAPES[row].shape);
    } else {
        parser->settings.aperture_image = read_image(parser, "aperture");
    }
}

static LensDesign *read_lens_file(Parser *parser) {
    const FloatArray numbers = read_number_file(parser, "lensfile");
    const Place place = parameter_place(parser, "lensfile");
    LensDesign *design = NULL;
    if (numbers.count % 4 != 0) {
        parser_refuse(parser, place,
                      "the lens file has %zu numbers; it needs rows of radius, thickness, index and diameter",
                      numbers.count);
    } else if (parser_is_sound(parser)) {
        design = lens_design_create((const LensRow *)numbers.items, numbers.count / 4, &parser->error);
        if (!design) {
            locate_error(parser, place);
        }
    }
    free(numbers.items);
    return design;
}

void read_realistic(Parser *parser, View *view) {
    Scene *scene = parser->scene;
    view->kind = CAMERA_PERSPECTIVE;
    view->focal_distance = read_between(parser, "focusdistance", 10, 0, INFINITY);
    parser->settings.aperture_image = NONE;
    lens_design_free(scene->lens);
    view->lens = scene->lens = read_lens_file(parser);
    if (!view->lens) {
        return;
    }
    if (!lens_design_check_focus(view->lens, view->focal_distance, &parser->error)) {
        locate_error(parser, parameter_place(parser, "focusdistance"));
        return;
    }
    read_stop(parser, view);
    const bool is_simply_weighted = read_bool(parser, "simpleweighting", true);
    parser->settings.has_bright_lens = is_simply_weighted && parser->version == VERSION_3;
}

bool finish_aperture(Parser *parser) {
    Scene *scene = parser->scene;
    if (!scene->view.lens || parser->settings.aperture_image == NONE) {
        return true;
    }
    const SceneImage *file = &scene->images.items[parser->settings.aperture_image];
    Image linear = {0};
    if (!image_to_linear_rgb(&file->pixels, &linear, &parser->error)) {
        return false;
    }
    for (size_t pixel = 0; pixel < image_pixel_count(&linear); pixel++) {
        const float *color = &linear.floats[3 * pixel];
        linear.floats[pixel] = clamp((color[0] + color[1] + color[2]) / 3, 0, LARGEST_VALUE);
    }
    return set_aperture(&scene->lens->tables, linear.floats, linear.width, linear.height) ||
           FAIL_INPUT(&parser->error, "%s: the aperture %s is black, and would let no light in",
                      file->named_at, file->path);
}
