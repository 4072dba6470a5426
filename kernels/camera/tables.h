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

// A plain value with no pointers, which travels with each pass.
typedef struct {
    CameraKind kind;
    float lens_radius;
    float shutter_open, shutter_close;
    bool is_moving;
} Camera;

#endif
