// Warnings about a finished picture, each with its likely cause or its remedy.
#ifndef API_ADVICE_H
#define API_ADVICE_H

#include "render/render.h"

// Of dropped samples, of a target that was not reached, and of a black picture.
void warn_of_result(const Scene *scene, const RenderSettings *settings, const RenderResult *result,
                    Warnings *warnings);

// If the options ask of the lens file in the scene's own view what it cannot do.
void warn_of_lens(const View *own, const View *view, Warnings *warnings);

// If most of what is lit would be far past white in a PNG, or nearly all is dim.
void warn_of_exposure(const Image *picture, Warnings *warnings);

// For a render to a target error whose exposure was then found to be this.
void warn_of_late_exposure(double stops, Warnings *warnings);

#endif
