// From environments to skies, the distributions that sample them, and their portals.
#include "compile/lights.h"

#include "base/threads.h"
#include "kernels/light/distribution.h"

enum {
    LONGEST_GRID_SIDE = 2048
};

// Materials' samples find the even part of a sky well, so this much of its mean radiance is left to them:
// Karlik et al. 2019, "MIS Compensation".
static const float COMPENSATION = 1.0F;
// With less than this fraction of its light above that level, a sky is not worth a shadow ray.
static const float LEAST_SAMPLED_FRACTION = 0.01F;

typedef struct {
    const Vec3 *texels; // of its image
    FarLight *sky;
    DistributionStep *steps;
    double *row_sums;
    float level; // the radiance that is left to the materials
} SkySurvey;

// The solid angle of each cell in a row.
static float cell_solid_angle(const FarLight *sky, size_t row) {
    const GridDistribution *grid = &sky->distribution;
    const Vec3 direction = light_image_direction(&sky->image, make_vec2(0.5F, (row + 0.5F) / grid->rows));
    return light_image_stretch(&sky->image, direction) / (float)(grid->rows * grid->columns);
}

// A cell's extent along one axis of the image, in texels, and the texels whose light reaches into it.
typedef struct {
    double low, high;
    int64_t first, last; // a bilinear image's may be one past its edges
    bool is_bilinear;
} CellSpan;

static CellSpan cell_span(size_t cell, uint32_t cell_count, uint32_t texel_count, bool is_bilinear) {
    const double low = (double)cell * texel_count / cell_count;
    const double high = (double)(cell + 1) * texel_count / cell_count;
    const double spread = is_bilinear ? 0.5 : 0;
    return (CellSpan){low, high, (int64_t)floor(low - spread), (int64_t)ceil(high + spread) - 1, is_bilinear};
}

// The integral of a texel's tent or box, up to this far from its centre.
static float texel_integral(float offset, bool is_bilinear) {
    if (!is_bilinear) {
        return clamp(offset + 0.5F, 0, 1);
    }
    const float within = clamp(offset, -1, 1);
    return 0.5F + within * (1 - 0.5F * fabsf(within));
}

// Its part in the cell's mean.
static float texel_weight(const CellSpan *span, int64_t texel) {
    const double centre = (double)texel + 0.5;
    return (texel_integral((float)(span->high - centre), span->is_bilinear) -
            texel_integral((float)(span->low - centre), span->is_bilinear)) /
           (float)(span->high - span->low);
}

// Leaves each cell's exact mean radiance in its step, with what interpolation spreads into it from beside.
static void survey_row(void *context, size_t row, int worker) {
    (void)worker;
    const SkySurvey *survey = context;
    const FarLight *sky = survey->sky;
    const GridDistribution *grid = &sky->distribution;
    const int64_t width = sky->image.width;
    const int64_t height = sky->image.height;
    const CellSpan down = cell_span(row, grid->rows, sky->image.height, sky->image.is_latitude_longitude);
    DistributionStep *steps = survey->steps + grid_row_start(grid, (uint32_t)row);
    double sum = 0;
    for (uint32_t column = 0; column < grid->columns; column++) {
        const CellSpan across = cell_span(column, grid->columns, sky->image.width, down.is_bilinear);
        Vec3 mean = splat(0);
        for (int64_t y = down.first; y <= down.last; y++) {
            const Vec3 *texels = survey->texels + (y < 0 ? 0 : y < height ? y : height - 1) * width;
            const float row_weight = texel_weight(&down, y);
            for (int64_t x = across.first; x <= across.last; x++) {
                const int64_t wrapped = x < 0 ? width - 1 : x < width ? x : 0;
                mean = add_scaled(mean, texels[wrapped], row_weight * texel_weight(&across, x));
            }
        }
        steps[column].below = mean_component(multiply(sky->color, mean));
        sum += steps[column].below;
    }
    survey->row_sums[row] = sum * cell_solid_angle(sky, row);
}

static void accumulate_row(void *context, size_t row, int worker) {
    (void)worker;
    const SkySurvey *survey = context;
    const GridDistribution *grid = &survey->sky->distribution;
    DistributionStep *steps = survey->steps + grid_row_start(grid, (uint32_t)row);
    for (uint32_t column = 0; column < grid->columns; column++) {
        steps[column].below = maximum(steps[column].below - survey->level, 0);
    }
    survey->steps[grid->first_step + row].below =
        (float)(distribution_accumulate(steps, grid->columns) * cell_solid_angle(survey->sky, row));
}

