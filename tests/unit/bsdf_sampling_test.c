// Properties that every material must have: sampling agrees with evaluation, and nothing is ever NaN.
#include "tests/support/material_rig.h"
#include "tests/support/testing.h"

enum {
    BANDS = 10,
    SECTORS = 12,
    CELLS = BANDS * SECTORS,
    SAMPLES = 40000,
};

// Near the normal, grazing, and from inside beyond glass's critical angle.
static const float view_cosines[] = {0.9F, 0.35F, -0.7F};

typedef void MaterialCheck(const MaterialCase *item, MaterialRig *rig, Vec3 outgoing);

static void check_catalogue(MaterialCheck *check) {
    const MaterialCatalogue catalogue = material_catalogue();
    for (size_t index = 0; index < catalogue.count; index++) {
        MaterialRig rig;
        rig_open(&rig, &catalogue.items[index].material, 1);
        for (size_t view = 0; view < COUNT_OF(view_cosines); view++) {
            check(&catalogue.items[index], &rig, direction_from(view_cosines[view], 0.1F));
        }
        rig_close(&rig);
    }
}

// The cells are of equal area.
static int cell_of(Vec3 direction) {
    const float height = clamp((direction.z + 1) / 2, 0, ALMOST_ONE);
    const float turns = atan2f(direction.y, direction.x) / (2 * PI);
    return (int)(height * BANDS) * SECTORS + (int)(minimum(turns - floorf(turns), ALMOST_ONE) * SECTORS);
}

static Vec3 direction_in_cell(int cell, Vec2 place) {
    const int band = cell / SECTORS;
    return direction_from(2 * ((float)band + place.y) / BANDS - 1,
                          ((float)(cell % SECTORS) + place.x) / SECTORS);
}

// Wilson and Hilferty's normal form of the chi-square distribution; 4.5 deviations is a level of 3e-6.
static void require_chi_square(const char *name, Vec3 outgoing, double statistic, int degrees) {
    const double variance = 2.0 / (9 * fmax(degrees, 1));
    const double deviations = (cbrt(statistic / fmax(degrees, 1)) - (1 - variance)) / sqrt(variance);
    if (!(deviations < 4.5)) {
        fail_msg("%s at cosine %g: chi-square %g with %d degrees of freedom", name, outgoing.z, statistic,
                 degrees);
    }
}

static double cell_probability(MaterialRig *rig, Vec3 outgoing, int cell) {
    const int steps = 16;
    double sum = 0;
    for (int row = 0; row < steps; row++) {
        for (int column = 0; column < steps; column++) {
            const Vec2 place = {((float)column + 0.5F) / steps, ((float)row + 0.5F) / steps};
            sum += rig_evaluate(rig, outgoing, direction_in_cell(cell, place)).density;
        }
    }
    return sum * 4 * PI / (CELLS * steps * steps);
}

static void check_directions(const MaterialCase *item, MaterialRig *rig, Vec3 outgoing) {
    if (item->walks) {
        return;
    }
    double observed[CELLS] = {0};
    for (int number = 0; number < SAMPLES; number++) {
        const BsdfSample sample = rig_sample(rig, outgoing, rig_random_pair(rig));
        observed[cell_of(sample.incoming)] += sample.density > 0 && !sample.is_specular;
    }
    // Sparse cells are pooled. One sample of slack keeps an empty pool from dividing by zero.
    double pooled_difference = 0;
    double pooled_expected = 1;
    double statistic = 0;
    int degrees = 1;
    for (int cell = 0; cell < CELLS; cell++) {
        const double expected = SAMPLES * cell_probability(rig, outgoing, cell);
        if (expected < 10) {
            pooled_difference += observed[cell] - expected;
            pooled_expected += expected;
        } else {
            statistic += pow(observed[cell] - expected, 2) / expected;
            degrees++;
        }
    }
    require_chi_square(item->name, outgoing, statistic + pow(pooled_difference, 2) / pooled_expected,
                       degrees);
}

static void directions_follow_the_density(void **state) {
    (void)state;
    check_catalogue(check_directions);
}

