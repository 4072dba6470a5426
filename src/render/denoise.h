// Denoising by Intel Open Image Denoise 2, which is loaded only when it is asked for.
#ifndef RENDER_DENOISE_H
#define RENDER_DENOISE_H

#include "image/image.h"

// Whether the library is there. If not, the message says how to get it.
bool denoise_check(Error *error);

// All images have one size and three float channels. Free `denoised` also after a failure.
bool denoise(const Image *noisy, const Image *albedo, const Image *normal, Image *denoised, Error *error);

#endif
