// The MakeNamedMedium and MediumInterface directives. A medium that varies is a grid, dense or sparse.
#include "import/nanovdb/nanovdb.h"
#include "import/pbrt/colors.h"
#include "import/pbrt/directives.h"
#include "import/pbrt/presets.h"
#include "import/pbrt/state.h"
#include "import/source.h"
#include "kernels/texture/noise.h"
#include "scene/matrix.h"

enum {
    CLOUD_GRID_SIDE = 64
};

// NaN and negative values count as 0.
static float repaired(float value) {
    return value > 0 ? minimum(value, LARGEST_VALUE) : 0;
}

static Vec3 repaired_color(Vec3 color) {
    return make_vec3(repaired(color.x), repaired(color.y), repaired(color.z));
}

static float read_factor(Parser *parser, const char *name, float fallback) {
    return read_clamped(parser, name, fallback, 0, LARGEST_VALUE);
}

static void read_coefficients(Parser *parser, Medium *medium) {
    const NameTable presets = NAME_TABLE(MEDIUM_PRESETS);
    const bool is_v3 = parser->version == VERSION_3;
    const int row = read_choice(parser, "preset", presets, is_v3 ? table_find(presets, "Wholemilk") : -1);
    const MediumPreset preset = row >= 0 ? MEDIUM_PRESETS[row] : (MediumPreset){NULL, splat(1), splat(1)};
    Shade absorption = read_shade(parser, "sigma_a", preset.absorption, LARGEST_VALUE, USE_SURFACE);
    Shade scattering = read_shade(parser, "sigma_s", preset.scattering, LARGEST_VALUE, USE_SURFACE);
    if (row >= 0 && !is_v3) {
        absorption = (Shade){preset.absorption, NO_SPECTRUM};
        scattering = (Shade){preset.scattering, NO_SPECTRUM};
    }
    const float scale = read_factor(parser, "scale", 1);
    medium->absorption = repaired_color(scaled(absorption.color, scale));
    medium->scattering = repaired_color(scaled(scattering.color, scale));
    medium->absorption_spectrum = absorption.spectrum;
    medium->scattering_spectrum = scattering.spectrum;
}

static Vec3 read_glow(Parser *parser, Medium *medium) {
    const Shade glow = read_shade(parser, "Le", splat(0), LARGEST_VALUE, USE_LIGHT);
    medium->emission_spectrum = glow.spectrum;
    return glow.color;
}

static void read_homogeneous(Parser *parser, Medium *medium) {
    read_coefficients(parser, medium);
    const Vec3 emission = read_glow(parser, medium);
    medium->emission = repaired_color(scaled(emission, read_factor(parser, "Lescale", 1)));
}

static void read_temperature_scale(Parser *parser, Medium *medium) {
    medium->temperature_offset =
        read_float(parser, either_name(parser, "temperaturecutoff", "temperatureoffset"), 0);
    medium->temperature_scale = read_float(parser, "temperaturescale", 1);
}

// `box` takes the unit cube to the medium's own space.
static void place_grid(Parser *parser, const Transform *box, Medium *medium) {
    const Transform to_world = transform_compose(&parser->state.transform.at[AT_START].to_world, box);
    if (!transform_invert(&to_world, &medium->from_world)) {
        parser_refuse(parser, parser->place, "this grid is flat: check \"p0\", \"p1\" and the transform");
    }
}

