#include "scene/colorimetry.h"

#include "base/memory.h"
#include "kernels/math/transform.h"
#include "kernels/spectrum/spectrum.h"

enum {
    OBSERVER_STEP = 5,
    OBSERVER_ROWS = 95,
    DAYLIGHT_STEP = 10,
    DAYLIGHT_ROWS = 48,
};

// clang-format off
// The CIE 1931 standard observer, from 360 nm: CIE 015:2018.
static const float OBSERVER[3][OBSERVER_ROWS] = {{
    0.0001299F, 0.0002321F, 0.0004149F, 0.0007416F, 0.001368F, 0.002236F, 0.004243F, 0.00765F, 0.01431F,
    0.02319F, 0.04351F, 0.07763F, 0.13438F, 0.21477F, 0.2839F, 0.3285F, 0.34828F, 0.34806F, 0.3362F,
    0.3187F, 0.2908F, 0.2511F, 0.19536F, 0.1421F, 0.09564F, 0.05795F, 0.03201F, 0.0147F, 0.0049F, 0.0024F,
    0.0093F, 0.0291F, 0.06327F, 0.1096F, 0.1655F, 0.22575F, 0.2904F, 0.3597F, 0.43345F, 0.51205F, 0.5945F,
    0.6784F, 0.7621F, 0.8425F, 0.9163F, 0.9786F, 1.0263F, 1.0567F, 1.0622F, 1.0456F, 1.0026F, 0.9384F,
    0.85445F, 0.7514F, 0.6424F, 0.5419F, 0.4479F, 0.3608F, 0.2835F, 0.2187F, 0.1649F, 0.1212F, 0.0874F,
    0.0636F, 0.04677F, 0.0329F, 0.0227F, 0.01584F, 0.0113592F, 0.00811092F, 0.00579035F, 0.00410946F,
    0.00289933F, 0.00204919F, 0.00143997F, 0.000999949F, 0.000690079F, 0.000476021F, 0.000332301F,
    0.000234826F, 0.00016615F, 0.000117413F, 8.30753e-05F, 5.87065e-05F, 4.15099e-05F, 2.93533e-05F,
    2.06738e-05F, 1.45598e-05F, 1.0254e-05F, 7.22146e-06F, 5.08587e-06F, 3.58165e-06F, 2.52253e-06F,
    1.77651e-06F, 1.25114e-06F
}, {
    3.917e-06F, 6.965e-06F, 1.239e-05F, 2.202e-05F, 3.9e-05F, 6.4e-05F, 0.00012F, 0.000217F, 0.000396F,
    0.00064F, 0.00121F, 0.00218F, 0.004F, 0.0073F, 0.0116F, 0.01684F, 0.023F, 0.0298F, 0.038F, 0.048F,
    0.06F, 0.0739F, 0.09098F, 0.1126F, 0.13902F, 0.1693F, 0.20802F, 0.2586F, 0.323F, 0.4073F, 0.503F,
    0.6082F, 0.71F, 0.7932F, 0.862F, 0.91485F, 0.954F, 0.9803F, 0.99495F, 1, 0.995F, 0.9786F, 0.952F,
    0.9154F, 0.87F, 0.8163F, 0.757F, 0.6949F, 0.631F, 0.5668F, 0.503F, 0.4412F, 0.381F, 0.321F, 0.265F,
    0.217F, 0.175F, 0.1382F, 0.107F, 0.0816F, 0.061F, 0.04458F, 0.032F, 0.0232F, 0.017F, 0.01192F, 0.00821F,
    0.005723F, 0.004102F, 0.002929F, 0.002091F, 0.001484F, 0.001047F, 0.00074F, 0.00052F, 0.0003611F,
    0.0002492F, 0.0001719F, 0.00012F, 8.48e-05F, 6e-05F, 4.24e-05F, 3e-05F, 2.12e-05F, 1.499e-05F,
    1.06e-05F, 7.4657e-06F, 5.2578e-06F, 3.7029e-06F, 2.6078e-06F, 1.8366e-06F, 1.2934e-06F, 9.1093e-07F,
    6.4153e-07F, 4.5181e-07F
}, {
    0.0006061F, 0.001086F, 0.001946F, 0.003486F, 0.00645F, 0.01055F, 0.02005F, 0.03621F, 0.06785F, 0.1102F,
    0.2074F, 0.3713F, 0.6456F, 1.03905F, 1.3856F, 1.62296F, 1.74706F, 1.7826F, 1.77211F, 1.7441F, 1.6692F,
    1.5281F, 1.28764F, 1.0419F, 0.81295F, 0.6162F, 0.46518F, 0.3533F, 0.272F, 0.2123F, 0.1582F, 0.1117F,
    0.07825F, 0.05725F, 0.04216F, 0.02984F, 0.0203F, 0.0134F, 0.00875F, 0.00575F, 0.0039F, 0.00275F,
    0.0021F, 0.0018F, 0.00165F, 0.0014F, 0.0011F, 0.001F, 0.0008F, 0.0006F, 0.00034F, 0.00024F, 0.00019F,
    0.0001F, 5e-05F, 3e-05F, 2e-05F, 1e-05F, -8.47033e-22F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
}};

