// The tables of a spectral render.
#include "scene/spectra.h"
#include "compile/compile.h"
#include "compile/uplift.h"
#include "kernels/spectrum/spectrum.h"
#include "scene/colorimetry.h"

static Wavelength survey_wavelength(const Scene *scene, uint32_t number) {
    const float width = wavelength_at((float)number + 1) - wavelength_at((float)number);
    Wavelength row = {0};
    for (int probe = 0; probe < WAVELENGTH_PROBES; probe++) {
        const float at = wavelength_probe(number, probe);
        const Vec3 seen =
            scene->spectra.sensor ? scene->spectra.sensor[number] : color_from_xyz(observer_at(at));
        row.response = add_scaled(row.response, seen, daylight_at(at) / WAVELENGTH_PROBES);
        row.daylight += daylight_at(at) / WAVELENGTH_PROBES;
    }
    row.response = scaled(row.response, width / CIE_Y_INTEGRAL * WAVELENGTH_COUNT / 3);
    return row;
}

static void fill_bands(BandRow *bands) {
    for (Band band = 1; band <= WAVELENGTH_COUNT; band++) {
        bands[band - 1].nanometres = make_vec3(wavelength_at((float)band_wavelength(band, 0) + 0.5F),
                                               wavelength_at((float)band_wavelength(band, 1) + 0.5F),
                                               wavelength_at((float)band_wavelength(band, 2) + 0.5F));
    }
}

bool compile_spectra(CompiledScene *compiled, ThreadPool *threads, Error *error) {
    const Scene *scene = compiled->scene;
    if (!scene_is_spectral(scene)) {
        return true;
    }
    SpectrumTables *tables = &compiled->tables.spectra;
    compiled->tables.features |= FEATURE_SPECTRA;
    BandRow *bands = compiled_add_table(compiled, &tables->bands, WAVELENGTH_COUNT, sizeof *bands, error);
    Wavelength *wavelengths = bands ? compiled_add_table(compiled, &tables->wavelengths, WAVELENGTH_COUNT,
                                                         sizeof *wavelengths, error)
                                    : NULL;
    UpliftNode *uplift =
        wavelengths ? compiled_add_table(compiled, &tables->uplift, UPLIFT_NODE_COUNT, sizeof *uplift, error)
                    : NULL;
    if (!uplift) {
        return false;
    }
    fill_bands(bands);
    for (uint32_t number = 0; number < WAVELENGTH_COUNT; number++) {
        wavelengths[number] = survey_wavelength(scene, number);
    }
    fit_uplift(uplift, threads);
    return compiled_borrow(compiled, &tables->values, scene->spectra.values.items,
                           scene->spectra.values.count * sizeof(float), error);
}