static void read_nanovdb(Parser *parser, Medium *medium) {
    read_coefficients(parser, medium);
    read_temperature_scale(parser, medium);
    const float brightness = repaired(CIE_Y_INTEGRAL * read_factor(parser, "Lescale", 1));
    const NanoVdbNames names = {read_string(parser, "gridname", "density"),
                                read_string(parser, "temperaturename", "temperature")};
    char *path = read_path(parser, "filename");
    Bytes file = {0};
    Transform box;
    Scene *scene = parser->scene;
    if (path && source_read(path, &file, &parser->error) &&
        nanovdb_fill_medium(scene, &file, path, names, medium, &box, &parser->error) &&
        provenance_attach(&scene->provenance, read_file_key(parser, "filename"),
                          digest_bytes(0, file.data, file.size), path, &parser->error)) {
        place_grid(parser, &box, medium);
        medium->emission = splat(medium->grid_count > 1 ? brightness : 0);
        if (medium->grid_count == 1 && find_parameter(parser, "temperaturename")) {
            parser_warn(parser, parameter_place(parser, "temperaturename"), "no temperature",
                        "%s has no grid \"%s\", so the medium does not glow", path, names.temperature);
        }
    } else if (path) {
        locate_error(parser, parameter_place(parser, "filename"));
    }
    free(file.data);
    free(path);
}

static size_t cell_count(const Medium *medium) {
    return (size_t)medium->size[0] * medium->size[1] * medium->size[2];
}

// In the unit cube.
static Vec3 cell_centre(const Medium *medium, size_t cell) {
    const size_t x = cell % medium->size[0];
    const size_t y = cell / medium->size[0] % medium->size[1];
    const size_t z = cell / medium->size[0] / medium->size[1];
    return make_vec3(((float)x + 0.5F) / (float)medium->size[0], ((float)y + 0.5F) / (float)medium->size[1],
                     ((float)z + 0.5F) / (float)medium->size[2]);
}

static void read_size(Parser *parser, Medium *medium) {
    static const char *const names[] = {"nx", "ny", "nz"};
    for (int axis = 0; axis < 3; axis++) {
        medium->size[axis] = read_count(parser, names[axis], 1, 1, 1 << 16);
    }
}

// From the unit cube to the medium's own space.
static Transform read_box(Parser *parser) {
    const Vec3 first = read_vector(parser, "p0", splat(0));
    const Vec3 second = read_vector(parser, "p1", splat(1));
    Transform box = transform_scaling(absolute(subtract(second, first)));
    box.origin = minimum_each(first, second);
    return box;
}

// The grid's cells, to be filled in, or NULL after a refusal.
static MediumCell *add_grid(Parser *parser, Medium *medium) {
    Scene *scene = parser->scene;
    const Transform box = read_box(parser);
    place_grid(parser, &box, medium);
    if (scene->medium_cells.count + cell_count(medium) > MEDIUM_CELL_LIMIT) {
        parser_refuse(parser, parser->place, "the scene's media pass the limit of %d cells",
                      MEDIUM_CELL_LIMIT);
    }
    if (!parser_is_sound(parser) ||
        !ARRAY_RESERVE(&scene->medium_cells, cell_count(medium), &parser->error)) {
        return NULL;
    }
    medium->first_cell = (uint32_t)scene->medium_cells.count;
    scene->medium_cells.count += cell_count(medium);
    return scene->medium_cells.items + medium->first_cell;
}

// `width` numbers for each cell, or NULL.
static const float *read_cell_values(Parser *parser, const Medium *medium, const char *name, size_t width) {
    const FloatArray values = read_array(parser, name, width);
    if (!values.items) {
        return NULL;
    }
    if (values.count != cell_count(medium)) {
        parser_refuse(parser, parameter_place(parser, name), "\"%s\" has %zu cells, not %u x %u x %u", name,
                      values.count, medium->size[0], medium->size[1], medium->size[2]);
        return NULL;
    }
    for (size_t index = 0; index < values.count * width; index++) {
        if (values.items[index] != repaired(values.items[index])) {
            warn_of_repair(parser, name, 0, LARGEST_VALUE);
            values.items[index] = repaired(values.items[index]);
        }
    }
    return values.items;
}

// pbrt interpolates a single "Lescale" as a grid of one cell, which fades to a half at each face.
static float single_cell_weight(Vec3 point) {
    const Vec3 weights = subtract(splat(1), absolute(subtract(point, splat(0.5F))));
    return weights.x * weights.y * weights.z;
}

