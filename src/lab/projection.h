// One pixel's first points, to be seen two dimensions at a time.
#ifndef LAB_PROJECTION_H
#define LAB_PROJECTION_H

#include "lab/experiment.h"

enum {
    PROJECTED_POINTS = 256,
    PROJECTED_DIMENSIONS = 8,
    PROJECTION_COUNT = 4,
};

typedef struct {
    int dimensions[2];
    double discrepancy; // L2-star
} Projection;

typedef struct {
    float points[PROJECTED_POINTS][PROJECTED_DIMENSIONS];
    uint32_t count; // 0 for an entrant that has only images
    Projection projections[PROJECTION_COUNT];
} Projections;

bool projections_create(const Entrant *entrant, Projections *projections, Error *error);

#endif
