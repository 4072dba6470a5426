// One render over several processes. Each step's range of samples is cut into a piece for each rank.
#include "render/job.h"

#include <string.h>

typedef struct {
    SampleEnds from;
    SampleEnds to;
    uint32_t has_cohorts; // which then follow
    uint32_t is_dismissal;
} Order;

static SampleEnds start_of_piece(const Order *order, int rank, int size) {
    SampleEnds start = order->from;
    for (int cohort = 0; cohort < COHORT_COUNT; cohort++) {
        const uint64_t length = order->to.ends[cohort] - order->from.ends[cohort];
        start.ends[cohort] += (uint32_t)(length * (uint64_t)rank / (uint64_t)size);
    }
    return start;
}

static bool carry_out(Job *job, const Order *order, Error *error) {
    const RenderTeam *team = job->settings->team;
    Film *film = &job->film;
    const SampleEnds from = start_of_piece(order, team->rank, team->size);
    const SampleEnds to = start_of_piece(order, team->rank + 1, team->size);
    if (!film_expose(film, &job->pass, &from, &to, error) || !film_save(film, error)) {
        return false;
    }
    team->reduce(film->record.pixels, record_pixel_count(&film->record));
    return true;
}

bool team_expose(Job *job, const SampleEnds *to, Error *error) {
    const RenderTeam *team = job->settings->team;
    FilmRecord *record = &job->film.record;
    Order order = {.from = record->reached, .to = *to, .has_cohorts = record->cohorts != NULL};
    team->broadcast(&order, sizeof order);
    if (record->cohorts) {
        team->broadcast(record->cohorts, record_pixel_count(record));
    }
    if (!carry_out(job, &order, error)) {
        return false;
    }
    film_reload(&job->film);
    return true;
}

void team_dismiss(const RenderTeam *team) {
    Order order = {.is_dismissal = true};
    team->broadcast(&order, sizeof order);
}

static bool receive_cohorts(const RenderTeam *team, FilmRecord *record, Error *error) {
    if (!record->cohorts) {
        record->cohorts = memory_allocate(record_pixel_count(record), 1, error);
    }
    if (record->cohorts) {
        team->broadcast(record->cohorts, record_pixel_count(record));
    }
    return record->cohorts != NULL;
}

bool team_serve(Job *job, Error *error) {
    const RenderTeam *team = job->settings->team;
    FilmRecord *record = &job->film.record;
    for (;;) {
        Order order = {0};
        team->broadcast(&order, sizeof order);
        if (order.is_dismissal) {
            return true;
        }
        if (order.has_cohorts && !receive_cohorts(team, record, error)) {
            return false;
        }
        memset(record->pixels, 0, record_pixel_count(record) * sizeof *record->pixels);
        film_reload(&job->film);
        if (!carry_out(job, &order, error)) {
            return false;
        }
    }
}
