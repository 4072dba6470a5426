// Adding curves to a scene, and their bounds.
#ifndef SCENE_CURVES_H
#define SCENE_CURVES_H

#include "scene/shapes.h"

// Its handedness and its stretches are set here. `to_world` is taken to scale all directions alike. One that
// no ray could hit is left out.
bool scene_add_curve_segment(Scene *scene, CurveSegment segment, const Transform *to_world, Error *error);

// Makes a mesh of some segments. Call it once the scene has them all: the more there are, the fewer pieces
// each is cut into for the tree.
bool scene_add_curve_mesh(Scene *scene, uint32_t first_segment, uint32_t segment_count, Mesh mesh,
                          Error *error);

Box curve_piece_bounds(const Scene *scene, const Primitive *piece);

#endif
