#include "import/rgl/measurement.h"

#include "import/rgl/tensors.h"
#include "kernels/material/measured.h"
#include "scene/colorimetry.h"

// Sums of larger ones could overflow.
static const float LARGEST_VALUE = 1e20F;

typedef struct {
    Scene *scene;
    const Bytes *file;
    Error *error;
    Measurement tables;
} Reader;

// `leading` are the extents that it must begin with, and `free_count` more follow.
static bool find_field(Reader *reader, const char *name, const size_t *leading, uint32_t leading_count,
                       uint32_t free_count, Tensor *tensor) {
    if (!tensor_find(reader->file, name, tensor, reader->error)) {
        return false;
    }
    if (!tensor->data) {
        return FAIL_INPUT(reader->error, "it has no \"%s\"; use the material's spectral file, NAME_spec.bsdf",
                          name);
    }
    bool fits = tensor->rank == leading_count + free_count;
    for (uint32_t axis = 0; fits && axis < tensor->rank; axis++) {
        const size_t extent = tensor->extents[axis];
        fits = axis < leading_count ? extent == leading[axis]
                                    : extent >= free_count && extent <= MEASURED_SIDE_LIMIT;
    }
    if (!fits) {
        return FAIL_INPUT(
            reader->error,
            "its \"%s\" has the wrong shape for the other tables, or a side past the limit of %d", name,
            MEASURED_SIDE_LIMIT);
    }
    for (size_t index = 0; index < tensor->count; index++) {
        if (!(fabsf(tensor_value(tensor, index)) < LARGEST_VALUE)) {
            return FAIL_INPUT(reader->error, "its \"%s\" has a value that is not finite; the file is damaged",
                              name);
        }
    }
    return true;
}

// Zeroed, or NULL. They move with the next call.
static float *add_values(Reader *reader, size_t count, uint32_t *first) {
    Scene *scene = reader->scene;
    if (scene->material_values.count + count > MEASURED_VALUE_LIMIT) {
        error_set(reader->error, ERROR_INPUT, "the scene's measured materials pass the limit of %d values",
                  MEASURED_VALUE_LIMIT);
        return NULL;
    }
    if (!ARRAY_RESERVE(&scene->material_values, count, reader->error)) {
        return NULL;
    }
    *first = (uint32_t)scene->material_values.count;
    scene->material_values.count += count;
    return memset(scene->material_values.items + *first, 0, count * sizeof(float));
}

static bool add_tensor(Reader *reader, const Tensor *tensor, uint32_t *first) {
    float *values = add_values(reader, tensor->count, first);
    return values && memcpy(values, tensor->data, tensor->count * sizeof *values);
}

static bool read_axis(Reader *reader, const char *name, MeasuredAxis *axis) {
    Tensor tensor;
    if (!find_field(reader, name, NULL, 0, 1, &tensor)) {
        return false;
    }
    for (size_t index = 1; index < tensor.count; index++) {
        if (tensor_value(&tensor, index) < tensor_value(&tensor, index - 1)) {
            return FAIL_INPUT(reader->error, "its \"%s\" does not rise; the file is damaged", name);
        }
    }
    axis->count = (uint32_t)tensor.count;
    return add_tensor(reader, &tensor, &axis->first);
}

// `leading_count` tells by how many of azimuth, elevation and wavelength it has slices.
static bool find_table(Reader *reader, const char *name, uint32_t leading_count, Tensor *tensor,
                       MeasuredTable *table) {
    const Measurement *tables = &reader->tables;
    const size_t leading[] = {tables->azimuths.count, tables->elevations.count, tables->wavelengths.count};
    if (!find_field(reader, name, leading, leading_count, 2, tensor)) {
        return false;
    }
    *table = (MeasuredTable){.rows = (uint32_t)tensor->extents[leading_count],
                             .columns = (uint32_t)tensor->extents[leading_count + 1]};
    return true;
}

static bool read_table(Reader *reader, const char *name, uint32_t leading_count, MeasuredTable *table) {
    Tensor tensor;
    return find_table(reader, name, leading_count, &tensor, table) &&
           add_tensor(reader, &tensor, &table->first);
}

// Negative entries count as 0, or the material would give negative light.
static bool read_normals(Reader *reader, MeasuredTable *table) {
    if (!read_table(reader, "ndf", 0, table)) {
        return false;
    }
    float *values = reader->scene->material_values.items + table->first;
    for (size_t index = 0; index < (size_t)table->rows * table->columns; index++) {
        values[index] = maximum(values[index], 0);
    }
    return true;
}

// By trapezoids, for values that lie `stride` apart.
static void integrate(const float *values, size_t stride, size_t count, float *integrals) {
    double sum = 0;
    for (size_t node = 1; node < count; node++) {
        sum += (values[(node - 1) * stride] + values[node * stride]) / 2;
        integrals[node] = (float)sum;
    }
}

