#include "import/pbrt/sensors.h"

#include "base/memory.h"
#include "import/pbrt/spectra.h"
#include "scene/matrix.h"

// clang-format off
// Measured by the Academy of Motion Picture Arts and Sciences, for its rawtoaces project.
const Sensor SENSORS[] = {
{"canon_eos_100d", {
    {1, 1, 2, 10, 19, 8, 4, 4, 6, 14, 24, 34, 47, 60, 101, 100, 120, 169, 220, 287, 427, 507, 508, 485, 445,
     355, 292, 205, 158, 124, 60, 14, 4, 3, 1},
    {1, 1, 2, 20, 53, 48, 76, 96, 122, 327, 539, 643, 748, 916, 1000, 838, 782, 741, 718, 593, 501, 395,
     257, 161, 90, 58, 41, 26, 21, 20, 13, 4, 2, 1, 1},
    {1, 2, 14, 174, 500, 528, 638, 744, 730, 779, 750, 599, 488, 299, 262, 147, 102, 74, 55, 40, 35, 29, 21,
     16, 12, 11, 11, 10, 10, 9, 5, 1, 1, 0, 1}}},
{"canon_eos_5d_mkiv", {
    {1, 1, 1, 1, 7, 8, 5, 6, 8, 21, 36, 50, 67, 78, 125, 119, 140, 187, 241, 314, 465, 557, 524, 482, 430,
     341, 276, 185, 137, 106, 54, 13, 2, 2, 1},
    {2, 1, 1, 2, 33, 59, 95, 121, 146, 377, 647, 773, 856, 982, 1000, 814, 762, 714, 701, 580, 494, 386,
     254, 153, 88, 57, 40, 25, 19, 18, 12, 4, 1, 1, 1},
    {1, 1, 2, 15, 259, 518, 656, 768, 776, 844, 834, 670, 560, 360, 330, 193, 143, 109, 89, 68, 61, 52, 38,
     28, 21, 18, 16, 13, 13, 12, 7, 2, 0, 0, 1}}},
{"nikon_d850", {
    {1, 2, 2, 2, 6, 8, 4, 3, 3, 5, 8, 10, 14, 18, 35, 33, 31, 32, 39, 105, 379, 676, 647, 585, 515, 394,
     328, 214, 161, 116, 36, 8, 3, 2, 2},
    {1, 1, 1, 1, 5, 9, 17, 21, 26, 156, 421, 601, 736, 905, 1000, 828, 768, 737, 703, 555, 443, 319, 180,
     88, 39, 21, 13, 7, 6, 5, 3, 1, 1, 1, 2},
    {2, 5, 11, 19, 174, 492, 625, 746, 733, 816, 836, 657, 538, 322, 278, 149, 92, 53, 31, 16, 11, 8, 5, 3,
     3, 3, 4, 4, 5, 4, 2, 0, 0, 0, 2}}},
{0},
};

// The principal components of the 24 patches of a colour chart, at the same wavelengths. A fit to them is a fit
// to the patches.
static const float CHART[][SENSOR_ROWS] = {
    {46, 58, 82, 107, 120, 124, 126, 127, 128, 130, 131, 133, 137, 142, 149, 153, 155, 157, 157, 160, 165,
     173, 181, 189, 196, 202, 206, 210, 213, 215, 217, 220, 223, 226, 228},
    {14, 22, 36, 53, 62, 67, 71, 75, 77, 79, 78, 77, 73, 66, 58, 49, 41, 35, 28, 19, 9, -5, -18, -30, -41,
     -49, -53, -55, -56, -57, -58, -59, -61, -61, -61},
    {12, 18, 28, 35, 38, 39, 39, 37, 34, 28, 20, 10, -3, -18, -34, -46, -52, -54, -55, -55, -52, -44, -32,
     -19, -7, 3, 9, 14, 17, 19, 19, 20, 21, 23, 26},
    {3, 3, 0, -5, -9, -10, -11, -10, -8, -4, 1, 7, 13, 18, 19, 16, 11, 6, 0, -8, -15, -21, -23, -19, -12,
     -6, -2, 1, 2, 4, 6, 8, 10, 11, 12},
    {5, 7, 8, 8, 7, 7, 5, 3, -1, -5, -9, -12, -13, -10, -4, 1, 5, 7, 9, 9, 7, 2, -3, -8, -10, -11, -10, -8,
     -6, -3, 0, 3, 7, 11, 14}};
// clang-format on

static float row_at(const float row[SENSOR_ROWS], float wavelength) {
    return even_spectrum_at((EvenSpectrum){row, SENSOR_ROWS, 380, 10}, wavelength);
}

static Vec3 sensor_at(const Sensor *sensor, float wavelength) {
    return scaled(make_vec3(row_at(sensor->curves[0], wavelength), row_at(sensor->curves[1], wavelength),
                            row_at(sensor->curves[2], wavelength)),
                  1e-3F);
}

// A patch as the sensor sees it under its white light, and as the eye does in daylight.
typedef struct {
    Vec3 raw, seen;
} Patch;

static Patch look_at_patch(const Sensor *sensor, float kelvin, const float reflectances[SENSOR_ROWS]) {
    Patch patch = {0};
    float brightness = 0;
    for (int wavelength = (int)SHORTEST_WAVELENGTH; wavelength <= (int)LONGEST_WAVELENGTH; wavelength++) {
        const float at = (float)wavelength;
        const float reflectance = row_at(reflectances, at) / 100;
        patch.raw = add_scaled(patch.raw, sensor_at(sensor, at), reflectance * white_light_at(kelvin, at));
        patch.seen = add_scaled(patch.seen, observer_at(at), reflectance * daylight_at(at) / CIE_Y_INTEGRAL);
        brightness += observer_at(at).y * white_light_at(kelvin, at);
    }
    patch.raw = scaled(patch.raw, 1 / brightness);
    return patch;
}

static void add_outer_product(Transform *sum, Vec3 column, Vec3 row) {
    sum->x = add_scaled(sum->x, column, row.x);
    sum->y = add_scaled(sum->y, column, row.y);
    sum->z = add_scaled(sum->z, column, row.z);
}

// From raw values to XYZ, by least squares.
static Transform calibrate(const Sensor *sensor, float kelvin) {
    Transform raw_by_raw = {0};
    Transform seen_by_raw = {0};
    for (size_t index = 0; index < COUNT_OF(CHART); index++) {
        const Patch patch = look_at_patch(sensor, kelvin, CHART[index]);
        add_outer_product(&raw_by_raw, patch.raw, patch.raw);
        add_outer_product(&seen_by_raw, patch.seen, patch.raw);
    }
    Transform inverse = transform_identity();
    transform_invert(&raw_by_raw, &inverse);
    return transform_compose(&seen_by_raw, &inverse);
}

void sensor_tabulate(const Sensor *sensor, float kelvin, Vec3 responses[WAVELENGTH_COUNT]) {
    const Transform to_xyz = calibrate(sensor, kelvin);
    for (uint32_t wavelength = 0; wavelength < WAVELENGTH_COUNT; wavelength++) {
        const Vec3 raw = sensor_at(sensor, wavelength_at((float)wavelength + 0.5F));
        responses[wavelength] = color_from_xyz(transform_vector(&to_xyz, raw));
    }
}
