// The Camera directive.
#include "import/pbrt/directives.h"
#include "import/pbrt/lens.h"
#include "import/pbrt/parameters.h"
#include "import/pbrt/state.h"
#include "scene/matrix.h"

static void read_lens_and_window(Parser *parser, View *view) {
    view->lens_radius = read_clamped(parser, "lensradius", 0, 0, LARGEST_VALUE);
    view->focal_distance = view_default().focal_distance;
    if (view->lens_radius > 0) {
        view->focal_distance = read_between(parser, "focaldistance", view->focal_distance, 0, INFINITY);
    }
    IGNORE(parser, "focaldistance");
    view->aspect = read_between(parser, "frameaspectratio", 0, 1e-6F, 1e6F);
    const float *window = read_tuple(parser, "screenwindow", 4);
    view->has_screen_window = window != NULL;
    if (window) {
        view->screen_window = (ScreenWindow){window[0], window[1], window[2], window[3]};
        const float area = fabsf((window[1] - window[0]) * (window[3] - window[2]));
        if (!(area > 0 && area < LARGEST_VALUE)) {
            refuse_parameter(parser, find_parameter(parser, "screenwindow"),
                             "a rectangle: left, right, bottom, top");
        }
    }
}

static void read_perspective(Parser *parser, View *view) {
    read_lens_and_window(parser, view);
    view->kind = CAMERA_PERSPECTIVE;
    const float field_of_view = read_between(parser, "fov", 90, 0, 180);
    view->field_of_view = 2 * read_between(parser, "halffov", field_of_view / 2, 0, 90);
}

static void read_orthographic(Parser *parser, View *view) {
    read_lens_and_window(parser, view);
    view->kind = CAMERA_ORTHOGRAPHIC;
}

static void read_environment(Parser *parser, View *view) {
    IGNORE(parser, "lensradius", "focaldistance", "frameaspectratio", "screenwindow");
    view->kind = CAMERA_EQUIRECTANGULAR;
}

static void read_spherical(Parser *parser, View *view) {
    static const char *const mappings[] = {"equalarea", "equirectangular", NULL};
    read_environment(parser, view);
    if (read_choice(parser, "mapping", NAME_TABLE(mappings), 0) == 0) {
        view->kind = CAMERA_EQUAL_AREA;
    }
}

static const struct {
    const char *name;
    void (*read)(Parser *parser, View *view);
} CAMERAS[] = {
    {"perspective", read_perspective}, {"orthographic", read_orthographic}, {"spherical", read_spherical},
    {"environment", read_environment}, {"realistic", read_realistic},       {0},
};

// The camera's position becomes the origin of the scene's world.
static bool place_camera(Parser *parser, View *view) {
    TransformPair to_world;
    for (int time = AT_START; time <= AT_END; time++) {
        const Placement *current = &parser->state.transform.at[time];
        Transform inverse;
        if (!transform_invert(&current->from_world, &inverse)) {
            return REFUSE(parser, parser->place,
                          "the camera's transform is singular; is there a Scale of 0?");
        }
        to_world.at[time] = (Placement){current->from_world, current->to_world};
    }
    view->to_world = to_world.at[AT_START].to_world;
    view->to_world_at_end = to_world.at[AT_END].to_world;
    parser->scene->origin = view->to_world.origin;
    view->to_world_at_end.origin = subtract(view->to_world_at_end.origin, view->to_world.origin);
    view->to_world.origin = splat(0);
    view->start_time = parser->settings.start_time;
    view->end_time = parser->settings.end_time;
    view->is_moving = current_transform_moves(parser) && view->start_time < view->end_time;
    if (view->is_moving &&
        transform_is_mirror(&view->to_world) != transform_is_mirror(&view->to_world_at_end)) {
        return REFUSE(parser, parser->place, "the camera cannot move into its own mirror image");
    }
    return store_coordinate_system(parser, "camera", to_world);
}

bool directive_camera(Parser *parser) {
    const int type = parse_choice(parser, NAME_TABLE(CAMERAS), "camera");
    if (type < 0 || !parse_parameters(parser, TARGET_NONE)) {
        return false;
    }
    View *view = &parser->scene->view;
    view->lens_radius = 0;
    view->aspect = 0;
    view->has_screen_window = false;
    view->medium = parser->state.outside_medium;
    view->shutter_open = read_between(parser, "shutteropen", 0, -LARGEST_VALUE, LARGEST_VALUE);
    view->shutter_close = read_between(parser, "shutterclose", 1, -LARGEST_VALUE, LARGEST_VALUE);
    parser->settings.camera_place = parser->place;
    view->lens = NULL;
    CAMERAS[type].read(parser, view);
    return parser_is_sound(parser) && place_camera(parser, view);
}
