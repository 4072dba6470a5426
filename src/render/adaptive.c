// Adaptive sampling without bias. A uniform survey takes about a sixth of the work. Each pixel's share of the
// rest is then fixed, once, by its neighbours' noise; after that only the scale of all shares grows.
#include "render/job.h"

enum {
    LEAST_SURVEY_SAMPLES = 16,
    MEAN_COHORT = 8, // so the shares run from a sixteenth of the mean to 181 times it
    DEMAND_COUNT = UINT8_MAX + 1,
    BISECTIONS = 40,
};

static const double LEAST_SURVEY_SHARE = 1.0 / 9;
static const double LARGEST_GROWTH = 4; // of the samples in one round
static const double TARGET_MARGIN = 0.995;
static const double LEAST_TIME_SHARE = 0.01; // less than this of the time limit is not worth a round

static double total_samples(const Job *job) {
    return job->resumed_samples + job->traced_samples;
}

// By what factor the variance must still fall; infinite without a target.
static bool measure_excess(Job *job, double *excess, Error *error) {
    const double target = job->settings->target_error;
    *excess = INFINITY;
    if (target > 0) {
        if (!film_measure(&job->film, error)) {
            return false;
        }
        const double ratio = film_relative_error(&job->film) / target;
        const double aim = ratio / TARGET_MARGIN;
        *excess = ratio > 1 ? aim * aim : 0;
        job->expected_samples = total_samples(job) * fmax(*excess, 1) - job->resumed_samples;
    }
    return true;
}

// How many times the samples so far the whole render is likely to take.
static double expected_growth(const Job *job, double excess) {
    const double by_limit = (double)job->settings->end_sample / job->film.record.reached.ends[0];
    const double by_time = job->settings->time_limit > 0 && job->samples_per_second > 0
                               ? 1 + job->samples_per_second * job_seconds_left(job) / total_samples(job)
                               : INFINITY;
    return fmin(excess, fmin(by_time, by_limit));
}

static bool advance_uniformly(Job *job, double end, Error *error) {
    const SampleEnds goal = sample_ends_uniform((uint32_t)fmin(end, job->settings->end_sample));
    return job_advance(job, &goal, error);
}

static bool survey(Job *job, Error *error) {
    if (!advance_uniformly(job, LEAST_SURVEY_SAMPLES, error)) {
        return false;
    }
    while (!job->is_over) {
        double excess;
        if (!measure_excess(job, &excess, error)) {
            return false;
        }
        const double growth = expected_growth(job, excess);
        job->is_over = growth <= 1;
        if (growth * LEAST_SURVEY_SHARE <= 1) {
            break;
        }
        if (!advance_uniformly(job, 2 * exp2(floor(log2(job->film.record.reached.ends[0]))), error)) {
            return false;
        }
    }
    return true;
}

static bool download_demands(Film *film, uint8_t *demands, Error *error) {
    for (uint32_t band = 0; band < film->band_count; band++) {
        if (!film_hold(film, band, error) || !film_run(film, FILM_FIND_NOISE, error) ||
            !film_run(film, FILM_SUM_ROW_NOISE, error) || !film_run(film, FILM_GRADE_DEMAND, error) ||
            !film->device->functions->download(film->device, demands + film_held_offset(film),
                                               film->step.demands, film_held_pixels(film), error)) {
            return false;
        }
    }
    return true;
}

// Neighbours mostly have the same demand, and in one histogram each would wait for the last one's count.
static void count_demands(const uint8_t *demands, size_t count, size_t histogram[DEMAND_COUNT]) {
    size_t parts[4][DEMAND_COUNT] = {{0}};
    for (size_t pixel = 0; pixel < count; pixel++) {
        parts[pixel % 4][demands[pixel]]++;
    }
    for (int demand = 0; demand < DEMAND_COUNT; demand++) {
        histogram[demand] = parts[0][demand] + parts[1][demand] + parts[2][demand] + parts[3][demand];
    }
}