typedef struct {
    double sum, squares;
} Tally;

static void tally_add(Tally *tally, double value) {
    tally->sum += value;
    tally->squares += value * value;
}

// A walk's density is only an estimate, so this compares where the energy goes.
static void check_walk_energy(const MaterialCase *item, MaterialRig *rig, Vec3 outgoing) {
    if (!item->walks) {
        return;
    }
    Tally sampled[CELLS] = {0};
    for (int number = 0; number < SAMPLES; number++) {
        const BsdfSample sample = rig_sample(rig, outgoing, rig_random_pair(rig));
        assert_true(is_zero(sample.weight) || sample.incoming.z * outgoing.z > 0);
        tally_add(&sampled[cell_of(sample.incoming)], sample.is_specular ? 0 : sample.weight.y / SAMPLES);
    }
    const int count = 400;
    double statistic = 0;
    int degrees = 0;
    Tally whole = {0};
    for (int cell = 0; cell < CELLS; cell++) {
        Tally evaluated = {0};
        for (int number = 0; number < count; number++) {
            const BsdfValue value =
                rig_evaluate(rig, outgoing, direction_in_cell(cell, rig_random_pair(rig)));
            tally_add(&evaluated, value.value.y * 4 * PI / (CELLS * count));
        }
        const double difference = sampled[cell].sum - evaluated.sum;
        const double variance = sampled[cell].squares + evaluated.squares - pow(evaluated.sum, 2) / count;
        whole.sum += difference;
        whole.squares += variance;
        if (evaluated.sum > 10.0 / SAMPLES) {
            statistic += pow(difference, 2) / variance;
            degrees++;
        }
    }
    require_chi_square(item->name, outgoing, statistic, degrees);
    assert_near(whole.sum, 0, 4.5 * sqrt(whole.squares));
}

static void walks_send_energy_where_they_evaluate_it(void **state) {
    (void)state;
    check_catalogue(check_walk_energy);
}

static void check_samples(const MaterialCase *item, MaterialRig *rig, Vec3 outgoing) {
    const BsdfTraits traits = rig_traits(rig, outgoing);
    for (int number = 0; number < 1000; number++) {
        const BsdfSample sample = rig_sample(rig, outgoing, rig_random_pair(rig));
        if (is_zero(sample.weight)) {
            continue;
        }
        assert_true(rig_transmits(rig) || sample.incoming.z * outgoing.z > 0);
        assert_true(sample.is_specular || !traits.is_specular);
        if (!sample.is_specular) {
            const BsdfValue value = rig_evaluate(rig, outgoing, sample.incoming);
            assert_near(value.density, sample.density, 0.01 * sample.density + 1e-4);
            const Vec3 error = subtract(value.value, scaled(sample.weight, value.density));
            assert_true(item->walks || length(error) <= 0.01 * length(value.value) + 1e-4);
        }
    }
}

static void samples_agree_with_evaluation_and_traits(void **state) {
    (void)state;
    check_catalogue(check_samples);
}

static void check_furnace(const MaterialCase *item, MaterialRig *rig, Vec3 outgoing) {
    // Their weights vary, and they lose no light that would hide the noise of that.
    const int side = item->material.is_solid || item->material.iridescence.weight.value > 0 ? 160 : 64;
    const float albedo = largest_component(rig_albedo(rig, outgoing, side));
    const float limit = item->may_exceed ? 2 : item->walks ? 1.02F : 1.003F;
    // Roulette goes by the estimate, and one far too low would cause fireflies.
    const float estimate = largest_component(rig_traits(rig, outgoing).albedo);
    if (!(albedo > 0.1F && albedo < limit && estimate > 0.5F * albedo)) {
        fail_msg("%s at cosine %g: albedo %g, estimated as %g", item->name, outgoing.z, albedo, estimate);
    }
}

static void no_material_gains_energy_in_a_furnace(void **state) {
    (void)state;
    check_catalogue(check_furnace);
}

