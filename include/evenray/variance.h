/* The variance of a mean of low-discrepancy samples, from the one sequence that gave the mean.
 *
 * The usual formula takes samples as independent, and overstates the error of Sobol points several times.
 * This estimate compares the halves of aligned power-of-two blocks instead, at four block sizes, and reads
 * from them how quickly the error falls. docs/variance.md derives it.
 *
 *     evr_tally tally = {0};
 *     for (index = 0; index < count; index++) evr_tally_add(&tally, index, sample(index));
 *     evr_trend trend = {0};
 *     evr_trend_add(&trend, &tally, count, weight);    for this pixel and about thirty near it
 *     variance = evr_tally_variance(&tally, count, &trend);
 *
 * C99, C++ and CUDA. It needs no other header or library, allocates nothing and has no global state.
 * Names that start with evr_detail_ are not for other programs. */
#ifndef EVR_VARIANCE_H
#define EVR_VARIANCE_H

#ifdef __CUDACC__
#define EVR_VARIANCE_FUNCTION static __host__ __device__ inline
#else
#define EVR_VARIANCE_FUNCTION static inline
#endif

#define EVR_TALLY_LEVELS 5

/* Other compilers unroll these short loops by themselves. */
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__CUDACC__)
#define EVR_DETAIL_TALLY_UNROLLED _Pragma("GCC unroll 5")
#else
#define EVR_DETAIL_TALLY_UNROLLED
#endif

/* One channel of one pixel; empty when zeroed. A tally's `end` is one past the last index that it was given,
 * which is its count when it started at index 0. Ends are below 2^32.
 *
 * With M the largest power of two up to the end, contrasts[level] adds one half and subtracts the other half
 * of each aligned block of 2 M / 2^level samples. */
typedef struct {
    double sum;
    double contrasts[EVR_TALLY_LEVELS];
} evr_tally;

/* How the variance of some neighbouring tallies falls with block size; empty when zeroed. Trends add. */
typedef struct {
    float coarse;
    float fine;
} evr_trend;

/* Rounded down; 0 for 0. */
EVR_VARIANCE_FUNCTION int evr_detail_tally_log2(unsigned value) {
#if defined(__CUDA_ARCH__)
    return 31 - __clz((int)(value | 1U));
#elif defined(__GNUC__)
    return 31 - __builtin_clz(value | 1U);
#else
    int logarithm = 0;
    for (; value > 1; value >>= 1) {
        logarithm++;
    }
    return logarithm;
#endif
}

/* Whether one of the 32 half blocks of a level is subtracted. Blocks take the signs of the Rudin-Shapiro
 * sequence, whose Walsh spectrum is flat, so that the pattern follows no digit of a digital sequence. */
EVR_VARIANCE_FUNCTION int evr_detail_tally_subtracts(unsigned half_block) {
    return (int)(0x656a9a6aU >> half_block & 1U);
}

/* For when M doubles: all samples so far lie in the first half of the new, largest block. */
EVR_VARIANCE_FUNCTION void evr_detail_tally_coarsen(evr_tally *tally) {
    EVR_DETAIL_TALLY_UNROLLED
    for (int level = EVR_TALLY_LEVELS - 1; level > 0; level--) {
        tally->contrasts[level] = tally->contrasts[level - 1];
    }
    tally->contrasts[0] = tally->sum;
}

/* Adds the sample that has this index in the sequence. The first index may be any; the others count up. */
EVR_VARIANCE_FUNCTION void evr_tally_add(evr_tally *tally, unsigned index, double value) {
    const unsigned leading_digits = index << (31 - evr_detail_tally_log2(index)) >> (32 - EVR_TALLY_LEVELS);
    tally->sum += value;
    EVR_DETAIL_TALLY_UNROLLED
    for (int level = 0; level < EVR_TALLY_LEVELS; level++) {
        const unsigned half_block = leading_digits >> (EVR_TALLY_LEVELS - 1 - level);
        tally->contrasts[level] += (1 - 2 * evr_detail_tally_subtracts(half_block)) * value;
    }
    if (index > 0 && (index & (index + 1)) == 0) {
        evr_detail_tally_coarsen(tally);
    }
}

/* The tally of two ranges of one sequence that do not overlap. Its end is the larger of theirs. */
EVR_VARIANCE_FUNCTION evr_tally evr_tally_merge(evr_tally first, unsigned first_end, evr_tally second,
                                                unsigned second_end) {
    int doublings = evr_detail_tally_log2(second_end) - evr_detail_tally_log2(first_end);
    for (; doublings > 0; doublings--) {
        evr_detail_tally_coarsen(&first);
    }
    for (; doublings < 0; doublings++) {
        evr_detail_tally_coarsen(&second);
    }
    first.sum += second.sum;
    for (int level = 0; level < EVR_TALLY_LEVELS; level++) {
        first.contrasts[level] += second.contrasts[level];
    }
    return first;
}

