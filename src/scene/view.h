// How a scene is looked at: camera, film and filter. All of it may change after the scene is loaded.
#ifndef SCENE_VIEW_H
#define SCENE_VIEW_H

#include "base/digest.h"
#include "scene/lens_design.h"

typedef enum {
    FILTER_BOX,
    FILTER_TRIANGLE,
    FILTER_GAUSSIAN,
    FILTER_MITCHELL,
    FILTER_SINC,
} FilterKind;

typedef struct {
    FilterKind kind;
    Vec2 radius; // 0 puts every sample at the pixel's centre
    float sigma;
    float b, c;
    float tau;
} Filter;

typedef struct {
    float left, right, bottom, top;
} ScreenWindow;

// Fractions of the frame, from its top left. The pixels are ceil(width * left) <= x < ceil(width * right).
typedef struct {
    double left, right, top, bottom;
} CropWindow;

// Camera space has +x to the image's right, +y up and +z forward.
typedef struct {
    CameraKind kind;
    Transform to_world; // may hold a mirror
    Transform to_world_at_end;
    float start_time, end_time; // of the two transforms
    float shutter_open, shutter_close;
    float field_of_view; // degrees, across the shorter axis
    float aspect;        // 0: the film's
    ScreenWindow screen_window;
    float lens_radius;
    float focal_distance;
    const LensDesign *lens; // or NULL; the scene's, for which the members above describe a thin lens like it
    uint32_t medium;        // that the camera stands in, or NONE
    Vec3 up;                // the world's vertical, or zero if it is not known
    float pivot_distance;   // to what the camera looks at, or 0 if it is not known

    uint32_t width, height;
    CropWindow crop;
    Filter filter;
    float exposure;       // a factor on radiance
    Transform color;      // linear sRGB to the film's colours: white balance and output primaries
    float sample_ceiling; // 0: none; else each sample is scaled down to this, which biases the image

    uint32_t samples;
    uint32_t max_depth;
    bool regularize;
    bool ignores_hidden_caustics; // which no camera path can find, as pbrt's path tracers do
    bool is_moving;               // whether to_world_at_end counts
    bool has_screen_window;       // whether screen_window does

    // Checkpoints compare the frame, depth and ceiling above, but know the rest by what was given. So whoever
    // changes another member after loading adds the option's name and value to this, as reframe.c does.
    Digest changes;
    float given_field_of_view; // by the file or by an option in its place; 0 if neither gave it in degrees
} View;

// Stated limits.
enum {
    LONGEST_FRAME_SIDE = 32768,
    DEEPEST_PATH = 65535,
};

// pbrt-v4's defaults.
View view_default(void);

#endif
