// The LightSource and AreaLightSource directives.
#include "import/pbrt/lights.h"

#include "import/pbrt/colors.h"
#include "import/pbrt/directives.h"
#include "import/pbrt/state.h"
#include "import/pbrt/textures.h"
#include "scene/matrix.h"

static Vec3 brightened(Vec3 color, float factor) {
    return minimum_each(scaled(color, minimum(factor, LARGEST_VALUE)), splat(LARGEST_VALUE));
}

// "scale" is a number in pbrt-v4, and a colour in v3.
static Shade read_light_shade(Parser *parser, const char *name, bool has_portal) {
    IGNORE(parser, "samples", "nsamples");
    Shade shade =
        read_shade(parser, name, splat(1), LARGEST_VALUE, has_portal ? USE_LIGHT_AS_WRITTEN : USE_LIGHT);
    shade.color = brightened(multiply(shade.color, read_color(parser, "scale", splat(1), LARGEST_VALUE)), 1);
    return shade;
}

// 0 if there is none.
static float read_power(Parser *parser, const char *name) {
    return clamp(read_float(parser, name, 0), 0, LARGEST_VALUE);
}

// `spread` is the power that a light of unit colour has.
static void apply_power(Parser *parser, const char *name, float spread, LightSource *light) {
    const float power = read_power(parser, name);
    if (light->image != NONE) {
        light->power = power;
    } else if (power > 0) {
        light->color = brightened(light->color, power / spread);
    }
}

static void read_light_image(Parser *parser, LightSource *light) {
    const bool is_v3 = find_parameter(parser, "mapname") != NULL;
    light->image = read_image(parser, is_v3 ? "mapname" : "filename");
    light->is_latitude_longitude = is_v3 && light->image != NONE && light->kind != LIGHT_PROJECTION;
}

static Transform frame_along(Parser *parser, Vec3 direction, Vec3 origin) {
    const Vec3 axis = normalize_or(direction, splat(0));
    if (is_zero(axis)) {
        parser_refuse(parser, parser->place, "this light has no direction: \"from\" and \"to\" must differ");
        return transform_identity();
    }
    const Frame frame = frame_around(axis);
    return (Transform){frame.x, frame.y, frame.z, origin};
}

// Each of these readers finds the current transform in the light's placement, and may change it.
static void read_point(Parser *parser, LightSource *light) {
    Transform *to_world = &light->placement.to_world;
    const Vec3 from = read_vector(parser, "from", splat(0));
    *to_world = transform_translation(parser->version == VERSION_3 ? add(to_world->origin, from)
                                                                   : transform_point(to_world, from));
    apply_power(parser, "power", 4 * PI, light);
}

static void read_spot(Parser *parser, LightSource *light) {
    const Vec3 from = read_vector(parser, "from", splat(0));
    const Transform aim =
        frame_along(parser, subtract(read_vector(parser, "to", make_vec3(0, 0, 1)), from), from);
    light->placement.to_world = transform_compose(&light->placement.to_world, &aim);
    const float outer_angle = read_clamped(parser, "coneangle", 30, 0, 180);
    const float inner_angle = outer_angle - read_clamped(parser, "conedeltaangle", 5, 0, 180);
    light->outer_cosine = cosf(outer_angle * PI / 180);
    light->inner_cosine = maximum(light->outer_cosine, cosf(inner_angle * PI / 180));
    light->falloff = parser->version == VERSION_3 ? FALLOFF_FOURTH_POWER : FALLOFF_SMOOTHSTEP;
    apply_power(parser, "power", PI * (2 - light->inner_cosine - light->outer_cosine), light);
}

static void read_goniometric(Parser *parser, LightSource *light) {
    read_light_image(parser, light);
    if (light->image == NONE) {
        light->kind = LIGHT_POINT;
    }
    // pbrt looks the image up with y and z swapped.
    Transform *to_world = &light->placement.to_world;
    *to_world = (Transform){to_world->x, to_world->z, to_world->y, to_world->origin};
    apply_power(parser, "power", 4 * PI, light);
}

static void read_projection(Parser *parser, LightSource *light) {
    read_light_image(parser, light);
    if (light->image == NONE) {
        parser_refuse(parser, parser->place, "a projection light needs a \"string filename\"");
    }
    light->field_of_view = read_between(parser, "fov", parser->version == VERSION_3 ? 45 : 90, 0, 180);
    light->power = read_power(parser, "power");
}

static void read_distant(Parser *parser, LightSource *light) {
    const Vec3 from = read_vector(parser, "from", splat(0));
    const Vec3 direction = subtract(read_vector(parser, "to", make_vec3(0, 0, 1)), from);
    light->placement.to_world =
        frame_along(parser, transform_vector(&light->placement.to_world, direction), splat(0));
    apply_power(parser, "illuminance", 1, light);
}