// From either side, and from around the normal.
static void check_from_all_around(const char *name, MaterialRig *rig) {
    const MaterialCase item = {.name = name};
    for (size_t view = 0; view < COUNT_OF(view_cosines); view++) {
        const Vec3 outgoing = direction_from(view_cosines[view], 0.1F + 0.3F * (float)view);
        check_directions(&item, rig, outgoing);
        check_samples(&item, rig, outgoing);
    }
}

// As the v of a curve, which runs from one edge of the fibre to the other.
static const float fibre_offsets[] = {0.01F, 0.3F, 0.5F, 0.9F};

static void hair_follows_its_density_across_the_fibre(void **state) {
    (void)state;
    const Material materials[] = {hair_material(make_vec3(0.1F, 0.4F, 1), 0.3F, 0.3F),
                                  hair_material(splat(0), 0.9F, 0.25F)};
    for (size_t index = 0; index < COUNT_OF(materials); index++) {
        MaterialRig rig;
        rig_open(&rig, &materials[index], 1);
        for (size_t offset = 0; offset < COUNT_OF(fibre_offsets); offset++) {
            rig.uv.y = fibre_offsets[offset];
            check_from_all_around("hair", &rig);
        }
        rig_close(&rig);
    }
}

// By quadrature, since a sample's weight would be 1 even if both its value and its density were wrong.
static double integrated_albedo(MaterialRig *rig, Vec3 outgoing) {
    const int count = 20000;
    double sum = 0;
    for (int number = 0; number < count; number++) {
        const Vec3 incoming =
            direction_from((2 * (float)number + 1) / count - 1, (float)fmod(number * 0.6180339887, 1));
        sum += rig_evaluate(rig, outgoing, incoming).value.y;
    }
    return 4 * M_PI * sum / count;
}

static void clear_hair_loses_no_light(void **state) {
    (void)state;
    const Vec2 roughnesses[] = {{0.15F, 0.2F}, {0.3F, 0.8F}, {0.7F, 0.3F}, {1, 1}};
    for (size_t index = 0; index < COUNT_OF(roughnesses); index++) {
        const Material material = hair_material(splat(0), roughnesses[index].x, roughnesses[index].y);
        MaterialRig rig;
        rig_open(&rig, &material, 1);
        for (size_t offset = 0; offset < COUNT_OF(fibre_offsets); offset++) {
            rig.uv.y = fibre_offsets[offset];
            const Vec3 outgoing = direction_from(view_cosines[offset % COUNT_OF(view_cosines)], 0.2F);
            assert_near(integrated_albedo(&rig, outgoing), 1, 0.005);
            assert_near(rig_albedo(&rig, outgoing, 16).y, 1, 1e-3);
        }
        rig_close(&rig);
    }
}

static void measured_materials_follow_their_density(void **state) {
    (void)state;
    const char *const paths[] = {"tests/conformance/exotic/even.bsdf",
                                 "tests/conformance/exotic/brushed.bsdf"};
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
        MaterialRig rig;
        rig_open_measured(&rig, paths[index]);
        check_from_all_around(paths[index], &rig);
        const Vec3 outgoing = direction_from(0.6F, 0.7F);
        assert_near(rig_albedo(&rig, outgoing, 64).y, integrated_albedo(&rig, outgoing), 0.005);
        rig_close(&rig);
    }
}

static bool is_sound(Vec3 color, float density) {
    // MIS squares densities.
    return is_finite(color) && color.x >= 0 && color.y >= 0 && color.z >= 0 && density >= 0 &&
           density < 1e18F;
}

