// From colours and tabulated spectra to a band's three values, and back. Under BAND_OF_RGB nothing changes.
#ifndef KERNELS_SPECTRUM_SPECTRUM_H
#define KERNELS_SPECTRUM_SPECTRUM_H

#include "kernels/spectrum/tables.h"

KERNEL bool band_is_spectral(Band band) {
    return HAS(FEATURE_SPECTRA) && band != BAND_OF_RGB;
}

// Channel 0 is the one that is left once glass has parted the three.
KERNEL uint32_t band_wavelength(Band band, uint32_t channel) {
    return (band - 1 + channel * (WAVELENGTH_COUNT / 3)) % WAVELENGTH_COUNT;
}

KERNEL Vec3 band_nanometres(const SpectrumTables *tables, Band band) {
    return tables->bands[band - 1].nanometres;
}

KERNEL Spectrum tabulated_spectrum(const SpectrumTables *tables, uint32_t spectrum, Band band) {
    const float *values = tables->values + (size_t)(spectrum - 1) * WAVELENGTH_COUNT;
    return make_vec3(values[band_wavelength(band, 0)], values[band_wavelength(band, 1)],
                     values[band_wavelength(band, 2)]);
}

// From -1 to 1 over the visible range.
KERNEL float uplift_abscissa(float nanometres) {
    return (2 * nanometres - (SHORTEST_WAVELENGTH + LONGEST_WAVELENGTH)) *
           (1 / (LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH));
}

// Jakob and Hanika 2019, "A Low-Dimensional Function Space for Efficient Spectral Upsampling". The lower half
// is written so that it does not cancel.
KERNEL float uplift_curve(Vec3 coefficients, float nanometres) {
    const float t = uplift_abscissa(nanometres);
    const float x = (coefficients.x * t + coefficients.y) * t + coefficients.z;
    const float root = sqrtf(1 + x * x);
    const float tail = 0.5F / (root * (root + fabsf(x)));
    return x < 0 ? tail : 1 - tail;
}

// Nodes crowd at both ends of an axis, where the coefficients change fastest.
KERNEL float uplift_place(float value) {
    const float root = sqrtf(value);
    return minimum(root / (root + safe_sqrt(1 - value)), ALMOST_ONE) * (UPLIFT_SIDE - 1);
}

KERNEL Vec3 uplift_in_plane(const UpliftNode *plane, Vec2 place) {
    const Vec2 below = make_vec2(floorf(place.x), floorf(place.y));
    const UpliftNode *row = plane + (uint32_t)below.y * UPLIFT_SIDE + (uint32_t)below.x;
    const UpliftNode *next = row + UPLIFT_SIDE;
    return blend_vectors(blend_vectors(row[0].coefficients, row[1].coefficients, place.x - below.x),
                         blend_vectors(next[0].coefficients, next[1].coefficients, place.x - below.x),
                         place.y - below.y);
}

// Of the colour with this one's hue whose largest component is `size`.
KERNEL Vec3 uplift_coefficients(const SpectrumTables *tables, Vec3 color, float size) {
    const float largest = largest_component(color);
    const int first = color.x == largest ? 0 : color.y == largest ? 1 : 2;
    const Vec2 place = make_vec2(uplift_place(clamp(component(color, (first + 1) % 3) / largest, 0, 1)),
                                 uplift_place(clamp(component(color, (first + 2) % 3) / largest, 0, 1)));
    const float height = uplift_place(size);
    const uint32_t plane_size = UPLIFT_SIDE * UPLIFT_SIDE;
    const UpliftNode *plane = tables->uplift + ((size_t)first * UPLIFT_SIDE + (uint32_t)height) * plane_size;
    return scaled(blend_vectors(uplift_in_plane(plane, place), uplift_in_plane(plane + plane_size, place),
                                height - floorf(height)),
                  1 / sqrtf(size));
}

KERNEL Spectrum uplifted(const SpectrumTables *tables, Vec3 color, float size, Band band) {
    const float largest = largest_component(color);
    if (!band_is_spectral(band) || (color.x == color.y && color.y == color.z)) {
        return color;
    }
    if (!(largest > 1e-20F)) {
        return splat(0);
    }
    const Vec3 coefficients = uplift_coefficients(tables, color, size);
    const Vec3 nanometres = band_nanometres(tables, band);
    return scaled(make_vec3(uplift_curve(coefficients, nanometres.x),
                            uplift_curve(coefficients, nanometres.y),
                            uplift_curve(coefficients, nanometres.z)),
                  largest / size);
}

// It stays within 1 if the colour does. A very dark colour takes a lighter one's curve, scaled down, because
// its own would have a peak too narrow for the table.
KERNEL Spectrum reflectance_spectrum(const SpectrumTables *tables, Vec3 color, Band band) {
    return uplifted(tables, color, clamp(largest_component(color), 1 / 32.0F, 1), band);
}

// Of a light or a coefficient: in proportion to the colour, and at most twice its largest component.
KERNEL Spectrum amount_spectrum(const SpectrumTables *tables, Vec3 color, Band band) {
    return uplifted(tables, color, 0.5F, band);
}

// Where it has a spectrum, the colour gives only the luminance.
KERNEL Spectrum colored_spectrum(const SpectrumTables *tables, Vec3 color, uint32_t spectrum, Band band) {
    if (band_is_spectral(band) && spectrum != NO_SPECTRUM) {
        return scaled(tabulated_spectrum(tables, spectrum, band), luminance(color));
    }
    return amount_spectrum(tables, color, band);
}

// Planck's law, scaled to peak at 1.
KERNEL float planck_share(float nanometres, float kelvin) {
    const float at_peak = 4.965114F; // of x, by Wien's law
    const float x = 1.438777e7F / (nanometres * kelvin);
    const float ratio = x / at_peak;
    return x < 80 ? square(square(ratio)) * ratio * expm1f(at_peak) / expm1f(x) : 0;
}

KERNEL Spectrum blackbody_spectrum(const SpectrumTables *tables, float kelvin, Band band) {
    const Vec3 nanometres = band_nanometres(tables, band);
    const Wavelength *wavelengths = tables->wavelengths;
    return make_vec3(planck_share(nanometres.x, kelvin) / wavelengths[band_wavelength(band, 0)].daylight,
                     planck_share(nanometres.y, kelvin) / wavelengths[band_wavelength(band, 1)].daylight,
                     planck_share(nanometres.z, kelvin) / wavelengths[band_wavelength(band, 2)].daylight);
}

// Its mean over all bands is what the sensor sees.
KERNEL Vec3 spectrum_color(const SpectrumTables *tables, Spectrum light, Band band) {
    if (!band_is_spectral(band)) {
        return light;
    }
    Vec3 color = splat(0);
    UNROLLED
    for (int channel = 0; channel < 3; channel++) {
        color = add_scaled(color, tables->wavelengths[band_wavelength(band, channel)].response,
                           component(light, channel));
    }
    return color;
}

#endif