// The mean of daylight and its two components, likewise.
static const float DAYLIGHT[3][DAYLIGHT_ROWS] = {{
    61.5F, 68.8F, 63.4F, 65.8F, 94.8F, 104.8F, 105.9F, 96.8F, 113.9F, 125.6F, 125.5F, 121.3F, 121.3F,
    113.5F, 113.1F, 110.8F, 106.5F, 108.8F, 105.3F, 104.4F, 100, 96, 95.1F, 89.1F, 90.5F, 90.3F, 88.4F, 84,
    85.1F, 81.9F, 82.6F, 84.9F, 81.3F, 71.9F, 74.3F, 76.4F, 63.3F, 71.7F, 77, 65.2F, 47.7F, 68.6F, 65, 66,
    61, 53.3F, 58.9F, 61.9F
}, {
    38, 42.4F, 38.5F, 35, 43.4F, 46.3F, 43.9F, 37.1F, 36.7F, 35.9F, 32.6F, 27.9F, 24.3F, 20.1F, 16.2F,
    13.2F, 8.6F, 6.1F, 4.2F, 1.9F, -3.33067e-16F, -1.6F, -3.5F, -3.5F, -5.8F, -7.2F, -8.6F, -9.5F, -10.9F,
    -10.7F, -12, -14, -13.6F, -12, -13.3F, -12.9F, -10.6F, -11.6F, -12.2F, -10.2F, -7.8F, -11.2F, -10.4F,
    -10.6F, -9.7F, -8.3F, -9.3F, -9.8F
}, {
    5.3F, 6.1F, 3, 1.2F, -1.1F, -0.5F, -0.7F, -1.2F, -2.6F, -2.9F, -2.8F, -2.6F, -2.6F, -1.8F, -1.5F, -1.3F,
    -1.2F, -1, -0.5F, -0.3F, 9.36751e-17F, 0.2F, 0.5F, 2.1F, 3.2F, 4.1F, 4.7F, 5.1F, 6.7F, 7.3F, 8.6F, 9.8F,
    10.2F, 8.3F, 9.6F, 8.5F, 7, 7.6F, 8, 6.7F, 5.2F, 7.4F, 6.8F, 7, 6.4F, 5.5F, 6.1F, 6.5F
}};
// clang-format on

float even_spectrum_at(EvenSpectrum spectrum, float wavelength) {
    const float place = clamp((wavelength - spectrum.first) / spectrum.step, 0, (float)(spectrum.count - 1));
    const size_t below = (size_t)minimum(place, (float)(spectrum.count - 2));
    return blend(spectrum.values[below], spectrum.values[below + 1], place - (float)below);
}

