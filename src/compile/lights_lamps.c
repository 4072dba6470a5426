// From point, spot, goniometric and projecting light sources to lamps.
#include "compile/lights.h"

#include "kernels/math/warp.h"

// The narrowest ramp, in cosine, by which the tree's estimate of a beam fades out.
static const float LEAST_RAMP = 1e-3F;
// By which the tree takes a beam's outer cosine to be wider, for the rounding of its own sums.
static const float BEAM_MARGIN = 1e-4F;

static LampKind kind_of(const LightSource *source) {
    if (source->kind != LIGHT_SPOT) {
        return source->kind == LIGHT_PROJECTION && source->image != NONE ? LAMP_PROJECTOR : LAMP_POINT;
    }
    if (source->falloff == FALLOFF_SMOOTHSTEP) {
        return LAMP_SPOT_SMOOTHSTEP;
    }
    return source->falloff == FALLOFF_SQUARE ? LAMP_SPOT_SQUARE : LAMP_SPOT_FOURTH_POWER;
}

// The field of view spans the image's shorter side.
static void aim_projector(Lamp *lamp, float field_of_view) {
    const float per_texel = tanf(field_of_view * PI / 360) / minimum(lamp->image.width, lamp->image.height);
    lamp->half_screen = make_vec2(per_texel * lamp->image.width, per_texel * lamp->image.height);
    lamp->outer_cosine = 1 / length(make_vec3(lamp->half_screen.x, lamp->half_screen.y, 1));
    lamp->inner_cosine = lamp->outer_cosine;
}

static void make_grey(Vec3 *texels, size_t count) {
    for (size_t index = 0; index < count; index++) {
        texels[index] = splat(mean_component(texels[index]));
    }
}

// The solid angle of one texel.
static float texel_solid_angle(const Lamp *lamp, uint32_t column, uint32_t row) {
    const Vec2 point = make_vec2((column + 0.5F) / lamp->image.width, (row + 0.5F) / lamp->image.height);
    const float count = (float)lamp->image.width * lamp->image.height;
    if (lamp->kind != LAMP_PROJECTOR) {
        return (lamp->image.is_latitude_longitude ? 2 * PI * PI * sinf(PI * point.y) : 4 * PI) / count;
    }
    const Vec2 half = lamp->half_screen;
    const float distance = length(make_vec3((2 * point.x - 1) * half.x, (2 * point.y - 1) * half.y, 1));
    return 4 * half.x * half.y / (count * distance * distance * distance);
}

// The power of a lamp of unit intensity times its image.
static float image_power(const Lamp *lamp, const Vec3 *texels) {
    double power = 0;
    for (uint32_t row = 0; row < lamp->image.height; row++) {
        for (uint32_t column = 0; column < lamp->image.width; column++) {
            power += luminance(texels[(size_t)row * lamp->image.width + column]) *
                     texel_solid_angle(lamp, column, row);
        }
    }
    return (float)power;
}

static bool keeps_angles(const Transform *transform) {
    const Vec3 x = transform->x;
    const Vec3 y = transform->y;
    const Vec3 z = transform->z;
    const float distortion = fabsf(dot(x, x) - dot(z, z)) + fabsf(dot(y, y) - dot(z, z)) + fabsf(dot(x, y)) +
                             fabsf(dot(y, z)) + fabsf(dot(z, x));
    return distortion < 0.1F * BEAM_MARGIN * dot(z, z);
}

// A beam's leaf has a negative slack, and an axis so long that the estimate is full at the inner cosine.
static LightCluster lamp_leaf(const Lamp *lamp, const Transform *to_world, float intensity) {
    // The tree gives a light that shines all ways a mean cosine of 1/4.
    LightCluster leaf = light_leaf_at(to_world->origin, 4 * intensity);
    const float outer = lamp->outer_cosine - BEAM_MARGIN;
    if (lamp->kind != LAMP_POINT && outer > 0 && keeps_angles(to_world)) {
        const float ramp = maximum(lamp->inner_cosine - outer, LEAST_RAMP);
        leaf.power = intensity;
        leaf.axis = scaled(normalize_or(to_world->z, make_vec3(0, 0, 1)), 1 / ramp);
        leaf.slack = -outer / ramp;
    }
    return leaf;
}

bool lights_add_lamp(LightBuilder *builder, const LightSource *source, Error *error) {
    Lamp lamp = {.kind = kind_of(source),
                 .from_world = source->placement.from_world,
                 .inner_cosine = source->inner_cosine,
                 .outer_cosine = source->outer_cosine,
                 .inverse_range = source->range > 0 ? 1 / source->range : 0};
    LocalLight light = {.panel.corner = source->placement.to_world.origin,
                        .radiance = source->color,
                        .texture = NONE,
                        .kind = LOCAL_LAMP,
                        .flags = LIGHT_INVISIBLE | source->spectrum << LIGHT_SPECTRUM_SHIFT,
                        .item = (uint32_t)builder->lamps.count};
    if (!lights_add_image(builder, source, &lamp.image, error)) {
        return false;
    }
    float mean_texel = 1;
    if (lamp.image.width > 0) {
        Vec3 *texels = builder->texels.items + lamp.image.first_texel;
        if (lamp.kind == LAMP_PROJECTOR) {
            aim_projector(&lamp, source->field_of_view);
        } else if (!lamp.image.is_latitude_longitude) {
            make_grey(texels, (size_t)lamp.image.width * lamp.image.height);
        }
        const float power = image_power(&lamp, texels);
        mean_texel =
            power / (2 * PI * (lamp.kind == LAMP_PROJECTOR ? 1 + BEAM_MARGIN - lamp.outer_cosine : 2));
        light.radiance = scaled(light.radiance, source->power > 0 && power > 0 ? source->power / power : 1);
    }
    builder->compiled->tables.features |= FEATURE_RARE_LIGHTS;
    const LightCluster leaf =
        lamp_leaf(&lamp, &source->placement.to_world, mean_component(light.radiance) * mean_texel);
    return ARRAY_PUSH(&builder->lamps, lamp, error) && lights_add_local(builder, light, leaf, error);
}
