// The samplers on a GPU: the host's bits, and those of cuRAND's device API.
#include "kernels/sampler.h"
#include "sampler/catalog.h"
#include "tests/support/gpu_testing.cuh"
#include "tests/support/sampler_cases.h"

#include <cstring>
#include <curand.h>
#include <curand_kernel.h>

constexpr unsigned THREADS = 250;
constexpr unsigned OFFSETS = 50; // for each dimension

__global__ void sum_fingerprints(evr_uint *sums) {
    atomicAdd(&sums[blockIdx.y], sampler_fingerprint(blockIdx.y, blockIdx.x));
}

static void the_header_gives_the_golden_values(void **) {
    const evr_uint golden[] = SAMPLER_GOLDEN_SUMS;
    evr_uint *sums = shared_memory_or_skip<evr_uint>(4);
    std::memset(sums, 0, sizeof golden);
    sum_fingerprints<<<dim3(SAMPLER_CASE_COUNT, 4), 1>>>(sums);
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    assert_memory_equal(sums, golden, sizeof golden);
    cudaFree(sums);
}

template <typename Word> static Word *shared_copy(const void *words, size_t count) {
    Word *copy = shared_memory_or_skip<Word>(count);
    std::memcpy(copy, words, count * sizeof(Word));
    return copy;
}

struct Differences {
    unsigned bits, uniforms, normals, cases;
};

// Offsets of every length, with 0 and the last one.
__device__ static evr_uint64 offset_of_case(unsigned number) {
    const evr_uint64 bits = (evr_uint64)hash_bits(number) << 32 | hash_bits(~number);
    return number % OFFSETS == 0 ? 0 : number % OFFSETS == 1 ? ~0ULL : bits >> (number % 61);
}

// Each of cuRAND's draws moves the state on, so each gets a copy.
template <typename State, typename Word>
__device__ static void compare(const State &state, Word bits, float uniform, double uniform_double,
                               float normal, double normal_double, Differences *differences) {
    State copies[] = {state, state, state, state, state};
    atomicAdd(&differences->bits, curand(&copies[0]) != bits);
    atomicAdd(&differences->uniforms,
              curand_uniform(&copies[1]) != uniform || curand_uniform_double(&copies[2]) != uniform_double);
    atomicAdd(&differences->normals, !(fabsf(curand_normal(&copies[3]) - normal) <= 2e-6F &&
                                       fabs(curand_normal_double(&copies[4]) - normal_double) <= 1e-14));
    atomicAdd(&differences->cases, 1);
}

__global__ void compare_32(evr_sobol32_tables tables, Differences *differences) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    const unsigned dimension = number / OFFSETS;
    const unsigned offset = (unsigned)offset_of_case(number);
    unsigned *vectors = const_cast<unsigned *>(tables.vectors) + 32 * dimension;
    const evr_uint bits = evr_sobol32(tables, dimension, offset);
    const auto compare_with = [&](const auto &state) {
        compare(state, bits, evr_sobol32_uniform(bits), evr_sobol32_uniform_double(bits),
                evr_sobol32_normal(bits), evr_sobol32_normal_double(bits), differences);
    };
    if (tables.constants) {
        curandStateScrambledSobol32 state;
        curand_init(vectors, tables.constants[dimension], offset, &state);
        compare_with(state);
    } else {
        curandStateSobol32 state;
        curand_init(vectors, offset, &state);
        compare_with(state);
    }
}

__global__ void compare_64(evr_sobol64_tables tables, Differences *differences) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    const unsigned dimension = number / OFFSETS;
    const evr_uint64 offset = offset_of_case(number);
    evr_uint64 *vectors = const_cast<evr_uint64 *>(tables.vectors) + 64 * dimension;
    const evr_uint64 bits = evr_sobol64(tables, dimension, offset);
    const auto compare_with = [&](const auto &state) {
        compare(state, bits, evr_sobol64_uniform(bits), evr_sobol64_uniform_double(bits),
                evr_sobol64_normal(bits), evr_sobol64_normal_double(bits), differences);
    };
    if (tables.constants) {
        curandStateScrambledSobol64 state;
        curand_init(vectors, tables.constants[dimension], offset, &state);
        compare_with(state);
    } else {
        curandStateSobol64 state;
        curand_init(vectors, offset, &state);
        compare_with(state);
    }
}