static Vec3 observer_row(int row) {
    row = row < 0 ? 0 : row < OBSERVER_ROWS ? row : OBSERVER_ROWS - 1;
    return make_vec3(OBSERVER[0][row], OBSERVER[1][row], OBSERVER[2][row]);
}

// By Catmull and Rom's spline, since a narrow line would show the corners of straight ones.
Vec3 observer_at(float wavelength) {
    const float place = (wavelength - SHORTEST_WAVELENGTH) / OBSERVER_STEP;
    const int row = (int)floorf(place);
    const float t = place - (float)row;
    Vec3 sum = blend_vectors(observer_row(row), observer_row(row + 1), t * t * (3 - 2 * t));
    sum = add_scaled(sum, subtract(observer_row(row + 1), observer_row(row - 1)), t * square(1 - t) / 2);
    return add_scaled(sum, subtract(observer_row(row + 2), observer_row(row)), t * t * (t - 1) / 2);
}

Vec3 color_from_xyz(Vec3 xyz) {
    static const Transform to_srgb = {{3.24044F, -0.96927F, 0.05564F},
                                      {-1.53713F, 1.87601F, -0.20403F},
                                      {-0.49853F, 0.04156F, 1.05723F},
                                      {0, 0, 0}};
    return transform_vector(&to_srgb, xyz);
}

Vec2 daylight_chromaticity(float kelvin) {
    const float inverse = 1000 / kelvin;
    const float x = kelvin <= 7000
                        ? 0.244063F + inverse * (0.09911F + inverse * (2.9678F - inverse * 4.607F))
                        : 0.23704F + inverse * (0.24748F + inverse * (1.9018F - inverse * 2.0064F));
    return make_vec2(x, -3 * x * x + 2.87F * x - 0.275F);
}

static float daylight_of_weights(float first, float second, float wavelength) {
    const float weights[] = {1, first, second};
    float sum = 0;
    for (size_t part = 0; part < COUNT_OF(weights); part++) {
        const EvenSpectrum spectrum = {DAYLIGHT[part], DAYLIGHT_ROWS, SHORTEST_WAVELENGTH, DAYLIGHT_STEP};
        sum += weights[part] * even_spectrum_at(spectrum, wavelength);
    }
    return sum;
}

float daylight_of_chromaticity(Vec2 chromaticity, float wavelength) {
    const float x = chromaticity.x;
    const float y = chromaticity.y;
    const float divisor = 0.0241F + 0.2562F * x - 0.7341F * y;
    return daylight_of_weights((-1.3515F - 1.7703F * x + 5.9114F * y) / divisor,
                               (0.03F - 31.4424F * x + 30.0717F * y) / divisor, wavelength);
}

// The standard rounds the two weights.
float daylight_at(float wavelength) {
    const float luminance = 98.8900F;
    return daylight_of_weights(-0.295F, -0.689F, wavelength) / luminance;
}

Vec3 blackbody_xyz(float kelvin) {
    Vec3 xyz = splat(0);
    for (int row = 0; row < OBSERVER_ROWS; row++) {
        xyz = add_scaled(xyz, observer_row(row),
                         planck_share(SHORTEST_WAVELENGTH + (float)(row * OBSERVER_STEP), kelvin));
    }
    return scaled(xyz, OBSERVER_STEP / CIE_Y_INTEGRAL);
}

Vec3 blackbody_color(float kelvin) {
    const float hottest = 1e9F; // the hue has long stopped changing
    return kelvin > 0 ? color_from_xyz(blackbody_xyz(minimum(kelvin, hottest))) : splat(0);
}

// Radziszewski, Boryczko and Alda 2009, "An Improved Technique for Full Spectral Rendering".
float wavelength_at(float place) {
    return 538 - 138.888889F * atanhf(0.85691062F - 1.82750197F * place / WAVELENGTH_COUNT);
}

float wavelength_probe(uint32_t wavelength, int probe) {
    return blend(wavelength_at((float)wavelength), wavelength_at((float)wavelength + 1),
                 ((float)probe + 0.5F) / WAVELENGTH_PROBES);
}
