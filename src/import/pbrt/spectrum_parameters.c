#include "import/pbrt/spectrum_parameters.h"

#include "kernels/spectrum/spectrum.h"
#include "scene/spectra.h"

// For the spectra that have a formula, or a table at these steps.
enum {
    SAMPLING_STEP = 5,
    SAMPLE_COUNT = (int)(LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH) / SAMPLING_STEP + 1,
};

static int compare_pairs(const void *first, const void *second) {
    const float *a = first;
    const float *b = second;
    const int deciding = a[0] == b[0] ? 1 : 0;
    return (a[deciding] > b[deciding]) - (a[deciding] < b[deciding]);
}

// Takes the numbers over. pbrt-v3 takes the pairs in any order.
static PbrtSpectrum spectrum_of_numbers(Parser *parser, const Parameter *parameter, FloatArray numbers) {
    const bool is_v3 = parser->version == VERSION_3;
    float *values = numbers.items;
    bool is_valid = values && numbers.count >= 2 && numbers.count % 2 == 0;
    bool is_sorted = true;
    for (size_t index = 0; index < numbers.count && is_valid; index++) {
        is_valid = fabsf(values[index]) < LARGEST_VALUE;
        is_sorted = is_sorted && (index < 2 || index % 2 == 1 || values[index] >= values[index - 2]);
    }
    if (!is_valid || !(is_sorted || is_v3)) {
        refuse_parameter(parser, parameter, "pairs of a wavelength and a value, with the wavelengths rising");
        free(values);
        return (PbrtSpectrum){0};
    }
    if (!is_sorted) {
        qsort(values, numbers.count / 2, 2 * sizeof *values, compare_pairs);
    }
    return (PbrtSpectrum){values, numbers.count / 2, .keeps_ends = is_v3};
}

// As in pbrt, a named light has a luminance of 1.
static PbrtSpectrum sample_formula(Parser *parser, const NamedSpectrum *named, bool is_named_light) {
    float *pairs = memory_allocate(SAMPLE_COUNT, 2 * sizeof *pairs, &parser->error);
    const PbrtSpectrum spectrum = {pairs, SAMPLE_COUNT, .keeps_ends = true};
    for (size_t index = 0; pairs && index < SAMPLE_COUNT; index++) {
        pairs[2 * index] = SHORTEST_WAVELENGTH + (float)(index * SAMPLING_STEP);
        pairs[2 * index + 1] = named_spectrum_at(named, pairs[2 * index]);
    }
    const float brightness = pairs && is_named_light ? luminance(spectrum_as_light(spectrum)) : 1;
    for (size_t index = 0; pairs && index < SAMPLE_COUNT; index++) {
        pairs[2 * index + 1] /= brightness;
    }
    return spectrum;
}

static WrittenSpectrum read_named(Parser *parser, const Parameter *parameter) {
    const char *name = parameter_string(&parser->parameters, parameter, 0);
    const int row = table_find(NAME_TABLE(NAMED_SPECTRA), name);
    if (row >= 0) {
        const NamedSpectrum *named = &NAMED_SPECTRA[row];
        return named->kind == NAMED_METAL
                   ? (WrittenSpectrum){.metal = named}
                   : (WrittenSpectrum){.spectrum = sample_formula(parser, named, named->kind != NAMED_GLASS)};
    }
    const char *nearest = strpbrk(name, "./\\") ? NULL : table_nearest(NAME_TABLE(NAMED_SPECTRA), name);
    if (nearest) {
        refuse_unknown(parser, parameter->place, "spectrum", name, nearest);
    }
    const FloatArray numbers = read_number_file(parser, parameter_name(&parser->parameters, parameter));
    return (WrittenSpectrum){.spectrum = spectrum_of_numbers(parser, parameter, numbers)};
}

static PbrtSpectrum read_blackbody(Parser *parser, const Parameter *parameter) {
    const float kelvin = parameter_floats(&parser->parameters, parameter)[0];
    if (parameter->count > 2 || kelvin <= 0) {
        refuse_parameter(parser, parameter, "a temperature above 0 kelvin");
        return (PbrtSpectrum){0};
    }
    if (parameter->count == 2) {
        notice_version(parser, VERSION_3);
    }
    return sample_formula(
        parser, &(NamedSpectrum){.kind = NAMED_HOT_BODY, .numbers.x = minimum(kelvin, 1e9F)}, false);
}