static void read_infinite(Parser *parser, LightSource *light) {
    read_light_image(parser, light);
    light->placement.to_world.origin = splat(0);
    apply_power(parser, "illuminance", PI, light);
    const Vec3 *corners = (const Vec3 *)read_tuple(parser, "portal", 12);
    if (!corners) {
        return;
    }
    light->has_portal = true;
    for (int corner = 0; corner < 4; corner++) {
        light->portal[corner] = subtract(corners[corner], parser->scene->origin);
    }
    const Vec3 *portal = light->portal;
    const float area = length(cross(subtract(portal[3], portal[0]), subtract(portal[1], portal[0])));
    if (!(area > 0 && isfinite(area) && is_finite(portal[2]))) {
        refuse_parameter(parser, find_parameter(parser, "portal"), "the corners of a rectangle, in order");
    }
}

static const struct {
    const char *name;
    const char *color_name;
    void (*read)(Parser *parser, LightSource *light);
} LIGHTS[] = {
    [LIGHT_POINT] = {"point", "I", read_point},
    [LIGHT_SPOT] = {"spot", "I", read_spot},
    [LIGHT_GONIOMETRIC] = {"goniometric", "I", read_goniometric},
    [LIGHT_PROJECTION] = {"projection", "I", read_projection},
    [LIGHT_DISTANT] = {"distant", "L", read_distant},
    [LIGHT_SKY] = {"infinite", "L", read_infinite},
    {0},
};

bool directive_light_source(Parser *parser) {
    const int kind = parse_choice(parser, NAME_TABLE(LIGHTS), "light");
    if (kind < 0 || !parse_parameters(parser, TARGET_LIGHT)) {
        return false;
    }
    LightSource light = light_source_default((LightSourceKind)kind);
    const Shade shade = read_light_shade(parser, LIGHTS[kind].color_name,
                                         kind == LIGHT_SKY && find_parameter(parser, "portal"));
    light.color = shade.color;
    light.placement.to_world = current_to_world(parser, AT_START);
    LIGHTS[kind].read(parser, &light);
    light.spectrum = light.image == NONE || kind == LIGHT_GONIOMETRIC ? shade.spectrum : NO_SPECTRUM;
    if (!transform_invert(&light.placement.to_world, &light.placement.from_world)) {
        parser_warn(parser, parser->place, "flat light", "a light under a singular transform is skipped");
        return parser_is_sound(parser);
    }
    return parser_is_sound(parser) && ARRAY_PUSH(&parser->scene->lights, light, &parser->error);
}

bool directive_area_light_source(Parser *parser) {
    static const char *const types[] = {"diffuse", "area", NULL};
    if (parse_choice(parser, NAME_TABLE(types), "area light") < 0 ||
        !parse_parameters(parser, TARGET_LIGHT)) {
        return false;
    }
    const Shade shade = read_light_shade(parser, "L", false);
    Emitter emitter = {.radiance = constant_color(shade.color), .spectrum = shade.spectrum};
    emitter.is_two_sided = read_bool(parser, "twosided", false);
    emitter.power = read_power(parser, "power");
    Texture texture = texture_default(TEXTURE_IMAGE);
    texture.wrap_s = texture.wrap_t = WRAP_CLAMP;
    texture.image = read_image(parser, "filename");
    if (texture.image != NONE) {
        emitter.radiance.texture = add_texture(parser, &texture).texture;
        emitter.spectrum = NO_SPECTRUM;
    }
    if (is_zero(emitter.radiance.value)) {
        parser->state.emitter = NONE;
        return parser_is_sound(parser);
    }
    parser->state.emitter = (uint32_t)parser->scene->emitters.count;
    return parser_is_sound(parser) && ARRAY_PUSH(&parser->scene->emitters, emitter, &parser->error);
}

bool share_power(Parser *parser, Mesh *mesh, size_t face_count) {
    Scene *scene = parser->scene;
    if (mesh->emitter == NONE || scene->emitters.items[mesh->emitter].power == 0) {
        return true;
    }
    Emitter emitter = scene->emitters.items[mesh->emitter];
    const float power = emitter.power * (float)face_count;
    emitter.power = power / (float)mesh->primitive_count;
    if (emitter.radiance.texture == NONE) {
        const float area = (float)mesh_area(scene, mesh);
        const float radiance = power / (PI * area * (emitter.is_two_sided ? 2.0F : 1.0F));
        emitter.radiance.value = minimum_each(
            scaled(emitter.radiance.value, minimum(radiance, LARGEST_VALUE)), splat(LARGEST_VALUE));
        emitter.power = 0;
    }
    mesh->emitter = (uint32_t)scene->emitters.count;
    return ARRAY_PUSH(&scene->emitters, emitter, &parser->error);
}