// Sets the sky's distribution and share, and gives its mean radiance.
static bool add_distribution(LightBuilder *builder, FarLight *sky, float *mean, Error *error) {
    GridDistribution *grid = &sky->distribution;
    *grid = (GridDistribution){(uint32_t)builder->steps.count,
                               (uint32_t)minimum(sky->image.width, LONGEST_GRID_SIDE),
                               (uint32_t)minimum(sky->image.height, LONGEST_GRID_SIDE)};
    const size_t step_count = grid_row_start(grid, grid->rows) - grid->first_step;
    if (!ARRAY_RESERVE(&builder->steps, step_count, error)) {
        return false;
    }
    builder->steps.count += step_count;
    SkySurvey survey = {.texels = builder->texels.items + sky->image.first_texel,
                        .sky = sky,
                        .steps = builder->steps.items,
                        .row_sums = memory_allocate(grid->rows, sizeof(double), error)};
    if (!survey.row_sums) {
        return false;
    }
    parallel_for(builder->threads, grid->rows, survey_row, &survey);
    double total = 0;
    for (uint32_t row = 0; row < grid->rows; row++) {
        total += survey.row_sums[row];
    }
    free(survey.row_sums);
    if (!isfinite((float)total)) {
        return FAIL_INPUT(error, "an environment's light is beyond the range of floats; lower its scale");
    }
    *mean = (float)total / (4 * PI);
    survey.level = COMPENSATION * *mean;
    parallel_for(builder->threads, grid->rows, accumulate_row, &survey);
    const double sampled = distribution_accumulate(survey.steps + grid->first_step, grid->rows);
    sky->share = sampled > LEAST_SAMPLED_FRACTION * total ? (float)sampled / 4 : 0;
    return true;
}

// What pbrt divides an image's illuminance by, which is half of the irradiance from the upper hemisphere.
static float half_irradiance(const LightImage *image, const Vec3 *texels) {
    double sum = 0;
    for (uint32_t row = 0; row < image->height; row++) {
        for (uint32_t column = 0; column < image->width; column++) {
            const Vec3 direction = light_image_direction(
                image, make_vec2((column + 0.5F) / image->width, (row + 0.5F) / image->height));
            sum += luminance(texels[(size_t)row * image->width + column]) * maximum(direction.z, 0) *
                   light_image_stretch(image, direction);
        }
    }
    return (float)(sum / 2 / image->width / image->height);
}

static bool add_portal(LightBuilder *builder, const LightSource *source, FarLight *sky, float mean,
                       Error *error) {
    const Vec3 *corners = source->portal;
    sky->has_portal = true;
    sky->portal = panel_from(corners[0], subtract(corners[1], corners[0]), subtract(corners[3], corners[0]));
    const Panel *panel = &sky->portal;
    if (!(panel->area > 0) || fabsf(dot(panel->along_x, panel->along_y)) > 0.01F * panel->area) {
        return FAIL_INPUT(
            error, "an environment's portal is not a rectangle; give its four corners in order around it");
    }
    builder->compiled->tables.features |= FEATURE_RARE_LIGHTS;
    const FarLight aim = {.kind = FAR_PORTAL, .share = PI * mean, .portal = *panel};
    return ARRAY_PUSH(&builder->far_lights, aim, error);
}

// A sky is only ever turned or mirrored, so any scale and shear are taken out.
static Frame frame_of(const Transform *to_world) {
    const Vec3 z = normalize_or(to_world->z, make_vec3(0, 0, 1));
    const Vec3 x = normalize_or(add_scaled(to_world->x, z, -dot(to_world->x, z)), frame_around(z).x);
    return (Frame){x, facing(cross(z, x), to_world->y), z};
}

bool lights_add_sky(LightBuilder *builder, const LightSource *source, Error *error) {
    FarLight sky = {.kind = FAR_SKY,
                    .color = source->color,
                    .spectrum = source->spectrum,
                    .frame = frame_of(&source->placement.to_world)};
    builder->compiled->tables.lights.has_sky_spectra |= source->spectrum != NO_SPECTRUM;
    if (!lights_add_image(builder, source, &sky.image, error)) {
        return false;
    }
    if (sky.image.width > 0 && source->power > 0) {
        const float divisor = half_irradiance(&sky.image, builder->texels.items + sky.image.first_texel);
        sky.color = scaled(sky.color, divisor > 0 ? source->power / divisor : 1);
    }
    float mean = mean_component(sky.color);
    return (sky.image.width == 0 || add_distribution(builder, &sky, &mean, error)) &&
           (!source->has_portal || add_portal(builder, source, &sky, mean, error)) &&
           ARRAY_PUSH(&builder->far_lights, sky, error);
}
