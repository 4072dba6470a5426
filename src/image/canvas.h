// Drawing on a linear RGB float image. What falls outside it is dropped.
#ifndef IMAGE_CANVAS_H
#define IMAGE_CANVAS_H

#include "image/image.h"

enum {
    CANVAS_LINE_HEIGHT = 12 // of text at zoom 1
};

void canvas_fill(Image *canvas, ImageRegion region, const float color[3]);

// A border just inside the region.
void canvas_frame(Image *canvas, ImageRegion region, uint32_t thickness, const float color[3]);

// Stretches `from` of an RGB image over `to`: enlarged pixels stay square, and reduced ones are averaged.
void canvas_paste(Image *canvas, ImageRegion to, const Image *source, ImageRegion from);

// One line of black text from the box's top left corner. Text too wide for the box is drawn smaller, and
// then loses its start. The font has only ASCII.
void canvas_text(Image *canvas, ImageRegion box, uint32_t zoom, const char *text);
uint32_t canvas_text_width(const char *text, uint32_t zoom);

#endif
