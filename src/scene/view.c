#include "scene/view.h"

View view_default(void) {
    return (View){
        .kind = CAMERA_PERSPECTIVE,
        .to_world = transform_identity(),
        .to_world_at_end = transform_identity(),
        .end_time = 1,
        .shutter_close = 1,
        .field_of_view = 90,
        .focal_distance = 1e6F,
        .medium = NONE,
        .width = 1280,
        .height = 720,
        .crop = {.right = 1, .bottom = 1},
        .filter = {.kind = FILTER_GAUSSIAN,
                   .radius = {1.5F, 1.5F},
                   .sigma = 0.5F,
                   .b = 1.0F / 3,
                   .c = 1.0F / 3,
                   .tau = 3},
        .exposure = 1,
        .color = transform_identity(),
        .samples = 16,
        .max_depth = 5,
    };
}