// One that is zero throughout stays so.
static void accumulate_slice(float *slice, MeasuredTable table) {
    const size_t size = (size_t)table.columns * table.rows;
    for (size_t row = 0; row < size; row += table.columns) {
        integrate(slice + row, 1, table.columns, slice + size + row);
    }
    integrate(slice + size + table.columns - 1, table.columns, table.rows, slice + 2 * size);
    const float total = slice[distribution_slice_size(table) - 1];
    for (size_t index = 0; total > 0 && index < distribution_slice_size(table); index++) {
        slice[index] /= total;
    }
}

static size_t direction_count(const Measurement *tables) {
    return (size_t)tables->azimuths.count * tables->elevations.count;
}

static bool read_distribution(Reader *reader, const char *name, MeasuredTable *table) {
    Tensor tensor;
    if (!find_table(reader, name, 2, &tensor, table)) {
        return false;
    }
    const size_t size = (size_t)table->columns * table->rows;
    float *slices =
        add_values(reader, direction_count(&reader->tables) * distribution_slice_size(*table), &table->first);
    for (size_t number = 0; slices && number < direction_count(&reader->tables); number++) {
        float *slice = slices + number * distribution_slice_size(*table);
        for (size_t index = 0; index < size; index++) {
            slice[index] = maximum(tensor_value(&tensor, number * size + index), 0);
        }
        accumulate_slice(slice, *table);
    }
    return slices != NULL;
}

// What a reflectance of 1 at each measured wavelength adds to the colour in daylight.
static void weigh_wavelengths(const float *values, MeasuredAxis axis, Vec3 *weights) {
    for (int wavelength = (int)SHORTEST_WAVELENGTH; wavelength <= (int)LONGEST_WAVELENGTH; wavelength++) {
        const float at = (float)wavelength;
        const Vec3 color = scaled(color_from_xyz(observer_at(at)), daylight_at(at) / CIE_Y_INTEGRAL);
        const AxisPlace place = axis_place(values, axis, at);
        weights[place.below] = add_scaled(weights[place.below], color, 1 - place.share);
        weights[place.above] = add_scaled(weights[place.above], color, place.share);
    }
}

static bool derive_colors(Reader *reader) {
    Measurement *tables = &reader->tables;
    const size_t size = (size_t)tables->spectra.columns * tables->spectra.rows;
    const size_t count = tables->wavelengths.count;
    tables->colors = tables->spectra;
    float *colors = add_values(reader, direction_count(tables) * 3 * size, &tables->colors.first);
    Vec3 *weights = colors ? memory_allocate(count, sizeof *weights, reader->error) : NULL;
    if (!weights) {
        return false;
    }
    const float *values = reader->scene->material_values.items;
    weigh_wavelengths(values, tables->wavelengths, weights);
    for (size_t slice = 0; slice < direction_count(tables) * count; slice++) {
        for (size_t index = 0; index < 3 * size; index++) {
            colors[slice / count * 3 * size + index] +=
                component(weights[slice % count], (int)(index / size)) *
                values[tables->spectra.first + slice * size + index % size];
        }
    }
    free(weights);
    return true;
}

static bool check_azimuths(const Reader *reader) {
    const MeasuredAxis axis = reader->tables.azimuths;
    const float *azimuths = reader->scene->material_values.items + axis.first;
    return axis.count <= 2 || roundf(2 * PI / (azimuths[axis.count - 1] - azimuths[0])) == 1 ||
           FAIL_INPUT(reader->error,
                      "it covers only part of a turn around the normal, which pbrt does not read either");
}

bool measurement_add(Scene *scene, const Bytes *file, const char *path, Error *error) {
    Reader reader = {.scene = scene, .file = file, .error = error};
    Measurement *tables = &reader.tables;
    const bool is_read = read_axis(&reader, "phi_i", &tables->azimuths) &&
                         read_axis(&reader, "theta_i", &tables->elevations) &&
                         read_axis(&reader, "wavelengths", &tables->wavelengths) && check_azimuths(&reader) &&
                         read_normals(&reader, &tables->normals) &&
                         read_table(&reader, "sigma", 0, &tables->projected_areas) &&
                         read_distribution(&reader, "vndf", &tables->visible_normals) &&
                         read_distribution(&reader, "luminance", &tables->luminances) &&
                         read_table(&reader, "spectra", 3, &tables->spectra) && derive_colors(&reader) &&
                         ARRAY_PUSH(&scene->measurements, *tables, error);
    if (!is_read) {
        error_prepend(error, "cannot read %s: ", path);
    }
    return is_read;
}

Vec3 measurement_albedo(const Scene *scene, uint32_t measurement) {
    const int side = 8;
    const Vec3 outgoing = normalize(make_vec3(1, 0, 1));
    const Measured model =
        measured_from(scene->material_values.items, &scene->measurements.items[measurement], outgoing);
    Vec3 sum = splat(0);
    for (int cell = 0; cell < side * side; cell++) {
        const div_t place = div(cell, side);
        const Vec2 sample = {((float)place.rem + 0.5F) / (float)side,
                             ((float)place.quot + 0.5F) / (float)side};
        sum = add(sum, measured_sample(&model, outgoing, sample).weight);
    }
    return clamp_each(scaled(sum, 1 / (float)(side * side)), 0, 1);
}