WrittenSpectrum read_written_spectrum(Parser *parser, const Parameter *parameter) {
    if (parameter->type == TYPE_NAMED_SPECTRUM) {
        return read_named(parser, parameter);
    }
    if (parameter->type != TYPE_SPECTRUM && parameter->type != TYPE_BLACKBODY) {
        return (WrittenSpectrum){0};
    }
    if (parameter->has_non_finite) {
        refuse_parameter(parser, parameter, "a finite colour or a spectrum");
        return (WrittenSpectrum){0};
    }
    if (parameter->type == TYPE_BLACKBODY) {
        return (WrittenSpectrum){.spectrum = read_blackbody(parser, parameter)};
    }
    const FloatArray copy = {memory_allocate(parameter->count, sizeof(float), &parser->error),
                             parameter->count};
    if (copy.items) {
        memcpy(copy.items, parameter_floats(&parser->parameters, parameter), copy.count * sizeof(float));
    }
    return (WrittenSpectrum){.spectrum = spectrum_of_numbers(parser, parameter, copy)};
}

void written_spectrum_free(WrittenSpectrum *written) {
    free((void *)written->spectrum.pairs);
    *written = (WrittenSpectrum){0};
}

static Digest key_of(PbrtSpectrum spectrum, ColorUse use, float high) {
    return digest_floats(digest_number(digest_number(0, use), high), spectrum.pairs, 2 * spectrum.pair_count);
}

// A light's is relative to daylight.
static float mean_over(PbrtSpectrum spectrum, uint32_t wavelength, ColorUse use, float high) {
    float sum = 0;
    float divisor = 0;
    for (int probe = 0; probe < WAVELENGTH_PROBES; probe++) {
        const float at = wavelength_probe(wavelength, probe);
        sum += clamp(spectrum_at(spectrum, at), 0, high);
        divisor += use == USE_SURFACE ? 1 : daylight_at(at);
    }
    return sum / divisor;
}

static void note_spikes(Parser *parser, const char *name) {
    parser->scene->spectra.are_needed = true;
    Warnings *usual = warn_only_in_rgb(parser, true);
    parser_warn(parser, parameter_place(parser, name), "spiky light",
                "with `spectral=off`, a light with narrow bands is drawn by its colour alone, and tints "
                "surfaces otherwise");
    parser->warnings = usual;
}

uint32_t keep_color_spectrum(Parser *parser, const char *name, PbrtSpectrum spectrum, ColorUse use,
                             Vec3 color, float high) {
    const Digest key = key_of(spectrum, use, high);
    uint32_t number = scene_find_spectrum(parser->scene, key);
    const float divisor = luminance(color) * (use == USE_LIGHT ? luminance(spectrum_as_light(spectrum)) : 1);
    if (number != NO_SPECTRUM || !(divisor > 1e-30F) || !parser_is_sound(parser)) {
        return number;
    }
    float values[WAVELENGTH_COUNT];
    for (uint32_t wavelength = 0; wavelength < WAVELENGTH_COUNT; wavelength++) {
        values[wavelength] = minimum(mean_over(spectrum, wavelength, use, high) / divisor, LARGEST_VALUE);
    }
    if (use != USE_SURFACE && spectrum_is_spiky(spectrum)) {
        note_spikes(parser, name);
    }
    return scene_add_spectrum(parser->scene, key, values, &number, &parser->error) ? number : NO_SPECTRUM;
}

uint32_t keep_index_spectrum(Parser *parser, PbrtSpectrum spectrum) {
    const Digest key = key_of(spectrum, USE_INDEX, 0);
    uint32_t number = scene_find_spectrum(parser->scene, key);
    if (number != NO_SPECTRUM || !parser_is_sound(parser)) {
        return number;
    }
    float values[WAVELENGTH_COUNT];
    bool is_flat = true;
    for (uint32_t wavelength = 0; wavelength < WAVELENGTH_COUNT; wavelength++) {
        const float at = wavelength_at((float)wavelength + 0.5F);
        values[wavelength] = spectrum_at(spectrum, at);
        is_flat = is_flat && (at < 400 || at > 700 || values[wavelength] == spectrum_at(spectrum, 550));
    }
    return !is_flat && scene_add_spectrum(parser->scene, key, values, &number, &parser->error) ? number
                                                                                               : NO_SPECTRUM;
}
