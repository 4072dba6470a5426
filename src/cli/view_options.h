// The options that change a scene's view, for each command that loads a scene.
#ifndef CLI_VIEW_OPTIONS_H
#define CLI_VIEW_OPTIONS_H

#include "cli/figures.h"
#include "cli/options.h"
#include "scene/reframe.h"

bool parse_resolution(const char *text, void *destination, Error *error);    // Resolution
bool parse_look_at(const char *text, void *destination, Error *error);       // LookAt
bool parse_field_of_view(const char *text, void *destination, Error *error); // double
bool parse_orbit(const char *text, void *destination, Error *error);         // Orbit

// Rows for a table of options. They fill a Reframing that starts zeroed.
// clang-format off
#define VIEW_OPTIONS(reframing)                                                                              \
    {"resolution", "WxH", "the frame's size in pixels", parse_resolution, &(reframing)->resolution, 0},      \
    {"scale", "FACTOR", "multiply the frame's size, such as by 0.5", parse_positive_number,                  \
     &(reframing)->scale, 0},                                                                                \
    {"crop", "X,Y,W,H", "only these pixels, counted from the top left", parse_region,                        \
     &(reframing)->crop, 0},                                                                                 \
    {"look-at", "EYE,TARGET[,UP]", "place the camera: six or nine numbers, as `evenray info` prints them",   \
     parse_look_at, &(reframing)->look_at, 0},                                                               \
    {"fov", "DEGREES", "the field of view across the shorter side", parse_field_of_view,                     \
     &(reframing)->field_of_view, 0},                                                                        \
    {"orbit", "RIGHT[,UP]", "move the camera around what it looks at, in degrees", parse_orbit,              \
     &(reframing)->orbit, 0},                                                                                \
    {"environment", "IMAGE", "light the scene with this panorama in place of its sky", parse_text,           \
     &(reframing)->environment, 0}
// clang-format on

#endif
