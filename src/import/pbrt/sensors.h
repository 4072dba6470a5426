// The cameras' sensors whose response curves we have.
#ifndef IMPORT_PBRT_SENSORS_H
#define IMPORT_PBRT_SENSORS_H

#include "kernels/spectrum/tables.h"

enum {
    SENSOR_ROWS = 35
};

typedef struct {
    const char *name;
    float curves[3][SENSOR_ROWS]; // in thousandths, from 380 nm in steps of 10
} Sensor;

// Ends with a row that has no name.
extern const Sensor SENSORS[];

// The linear sRGB that it makes of each wavelength, once it is calibrated under white light of this
// temperature.
void sensor_tabulate(const Sensor *sensor, float kelvin, Vec3 responses[WAVELENGTH_COUNT]);

#endif