// Turns demands into cohorts in place, with the mean demand in MEAN_COHORT.
static void centre_demands(uint8_t *demands, size_t count, uint64_t cohort_sizes[COHORT_COUNT]) {
    size_t histogram[DEMAND_COUNT];
    count_demands(demands, count, histogram);
    double mean = 0;
    for (int demand = 0; demand < DEMAND_COUNT; demand++) {
        mean += exp2(demand / 2.0) * (double)histogram[demand] / (double)count;
    }
    const int shift = MEAN_COHORT - (int)lround(2 * log2(mean));
    uint8_t cohort_of[DEMAND_COUNT];
    cohort_sizes[0] = 0;
    for (int demand = 0; demand < DEMAND_COUNT; demand++) {
        cohort_of[demand] = (uint8_t)clamp((float)(demand + shift), 0, COHORT_COUNT - 1);
        cohort_sizes[cohort_of[demand]] += histogram[demand];
    }
    for (size_t pixel = 0; pixel < count; pixel++) {
        demands[pixel] = cohort_of[demands[pixel]];
    }
}

static bool form_cohorts(Film *film, Error *error) {
    const size_t count = record_pixel_count(&film->record);
    uint8_t *demands = memory_allocate(count, 1, error);
    if (!demands || !download_demands(film, demands, error)) {
        free(demands);
        return false;
    }
    centre_demands(demands, count, film->cohort_sizes);
    film->record.cohorts = demands;
    return film_list_items(film, error);
}

static double cohort_share(int cohort) {
    return exp2((cohort - MEAN_COHORT) / 2.0);
}

// Counts have at most four significant bits, so that a pixel's samples are a few whole strata.
static SampleEnds goal_at_scale(const Job *job, double scale) {
    SampleEnds goal = job->film.record.reached;
    for (int cohort = 0; cohort < COHORT_COUNT; cohort++) {
        const double wanted = fmax(scale * cohort_share(cohort), 1);
        const double grain = fmax(exp2(floor(log2(wanted)) - 3), FILM_GRANULE_SAMPLES);
        const double rounded = fmin(round(wanted / grain) * grain, job->settings->end_sample);
        goal.ends[cohort] = (uint32_t)fmax(rounded, goal.ends[cohort]);
    }
    return goal;
}

// The image's variance, but for a constant factor, if each cohort's goes as its share squared over its count.
static double modelled_variance(const Film *film, const SampleEnds *counts) {
    double variance = 0;
    for (int cohort = 0; cohort < COHORT_COUNT; cohort++) {
        const double share = cohort_share(cohort);
        variance += (double)film->cohort_sizes[cohort] * share * share / counts->ends[cohort];
    }
    return variance;
}

// The least goal that divides the variance by `reduction`, or else takes `most_samples`.
static SampleEnds plan_round(const Job *job, double reduction, double most_samples) {
    const Film *film = &job->film;
    const double wanted_variance = modelled_variance(film, &film->record.reached) / reduction;
    double low = 1;
    double high = job->settings->end_sample / cohort_share(0) * 2;
    for (int bisection = 0; bisection < BISECTIONS; bisection++) {
        const double middle = sqrt(low * high);
        const SampleEnds goal = goal_at_scale(job, middle);
        if (modelled_variance(film, &goal) <= wanted_variance ||
            film_samples_between(film, &film->record.reached, &goal) >= most_samples) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return goal_at_scale(job, high);
}

// Stratified samples gain more than the model says, so a distant target is approached from short of it.
static double cautious_reduction(double excess) {
    static const double near_excess = 1.4;
    static const double caution = 0.85;
    return excess > near_excess ? pow(excess, caution) : excess;
}

static bool refine(Job *job, Error *error) {
    while (!job->is_over && job_seconds_left(job) > LEAST_TIME_SHARE * job->settings->time_limit) {
        double excess;
        if (!measure_excess(job, &excess, error)) {
            return false;
        }
        if (excess <= 1) {
            break;
        }
        const double affordable =
            job->samples_per_second > 0 ? job->samples_per_second * job_seconds_left(job) : INFINITY;
        const double most_samples = fmax(fmin((LARGEST_GROWTH - 1) * total_samples(job), affordable), 1);
        const SampleEnds goal = plan_round(job, cautious_reduction(excess), most_samples);
        if (film_samples_between(&job->film, &job->film.record.reached, &goal) == 0) {
            break; // each pixel has the most samples allowed
        }
        if (!job_advance(job, &goal, error)) {
            return false;
        }
    }
    return true;
}

bool job_run_adaptively(Job *job, Error *error) {
    if (!job->film.record.cohorts) {
        if (!survey(job, error) || (!job->is_over && !form_cohorts(&job->film, error))) {
            return false;
        }
    }
    return refine(job, error);
}
