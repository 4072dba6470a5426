// The reflectance of a thin film, as KHR_materials_iridescence has it from Belcour and Barla 2017, "A
// Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence".
#ifndef KERNELS_MATERIAL_IRIDESCENCE_H
#define KERNELS_MATERIAL_IRIDESCENCE_H

#include "kernels/material/fresnel.h"
#include "kernels/material/scattering.h"
#include "kernels/math/power.h"
#include "kernels/math/warp.h"

typedef struct {
    float weight;
    float index;      // at least 1
    float thickness;  // in nanometres
    Vec3 wavelengths; // likewise; zero for RGB
} Film;

// The Fourier transform of one of the paper's Gaussian fits to the eye's response over wave numbers. `phase`
// is in radians times metres.
KERNEL float film_response(float height, float centre, float variance, float phase) {
    float sine;
    float cosine;
    evr_sincospif(INVERSE_PI * centre * phase, &sine, &cosine);
    return height / 1.0685e-7F * sqrtf(2 * PI * variance) * cosine * quick_exp(-variance * square(phase));
}

// The linear sRGB colour of cos(2 pi difference / wavelength), for a difference in nanometres.
KERNEL Vec3 film_fringe(float difference) {
    const float phase = 2e-9F * PI * difference;
    const Vec3 xyz = make_vec3(film_response(5.4856e-13F, 1.6810e6F, 4.3278e9F, phase) +
                                   film_response(9.7470e-14F, 2.2399e6F, 4.5282e9F, phase),
                               film_response(4.4201e-13F, 1.7953e6F, 9.3046e9F, phase),
                               film_response(5.2481e-13F, 2.2084e6F, 6.6121e9F, phase));
    return make_vec3(dot(xyz, make_vec3(3.2404542F, -1.5371385F, -0.4985314F)),
                     dot(xyz, make_vec3(-0.9692660F, 1.8760108F, 0.0415560F)),
                     dot(xyz, make_vec3(0.0556434F, -0.2040259F, 1.0572252F)));
}

KERNEL Spectrum film_fringe_in_band(const Film *film, float difference) {
    const Vec3 waves = film->wavelengths;
    if (!HAS(FEATURE_SPECTRA) || is_zero(waves)) {
        return film_fringe(difference);
    }
    return make_vec3(cosine_of_half_turns(2 * difference / waves.x),
                     cosine_of_half_turns(2 * difference / waves.y),
                     cosine_of_half_turns(2 * difference / waves.z));
}

// What a film is like from one direction.
typedef struct {
    float index;
    float inner_cosine;
    float top_reflectance;
    Vec3 fringes[2]; // of light that crosses it twice, and four times
} FilmView;

// Airy's sum for one channel, as far as its second order.
KERNEL float film_channel(const FilmView *view, float base_head_on, int channel) {
    const float amplitude = sqrtf(clamp(base_head_on, 0, 0.9999F));
    const float base_index = (1 + amplitude) / (1 - amplitude);
    const float bottom =
        fresnel_schlick(view->inner_cosine, splat(fresnel_head_on(base_index / view->index, 0))).x;
    const float entering = 1 - view->top_reflectance;
    const float round_trip = clamp(view->top_reflectance * bottom, 1e-5F, 0.9999F);
    const float returning = square(entering) * bottom / (1 - round_trip);
    // Reflection off a thinner medium turns the phase by half a turn, and the air above is always one.
    const float echo = base_index < view->index ? sqrtf(round_trip) : -sqrtf(round_trip);
    const float fringes =
        echo * component(view->fringes[0], channel) + round_trip * component(view->fringes[1], channel);
    return clamp(view->top_reflectance + returning + 2 * (returning - entering) * fringes, 0, 1);
}

// Between air and a base that would reflect `head_on` without it.
KERNEL_RARE Vec3 film_reflectance(Film film, Vec3 head_on, float cosine) {
    FilmView view;
    view.index = film.index;
    view.inner_cosine = safe_sqrt(refracted_cosine_squared(cosine, film.index));
    view.top_reflectance = fresnel_schlick(cosine, splat(fresnel_head_on(film.index, 0))).x;
    const float difference = 2 * film.index * film.thickness * view.inner_cosine;
    view.fringes[0] = film_fringe_in_band(&film, difference);
    view.fringes[1] = film_fringe_in_band(&film, 2 * difference);
    return make_vec3(film_channel(&view, head_on.x, 0), film_channel(&view, head_on.y, 1),
                     film_channel(&view, head_on.z, 2));
}

KERNEL Flag film_is_there(Film film) {
    return HAS(FEATURE_RARE_MATERIALS) && film.weight > 0;
}

// Schlick's formula, or as much of the film's reflectance in its place as the film has weight.
KERNEL Vec3 fresnel_under_film(Film film, Vec3 head_on, float cosine) {
    const Vec3 bare = fresnel_schlick(cosine, head_on);
    return film_is_there(film) ? blend_vectors(bare, film_reflectance(film, head_on, cosine), film.weight)
                               : bare;
}

#endif
