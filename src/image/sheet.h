// Pictures of error for people: heat maps with a scale, and contact sheets.
#ifndef IMAGE_SHEET_H
#define IMAGE_SHEET_H

#include "image/image.h"

enum {
    SHEET_INSET_LIMIT = 4
};

// A round value that few of the map's values pass.
float heatmap_top(const Image *values);

// The values in false colour, pixel for pixel, above a scale from 0 to `top`. A top of 0 is chosen by
// heatmap_top().
bool heatmap_create(const Image *values, float top, const char *title, Image *picture, Error *error);

// Likewise for one channel, with a scale from -top to top.
bool signed_heatmap_create(const Image *values, float top, const char *title, Image *picture, Error *error);

typedef struct {
    const char *title;
    char caption[64];
    Image image;  // linear RGB
    Image errors; // one channel, or empty as for the reference
} SheetColumn;

// All images have one size. With no inset, one is put where the errors are greatest.
typedef struct {
    const SheetColumn *columns;
    size_t column_count;
    ImageRegion insets[SHEET_INSET_LIMIT];
    size_t inset_count;
    float top; // of the one scale that all the errors share; 0 to choose it
    const char *scale_title;
} Sheet;

float sheet_top(const Sheet *sheet);

// A small region where the columns' errors are typically greatest.
ImageRegion sheet_worst_region(const Sheet *sheet);

bool sheet_create(const Sheet *sheet, Image *picture, Error *error);

#endif
