/* A fingerprint of every function of evenray/sampler.h, in the subset that all its languages share.
 * Put that header first. */
#ifndef TESTS_SUPPORT_SAMPLER_CASES_H
#define TESTS_SUPPORT_SAMPLER_CASES_H

#define SAMPLER_CASE_COUNT 1024U

/* The sums of the cases' fingerprints, by kind. Released values never change. */
#define SAMPLER_GOLDEN_SUMS \
    { 0xb77420e4U, 0x88e3ca1cU, 0x74f004c6U, 0xc61026bdU }

EVR_DETAIL_FUNCTION evr_uint fold_bits(evr_uint hash, evr_uint bits) {
    return (hash ^ (hash >> 13) ^ bits) * 0x01000193U;
}

EVR_DETAIL_FUNCTION evr_uint fold_float(evr_uint hash, float value) {
    return fold_bits(hash, EVR_DETAIL_CAST(evr_uint, value * 16777216.0F));
}

EVR_DETAIL_FUNCTION evr_uint sampler_fingerprint(evr_uint kind, evr_uint number) {
    const evr_uint wide = number * 0xd1342543U;
    const evr_uint dimension = (wide >> 1) >> (number % 31U);
    const evr_sampler sampler = evr_sampler_make_kind(kind, wide >> 19, wide & 0x1fffU, number % 3U,
                                                      wide >> (number % 32U), number / 7U);
    const evr_float2 pair = evr_sample_2d(evr_sampler_child(sampler, number), dimension);
    const evr_float3 triple = evr_sample_3d(evr_sampler_split(sampler, 2U, 5U, number % 5U), dimension);
    const evr_float4 quadruple = evr_sample_4d(sampler, number % 16U);
    evr_uint hash = fold_bits(evr_sample_bits(sampler, dimension), evr_sample_below(sampler, 1U, wide | 1U));
    hash = fold_float(hash, evr_sample_1d(evr_sampler_make(number, 1U, 2U, 3U, 4U), 5U));
    hash = fold_float(fold_float(hash, pair.x), pair.y);
    hash = fold_float(fold_float(fold_float(hash, triple.x), triple.y), triple.z);
    hash = fold_float(fold_float(hash, quadruple.x), quadruple.y);
    return fold_float(fold_float(hash, quadruple.z), quadruple.w);
}

#endif