static void read_grid_emission(Parser *parser, Medium *medium, MediumCell *cells) {
    const float *temperatures = read_cell_values(parser, medium, "temperature", 1);
    read_temperature_scale(parser, medium);
    const bool varies =
        read_array(parser, "Lescale", 1).count == cell_count(medium) && cell_count(medium) > 1;
    const float *factors = varies ? read_cell_values(parser, medium, "Lescale", 1) : NULL;
    const Vec3 color = temperatures ? splat(CIE_Y_INTEGRAL) : read_glow(parser, medium);
    medium->emission = repaired_color(scaled(color, varies ? 1 : read_factor(parser, "Lescale", 1)));
    for (size_t cell = 0; cell < cell_count(medium) && !is_zero(medium->emission); cell++) {
        Vec3 glow = splat(1);
        if (temperatures) {
            const float kelvin =
                (temperatures[cell] - medium->temperature_offset) * medium->temperature_scale;
            glow = kelvin > COLDEST_GLOW ? repaired_color(blackbody_color(kelvin)) : splat(0);
        }
        cells[cell].emission =
            scaled(glow, factors ? factors[cell] : single_cell_weight(cell_centre(medium, cell)));
    }
}

static MediumCell grey_cell(float density) {
    return (MediumCell){.absorption = splat(density), .scattering = splat(density)};
}

static void read_uniform_grid(Parser *parser, Medium *medium) {
    read_coefficients(parser, medium);
    read_size(parser, medium);
    const float *densities = read_cell_values(parser, medium, "density", 1);
    if (!densities) {
        parser_refuse(parser, parser->place, "a grid medium needs \"float density\"");
        return;
    }
    MediumCell *cells = add_grid(parser, medium);
    if (cells) {
        for (size_t cell = 0; cell < cell_count(medium); cell++) {
            cells[cell] = grey_cell(densities[cell]);
        }
        read_grid_emission(parser, medium, cells);
    }
}

static Vec3 cell_color(const Vec3 *colors, size_t cell, ColorSpace space) {
    return colors ? repaired_color(color_to_srgb(colors[cell], space)) : splat(1);
}

static void read_rgb_grid(Parser *parser, Medium *medium) {
    read_size(parser, medium);
    const Vec3 *absorption = (const Vec3 *)read_cell_values(parser, medium, "sigma_a", 3);
    const Vec3 *scattering = (const Vec3 *)read_cell_values(parser, medium, "sigma_s", 3);
    const Vec3 *emission = (const Vec3 *)read_cell_values(parser, medium, "Le", 3);
    if (!absorption && !scattering) {
        parser_refuse(parser, parser->place, "an rgbgrid needs \"rgb sigma_a\" or \"rgb sigma_s\"");
    }
    medium->absorption = medium->scattering = splat(read_factor(parser, "scale", 1));
    // pbrt leaves this emission without the division that makes other lights' colours their radiance.
    const float brightness = repaired(CIE_Y_INTEGRAL * read_factor(parser, "Lescale", 1));
    medium->emission = splat(emission ? brightness : 0);
    MediumCell *cells = add_grid(parser, medium);
    const ColorSpace space = parser->state.color_space;
    for (size_t cell = 0; cells && cell < cell_count(medium); cell++) {
        cells[cell] = (MediumCell){cell_color(absorption, cell, space), cell_color(scattering, cell, space),
                                   cell_color(emission, cell, space)};
    }
}

typedef struct {
    float density;
    float wispiness;
    float frequency;
} Cloud;

static Vec3 noise_gradient(Vec3 point) {
    const float step = 0.01F;
    const Vec3 ahead = make_vec3(perlin_noise(add(point, make_vec3(step, 0, 0))),
                                 perlin_noise(add(point, make_vec3(0, step, 0))),
                                 perlin_noise(add(point, make_vec3(0, 0, step))));
    return scaled(subtract(ahead, splat(perlin_noise(point))), 1 / step);
}