/* The distance from `count` to the nearest multiple of `block`, a power of two. */
EVR_VARIANCE_FUNCTION double evr_detail_tally_overhang(unsigned count, unsigned long long block) {
    const unsigned long long rest = count & (block - 1);
    return (double)(rest < block - rest ? rest : block - rest);
}

/* The variance of the mean if samples were independent, as a level from 1 to 4 shows it. Below 16 samples,
 * the finest level that exists stands in for those that do not. */
EVR_VARIANCE_FUNCTION double evr_detail_tally_spread(const evr_tally *tally, unsigned count, int level) {
    const int top = evr_detail_tally_log2(count);
    const double total = count;
    if (top == 0) {
        return tally->sum * tally->sum; /* all that one sample says: the variance is at most its square */
    }
    double contrast = 0;
    EVR_DETAIL_TALLY_UNROLLED
    for (int candidate = 1; candidate <= level; candidate++) {
        contrast = candidate <= top ? tally->contrasts[candidate] : contrast;
    }
    /* The last block may be incomplete, and then its halves leave some of the mean in the contrast. */
    const int block_log2 = level < top ? top - level + 1 : 1;
    const double excess = evr_detail_tally_overhang(count, 1ULL << block_log2);
    const double leftover = excess * tally->sum / total;
    contrast += evr_detail_tally_subtracts(count >> block_log2 << 1) ? leftover : -leftover;
    return contrast * contrast / (total * total - excess * excess);
}

/* That of the whole block. Two more levels have a say, because a sequence's levels are by turns better and
 * worse. */
EVR_VARIANCE_FUNCTION double evr_detail_tally_coarse_spread(const evr_tally *tally, unsigned count) {
    return 0.5 * evr_detail_tally_spread(tally, count, 1) + 0.3 * evr_detail_tally_spread(tally, count, 2) +
           0.2 * evr_detail_tally_spread(tally, count, 3);
}

/* The functions below take a tally of the samples from index 0 up to `count`. */

EVR_VARIANCE_FUNCTION double evr_tally_mean(const evr_tally *tally, unsigned count) {
    return count > 0 ? tally->sum / count : 0;
}

/* `weight` makes neighbours comparable: for an image, 1 / (mean^2 + 0.01). */
EVR_VARIANCE_FUNCTION void evr_trend_add(evr_trend *trend, const evr_tally *tally, unsigned count,
                                         double weight) {
    trend->coarse += (float)(weight * evr_detail_tally_coarse_spread(tally, count));
    trend->fine += (float)(weight * evr_detail_tally_spread(tally, count, 4));
}

/* The variance of the mean of scrambled low-discrepancy samples. It is right on average, but one estimate is
 * as noisy as one squared error, so smooth it before it steers anything. */
EVR_VARIANCE_FUNCTION double evr_tally_variance(const evr_tally *tally, unsigned count,
                                                const evr_trend *trend) {
    if (count < 2) {
        return evr_detail_tally_spread(tally, count, 1);
    }
    /* The variance of a block's mean over that of half the difference of its halves. Fitted to renders. */
    const double slowness = trend->fine > trend->coarse ? (double)trend->coarse / trend->fine : 1;
    const double factor = 0.3 + 0.6 * slowness * slowness;

    /* The mean of the first `count` samples, in Haar wavelets: a level weighs as its overhang squared. */
    const double total = count;
    const unsigned long long whole = 1ULL << evr_detail_tally_log2(count);
    const double doubled =
        factor / (1 + factor) * evr_detail_tally_coarse_spread(tally, count) / (double)whole;
    const double doubled_overhang = evr_detail_tally_overhang(count, 2 * whole);
    double variance = (factor * total * total + doubled_overhang * doubled_overhang) * doubled;
    for (int level = 1; level < EVR_TALLY_LEVELS && (whole >> level) > 0; level++) {
        const unsigned long long block = 2 * whole >> level;
        const double overhang = evr_detail_tally_overhang(count, block);
        if (overhang > 0) {
            variance += overhang * overhang * evr_detail_tally_spread(tally, count, level) / (double)block;
        }
    }
    return variance / total;
}

/* The variance of the mean of independent samples, without bias. */
EVR_VARIANCE_FUNCTION double evr_tally_independent_variance(const evr_tally *tally, unsigned count) {
    double sum = 0;
    for (int level = 1; level < EVR_TALLY_LEVELS; level++) {
        sum += evr_detail_tally_spread(tally, count, level);
    }
    return sum / (EVR_TALLY_LEVELS - 1);
}

#endif