static void check_extreme_directions(const char *name, MaterialRig *rig, Vec3 outgoing) {
    const float values[] = {0, 0.5F, ALMOST_ONE, random_float(&rig->seed)};
    const BsdfTraits traits = rig_traits(rig, outgoing);
    bool sound = is_sound(traits.albedo, traits.diffuse_share) && traits.diffuse_share <= 1;
    for (size_t number = 0; number < COUNT_OF(values) * COUNT_OF(values); number++) {
        const Vec2 pair = {values[number % COUNT_OF(values)], values[number / COUNT_OF(values)]};
        const BsdfSample sample = rig_sample(rig, outgoing, pair);
        sound &= is_sound(sample.weight, sample.density) && fabsf(length(sample.incoming) - 1) < 1e-5F;
        sound &= is_zero(sample.weight) || (sample.density > 0 && sample.relative_index > 0);
    }
    const Vec3 directions[] = {outgoing,
                               negated(outgoing),
                               mirror_direction(outgoing),
                               across_surface(outgoing),
                               {0, 0, 1},
                               {0, 0, -1},
                               {0, 1, 0},
                               {0, 1, 1e-30F}};
    for (size_t number = 0; number < COUNT_OF(directions); number++) {
        const BsdfValue value = rig_evaluate(rig, outgoing, directions[number]);
        sound &= is_sound(value.value, value.density);
    }
    if (!sound) {
        fail_msg("%s at cosine %g, material %u", name, outgoing.z, rig->material);
    }
}

// A mix of all the variants keeps them in use, and one rig serves them all.
static size_t list_extreme_variants(Material material, Material *variants) {
    const float roughnesses[] = {0, 1e-3F, 1};
    const float indices[] = {0, 1, 1.002F, 2.4F};
    const ColorSlot colors[] = {{{0, 0, 0}, NONE}, {{1, 1, -1}, NONE}, {{1, 1, 1}, TEXTURE_OF_FOURS}};
    size_t count = 0;
    for (size_t rough = 0; rough < COUNT_OF(roughnesses); rough++) {
        for (size_t index = 0; index < COUNT_OF(indices); index++) {
            for (size_t color = 0; color < COUNT_OF(colors); color++) {
                material.roughness = material.coat.roughness = even_roughness(roughnesses[rough]);
                material.sheen_roughness.value = roughnesses[rough];
                material.index = material.coat.index = indices[index];
                material.color = material.specular = material.transmittance = colors[color];
                variants[count++] = material;
                variants[count] = material_default(MATERIAL_MIX);
                variants[count].parts[0] = count > 1 ? (uint32_t)count - 2 : 0;
                variants[count].parts[1] = (uint32_t)count - 1;
                count++;
            }
        }
    }
    return count;
}

static void extremes_give_finite_results(void **state) {
    (void)state;
    const float cosines[] = {1, -1, 0.5F, -0.5F, 1e-4F, -1e-7F, 0};
    const MaterialCatalogue catalogue = material_catalogue();
    for (size_t index = 0; index < catalogue.count; index++) {
        Material variants[72];
        const size_t count = list_extreme_variants(catalogue.items[index].material, variants);
        MaterialRig rig;
        rig_open(&rig, variants, count);
        for (rig.material = 0; rig.material < count; rig.material += 2) {
            for (size_t view = 0; view < 2 * COUNT_OF(cosines); view++) {
                rig.regularize = view % 2 == 1;
                check_extreme_directions(catalogue.items[index].name, &rig,
                                         direction_from(cosines[view / 2], 0));
            }
        }
        rig_close(&rig);
    }
}

static void measured_materials_give_finite_results_at_extremes(void **state) {
    (void)state;
    const float cosines[] = {1, -1, 0.5F, 1e-4F, -1e-7F, 0};
    MaterialRig rig;
    rig_open_measured(&rig, "tests/conformance/exotic/brushed.bsdf");
    for (size_t view = 0; view < COUNT_OF(cosines); view++) {
        check_extreme_directions("measured", &rig, direction_from(cosines[view], 0));
    }
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directions_follow_the_density),
        cmocka_unit_test(walks_send_energy_where_they_evaluate_it),
        cmocka_unit_test(samples_agree_with_evaluation_and_traits),
        cmocka_unit_test(no_material_gains_energy_in_a_furnace),
        cmocka_unit_test(hair_follows_its_density_across_the_fibre),
        cmocka_unit_test(clear_hair_loses_no_light),
        cmocka_unit_test(measured_materials_follow_their_density),
        cmocka_unit_test(extremes_give_finite_results),
        cmocka_unit_test(measured_materials_give_finite_results_at_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
