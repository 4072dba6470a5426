// Turns pbrt's spectra and colour spaces into linear sRGB.
#include "import/pbrt/spectra.h"

#include "kernels/spectrum/spectrum.h"

float spectrum_at(PbrtSpectrum spectrum, float wavelength) {
    size_t low = 0;
    size_t high = spectrum.pair_count - 1;
    if (wavelength < spectrum.pairs[0] || wavelength > spectrum.pairs[2 * high]) {
        const size_t end = wavelength < spectrum.pairs[0] ? low : high;
        return spectrum.keeps_ends ? spectrum.pairs[2 * end + 1] : 0;
    }
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (spectrum.pairs[2 * middle] <= wavelength) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const float *before = &spectrum.pairs[2 * low];
    const float *after = &spectrum.pairs[2 * high];
    return before[0] == after[0]
               ? before[1]
               : blend(before[1], after[1], (wavelength - before[0]) / (after[0] - before[0]));
}

// Sums a nanometre at a time, so that a narrow band between the tables' rows is not missed.
static Vec3 spectrum_xyz(PbrtSpectrum spectrum, bool is_in_daylight) {
    Vec3 xyz = splat(0);
    for (int wavelength = (int)SHORTEST_WAVELENGTH; wavelength <= (int)LONGEST_WAVELENGTH; wavelength++) {
        const float light = is_in_daylight ? daylight_at((float)wavelength) : 1;
        xyz =
            add_scaled(xyz, observer_at((float)wavelength), light * spectrum_at(spectrum, (float)wavelength));
    }
    return scaled(xyz, 1 / CIE_Y_INTEGRAL);
}

Vec3 spectrum_as_light(PbrtSpectrum spectrum) {
    return color_from_xyz(spectrum_xyz(spectrum, false));
}

// The tables are rounded, so white comes out a little off 1 until it is divided out.
Vec3 spectrum_as_surface(PbrtSpectrum spectrum) {
    static const float flat[] = {0, 1, 1000, 1};
    const Vec3 white = color_from_xyz(spectrum_xyz((PbrtSpectrum){.pairs = flat, .pair_count = 2}, true));
    const Vec3 color = color_from_xyz(spectrum_xyz(spectrum, true));
    return make_vec3(color.x / white.x, color.y / white.y, color.z / white.z);
}

// It compares the spectrum with its mean over 20 nm to each side. Daylight and hot bodies stay under 0.03.
bool spectrum_is_spiky(PbrtSpectrum spectrum) {
    const int reach = 20;
    const float smooth_limit = 0.12F;
    float departure = 0;
    float total = 0;
    for (int wavelength = 400; wavelength <= 700; wavelength++) {
        float mean = 0;
        for (int offset = 1 - reach; offset < reach; offset += 2) {
            mean += spectrum_at(spectrum, (float)(wavelength + offset)) / (float)reach;
        }
        const float weight = mean_component(observer_at((float)wavelength));
        departure += weight * fabsf(spectrum_at(spectrum, (float)wavelength) - mean);
        total += weight * mean;
    }
    return departure > smooth_limit * total;
}

Vec3 color_to_srgb(Vec3 color, ColorSpace space) {
    // From each space's primaries and white point. As in pbrt, white is not adapted.
    static const Transform to_srgb[] = {
        [COLOR_SPACE_DCI_P3] = {{1.22494F, -0.04206F, -0.01964F},
                                {-0.22494F, 1.04206F, -0.07864F},
                                {0, 0, 1.09827F},
                                {0, 0, 0}},
        [COLOR_SPACE_REC2020] = {{1.66049F, -0.12455F, -0.01815F},
                                 {-0.58764F, 1.1329F, -0.10058F},
                                 {-0.07285F, -0.00835F, 1.11873F},
                                 {0, 0, 0}},
        [COLOR_SPACE_ACES] = {{2.55839F, -0.27799F, -0.01717F},
                              {-1.11947F, 1.36602F, -0.14853F},
                              {-0.39181F, -0.09349F, 1.08102F},
                              {0, 0, 0}},
    };
    return space == COLOR_SPACE_SRGB ? color : transform_vector(&to_srgb[space], color);
}

// The scale of temperatures has changed since daylights were named.
static float corrected_temperature(float kelvin) {
    return kelvin * (1.4388F / 1.4380F);
}

static const float COLDEST_DAYLIGHT = 4000;

float white_light_at(float kelvin, float wavelength) {
    const float corrected = corrected_temperature(kelvin);
    return corrected < COLDEST_DAYLIGHT
               ? planck_share(wavelength, corrected)
               : daylight_of_chromaticity(daylight_chromaticity(corrected), wavelength);
}

static Vec3 white_of_temperature(float kelvin) {
    const float corrected = corrected_temperature(kelvin);
    if (corrected < COLDEST_DAYLIGHT) {
        const Vec3 xyz = blackbody_xyz(corrected);
        return color_from_xyz(scaled(xyz, 1 / xyz.y));
    }
    const Vec2 white = daylight_chromaticity(corrected);
    return color_from_xyz(make_vec3(white.x / white.y, 1, (1 - white.x - white.y) / white.y));
}

// Bradford's chromatic adaptation (Lam 1985): each cone response is scaled by itself.
Transform white_balance(float kelvin) {
    static const Transform to_cones = {{0.42273F, 0.0557F, 0.02139F},
                                       {0.49135F, 0.96154F, 0.08765F},
                                       {0.02736F, 0.02318F, 0.9805F},
                                       {0, 0, 0}};
    static const Transform from_cones = {{2.53803F, -0.14601F, -0.0423F},
                                         {-1.29327F, 1.11665F, -0.07161F},
                                         {-0.04024F, -0.02233F, 1.02276F},
                                         {0, 0, 0}};
    const Vec3 source = transform_vector(&to_cones, white_of_temperature(kelvin));
    const Vec3 target = transform_vector(&to_cones, splat(1));
    const Vec3 gain = make_vec3(target.x / source.x, target.y / source.y, target.z / source.z);
    return (Transform){.x = transform_vector(&from_cones, multiply(gain, to_cones.x)),
                       .y = transform_vector(&from_cones, multiply(gain, to_cones.y)),
                       .z = transform_vector(&from_cones, multiply(gain, to_cones.z))};
}
