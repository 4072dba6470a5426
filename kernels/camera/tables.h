// The camera and pixel filter as kernels read them. compile/camera.c makes this from the scene's View.
#ifndef KERNELS_CAMERA_TABLES_H
#define KERNELS_CAMERA_TABLES_H

#include "kernels/geometry/tables.h"

typedef enum {
    CAMERA_PERSPECTIVE,
    CAMERA_ORTHOGRAPHIC,
    CAMERA_EQUIRECTANGULAR,
    CAMERA_EQUAL_AREA,
} CameraKind;

typedef enum {
    FILTER_WARP_BOX,
    FILTER_WARP_TRIANGLE,
    FILTER_WARP_TABLE,
    FILTER_WARP_SIGNED, // for a filter with negative lobes
} FilterWarp;

enum {
    FILTER_SEGMENTS = 32
};

// Takes the triangle filter's offsets, from 0 to 1, to another filter's, by equal steps of the former.
typedef struct {
    float offsets[FILTER_SEGMENTS + 1];
    float shares[2][FILTER_SEGMENTS + 1]; // of the positive lobes, and of the negative, up to each offset
    float negative_size;                  // of those lobes, where the whole sums to 1
} FilterTable;

// Where a filter, the product of two tables, has one sign.
typedef struct {
    float probability;
    float weight;
    float positive_across_share;
} FilterPart;

typedef struct {
    FilterWarp warp;
    Vec2 radius;
    FilterTable across, down;
    FilterPart positive, negative;
} PixelFilter;

// A sphere, or the stop if its radius is 0. Lengths are in millimetres, here and below.
typedef struct {
    ALIGNED(16) float radius; // positive if it bulges towards the scene
    float height;             // of its vertex, in front of the rearmost one
    float index_ratio;        // that in front of it over that behind it
    float half_diameter;
} LensSurface;

typedef struct {
    const LensSurface *surfaces; // from the rear
    const float *aperture;       // factors on the weight, over the square around the stop, from the top
    uint32_t surface_count;
    uint32_t aperture_width, aperture_height; // 0 for a plain round stop
    float aperture_reach;                     // the radius that holds its open part, over the stop's
} LensTables;

enum {
    PUPIL_RINGS = 32
};

// On the plane of the rear vertex, it holds all rays that get through from a ring of the film. x runs
// outwards.
typedef struct {
    float low_x, high_x, half_height;
} PupilBox;

// How a lens of several surfaces is set.
typedef struct {
    float focal_length;  // 0 for a camera that has none
    float film_distance; // behind the rear vertex
    float stop_radius;
    float rings_per_millimetre;
    PupilBox pupils[PUPIL_RINGS];
} LensSetting;

// A plain value with no pointers, which travels with each pass.
typedef struct {
    CameraKind kind;
    float lens_radius;
    float focal_distance;
    float shutter_open, shutter_close;
    bool is_moving;

    // Raster (x, y) is corner + (x, y) pixel_size: in camera space, on the plane z = 1 for a perspective
    // camera; in the unit square for a spherical one.
    Vec2 corner;
    Vec2 pixel_size;
    Transform to_world; // at the start, if it moves

    // What a sample covers, across and down, at a distance d: footprint_size + d footprint_angle.
    Vec2 footprint_size;
    Vec2 footprint_angle;

    Motion motion;
    PixelFilter filter;
    LensSetting lens;
} Camera;

#endif
