// The Film and PixelFilter directives.
#include "import/pbrt/directives.h"
#include "import/pbrt/parameters.h"
#include "import/pbrt/sensors.h"
#include "import/pbrt/syntax.h"

#include <strings.h>

// Just under the true fraction, so that rounding cannot carry a whole number of pixels up to the next.
static double fraction_of(float pixels, uint32_t side) {
    return pixels >= (float)side ? 1 : fmax(0, pixels - 1e-7) / side;
}

// The edges are left, right, top and bottom, in pixels.
static void set_crop(Parser *parser, const char *name, const float edges[4]) {
    View *view = &parser->scene->view;
    view->crop = (CropWindow){fraction_of(minimum(edges[0], edges[1]), view->width),
                              fraction_of(maximum(edges[0], edges[1]), view->width),
                              fraction_of(minimum(edges[2], edges[3]), view->height),
                              fraction_of(maximum(edges[2], edges[3]), view->height)};
    if (ceil(view->width * view->crop.left) >= ceil(view->width * view->crop.right) ||
        ceil(view->height * view->crop.top) >= ceil(view->height * view->crop.bottom)) {
        parser_refuse(parser, parameter_place(parser, name),
                      "\"%s\" holds no pixel; its order is left, right, top, bottom", name);
    }
}

static void read_crop(Parser *parser, View *view) {
    const float *bounds = read_tuple(parser, "pixelbounds", 4);
    const float *window = read_tuple(parser, "cropwindow", 4);
    view->crop = view_default().crop;
    if (window) {
        const float width = (float)view->width;
        const float height = (float)view->height;
        const float edges[] = {width * window[0], width * window[1], height * window[2], height * window[3]};
        set_crop(parser, "cropwindow", edges);
    } else if (bounds) {
        set_crop(parser, "pixelbounds", bounds);
    }
}

static void choose_sensor(Parser *parser, const char *name, float kelvin) {
    SceneSpectra *spectra = &parser->scene->spectra;
    const int row = table_find(NAME_TABLE(SENSORS), name);
    Warnings *usual = warn_only_in_rgb(parser, row >= 0);
    parser_warn(parser, parameter_place(parser, "sensor"), "sensor",
                "the sensor \"%s\" is drawn as the standard observer%s", name,
                row >= 0 ? ", with `spectral=off`" : ", since its curves are not at hand");
    parser->warnings = usual;
    spectra->sensor = row >= 0 ? memory_allocate(WAVELENGTH_COUNT, sizeof(Vec3), &parser->error) : NULL;
    if (spectra->sensor) {
        sensor_tabulate(&SENSORS[row], kelvin, spectra->sensor);
        spectra->are_needed = true;
    }
}

static void read_sensor(Parser *parser, View *view) {
    const char *sensor = read_string(parser, "sensor", "cie1931");
    const bool is_balanced = read_float(parser, "whitebalance", 0) != 0;
    const float kelvin = is_balanced ? read_clamped(parser, "whitebalance", 0, 1500, 25000) : 6500;
    view->color = is_balanced ? white_balance(kelvin) : transform_identity();
    free(parser->scene->spectra.sensor);
    parser->scene->spectra.sensor = NULL;
    if (strcasecmp(sensor, "cie1931") != 0) {
        choose_sensor(parser, sensor, kelvin);
    }
    if (parser->state.color_space != COLOR_SPACE_SRGB) {
        parser_warn(parser, parser->place, "film colour space",
                    "the image is written in sRGB, not in the film's colour space");
    }
    const float iso = read_between(parser, "iso", 100, 0, LARGEST_VALUE);
    parser->settings.film_scale = iso / 100 * read_between(parser, "scale", 1, 0, LARGEST_VALUE);
    const float ceiling =
        read_float(parser, either_name(parser, "maxsampleluminance", "maxcomponentvalue"), 0);
    view->sample_ceiling = ceiling < LARGEST_VALUE ? maximum(ceiling, 0) : 0;
}

bool directive_film(Parser *parser) {
    enum {
        FILM_RGB,
        FILM_GBUFFER,
        FILM_SPECTRAL,
        FILM_IMAGE,
    };
    static const char *const films[] = {"rgb", "gbuffer", "spectral", "image", NULL};
    const int type = parse_choice(parser, NAME_TABLE(films), "film");
    if (type < 0 || !notice_version(parser, type == FILM_IMAGE ? VERSION_3 : VERSION_4) ||
        !parse_parameters(parser, TARGET_NONE)) {
        return false;
    }
    if (type == FILM_GBUFFER || type == FILM_SPECTRAL) {
        parser_warn(parser, parser->place, "film", "of the film \"%s\", only R, G and B are written",
                    films[type]);
        IGNORE(parser, "coordinatesystem", "nbuckets", "lambdamin", "lambdamax");
    }
    IGNORE(parser, "filename", "savefp16");
    View *view = &parser->scene->view;
    view->width = read_count(parser, "xresolution", view_default().width, 1, LONGEST_FRAME_SIDE);
    view->height = read_count(parser, "yresolution", view_default().height, 1, LONGEST_FRAME_SIDE);
    if ((uint64_t)view->width * view->height > IMAGE_PIXEL_LIMIT) {
        return REFUSE(parser, parser->place, "a film of %u x %u passes the limit of %d pixels", view->width,
                      view->height, IMAGE_PIXEL_LIMIT);
    }
    parser->settings.film_diagonal = read_between(parser, "diagonal", DEFAULT_FILM_DIAGONAL, 1e-3F, 1e6F);
    read_crop(parser, view);
    read_sensor(parser, view);
    return parser_is_sound(parser);
}

static void read_filter_shape(Parser *parser, Filter *filter) {
    if (filter->kind == FILTER_GAUSSIAN) {
        // pbrt-v3 writes exp(-alpha x^2).
        const float sigma = 1 / sqrtf(2 * read_between(parser, "alpha", 2, 1e-3F, 1e6F));
        filter->sigma = read_between(parser, "sigma", sigma, 1e-4F, 100);
    } else if (filter->kind == FILTER_MITCHELL) {
        filter->b = read_clamped(parser, "B", filter->b, -10, 10);
        filter->c = read_clamped(parser, "C", filter->c, -10, 10);
    } else if (filter->kind == FILTER_SINC) {
        filter->tau = read_between(parser, "tau", filter->tau, 1e-3F, 1e6F);
    }
}

bool directive_pixel_filter(Parser *parser) {
    static const struct {
        const char *name;
        float radius;
    } filters[] = {
        [FILTER_BOX] = {"box", 0.5F},
        [FILTER_TRIANGLE] = {"triangle", 2},
        [FILTER_GAUSSIAN] = {"gaussian", 1.5F},
        [FILTER_MITCHELL] = {"mitchell", 2},
        [FILTER_SINC] = {"sinc", 4},
        {0},
    };
    const float widest = 64;
    const int kind = parse_choice(parser, NAME_TABLE(filters), "filter");
    if (kind < 0 || !parse_parameters(parser, TARGET_NONE)) {
        return false;
    }
    Filter filter = view_default().filter;
    filter.kind = (FilterKind)kind;
    const float radius = kind == FILTER_GAUSSIAN && parser->version == VERSION_3 ? 2 : filters[kind].radius;
    filter.radius.x = read_clamped(parser, either_name(parser, "xwidth", "xradius"), radius, 0, widest);
    filter.radius.y = read_clamped(parser, either_name(parser, "ywidth", "yradius"), radius, 0, widest);
    read_filter_shape(parser, &filter);
    parser->scene->view.filter = filter;
    return parser_is_sound(parser);
}