// cuRAND's 20,000 dimensions in memory that the card can read.
template <typename Tables, typename Word> struct SharedTables : Tables {
    SharedTables(const void *vectors, const Word *constants) {
        this->vectors = shared_copy<Word>(vectors, EVR_SOBOL_DIMENSIONS * 8 * sizeof(Word));
        this->constants = constants ? shared_copy<Word>(constants, EVR_SOBOL_DIMENSIONS) : nullptr;
    }
    ~SharedTables() {
        cudaFree(const_cast<Word *>(this->vectors));
        cudaFree(const_cast<Word *>(this->constants));
    }
};
using SharedTables32 = SharedTables<evr_sobol32_tables, evr_uint>;
using SharedTables64 = SharedTables<evr_sobol64_tables, evr_uint64>;

template <typename Argument>
static void assert_no_differences(void (*kernel)(Argument, Differences *), const Argument &argument) {
    Differences *differences = shared_memory_or_skip<Differences>(1);
    *differences = {};
    kernel<<<EVR_SOBOL_DIMENSIONS * OFFSETS / THREADS, THREADS>>>(argument, differences);
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    assert_int_equal(differences->cases, EVR_SOBOL_DIMENSIONS * OFFSETS);
    assert_int_equal(differences->bits, 0);
    assert_int_equal(differences->uniforms, 0);
    assert_int_equal(differences->normals, 0);
    cudaFree(differences);
}

static void stateless_sobol32_equals_curand(void **) {
    curandDirectionVectors32_t *plain = nullptr;
    curandDirectionVectors32_t *scrambled = nullptr;
    unsigned *constants = nullptr;
    assert_int_equal(curandGetDirectionVectors32(&plain, CURAND_DIRECTION_VECTORS_32_JOEKUO6), 0);
    assert_int_equal(curandGetDirectionVectors32(&scrambled, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6),
                     0);
    assert_int_equal(curandGetScrambleConstants32(&constants), 0);
    assert_no_differences<evr_sobol32_tables>(compare_32, SharedTables32(plain, nullptr));
    assert_no_differences<evr_sobol32_tables>(compare_32, SharedTables32(scrambled, constants));
}

static void stateless_sobol64_equals_curand(void **) {
    curandDirectionVectors64_t *plain = nullptr;
    curandDirectionVectors64_t *scrambled = nullptr;
    evr_uint64 *constants = nullptr;
    assert_int_equal(curandGetDirectionVectors64(&plain, CURAND_DIRECTION_VECTORS_64_JOEKUO6), 0);
    assert_int_equal(curandGetDirectionVectors64(&scrambled, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6),
                     0);
    assert_int_equal(curandGetScrambleConstants64(&constants), 0);
    assert_no_differences<evr_sobol64_tables>(compare_64, SharedTables64(plain, nullptr));
    assert_no_differences<evr_sobol64_tables>(compare_64, SharedTables64(scrambled, constants));
}

// A path's dimension d is cuRAND's d + 1, and cuRAND's 1.0 becomes the float below it.
__global__ void compare_paths(SamplerSetup setup, Differences *differences) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    const unsigned dimension = 1 + number / OFFSETS % (EVR_SOBOL_DIMENSIONS - 1);
    const unsigned x = number % 7680;
    const unsigned y = number % 4321;
    const unsigned index = (unsigned)offset_of_case(number);
    curandStateScrambledSobol64 state;
    curand_init(const_cast<evr_uint64 *>(setup.sobol.vectors) + 64 * dimension,
                setup.sobol.constants[dimension], ((evr_uint64)hash_bits(y << 16 | x) << 32) + index, &state);
    const PathSampler sampler = path_sampler_make(&setup, x, y, index);
    const float expected = fminf(curand_uniform(&state), 0x1.fffffep-1F);
    atomicAdd(&differences->uniforms, path_sample(&setup, &sampler, dimension - 1) != expected);
    atomicAdd(&differences->cases, 1);
}

static void the_renderers_sobol_equals_curand(void **) {
    SamplerSetup setup = {};
    setup.kind = SAMPLER_SOBOL;
    Error error;
    assert_succeeds(sampler_load_tables(&setup, &error), error);
    const SharedTables64 tables(setup.sobol.vectors, setup.sobol.constants);
    setup.sobol = tables;
    assert_no_differences(compare_paths, setup);
}

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_header_gives_the_golden_values),
        cmocka_unit_test(stateless_sobol32_equals_curand),
        cmocka_unit_test(stateless_sobol64_equals_curand),
        cmocka_unit_test(the_renderers_sobol_equals_curand),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