// Five octaves of noise at a point that noise has moved, thinning with height, over a solid base.
static float cloud_density(const Cloud *cloud, Vec3 point) {
    const float octave_ratio = 1.99F;
    Vec3 moved = scaled(point, cloud->frequency);
    moved = add_scaled(moved, noise_gradient(scaled(moved, 10)), 0.05F * cloud->wispiness);
    moved = add_scaled(moved, noise_gradient(scaled(moved, 10 * octave_ratio)), 0.025F * cloud->wispiness);
    float sum = 0;
    for (int octave = 0; octave < 5; octave++) {
        sum += ldexpf(perlin_noise(moved), -1 - octave);
        moved = scaled(moved, octave_ratio);
    }
    const float billows = clamp(4.5F * cloud->density * (1 - point.y) * sum, 0, 1);
    return minimum(1, repaired(billows + 2 * maximum(0, 0.5F - point.y)));
}

static void read_cloud(Parser *parser, Medium *medium) {
    read_coefficients(parser, medium);
    Cloud cloud;
    cloud.density = read_factor(parser, "density", 1);
    cloud.wispiness = read_clamped(parser, "wispiness", 1, 0, 1e3F);
    cloud.frequency = read_clamped(parser, "frequency", 5, -1e4F, 1e4F);
    medium->size[0] = medium->size[1] = medium->size[2] = CLOUD_GRID_SIDE;
    const Transform box = read_box(parser);
    MediumCell *cells = add_grid(parser, medium);
    for (size_t cell = 0; cells && cell < cell_count(medium); cell++) {
        cells[cell] = grey_cell(cloud_density(&cloud, transform_point(&box, cell_centre(medium, cell))));
    }
    parser_warn(parser, parser->place, "cloud",
                "a cloud is drawn from a grid of %d cells a side, without finer detail", CLOUD_GRID_SIDE);
}

static const struct {
    const char *name;
    void (*read)(Parser *parser, Medium *medium);
} MEDIA[] = {
    {"homogeneous", read_homogeneous},
    {"uniformgrid", read_uniform_grid},
    {"heterogeneous", read_uniform_grid},
    {"rgbgrid", read_rgb_grid},
    {"cloud", read_cloud},
    {"nanovdb", read_nanovdb},
    {0},
};

bool directive_make_named_medium(Parser *parser) {
    Argument name;
    if (!parse_argument(parser, "a medium's name in quotes", &name) ||
        !parse_parameters(parser, TARGET_MEDIUM)) {
        return false;
    }
    const int type = read_choice(parser, "type", NAME_TABLE(MEDIA), -1);
    if (type < 0) {
        return REFUSE(parser, parser->place, "MakeNamedMedium needs a \"string type\"");
    }
    Medium medium = {.asymmetry = read_clamped(parser, "g", 0, -0.99F, 0.99F),
                     .from_world = transform_identity()};
    MEDIA[type].read(parser, &medium);
    const uint32_t index = (uint32_t)parser->scene->media.count;
    return parser_is_sound(parser) && ARRAY_PUSH(&parser->scene->media, medium, &parser->error) &&
           define_name(parser, &parser->media, &name, index) != NONE;
}

// The empty name is the vacuum.
static bool parse_medium_name(Parser *parser, uint32_t *symbol) {
    Argument name;
    if (!parse_argument(parser, "a medium's name in quotes", &name)) {
        return false;
    }
    *symbol = name.text[0] ? symbols_mention(&parser->media, name.text, name.place, &parser->error) : NONE;
    return parser_is_sound(parser);
}

bool directive_medium_interface(Parser *parser) {
    GraphicsState *state = &parser->state;
    if (!parse_medium_name(parser, &state->inside_medium)) {
        return false;
    }
    state->outside_medium = state->inside_medium;
    return parser->tokenizer.token.kind != TOKEN_STRING || parse_medium_name(parser, &state->outside_medium);
}
